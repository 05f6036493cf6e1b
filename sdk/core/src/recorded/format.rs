//! The binary format of a recording.
//!
//! It starts as any prepared song does, with a header whose quirks have
//! [`ADPCM`](crate::tracker::format::Quirks::ADPCM) and whose orders are its seconds. An [`Info`]
//! follows, and then a track for each channel. A track is the decoder's state at the loop's start
//! and at each second, the headers of all blocks, padded to whole words, and their codes. A state is
//! the one before the block that holds the frame, as a little-endian level and slope.

use super::adpcm::{BLOCK_FRAMES, Codes, State};
use crate::tracker::format::Le32;

/// The most channels: left and right.
pub const MAX_CHANNELS: usize = 2;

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
pub const fn track_parts(frames: u32, seconds: usize) -> [usize; 3] {
    let blocks = (frames as usize).div_ceil(BLOCK_FRAMES);
    [(1 + seconds) * size_of::<State>(), blocks.next_multiple_of(4), blocks * size_of::<Codes>()]
}
