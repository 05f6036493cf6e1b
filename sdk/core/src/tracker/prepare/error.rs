//! Why a file cannot be prepared.

use core::fmt;

use super::traversal::MAX_RUNS;
use crate::tracker::format::MOD_CHANNELS;

/// Why a MOD cannot be prepared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ModError {
    /// The file has no bytes.
    Empty,
    /// The file is of another kind, named here with its article.
    Foreign(&'static str),
    /// The file has no MOD signature, and is of no other known kind.
    Unrecognised,
    /// The file ends too soon.
    Truncated {
        /// The part in which it ends.
        part: &'static str,
        /// Its length in bytes.
        length: usize,
        /// Where that part should end.
        needed: usize,
    },
    /// The MOD uses something that Tinpan does not play, named here.
    Unsupported(&'static str),
    /// The MOD has this many channels, which is over 32.
    TooManyChannels(usize),
    /// The order list names no pattern.
    NoOrders,
    /// The song takes more jumps and turns of pattern loops than the limit.
    TooManyJumps,
    /// The buffer is shorter than [`Song::prepared_size`](crate::Song::prepared_size).
    BufferTooSmall {
        /// The bytes that the song needs.
        needed: usize,
    },
}

impl fmt::Display for ModError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("the file is empty"),
            Self::Foreign(kind) => write!(f, "this is {kind}, not a MOD"),
            Self::Unrecognised => {
                f.write_str("not a MOD: there is neither a tag such as M.K. at byte 1080 nor a Soundtracker header")
            }
            Self::Truncated { part, length, needed } => write!(
                f,
                "truncated: the file has {length} bytes, but a MOD's {part} should reach {needed}"
            ),
            Self::Unsupported(what) => write!(f, "{what} are not supported"),
            Self::TooManyChannels(channels) => {
                write!(f, "the song has {channels} channels; the limit is {MOD_CHANNELS}")
            }
            Self::NoOrders => f.write_str("the order list is empty"),
            Self::TooManyJumps => {
                write!(f, "the song's jumps and pattern loops exceed the limit of {MAX_RUNS}")
            }
            Self::BufferTooSmall { needed } => {
                write!(f, "the buffer is too small: the song needs {needed} bytes")
            }
        }
    }
}

impl core::error::Error for ModError {}

/// Offsets and signatures of the files most often mistaken for a MOD.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"Extended Module:", "a FastTracker 2 module (XM)"),
    (44, b"SCRM", "a Scream Tracker 3 module (S3M)"),
    (0, b"IMPM", "an Impulse Tracker module (IT)"),
    (0, b"MMD", "an OctaMED module (MED)"),
    (0, b"MTM\x10", "a MultiTracker module (MTM)"),
    (0, b"PP20", "a PowerPacker archive"),
    (0, b"TPsg", "a song that is already prepared"),
    (8, b"WAVE", "a WAV sound"),
    (8, b"AIFF", "an AIFF sound"),
    (0, b"OggS", "an Ogg stream"),
    (0, b"fLaC", "a FLAC sound"),
    (0, b"ID3", "an MP3 sound"),
    (0, b"Vgm ", "a VGM log of sound-chip writes"),
    (0, b"MThd", "a MIDI file"),
    (0, b"PK\x03\x04", "a ZIP archive"),
    (0, b"\x1F\x8B", "a gzip archive"),
    (2, b"-lh", "an LHA archive"),
    (0, b"\x89PNG", "a PNG image"),
];

/// What `file` is, if its signature is known and is not a MOD's.
pub fn foreign_kind(file: &[u8]) -> Option<&'static str> {
    let has = |at: usize, signature| file.get(at..).is_some_and(|rest| rest.starts_with(signature));
    SIGNATURES.iter().find(|(at, signature, _)| has(*at, signature)).map(|(.., kind)| *kind)
}
