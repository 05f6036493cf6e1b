//! Turns a MOD into a prepared song, with no heap.

mod cells;
mod dialect;
mod error;
mod inversion;
mod module;
mod samples;
mod scale;
mod soundtracker;
mod traversal;
mod writer;

pub use dialect::{Conventions, Timing};
pub use error::ModError;

use super::Song;
use crate::sample::{Aligned, Shape};
use writer::Plan;

/// Takes a sample's name, its finetune in eighths of a semitone, its shape and its stored frames.
type SampleSink<'s, 'm> = &'s mut dyn FnMut(&'m [u8], i8, Shape, &mut dyn Iterator<Item = u8>);

impl<'a> Song<'a> {
    /// Gives `found` each sample that a MOD holds, whether the song plays it or not.
    #[doc(hidden)]
    pub fn mod_samples<'m>(module: &'m [u8], found: SampleSink<'_, 'm>) -> Result<(), ModError> {
        let module = module::Module::parse(module)?;
        let dialect = dialect::Dialect::of(&module, Conventions::default());
        for sample in 0..module::SAMPLES {
            if let Ok(Some(recording)) = samples::Recording::of(&module, &dialect, sample as u8) {
                let finetune = (module.sample_header(sample).finetune << 4).cast_signed() >> 4;
                let mut frames = recording.stored_frames(inversion::Mask::default());
                found(module.sample_name(sample), finetune, recording.layout.shape(), &mut frames);
            }
        }
        Ok(())
    }

    /// The bytes that [`Song::from_mod`] needs for this MOD: always a multiple of four.
    pub fn prepared_size(module: &[u8]) -> Result<usize, ModError> {
        Self::prepared_size_timed(module, Timing::Detect)
    }

    /// As [`Song::prepared_size`], for [`Song::from_mod_timed`].
    pub fn prepared_size_timed(
        module: &[u8],
        conventions: impl Into<Conventions>,
    ) -> Result<usize, ModError> {
        Ok(Plan::new(module, conventions.into())?.size())
    }

    /// Prepares the bytes of a MOD file into `buffer`. The file is not needed afterwards.
    ///
    /// ```
    /// # use tinpan::{Song, sample::Aligned};
    /// # let mut file = [0; 1084 + 1024];
    /// # file[..5].copy_from_slice(b"Rests");
    /// # file[950] = 1;
    /// # file[1080..1084].copy_from_slice(b"M.K.");
    /// let mut buffer = Aligned([0; 4096]);
    /// let song = Song::from_mod(&file, &mut buffer)?;
    /// assert_eq!((song.title(), song.channels()), ("Rests", 4));
    /// # Ok::<(), tinpan::ModError>(())
    /// ```
    pub fn from_mod(module: &[u8], buffer: &'a mut Aligned<[u8]>) -> Result<Self, ModError> {
        Self::from_mod_timed(module, Timing::Detect, buffer)
    }

    /// As [`Song::from_mod`], for a MOD whose [`Timing`] or other [`Conventions`] are known.
    pub fn from_mod_timed(
        module: &[u8],
        conventions: impl Into<Conventions>,
        buffer: &'a mut Aligned<[u8]>,
    ) -> Result<Self, ModError> {
        let plan = Plan::new(module, conventions.into())?;
        let too_small = ModError::BufferTooSmall { needed: plan.size() };
        plan.write(buffer.0.get_mut(..plan.size()).ok_or(too_small)?)?;
        Self::sequenced(buffer).map_err(|_| too_small)
    }
}
