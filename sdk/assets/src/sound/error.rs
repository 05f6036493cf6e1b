//! Why a sound does not load.

use std::fmt;

use super::recording::MAX_FRAMES;
use crate::Format;

/// The highest rate that a sound's file may have.
pub const MAX_RATE_HZ: u32 = 768_000;

/// Why a sound does not load.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoundError {
    /// The file has no bytes.
    Empty,
    /// The file is of another kind, named here with its article if it is known.
    Foreign(Option<&'static str>),
    /// The WAV has no chunk of this name.
    Missing(&'static str),
    /// The WAV's chunk of this name is cut short.
    Truncated(&'static str),
    /// The WAV's frames are compressed in a way that is not read, with this format tag.
    Encoding(u16),
    /// The channels, bits and bytes of a WAV's frame do not add up, or are not supported.
    FrameSize {
        /// Channels in a frame.
        channels: u16,
        /// Bits in a channel.
        bits: u16,
        /// Bytes in a frame, or in a block of ADPCM.
        bytes: u16,
    },
    /// The rate is 0 or above [`MAX_RATE_HZ`].
    Rate(u32),
    /// There is not one whole frame.
    NoFrames,
    /// It has too many frames.
    TooLong,
    /// A compressed file does not decode, for this reason.
    Undecodable(Format, String),
    /// It is compressed, and this crate was built without its feature `compressed`.
    NoDecoder(Format),
}

impl fmt::Display for SoundError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const KINDS: &str = "a WAV, Ogg, FLAC or MP3";
        match *self {
            Self::Empty => f.write_str("the file is empty"),
            Self::Foreign(Some(kind)) => write!(f, "this is {kind}, not {KINDS}"),
            Self::Foreign(None) => write!(f, "not {KINDS}"),
            Self::Missing(chunk) => write!(f, "truncated or damaged: there is no {chunk} chunk"),
            Self::Truncated(chunk) => write!(f, "truncated: the {chunk} chunk is cut short"),
            Self::Encoding(tag) => {
                let name = match tag {
                    0x22 => "TrueSpeech",
                    0x31 => "GSM",
                    0x40 | 0x45 | 0x64 => "G.726",
                    0x50 => "MP2",
                    _ => "compressed",
                };
                write!(f, "{name} data (format {tag:#x}) is not supported: save it as PCM")
            }
            Self::FrameSize { channels, bits, bytes } => {
                write!(f, "frames of {channels} x {bits} bits in {bytes} bytes are not supported")
            }
            Self::Rate(rate) => {
                write!(f, "the rate is {rate} Hz; the limits are 1 and {MAX_RATE_HZ}")
            }
            Self::NoFrames => f.write_str("the sound has no frames"),
            Self::TooLong => write!(
                f,
                "the sound is over the limit of {MAX_FRAMES} frames, which is 23 minutes at 48 kHz"
            ),
            Self::Undecodable(format, ref why) => write!(f, "cannot decode this {format}: {why}"),
            Self::NoDecoder(format) => {
                write!(f, "reading {format} needs the feature `compressed` of tinpan-assets")
            }
        }
    }
}

impl std::error::Error for SoundError {}
