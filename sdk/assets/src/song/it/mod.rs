//! Impulse Tracker's modules.
//!
//! A `channel` reads cells and runs `effects` on its newest note. Each note is a `voice`, which
//! follows its `instrument` by itself, and can ring on in the background after the next has begun.

mod channel;
mod compatibility;
mod effects;
mod instrument;
mod load;
mod macros;
mod voice;

use super::error::ModuleError;
use super::module::Module;
use super::perform::Performance;
use super::sample::Sample;
use super::{Prepared, SongOptions};
use compatibility::Compatibility;
use instrument::{Instrument, SampleSettings};
use macros::Macros;

/// Notes count from 1, for C-0, up to this.
const TOP_NOTE: u8 = 120;
const NOTE_FADE: u8 = 253;
const NOTE_CUT: u8 = 254;
const NOTE_OFF: u8 = 255;
const FULL_GLOBAL_VOLUME: i32 = 128;
/// Pans run from 0 (left) to this (right).
const RIGHT: i32 = 256;

/// The module holds each sample in four forms, one after another: with its loop or its sustain
/// loop, and each of those backwards.
const FORMS: usize = 4;
const SUSTAINED: usize = 1;
const REVERSED: usize = 2;

struct It<'f> {
    module: Module<'f>,
    /// Empty in sample mode, where a cell's number names a sample.
    instruments: Vec<Instrument>,
    /// The last is an empty one, for numbers that name none.
    samples: Vec<SampleSettings>,
    channels: Vec<ChannelSettings>,
    macros: Macros<'f>,
    compatibility: Compatibility<'f>,
}

/// How a channel starts.
#[derive(Clone, Copy)]
struct ChannelSettings {
    volume: i32,
    pan: Pan,
    is_muted: bool,
}

#[derive(Clone, Copy)]
struct Pan {
    position: i32,
    /// Surround holds a voice in the centre.
    is_surround: bool,
}

impl Pan {
    const SURROUND: Self = Self { position: RIGHT / 2, is_surround: true };

    fn at(position: i32) -> Self {
        Self { position: position.clamp(0, RIGHT), is_surround: false }
    }
}

impl It<'_> {
    /// The sample and note that `key` plays, unless the instrument leaves that key empty.
    /// `number` counts from 1.
    fn look_up(&self, number: u8, key: u8) -> Option<(usize, u8)> {
        let (sample, note) = match self.instrument(number) {
            Some(instrument) => *instrument.keyboard.get(usize::from(key).checked_sub(1)?)?,
            None if self.instruments.is_empty() => (number.into(), key),
            None => return None,
        };
        Some((sample.checked_sub(1)?.min(self.samples.len() - 1), note))
    }

    fn instrument(&self, number: u8) -> Option<&Instrument> {
        self.instruments.get(usize::from(number).checked_sub(1)?)
    }
}

pub fn is_it(file: &[u8]) -> bool {
    file.starts_with(b"IMPM")
}

pub fn samples(file: &[u8]) -> Result<Vec<Sample<'_>>, ModuleError> {
    // The first of each sample's four forms is the plain one.
    Ok(load::it(file)?.module.samples.into_iter().step_by(4).collect())
}

pub fn prepare(file: &[u8], options: SongOptions) -> Result<Prepared, ModuleError> {
    let it = load::it(file)?;
    Prepared::new(
        Performance::of(&it.module, |index| channel::Channel::new(&it, index), options.voices)?,
        options,
    )
}
