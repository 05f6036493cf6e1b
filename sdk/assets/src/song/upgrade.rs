//! Brings a prepared song of any released version to today's.

use std::collections::HashSet;

use tinpan::Song;
use tinpan::sample::{Aligned, Depth, SILENCE_8};
use tinpan::tracker::format::{Header, Instrument, Quirks, Run, Tuning};

use super::{as_buffer, to_words};
use crate::StoredError;

/// No sample is left deeper than `depth`.
pub fn upgrade(prepared: &[u8], depth: Depth) -> Result<Box<[u32]>, StoredError> {
    let mut words = to_words(prepared);
    let gain = Song::from_prepared(as_buffer(&mut words))?.gain();
    let size = Song::set_gain(as_buffer(&mut words), gain)?.as_bytes().len();
    let bytes = &mut as_buffer(&mut words).0[..size];
    let mut header: Header =
        bytemuck::pod_read_unaligned(bytes.get(..size_of::<Header>()).ok_or(StoredError::Damaged)?);
    if header.quirks.has(Quirks::ADPCM) {
        return Ok(words);
    }
    // The player checks as it goes, but the tools that rewrite a song trust its tables.
    let start = size_of::<Header>() + usize::from(header.runs.get()) * size_of::<Run>();
    let table = start..start + usize::from(header.instruments.get()) * size_of::<Instrument>();
    let tables_end = table.end
        + usize::from(header.tunings.get()) * size_of::<Tuning>()
        + usize::from(header.orders.get()) * size_of::<u16>();
    let song = Aligned::from_bytes(bytes).filter(|_| tables_end <= size);
    let song = song.ok_or(StoredError::Damaged)?;
    let mut instruments = bytemuck::cast_slice::<_, Instrument>(&bytes[table.clone()]).to_vec();
    let is_whole = |it: &Instrument| {
        it.depth <= 1 && it.offset.get() as usize >= tables_end && it.deep_sample(song).is_some()
    };
    if !instruments.iter().filter(|it| it.offset.get() != Instrument::EMPTY).all(is_whole) {
        return Err(StoredError::Damaged);
    }
    if depth == Depth::Eight {
        let mut narrowed = HashSet::new();
        let is_deep = |it: &&mut Instrument| it.depth != 0 && it.offset.get() != Instrument::EMPTY;
        for instrument in instruments.iter_mut().filter(is_deep) {
            instrument.depth = Depth::Eight as u8;
            if narrowed.insert(instrument.offset.get()) {
                let frames = instrument.shape().stored_frames() as usize;
                narrow(&mut bytes[instrument.offset.get() as usize..], frames);
            }
        }
        header.quirks.0 &= !Quirks::SIXTEEN_BIT;
        bytes[table].copy_from_slice(bytemuck::cast_slice(&instruments));
        bytes[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
    }
    Ok(words)
}

/// Makes 16-bit frames 8-bit ones, in the first half of their place.
fn narrow(bytes: &mut [u8], frames: usize) {
    for frame in 0..frames {
        let level = i16::from_le_bytes([bytes[2 * frame], bytes[2 * frame + 1]]);
        bytes[frame] = (level.saturating_add(128) >> 8) as u8 ^ SILENCE_8;
    }
}
