//! Songs whose samples have seven bits.

use core::mem::offset_of;

use super::format::{Header, Instrument, Le16, Quirks, Run, split_records};
use super::{Song, SongError};
use crate::sample::{Aligned, SILENCE_8};

impl<'a> Song<'a> {
    /// Halves the samples of the prepared song in `data`, as `bits = 7` does in `include_song!`.
    ///
    /// Any mixer plays it as loud as before, less its lowest bit. A mixer with 8-bit sums can
    /// add two such samples with no table, and so take less time.
    ///
    /// # Errors
    /// As for [`Song::from_prepared`], and if it has 16-bit samples.
    pub fn to_seven_bits(data: &'a mut Aligned<[u8]>) -> Result<Self, SongError> {
        let song = Song::sequenced(data)?;
        let (quirks, instruments) = (song.header().quirks, song.tables().instruments.len());
        if quirks.has(Quirks::SIXTEEN_BIT) {
            return Err(SongError::SixteenBit);
        }
        let table = size_of::<Header>() + usize::from(song.header().runs.get()) * size_of::<Run>();
        let frames_of = |data: &Aligned<[u8]>, index: usize| {
            let record = data.0.get(table + index * size_of::<Instrument>()..)?;
            let instrument: &Instrument = split_records(record, Le16::new(1)).0.first()?;
            let frames = instrument.sample(data)?.shape().stored_frames() as usize;
            Some((instrument.offset.get() as usize, frames))
        };
        for index in (0..instruments).filter(|_| !quirks.has(Quirks::SEVEN_BIT)) {
            // Instruments may share a sample.
            if let Some(own @ (start, frames)) = frames_of(data, index)
                && (0..index).all(|earlier| frames_of(data, earlier) != Some(own))
            {
                for frame in &mut data.0[start..start + frames] {
                    *frame = *frame / 2 + SILENCE_8 / 2;
                }
            }
        }
        data.0[offset_of!(Header, quirks)] |= Quirks::SEVEN_BIT;
        Self::sequenced(data)
    }

    /// Whether its samples were halved by [`Song::to_seven_bits`].
    pub const fn has_seven_bits(&self) -> bool {
        self.header().quirks.has(Quirks::SEVEN_BIT)
    }
}
