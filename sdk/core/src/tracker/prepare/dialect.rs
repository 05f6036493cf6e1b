//! Tells from a MOD's content which tracker's rules it expects, by the signs libopenmpt goes by.

use super::module::{Family, Module, ROWS, SAMPLES};
use super::scale::{AMIGA_NOTES, nearest_note};
use crate::tracker::format::{MOD_CHANNELS, Quirks};

/// Pans that all lie below this are marks for a demo to keep time by.
const LEAST_REAL_PAN: u8 = 0x30;
/// The `8xx` for surround sound in songs that pan from 0 to 0x80.
pub const SURROUND: u8 = 0xA4;
const SCREAM_TRACKER_RESTART: u8 = 0x7F;
/// This many changes of instrument with no note between them are meant as sample swaps.
const DELIBERATE_SWAPS: u8 = 4;

/// What a MOD means by an `Fxx` of `20` or more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Timing {
    /// Whichever its tracker and its length suggest.
    #[default]
    Detect,
    /// A tempo, as in players driven by the Amiga's CIA timer.
    Cia,
    /// A speed, as in players driven by the vertical blank.
    VBlank,
}

/// How to read a MOD, where players differ. The default is libopenmpt's way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conventions {
    /// What a large `Fxx` sets.
    pub timing: Timing,
    /// `EFx` is a marker and inverts no loop, and no other effect is a marker.
    pub efx_marks: bool,
    /// How far from its speaker each channel starts, where 128 is the centre.
    pub narrowing: u8,
}

impl From<Timing> for Conventions {
    fn from(timing: Timing) -> Self {
        Self { timing, ..Self::default() }
    }
}

/// What `8xx` and `E8x` mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Panning {
    Ignored,
    SevenBit,
    EightBit,
}

/// A set of numbers below 32, in which each member's rank is its index in the prepared song.
#[derive(Clone, Copy, Default)]
pub struct Used(u32);

impl Used {
    fn insert(&mut self, member: u8) {
        self.0 |= 1 << member;
    }

    pub fn rank(self, member: u8) -> u8 {
        (self.0 & ((1 << member) - 1)).count_ones() as u8
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn members(self) -> impl Iterator<Item = u8> {
        (0..32).filter(move |member| self.0 >> member & 1 != 0)
    }
}

/// How to read one MOD, and what it uses.
pub struct Dialect {
    /// ProTracker's three octaves and its quirks.
    pub protracker: bool,
    swaps_samples: bool,
    /// A sample that loops from its start first plays to its end.
    pub plays_past_loop: bool,
    pub panning: Panning,
    /// `Fxx` always sets the speed, as in players driven by the vertical blank.
    pub vblank: bool,
    /// Nothing in the song rules that out, and it has slow tempos that may be long rows.
    pub may_be_vblank: bool,
    /// It has an `EFx` that inverts a loop.
    pub inverts: bool,
    pub efx_marks: bool,
    pub narrowing: u8,
    /// Counting from 0.
    pub samples: Used,
    pub finetunes: Used,
}

impl Dialect {
    pub fn of(module: &Module, conventions: Conventions) -> Self {
        let Conventions { timing, efx_marks, narrowing } = conventions;
        let mut signs = Signs::default();
        module.patterns().for_each(|pattern| signs.read_pattern(module, pattern));
        for sample in signs.samples.members() {
            signs.finetunes.insert(module.sample_header(sample.into()).finetune);
        }
        let headers = || (0..SAMPLES).map(|sample| module.sample_header(sample));
        // A repeat length of zero would hang ProTracker.
        let repeats_nothing = headers().any(|it| it.length != 0 && it.repeat.is_empty());
        let has_long_sample = headers().any(|it| it.length > u16::MAX.into());
        let tagged = module.family == Family::ProTracker;
        let protracker =
            !signs.beyond_amiga && (tagged && !repeats_nothing || module.is_soundtracker());
        let panning = match signs.max_pan {
            ..LEAST_REAL_PAN if protracker => Panning::Ignored,
            LEAST_REAL_PAN.. if signs.pans_left && !signs.pans_far_right => Panning::SevenBit,
            _ => Panning::EightBit,
        };
        Self {
            protracker,
            swaps_samples: protracker || signs.swaps,
            plays_past_loop: panning == Panning::Ignored
                && module.restart_byte() != SCREAM_TRACKER_RESTART,
            panning,
            vblank: match timing {
                Timing::Detect => {
                    matches!(module.family, Family::NoiseTracker | Family::StarTrekker)
                }
                chosen => chosen == Timing::VBlank,
            },
            may_be_vblank: timing == Timing::Detect
                && tagged
                && signs.slow_tempo
                && !signs.speed_with_tempo
                && !has_long_sample,
            inverts: signs.inverts && !efx_marks,
            efx_marks,
            narrowing,
            samples: signs.samples,
            finetunes: signs.finetunes,
        }
    }

    /// StarTrekker keeps those in a second file, and leaves their samples empty.
    pub fn has_synthesised_instruments(&self, module: &Module) -> bool {
        let empty =
            self.samples.members().filter(|&it| module.sample_header(it.into()).length == 0);
        // One empty sample among real ones is only a way to stop a note.
        module.family == Family::StarTrekker && empty.count() >= self.samples.count().clamp(1, 2)
    }

    pub fn quirks(&self) -> Quirks {
        let flag = |set: bool, quirk: u8| if set { quirk } else { 0 };
        Quirks(
            flag(self.protracker, Quirks::PROTRACKER)
                | flag(self.swaps_samples, Quirks::SAMPLE_SWAP),
        )
    }
}

#[derive(Default)]
struct Signs {
    samples: Used,
    finetunes: Used,
    beyond_amiga: bool,
    swaps: bool,
    inverts: bool,
    max_pan: u8,
    pans_left: bool,
    pans_far_right: bool,
    slow_tempo: bool,
    speed_with_tempo: bool,
}

impl Signs {
    fn read_pattern(&mut self, module: &Module, pattern: u8) {
        let mut instruments_and_swaps = [(0, 0); MOD_CHANNELS];
        for row in 0..ROWS {
            let (mut speed, mut tempo) = (false, false);
            for (cell, (last, swaps)) in module.row(pattern, row).zip(&mut instruments_and_swaps) {
                if let Some(note) = nearest_note(cell.period) {
                    self.beyond_amiga |= !AMIGA_NOTES.contains(&note);
                    *swaps = 0;
                } else if cell.instrument != 0 && *last != 0 && cell.instrument != *last {
                    *swaps += 1;
                    self.swaps |= *swaps >= DELIBERATE_SWAPS;
                }
                if cell.instrument != 0 {
                    self.samples.insert(cell.instrument - 1);
                    *last = cell.instrument;
                }
                match (cell.effect, cell.parameter) {
                    (0x8, pan) => {
                        self.max_pan = self.max_pan.max(pan);
                        self.pans_left |= pan < 0x80;
                        self.pans_far_right |= pan >= 0x90 && pan != SURROUND;
                    }
                    (0xE, finetune @ 0x50..=0x5F) => self.finetunes.insert(finetune & 15),
                    (0xE, pan @ 0x80..=0x8F) => self.max_pan = self.max_pan.max(pan << 4),
                    (0xE, 0xF1..) => self.inverts = true,
                    (0xF, ..0x20) => speed = true,
                    (0xF, bpm) => {
                        tempo = true;
                        self.slow_tempo |= bpm < 100;
                    }
                    _ => {}
                }
            }
            self.speed_with_tempo |= speed && tempo;
        }
    }
}
