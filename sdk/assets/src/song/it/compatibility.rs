//! The rules that an IT was written under, by its flags and the signs that libopenmpt goes by.

use crate::song::fields::Fields;
use crate::song::openmpt::{self, MODPLUG, MixLevels, Properties};

/// Something that Impulse Tracker does and ModPlug Tracker does not. Its number is its bit in the
/// settings that OpenMPT saves.
#[derive(Clone, Copy)]
pub enum Quirk {
    /// Another instrument's number with no note plays the last note again.
    NumberStartsNote = 11,
    /// `Gxx` shares the memory of `Exx` and `Fxx`, unless the song has "compatible Gxx".
    SharedSlideMemory = 15,
    /// Vibrato steps before it sounds, and starts sharp. Automatic vibrato sweeps half as fast.
    Vibrato = 21,
    /// `Qxy` counts down, and on across notes.
    Retrigger = 23,
    /// A portamento forgets its target on arrival.
    TargetIsCleared = 25,
    /// `SCx` stops the sample, rather than setting its volume to zero.
    CutStops = 30,
    /// A ping-pong loop plays its last frame once.
    PingPong = 33,
    /// The filter resonates twice as sharply, and is off while it is fully open.
    Filter = 36,
    /// `Qxy` does not revive a sample that has run out.
    RetriggerNeedsSound = 38,
    /// A portamento leaves a released note released.
    PortamentoKeepsRelease = 40,
    /// A portamento to another sample slides from the old pitch, rather than starting afresh.
    PortamentoAcrossSamples = 42,
    /// An instrument's or a sample's pan lasts only for its own note.
    ChannelKeepsPan = 102,
}

impl Quirk {
    /// The first version of OpenMPT that had it.
    fn since(self) -> usize {
        use Quirk::*;
        match self {
            NumberStartsNote | SharedSlideMemory => 0x0117_0249,
            Vibrato | Retrigger | TargetIsCleared => 0x0117_0302,
            CutStops => 0x0118_0001,
            PingPong => 0x0119_0021,
            Filter | RetriggerNeedsSound => 0x0120_0035,
            PortamentoKeepsRelease => 0x0120_0206,
            PortamentoAcrossSamples => 0x0121_0125,
            ChannelKeepsPan => 0x0129_0022,
        }
    }

    /// The first Schism Tracker that had it, in days from 31 October 2009.
    fn schism_since(self) -> usize {
        match self {
            Self::RetriggerNeedsSound => 2386,
            Self::ChannelKeepsPan => 4201,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy)]
enum Tracker<'f> {
    Impulse,
    Schism {
        day: usize,
    },
    /// With a bit for each quirk, unless it exported the song for other trackers.
    OpenMpt {
        version: usize,
        settings: Option<Fields<'f>>,
    },
}

#[derive(Clone, Copy)]
pub struct Compatibility<'f> {
    tracker: Tracker<'f>,
    pub mix_levels: MixLevels,
    /// Slides move by fractions of a semitone, rather than by the Amiga's periods.
    pub linear_slides: bool,
    /// Scream Tracker's vibrato, tremor and offsets.
    pub old_effects: bool,
    /// A portamento has its own memory, keeps its sample and restarts the envelopes.
    pub compatible_gxx: bool,
    /// OpenMPT's, whose filters open further.
    pub wide_filters: bool,
}

impl<'f> Compatibility<'f> {
    pub fn of(header: Fields, properties: Option<Properties<'f>>) -> Self {
        let (created, needs, flags) = (header.word(0x28), header.word(0x2A), header.word(0x2C));
        let mark = header.part(0x3C, 4);
        let is_modplug = match (created, needs) {
            (0x0888, _) | (_, 0x0888) => true,
            (0x0217, 0x0200) | (0x0214, 0x0202) => mark.long(0) == 0,
            _ => mark.0 == b"OMPT",
        };
        // An export names only its version's first two parts.
        let named = (created >> 12 == 5).then_some((created & 0xFFF) << 16 | 0xFFFF);
        let tracker = match (properties, named) {
            (Some(properties), _) => Tracker::OpenMpt {
                version: properties.version().or(named).unwrap_or(MODPLUG),
                settings: Some(properties.settings()),
            },
            _ if is_modplug => Tracker::OpenMpt { version: MODPLUG, settings: None },
            (_, Some(version)) => Tracker::OpenMpt { version, settings: None },
            _ if created == 0x1FFF => Tracker::Schism { day: mark.long(0) },
            _ if created >> 12 == 1 => Tracker::Schism { day: created.saturating_sub(0x1050) },
            _ => Tracker::Impulse,
        };
        let usual_levels = if is_modplug { MixLevels::ModPlug } else { MixLevels::Compatible };
        Self {
            tracker,
            mix_levels: properties.and_then(Properties::mix_levels).unwrap_or(usual_levels),
            linear_slides: flags & 0x08 != 0,
            old_effects: flags & 0x10 != 0,
            compatible_gxx: flags & 0x20 != 0,
            wide_filters: flags & 0x1000 != 0,
        }
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        match self.tracker {
            Tracker::Impulse => true,
            Tracker::Schism { day } => day >= quirk.schism_since(),
            Tracker::OpenMpt { version, settings } => {
                openmpt::has_quirk(version, settings, quirk as usize, quirk.since())
            }
        }
    }
}
