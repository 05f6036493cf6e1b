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
use crate::sample::Aligned;
use writer::Plan;

impl<'a> Song<'a> {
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
