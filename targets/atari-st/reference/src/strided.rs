//! The arithmetic of the plain ST's kernel.

use tinpan::mixer::{Arithmetic, Lane, Tables, UNIT_STEP};

/// As [`Tables`], but up to four lanes are read in blocks of 16 frames, at fixed distances from
/// where the block starts. A block starts from the true position, so the pitch is exact, and a read
/// is at most one sample frame off.
#[derive(Clone, Copy, Debug)]
pub struct Strided;

impl Strided {
    /// The most lanes that are read so.
    pub const LANES: usize = 4;
}

impl Arithmetic for Strided {
    const GRID: usize = 16;
    /// A tick at 115 beats a minute. In a longer call the Amiga's high notes would be steep.
    const RUN: usize = 11 * Self::GRID;

    fn headroom(lanes: &[Lane]) -> u32 {
        Tables::headroom(lanes)
    }

    fn is_indexed(lanes: &[Lane]) -> bool {
        let is_narrow = |lane: &Lane| lane.flags != Lane::SIXTEEN_BIT;
        lanes.len() <= Self::LANES && lanes.iter().all(is_narrow) && Self::headroom(lanes) == 0
    }

    #[inline(always)]
    fn index(lane: &Lane, frame: u32, position: u32) -> u32 {
        let travel = lane.step * (frame % Self::GRID as u32);
        (position - travel) / UNIT_STEP + (travel + UNIT_STEP / 2) / UNIT_STEP
    }

    #[inline(always)]
    fn value(frame: i32) -> i32 {
        Tables::value(frame)
    }

    #[inline(always)]
    fn between(from: i32, to: i32, fraction: u16) -> i32 {
        Tables::between(from, to, fraction)
    }

    #[inline(always)]
    fn weigh(value: i32, gain: u16, headroom: u32) -> i32 {
        Tables::weigh(value, gain, headroom)
    }

    #[inline(always)]
    fn level(sum: i32, headroom: u32) -> i32 {
        Tables::level(sum, headroom)
    }
}
