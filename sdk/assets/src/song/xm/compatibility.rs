//! Which of FastTracker 2's quirks a song was written with, by the signs that libopenmpt goes by.

use std::f64::consts::SQRT_2;

use crate::song::fields::Fields;
use crate::song::module::FULL_VOLUME;

/// Something that FastTracker 2 does and ModPlug Tracker does not. Its number is its bit in the
/// settings that OpenMPT saves.
#[derive(Clone, Copy)]
pub enum Quirk {
    /// An arpeggio counts its ticks down.
    Arpeggio = 51,
    /// `Rxy` keeps counting across notes.
    Retrigger = 52,
    /// A portamento does not start a silent channel.
    SilentPortamento = 54,
    /// `Kxx` waits for its tick, and cuts a note that has no envelope.
    Release = 55,
    /// Pan slides are a quarter as fast.
    SlowPanSlide = 56,
    /// An offset past a loop's end stops the note.
    OffsetStops = 57,
    /// `X6x` and `XAx` do nothing.
    NoExtensions = 58,
    /// `EDx` with no note plays the last again.
    DelayRetriggers = 59,
    /// `Lxx` moves the pan envelope only if the volume envelope has a sustain point.
    EnvelopePosition = 60,
    /// A portamento keeps the old instrument.
    PortamentoKeepsInstrument = 61,
    /// After a loop, the next pattern starts on the loop's first row.
    LoopRowCarries = 63,
    /// An instrument number restores the pan as well as the volume.
    RestoresPan = 65,
    /// A note does not become the portamento's target.
    KeepsTarget = 69,
    /// A release ends a loop that closes on the sustain point.
    EnvelopeEscape = 70,
    /// A tremor's silence holds until the volume changes.
    Tremor = 71,
    /// A glissando takes the nearest note, and a period that is too long wraps round.
    Periods = 73,
    /// The volume column slides while a note is delayed.
    ColumnBeforeDelay = 75,
    /// The lowest three bits of a finetune are lost.
    CoarseFinetune = 76,
    /// A tremolo's ramp runs the way that the vibrato's does.
    TremoloRamp = 89,
    /// `1xx` and `2xx` each have their own memory.
    SlideMemory = 90,
    /// No release moves the pan envelope on from its sustain point.
    PanHolds = 93,
    /// A portamento that has arrived heads for longer periods from then on.
    PortamentoHeading = 112,
    /// A release during an automatic vibrato's sweep all but ends it.
    SweepAborts = 129,
}

impl Quirk {
    /// The first version of OpenMPT that had it.
    fn since(self) -> usize {
        use Quirk::*;
        match self {
            Arpeggio | Retrigger | SilentPortamento | Release | SlowPanSlide | OffsetStops => {
                0x0117_0302
            }
            NoExtensions | DelayRetriggers | EnvelopePosition => 0x0118_0000,
            PortamentoKeepsInstrument => 0x0118_0001,
            LoopRowCarries => 0x0118_0201,
            RestoresPan => 0x0120_0036,
            KeepsTarget => 0x0120_0069,
            EnvelopeEscape => 0x0120_0077,
            Tremor => 0x0120_0111,
            Periods => 0x0122_0301,
            ColumnBeforeDelay | CoarseFinetune => FAST_TRACKER_PANS_SINCE,
            TremoloRamp | SlideMemory => 0x0127_0037,
            PanHolds => 0x0128_0009,
            PortamentoHeading => 0x0130_0040,
            SweepAborts => 0x0132_0029,
        }
    }
}

const MODPLUG: usize = 0x0116_0000;
const FAST_TRACKER_PANS_SINCE: usize = 0x0122_0719;
/// Before this, the first bit of the settings stands for them all.
const SEPARATE_SETTINGS_SINCE: usize = 0x0126_0000;

/// How a pan shares a voice between the speakers.
#[derive(Clone, Copy)]
pub enum PanLaw {
    ConstantPower,
    Linear,
    /// The nearer speaker stays as loud as in the centre.
    Balance,
}

impl PanLaw {
    /// The left and right gains for a pan from 0 to 1. In the centre each is a half.
    pub fn gains(self, pan: f64) -> [f64; 2] {
        [1.0 - pan, pan].map(|share| match self {
            Self::ConstantPower => share.sqrt() / SQRT_2,
            Self::Linear => share,
            Self::Balance => share.min(0.5),
        })
    }
}

/// What a file's instruments say of the tracker that wrote it.
#[derive(Clone, Copy, Default)]
pub struct Traces {
    /// Fields are in use that ModPlug Tracker leaves at zero.
    pub not_modplug: bool,
    /// An instrument with no samples is stored as only ModPlug Tracker does.
    pub modplug: bool,
}

