//! What ModPlug Tracker and OpenMPT add to XM and IT files, and how loud they play a song.

use std::f64::consts::SQRT_2;

use super::fields::Fields;
use super::module::TempoMode;

/// Versions have a byte for each part.
pub const MODPLUG: usize = 0x0116_0000;
/// Before this, the first bit of the settings stands for them all.
const SEPARATE_SETTINGS_SINCE: usize = 0x0126_0000;
/// The pre-amp of a song that names none.
pub const DEFAULT_PREAMP: usize = 48;
/// libopenmpt gives this to a four-channel MOD.
const MOD_PREAMP: f64 = 64.0;

/// A song's properties. Each is a name that is stored backwards, two bytes of size, and a value.
#[derive(Clone, Copy)]
pub struct Properties<'f>(pub Fields<'f>);

impl<'f> Properties<'f> {
    pub const NONE: Self = Self(Fields(&[]));

    pub fn get(self, name: &[u8; 4]) -> Option<Fields<'f>> {
        let mut rest = self.0;
        while !rest.0.is_empty() {
            let head = rest.take(6);
            let value = rest.take(head.word(4));
            if head.part(0, 4).0.iter().rev().eq(name) {
                return Some(value);
            }
        }
        None
    }

    pub fn number(self, name: &[u8; 4]) -> Option<usize> {
        self.get(name).map(|value| value.long(0))
    }

    /// Of the OpenMPT that last saved the song.
    pub fn version(self) -> Option<usize> {
        self.number(b"LSWV").filter(|&version| version != 0)
    }

    /// A bit for each of the original tracker's quirks.
    pub fn settings(self) -> Fields<'f> {
        self.get(b"MSF.").unwrap_or(Fields(&[]))
    }

    pub fn mix_levels(self) -> Option<MixLevels> {
        self.number(b"PMM.").map(|number| match number {
            3 => MixLevels::Balanced,
            4 => MixLevels::Compatible,
            5 => MixLevels::FastTracker,
            _ => MixLevels::ModPlug,
        })
    }

    pub fn tempo_mode(self, rows_per_beat: usize) -> TempoMode {
        match self.number(b"TM..") {
            Some(1) => TempoMode::TicksPerSecond,
            Some(2) => {
                TempoMode::RowsPerBeat(match self.number(b"RPB.").unwrap_or(rows_per_beat) {
                    0 => 4,
                    rows => rows,
                })
            }
            _ => TempoMode::Classic,
        }
    }
}

/// Whether a song from `version` has the quirk that came in `since`, and is `bit` of `settings`.
pub fn has_quirk(version: usize, settings: Option<Fields>, bit: usize, since: usize) -> bool {
    let bit = if version < SEPARATE_SETTINGS_SINCE { 0 } else { bit };
    version >= since && settings.is_none_or(|settings| settings.byte(bit / 8) >> (bit % 8) & 1 != 0)
}

/// OpenMPT's ways of scaling and panning voices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MixLevels {
    /// Linear panning, and the quieter the more channels a song declares.
    ModPlug,
    /// The nearer speaker stays as loud as in the centre.
    Balanced,
    /// Linear panning.
    Compatible,
    /// Panning at constant power.
    FastTracker,
}

impl MixLevels {
    /// The left and right gains for a pan from 0 to 1. In the centre each is a half.
    pub fn pan_gains(self, pan: f64) -> [f64; 2] {
        [1.0 - pan, pan].map(|share| match self {
            Self::FastTracker => share.sqrt() / SQRT_2,
            Self::ModPlug | Self::Compatible => share,
            Self::Balanced => share.min(0.5),
        })
    }

    /// How loud a voice is beside one of a four-channel MOD.
    pub fn gain(self, preamp: usize, channels: usize) -> f64 {
        let divisor = match (self, channels.min(31) / 2) {
            (Self::Compatible, _) => MOD_PREAMP,
            (Self::Balanced, _) => MOD_PREAMP / 2.0,
            (Self::FastTracker, _) => MOD_PREAMP / SQRT_2,
            (Self::ModPlug, ..=2) => 96.0,
            (Self::ModPlug, 3) => 112.0,
            (Self::ModPlug, pairs @ ..=8) => (96 + 8 * pairs) as f64,
            (Self::ModPlug, pairs) => (128 + 4 * pairs) as f64,
        };
        preamp as f64 / divisor
    }
}
