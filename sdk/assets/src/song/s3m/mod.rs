//! Scream Tracker 3's modules.

mod channel;
mod effects;
mod load;

use super::error::ModuleError;
use super::module::Module;
use super::perform::Performance;
use super::sample::Sample;
use super::{Prepared, SongOptions};

/// Other notes count from 1.
const NOTE_CUT: u8 = 255;
/// The volume column holds one more than the file does, so that zero is none.
const COLUMN_VOLUMES: std::ops::RangeInclusive<u8> = 1..=65;
const COLUMN_PANS: std::ops::RangeInclusive<u8> = 129..=193;

struct S3m<'f> {
    module: Module<'f>,
    /// One for each of the module's samples.
    sample_settings: Vec<SampleSettings>,
    /// From 0 (left) to 256 (right).
    pans: Vec<i32>,
    compatibility: Compatibility,
}

#[derive(Clone, Copy)]
struct SampleSettings {
    volume: i32,
    /// Of middle C.
    rate_hz: u32,
}

/// Where the trackers that write S3Ms differ.
#[derive(Clone, Copy)]
struct Compatibility {
    /// Scream Tracker's own rules, under which most effects share one memory.
    scream_tracker: bool,
    /// `Kxy` and `Lxy` do nothing on a row's first tick.
    plain_combined_slides: bool,
    /// Impulse Tracker's `Qxy`, and its way of sliding to another sample or from silence.
    impulse_tracker: bool,
    /// An instrument number that starts no note changes the sample, and `Qxy` does not revive one
    /// that has run out, as on a Sound Blaster.
    sound_blaster: bool,
    /// Volume slides run on a row's first tick too.
    fast_slides: bool,
    amiga_limits: bool,
    /// Scream Tracker 2's vibrato, which is twice as deep.
    deep_vibrato: bool,
    min_period: i32,
    max_period: i32,
}

pub fn is_s3m(file: &[u8]) -> bool {
    const MODULE_TYPE: u8 = 16;
    file.get(44..48) == Some(b"SCRM") && file[29] == MODULE_TYPE
}

pub fn samples(file: &[u8]) -> Result<Vec<Sample<'_>>, ModuleError> {
    Ok(load::s3m(file, None)?.module.samples)
}

pub fn prepare(file: &[u8], options: SongOptions) -> Result<Prepared, ModuleError> {
    let s3m = load::s3m(file, options.narrowing)?;
    let channel = |index: usize| channel::Channel::new(&s3m, s3m.pans[index]);
    Prepared::new(Performance::of(&s3m.module, channel, options.voices)?, options)
}
