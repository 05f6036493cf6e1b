//! The binary format of a recording.
//!
//! It starts as any prepared song does, with a header whose quirks have
//! [`ADPCM`](crate::tracker::format::Quirks::ADPCM) and whose orders are its seconds. An [`Info`]
//! follows, and then a track for each channel. A track is the decoder's state at the loop's start
//! and at each second, the headers of all blocks, padded to whole words, and their codes. A state is
//! the one before the block that holds the frame, as a little-endian level and slope.
//!
//! A track in [Yamaha's codec](super::yamaha) has a state only at the loop's start. In place of the
//! headers it has a word that is not 0 if it has a bridge, the bridge's codes, and the marks.

use super::adpcm::{BLOCK_FRAMES, Codes, State};
use super::yamaha::{BRIDGE_FRAMES, MARK_FRAMES, WORD_FRAMES};
use crate::tracker::format::Le32;

/// The most channels: left and right.
pub const MAX_CHANNELS: usize = 2;

/// The words of a bridge's codes.
pub const BRIDGE_WORDS: usize = (BRIDGE_FRAMES / WORD_FRAMES) as usize;

/// How recorded music is encoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Codec {
    /// [Tinpan's own](super::adpcm), which has less noise and is quicker for a CPU to decode.
    #[default]
    Tinpan = 0,
    /// [Yamaha's](super::yamaha), for a sound chip that decodes it.
    Yamaha = 1,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Info {
    /// The bits of a [`Hertz`](crate::Hertz).
    pub rate: Le32,
    pub frames: Le32,
    pub loop_start: Le32,
    /// The first frame after the loop.
    pub loop_end: Le32,
}

/// The bytes of a track's three parts.
#[inline(always)]
pub const fn track_parts(frames: u32, seconds: usize, codec: Codec) -> [usize; 3] {
    let blocks = (frames as usize).div_ceil(BLOCK_FRAMES);
    let (states, headers) = match codec {
        Codec::Tinpan => (1 + seconds, blocks.next_multiple_of(4)),
        Codec::Yamaha => (1, 4 * (1 + BRIDGE_WORDS + 1 + (frames / MARK_FRAMES) as usize)),
    };
    [states * size_of::<State>(), headers, blocks * size_of::<Codes>()]
}
