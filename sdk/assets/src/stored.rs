//! Reads what Tinpan itself wrote, in any released version: packs and prepared songs.
//!
//! `tinpan-capi` describes a pack's format, and opens one in place.

use std::fmt;

use tinpan::sample::Depth;
use tinpan::tracker::{SongError, format};
use tinpan::{Hertz, LoopDirection, SoundLayout};

const MAGIC: &[u8] = b"TPAK";
const NEWEST_VERSION: u32 = 1;
const HEADER_BYTES: usize = 64;
const BIG_ENDIAN: u32 = 1;
const WIDE: u32 = 2;

/// Why a pack or a prepared song cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StoredError {
    /// A later version of Tinpan wrote it.
    TooNew,
    /// It is cut short, or contradicts itself.
    Damaged,
    /// It holds a mesh, where a song or a sound is wanted.
    Mesh,
    /// It holds a bank, where one song or sound is wanted.
    Bank,
    /// A prepared song keeps the level and the voices that it was given.
    Settled,
}

impl fmt::Display for StoredError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooNew => "a later version of Tinpan wrote this file",
            Self::Damaged => "the pack or prepared song is cut short or damaged",
            Self::Mesh => "this pack holds a mesh, not a song or a sound",
            Self::Bank => "this pack is a bank, not one song or sound; start from its files",
            Self::Settled => "a prepared song keeps its level and voices; start from its module",
        })
    }
}

impl std::error::Error for StoredError {}

impl From<SongError> for StoredError {
    fn from(error: SongError) -> Self {
        if error == SongError::OtherVersion { Self::TooNew } else { Self::Damaged }
    }
}

/// What a pack holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackKind {
    /// A prepared song.
    Song,
    /// A sound effect.
    Sound,
    /// A mesh.
    Mesh,
    /// Several songs and sounds.
    Bank,
}

/// A pack whose header has been checked.
#[derive(Clone, Copy, Debug)]
pub struct Pack<'f> {
    /// The version of its format.
    pub version: u32,
    /// What it holds.
    pub kind: PackKind,
    /// Its numbers have their high byte first.
    pub is_big_endian: bool,
    /// It has 16-bit frames, or vertices in floats.
    pub is_wide: bool,
    /// The kind's own numbers.
    pub fields: [u32; 11],
    /// All that follows the header.
    pub data: &'f [u8],
}

impl<'f> Pack<'f> {
    /// `None` if `bytes` do not start as a pack does.
    pub fn read(bytes: &'f [u8]) -> Option<Result<Self, StoredError>> {
        bytes.starts_with(MAGIC).then(|| Self::checked(bytes))
    }

    fn checked(bytes: &'f [u8]) -> Result<Self, StoredError> {
        let (header, rest) = bytes.split_at_checked(HEADER_BYTES).ok_or(StoredError::Damaged)?;
        let [_, version, kind, flags, data_bytes, fields @ ..] =
            bytemuck::pod_read_unaligned::<[u32; 16]>(header).map(u32::from_le);
        let kind = match kind {
            _ if version > NEWEST_VERSION => return Err(StoredError::TooNew),
            1 => PackKind::Song,
            2 => PackKind::Sound,
            3 => PackKind::Mesh,
            4 => PackKind::Bank,
            _ => return Err(StoredError::Damaged),
        };
        let is_sane = version != 0 && flags & !(BIG_ENDIAN | WIDE) == 0 && data_bytes % 4 == 0;
        let data = rest.get(..data_bytes as usize).filter(|_| is_sane);
        let data = data.ok_or(StoredError::Damaged)?;
        let (is_big_endian, is_wide) = (flags & BIG_ENDIAN != 0, flags & WIDE != 0);
        Ok(Self { version, kind, is_big_endian, is_wide, fields, data })
    }

    /// A sound's frames, rate and loop, as a WAV file would hold them.
    fn to_wav(self) -> Option<Vec<u8>> {
        let [rate, frames, start, end, direction, ..] = self.fields;
        let depth = if self.is_wide { Depth::Sixteen } else { Depth::Eight };
        let (width, rate) = (1 << depth as u32, Hertz::from_bits(rate).round());
        let layout = LoopDirection::from_number(direction)
            .map(|direction| SoundLayout::with_direction(frames, start..end, direction))?;
        let stored = self.data.chunks_exact(width);
        if stored.len() < layout.stored_frames().max(frames as usize) {
            return None;
        }
        let mut samples = vec![0; frames as usize * width];
        for (frame, source) in stored.zip(layout.sources()) {
            if let Some(to) = source.and_then(|it| samples.chunks_exact_mut(width).nth(it)) {
                to.copy_from_slice(frame);
                if self.is_big_endian {
                    to.reverse();
                }
            }
        }
        let words = |words: &[u32]| words.iter().copied().flat_map(u32::to_le_bytes).collect();
        let chunk = |name: &[u8], body: Vec<u8>| {
            [name, &(body.len() as u32).to_le_bytes(), &body, &[0][..body.len() % 2]].concat()
        };
        let width = width as u32;
        // PCM in mono, the rate in frames and in bytes, then a frame's bytes and bits.
        let pcm = [0x0001_0001, rate, rate * width, width * 0x0008_0001];
        let mut wave = [&b"WAVE"[..], &chunk(b"fmt ", words(&pcm))].concat();
        if start < end {
            let one_loop = [0, 0, 0, 60, 0, 0, 0, 1, 0, 0, direction, start, end - 1, 0, 0];
            wave.extend(chunk(b"smpl", words(&one_loop)));
        }
        wave.extend(chunk(b"data", samples));
        Some(chunk(b"RIFF", wave))
    }
}

/// The bytes of the prepared song that `file` is or holds, unless it is some other kind of file.
pub fn song(file: &[u8]) -> Option<Result<&[u8], StoredError>> {
    if file.starts_with(&format::MAGIC) {
        return Some(Ok(file));
    }
    Some(Pack::read(file)?.and_then(|pack| match pack.kind {
        PackKind::Song => Ok(pack.data),
        PackKind::Bank => Err(StoredError::Bank),
        _ => Err(StoredError::Mesh),
    }))
}

/// Whether `file` is the pack of a sound.
pub fn is_sound(file: &[u8]) -> bool {
    matches!(Pack::read(file), Some(Ok(Pack { kind: PackKind::Sound, .. })))
}

/// The sound in the pack `file`, as a WAV file.
pub fn sound(file: &[u8]) -> Result<Vec<u8>, StoredError> {
    Pack::checked(file)?.to_wav().ok_or(StoredError::Damaged)
}
