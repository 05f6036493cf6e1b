//! Stores songs together, with one copy of each sample.

use std::collections::HashMap;
use std::mem::offset_of;

use tinpan::Song;
use tinpan::sample::Depth;
use tinpan::tracker::format::{Header, Instrument, Le16, Run, split_records};

use super::fields::Fields;

/// Songs that share their samples.
#[derive(Clone, Debug)]
pub struct SongBank {
    /// The songs without their samples, then the samples. It has to lie on a word boundary.
    pub bytes: Vec<u8>,
    /// Where each song starts. [`Song::from_prepared`] takes all the bytes from there on.
    pub starts: Vec<usize>,
}

impl SongBank {
    /// Joins prepared songs. Samples are shared if they have the same frames and loop.
    pub fn new(songs: &[Song]) -> Self {
        let (mut bytes, mut starts) = (Vec::new(), Vec::new());
        for song in songs {
            starts.push(bytes.len());
            let first_sample = samples(song).map(|(_, frames, _)| frames.start).min();
            bytes.extend(&song.as_bytes()[..first_sample.unwrap_or(song.as_bytes().len())]);
        }
        let mut places = HashMap::new();
        for (song, start) in songs.iter().zip(&starts) {
            for (field, frames, _) in samples(song) {
                let frames = &song.as_bytes()[frames];
                let place = *places.entry(frames).or_insert_with(|| {
                    bytes.extend(frames);
                    bytes.len() - frames.len()
                });
                put(&mut bytes[start + field..], place - start);
            }
        }
        for start in &starts {
            let size = bytes.len() - start;
            put(&mut bytes[start + offset_of!(Header, size)..], size);
        }
        Self { bytes, starts }
    }
}

fn put(field: &mut [u8], value: usize) {
    field[..4].copy_from_slice(&(value as u32).to_le_bytes());
}

/// For each of a song's samples, the place of the field that points to it, its bytes and its depth.
pub(super) fn samples(song: &Song) -> impl Iterator<Item = (usize, std::ops::Range<usize>, Depth)> {
    let bytes = song.as_bytes();
    let count = |field| Fields(bytes).word(field);
    let table_at = size_of::<Header>() + count(offset_of!(Header, runs)) * size_of::<Run>();
    let length = Le16::new(count(offset_of!(Header, instruments)) as u16);
    let instruments = split_records::<Instrument>(&bytes[table_at..], length).0.iter().enumerate();
    instruments.filter(|(_, it)| it.offset.get() != Instrument::EMPTY).map(move |(index, it)| {
        let field = table_at + index * size_of::<Instrument>() + offset_of!(Instrument, offset);
        let start = it.offset.get() as usize;
        let depth = if it.depth == 0 { Depth::Eight } else { Depth::Sixteen };
        (field, start..start + ((it.shape().stored_frames() as usize) << it.depth), depth)
    })
}
