//! FastTracker 2's extended modules.

mod channel;
mod column;
mod effects;
mod envelope;
mod habits;
mod load;
mod scale;

use tinpan::sample::Depth;

use super::error::ModuleError;
use super::score::Score;
use super::writer;
use envelope::{AutoVibrato, Envelope};
use habits::Habits;
use scale::Scale;

const KEY_OFF: u8 = 97;

struct Module<'f> {
    score: Score<'f>,
    scale: Scale,
    habits: Habits<'f>,
    instruments: Vec<Instrument>,
}

#[derive(Default)]
struct Instrument {
    /// For each note, an index into `tones`.
    keyboard: Vec<u8>,
    tones: Vec<Tone>,
    volume: Option<Envelope>,
    pan: Option<Envelope>,
    vibrato: AutoVibrato,
    /// In 32768ths a tick.
    fade_out: i32,
}

/// A sample, and how an instrument plays it.
#[derive(Clone, Copy)]
struct Tone {
    sample: Option<usize>,
    volume: i32,
    pan: i32,
    transpose: i32,
    /// In 128ths of a semitone.
    finetune: i32,
}

impl Tone {
    const SILENT: Self = Self { sample: None, volume: 0, pan: 128, transpose: 0, finetune: 0 };
}

pub fn is_xm(file: &[u8]) -> bool {
    const SIGNATURE: &[u8] = b"Extended Module:";
    file.get(..SIGNATURE.len()).is_some_and(|start| start.eq_ignore_ascii_case(SIGNATURE))
}

/// The prepared song, and the file's channels.
pub fn prepare(file: &[u8], depth: Depth) -> Result<(Vec<u8>, usize), ModuleError> {
    let module = load::module(file)?;
    let song = writer::prepare(&module.score, |_| channel::Channel::new(&module), depth)?;
    Ok((song, module.score.channels))
}