#[derive(Clone, Copy)]
pub struct Compatibility<'f> {
    /// Of ModPlug Tracker or OpenMPT, if one of them saved the file.
    version: Option<usize>,
    /// A bit for each quirk.
    settings: Option<Fields<'f>>,
    /// Skale and MadTracker play arpeggios in the order written, and each lacks one more quirk.
    lacks: &'static [Quirk],
    pub pan_law: PanLaw,
    pub global_volume: i32,
}

impl<'f> Compatibility<'f> {
    /// `trailer` is what follows the last sample.
    pub fn of(header: Fields, trailer: Fields<'f>, traces: Traces) -> Self {
        const WIDE_FILTERS: usize = 0x1000;
        let tracker = header.part(38, 20).0;
        let claims_fast_tracker = tracker == b"FastTracker v2.00   " && header.long(60) == 276;
        // FastTracker 2 pads its title with spaces.
        let imitates = header.part(17, 20).0.contains(&0) && header.word(58) >= 0x104;
        let has_extras = matches!(
            trailer.part(0, 4).0,
            b"text"
                | b"MIDI"
                | b"PNAM"
                | b"CNAM"
                | b"CHFX"
                | b"XTPM"
                | b"STPM"
                | [b'F', b'X', _, _]
        );
        let signs = imitates || has_extras || traces.modplug || header.word(74) & WIDE_FILTERS != 0;
        let modplug = tracker == b"FastTracker v 2.00  "
            || claims_fast_tracker && signs && !traces.not_modplug;
        let named = tracker.strip_prefix(b"OpenMPT ").and_then(version_number);
        let constant_power = claims_fast_tracker && !imitates && !modplug
            || tracker == b"Fasttracker II clone"
            || tracker.starts_with(b"MilkyTracker ") && tracker.trim_ascii().len() > 12
            || named.is_some_and(|version| version >= FAST_TRACKER_PANS_SINCE);
        let mut compatibility = Self {
            version: named.or(modplug.then_some(MODPLUG)),
            settings: None,
            lacks: match tracker.first_chunk() {
                Some(b"MadTracker") => &[Quirk::Arpeggio, Quirk::SilentPortamento],
                Some(b"Skale Trac" | b"Sk@le Trac") => &[Quirk::Arpeggio, Quirk::OffsetStops],
                _ => &[],
            },
            pan_law: if constant_power { PanLaw::ConstantPower } else { PanLaw::Linear },
            global_volume: FULL_VOLUME,
        };
        if let Some(properties) = song_properties(trailer, header.word(72)) {
            compatibility.read_properties(properties);
        }
        compatibility
    }

    /// Each is a name that is stored backwards, two bytes of size, and a value.
    fn read_properties(&mut self, mut properties: Fields<'f>) {
        self.settings = Some(Fields(&[]));
        while !properties.0.is_empty() {
            let head = properties.take(6);
            let value = properties.take(head.word(4));
            match head.part(0, 4).0 {
                b".FSM" => self.settings = Some(value),
                b"VWSL" if value.long(0) != 0 => self.version = Some(value.long(0)),
                b".VGD" => self.global_volume = value.long(0).min(256).div_ceil(4) as i32,
                b".MMP" => {
                    self.pan_law = match value.byte(0) {
                        3 => PanLaw::Balance,
                        5 => PanLaw::ConstantPower,
                        _ => PanLaw::Linear,
                    }
                }
                _ => {}
            }
        }
        self.version.get_or_insert(MODPLUG);
    }

    /// Whether 255 in the order list ends the song.
    pub fn has_end_markers(&self) -> bool {
        self.version.is_some_and(|version| version < 0x0122_0202)
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        let Some(version) = self.version else {
            return self.lacks.iter().all(|&lacked| lacked as usize != quirk as usize);
        };
        let bit = if version < SEPARATE_SETTINGS_SINCE { 0 } else { quirk as usize };
        version >= quirk.since()
            && self.settings.is_none_or(|settings| settings.byte(bit / 8) >> (bit % 8) & 1 != 0)
    }
}

/// From such as `1.22.07.19`, whose parts are in hexadecimal.
fn version_number(text: &[u8]) -> Option<usize> {
    let mut parts = str::from_utf8(text).ok()?.trim_end_matches([' ', '\0']).split('.');
    (0..4).try_fold(0, |version, _| {
        Some(version << 8 | usize::from(u8::from_str_radix(parts.next().unwrap_or("0"), 16).ok()?))
    })
}

/// OpenMPT's come last, after ModPlug's chunks and a list of properties for every instrument.
fn song_properties(mut trailer: Fields, instruments: usize) -> Option<Fields> {
    let mut of_instruments = false;
    loop {
        let size = match trailer.take(4).0 {
            [] => return None,
            b"STPM" => return Some(trailer),
            b"XTPM" => {
                of_instruments = true;
                0
            }
            _ if of_instruments => trailer.take(2).word(0) * instruments,
            _ => trailer.take(4).long(0),
        };
        trailer.take(size);
    }
}
