//! The format of `tinpan pack`: a header of 16 little-endian words, then data to use in place.
//!
//! | Word | Holds |
//! |---|---|
//! | 0 | [`MAGIC`] |
//! | 1 | [`VERSION`] |
//! | 2 | The [`Kind`] |
//! | 3 | Flags |
//! | 4 | The bytes of data |
//! | 5 to 15 | The kind's fields, then zeros |

mod audio;

pub use audio::{Bank, song, sound};
use tinpan::sample::Aligned;

use crate::status::*;

/// How every pack starts.
pub const MAGIC: [u8; 4] = *b"TPAK";
/// It changes with the header, and with the layout of a sound or a mesh. A song has its own too.
pub const VERSION: u32 = 1;
/// Where the data starts.
pub const HEADER_BYTES: usize = 64;
/// Each of a mesh's arrays is padded to a multiple of this, the longest cache line.
pub const ARRAY_ALIGNMENT: usize = 32;

/// The flag for data whose numbers have their high byte first.
pub const BIG_ENDIAN: u32 = 1;
/// The flag for 16-bit frames, and for vertices in floats.
pub const WIDE: u32 = 2;

/// What a pack holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// [`Song::as_bytes`](tinpan::Song::as_bytes), and no fields.
    Song = 1,
    /// Frames as a [`SoundLayout`](tinpan::SoundLayout) has them. The fields are the rate in 24.8,
    /// the length, and the loop's start, end and [direction](tinpan::LoopDirection).
    Sound = 2,
    /// Positions, normals, colours, texture coordinates, indices and strip lengths. The fields are
    /// the six counts, then the bounds in 16.16: centre, half edge and radius.
    Mesh = 3,
    /// A little-endian word for each song and then each sound, which gives its place in the data.
    /// The songs follow, prepared and sharing their samples, and then a whole pack for each sound.
    /// The fields are the numbers of songs and of sounds.
    Bank = 4,
}

/// The pack's own numbers.
pub type Fields = [u32; 11];

/// The header for `data_bytes` of data.
pub fn header(kind: Kind, flags: u32, data_bytes: u32, fields: &[u32]) -> [u8; HEADER_BYTES] {
    let common = [u32::from_le_bytes(MAGIC), VERSION, kind as u32, flags, data_bytes];
    let mut header = [0; HEADER_BYTES];
    for (bytes, word) in header.as_chunks_mut().0.iter_mut().zip(common.iter().chain(fields)) {
        *bytes = word.to_le_bytes();
    }
    header
}

/// The length that a pack's header claims for it, for a caller that has only its address.
pub fn length(header: &[u8; HEADER_BYTES]) -> usize {
    HEADER_BYTES.saturating_add(u32::from_le_bytes(header.as_chunks().0[4]) as usize)
}

/// A pack whose header has been checked.
pub(crate) struct Pack<'a> {
    flags: u32,
    pub fields: Fields,
    pub data: &'a Aligned<[u8]>,
}

impl<'a> Pack<'a> {
    #[inline(never)]
    pub fn open(bytes: &'a [u8], wanted: Kind) -> Outcome<Self> {
        require(bytes.first_chunk() == Some(&MAGIC), ERROR_NOT_A_PACK)?;
        let (header, rest) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or(ERROR_DAMAGED)?;
        let words = header.as_chunks().0;
        let [_, version, kind, flags, data_bytes, fields @ ..]: [u32; 16] =
            core::array::from_fn(|at| u32::from_le_bytes(words[at]));
        require(version == VERSION, ERROR_VERSION)?;
        require(kind == wanted as u32, ERROR_KIND)?;
        require(flags & !(BIG_ENDIAN | WIDE) == 0 && data_bytes % 4 == 0, ERROR_DAMAGED)?;
        let data = rest.get(..data_bytes as usize).ok_or(ERROR_DAMAGED)?;
        Ok(Self { flags, fields, data: Aligned::from_bytes(data).ok_or(ERROR_ALIGNMENT)? })
    }

    pub fn is_wide(&self) -> bool {
        self.flags & WIDE != 0
    }

    pub fn check_byte_order(&self) -> Outcome {
        require((self.flags & BIG_ENDIAN != 0) == cfg!(target_endian = "big"), ERROR_TARGET)
    }
}
