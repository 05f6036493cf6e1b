//! FastTracker 2's extended modules.

mod channel;
mod column;
mod compatibility;
mod effects;
mod envelope;
mod load;
mod scale;

use super::error::ModuleError;
use super::module::Module;
use super::perform::Performance;
use super::sample::Sample;
use super::{Prepared, SongOptions};
use compatibility::Compatibility;
use envelope::{AutoVibrato, Envelope};
use scale::Scale;

const KEY_OFF: u8 = 97;

struct Xm<'f> {
    module: Module<'f>,
    scale: Scale,
    compatibility: Compatibility<'f>,
    instruments: Vec<Instrument>,
}

#[derive(Default)]
struct Instrument {
    /// For each note, an index into `sample_settings`.
    keyboard: Vec<u8>,
    sample_settings: Vec<SampleSettings>,
    volume: Option<Envelope>,
    pan: Option<Envelope>,
    vibrato: AutoVibrato,
    /// In 32768ths a tick.
    fade_out: i32,
}

/// A sample, and how an instrument plays it.
#[derive(Clone, Copy)]
struct SampleSettings {
    sample: Option<usize>,
    volume: i32,
    pan: i32,
    transpose: i32,
    /// In 128ths of a semitone.
    finetune: i32,
}

impl SampleSettings {
    const SILENT: Self = Self { sample: None, volume: 0, pan: 128, transpose: 0, finetune: 0 };
}

pub fn is_xm(file: &[u8]) -> bool {
    const SIGNATURE: &[u8] = b"Extended Module:";
    file.get(..SIGNATURE.len()).is_some_and(|start| start.eq_ignore_ascii_case(SIGNATURE))
}

pub fn samples(file: &[u8]) -> Result<Vec<Sample<'_>>, ModuleError> {
    Ok(load::xm(file)?.module.samples)
}

pub fn prepare(file: &[u8], options: SongOptions) -> Result<Prepared, ModuleError> {
    let mut xm = load::xm(file)?;
    if options.efx_marks {
        let cells = xm.module.patterns.iter_mut().flat_map(|pattern| &mut pattern.cells);
        for cell in cells.filter(|cell| cell.effect == effects::EXTENDED && cell.parameter < 0x10) {
            (cell.effect, cell.parameter) = (0, 0);
        }
    }
    Prepared::new(
        Performance::of(&xm.module, |_| channel::Channel::new(&xm), options.voices)?,
        options,
    )
}
