//! The specification of the Game Boy Advance's fast mixer, in portable Rust. Its asm equals this bit
//! for bit, and `tinpan render` plays it on the host.
#![no_std]

use tinpan::mixer::{Arithmetic, Lane, Packed, UNIT_STEP};
use tinpan::sample::Depth;

/// [`Packed`], but each block of 16 frames reads a fixed pattern of sample frames.
///
/// The pattern is that of the step rounded to an eighth. It is laid so that its middle is on the
/// true position, which moves by the true step, so the pitch is exact. The price is noise: a read
/// may be a frame away from [`Packed`]'s. Lanes without a [pattern](Patterned::pattern), and
/// 16-bit ones, are read as there.
///
/// Blocks count from the start of a kernel call, so buffers must be multiples of 16 frames for
/// their length to make no difference. It is meant for [`Nearest`](tinpan::mixer::Nearest).
#[derive(Clone, Copy, Debug)]
pub struct Patterned;

impl Patterned {
    /// The step of pattern 1. Pattern `n` has `n` times that.
    pub const PATTERN_STEP: u32 = UNIT_STEP / 8;

    /// The last pattern, whose step is 2.
    pub const PATTERNS: u32 = 16;

    /// The pattern nearest to `step`, from 1 to [`Patterned::PATTERNS`], if one is near.
    #[inline(always)]
    pub const fn pattern(step: u32) -> Option<u32> {
        match (step + Self::PATTERN_STEP / 2) / Self::PATTERN_STEP {
            pattern @ 1..=Self::PATTERNS => Some(pattern),
            _ => None,
        }
    }

    /// How far past a block's first sample frame `pattern` reads for its output frame `frame`.
    #[inline(always)]
    pub const fn offset(pattern: u32, frame: u32) -> u32 {
        pattern * Self::PATTERN_STEP * frame / UNIT_STEP
    }
}

impl Arithmetic for Patterned {
    const GRID: usize = Packed::GRID;
    const SKIPS_IDLE_TICKS: bool = true;
    const UNIT_STEP_SNAP: u32 = Packed::UNIT_STEP_SNAP;

    fn headroom(lanes: &[Lane]) -> u32 {
        Packed::headroom(lanes)
    }

    #[inline(always)]
    fn index(lane: &Lane, frame: u32, position: u32) -> u32 {
        let (Some(pattern), Depth::Eight) = (Self::pattern(lane.step), lane.depth()) else {
            return position / UNIT_STEP;
        };
        let (block, frame) = (Self::GRID as u32, frame % Self::GRID as u32);
        // Half a frame, to round, and what the lane gains on the pattern in half a block. That is
        // under one frame and never negative, so nothing before the cursor is read.
        let lead = (lane.step + Self::PATTERN_STEP / 2) % Self::PATTERN_STEP * (block / 2);
        (position - lane.step * frame + lead) / UNIT_STEP + Self::offset(pattern, frame)
    }

    #[inline(always)]
    fn value(frame: i32) -> i32 {
        Packed::value(frame)
    }

    #[inline(always)]
    fn between(from: i32, to: i32, fraction: u16) -> i32 {
        Packed::between(from, to, fraction)
    }

    #[inline(always)]
    fn weigh(value: i32, gain: u16, headroom: u32) -> i32 {
        Packed::weigh(value, gain, headroom)
    }

    #[inline(always)]
    fn level(sum: i32, headroom: u32) -> i32 {
        Packed::level(sum, headroom)
    }
}
