//! Which of FastTracker 2's quirks a song was written with, by the signs that libopenmpt goes by.

use crate::song::fields::Fields;
use crate::song::openmpt::{self, MODPLUG, MixLevels, Properties};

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
    /// A jump or break on a loop's row ends the loop.
    JumpsLeaveLoops = 68,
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
    /// A release that cuts a note also starts its fade.
    CutFades = 86,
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
            JumpsLeaveLoops | KeepsTarget => 0x0120_0069,
            EnvelopeEscape => 0x0120_0077,
            Tremor => 0x0120_0111,
            Periods => 0x0122_0301,
            ColumnBeforeDelay | CoarseFinetune => FAST_TRACKER_PANS_SINCE,
            CutFades => 0x0127_0027,
            TremoloRamp | SlideMemory => 0x0127_0037,
            PanHolds => 0x0128_0009,
            PortamentoHeading => 0x0130_0040,
            SweepAborts => 0x0132_0029,
        }
    }
}

const FAST_TRACKER_PANS_SINCE: usize = 0x0122_0719;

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
    pub mix_levels: MixLevels,
    pub properties: Properties<'f>,
    pub has_plug_ins: bool,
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
        let (saved, has_plug_ins) = song_properties(trailer, header.word(72));
        let properties = saved.unwrap_or(Properties::NONE);
        Self {
            version: properties
                .version()
                .or(named)
                .or((modplug || saved.is_some()).then_some(MODPLUG)),
            settings: saved.map(Properties::settings),
            lacks: match tracker.first_chunk() {
                Some(b"MadTracker") => &[Quirk::Arpeggio, Quirk::SilentPortamento],
                Some(b"Skale Trac" | b"Sk@le Trac") => &[Quirk::Arpeggio, Quirk::OffsetStops],
                _ => &[],
            },
            mix_levels: properties.mix_levels().unwrap_or(match (constant_power, modplug) {
                (true, _) => MixLevels::FastTracker,
                (_, true) => MixLevels::ModPlug,
                _ => MixLevels::Compatible,
            }),
            properties,
            has_plug_ins,
        }
    }

    /// Or from OpenMPT.
    pub fn is_from_modplug(&self) -> bool {
        self.version.is_some()
    }

    /// Whether 255 in the order list ends the song.
    pub fn has_end_markers(&self) -> bool {
        self.version.is_some_and(|version| version < 0x0122_0202)
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        let Some(version) = self.version else {
            return self.lacks.iter().all(|&lacked| lacked as usize != quirk as usize);
        };
        openmpt::has_quirk(version, self.settings, quirk as usize, quirk.since())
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
/// Also says whether any of those chunks is a plug-in.
fn song_properties(mut trailer: Fields, instruments: usize) -> (Option<Properties>, bool) {
    let (mut of_instruments, mut has_plug_ins) = (false, false);
    loop {
        let size = match trailer.take(4).0 {
            [] => return (None, has_plug_ins),
            b"STPM" => return (Some(Properties(trailer)), has_plug_ins),
            b"XTPM" => {
                of_instruments = true;
                0
            }
            _ if of_instruments => trailer.take(2).word(0) * instruments,
            name => {
                has_plug_ins |= matches!(name, [b'F', b'X', b'0'..=b'9', _]);
                trailer.take(4).long(0)
            }
        };
        trailer.take(size);
    }
}
