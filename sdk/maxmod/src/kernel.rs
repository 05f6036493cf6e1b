//! The GBA's exact mixer, for an engine that is in EWRAM while the kernel's own memory is in IWRAM.

use core::ops::Range;

use tinpan::mixer::{Frame, Kernel, Lane, Nearest, Output, Packed};
use tinpan_gba::mixer::{Crowded, Stereo};

/// Its size is what Maxmod's share of IWRAM leaves beside the kernel's code.
pub type Stage = Crowded<10>;

/// A kernel that works in a [`Stage`] elsewhere.
pub struct Borrowed(pub &'static mut Stage);

impl Kernel for Borrowed {
    type Arithmetic = Packed;
    type Frame = Stereo;
    type Interpolation = Nearest;
    type Output = Sides;

    const VOICES: usize = Stage::MOST_LANES;

    #[inline(always)]
    unsafe fn mix(&mut self, lanes: &mut [Lane], out: &mut Sides, frames: Range<usize>) -> bool {
        let (left, count) = (out.left.wrapping_add(frames.start), frames.end - frames.start);
        // SAFETY: the caller's promises and those of `Sides::new`. The queue lets one call mix at a time.
        unsafe { self.0.mix(lanes, left, out.right_offset, count) }
    }
}

/// Output whose left and right sides need not adjoin.
pub struct Sides {
    left: *mut i8,
    right_offset: usize,
    frames: usize,
}

impl Sides {
    /// # Safety
    /// At `left`, and `right_offset` further on, there are `frames` bytes that nothing else writes
    /// while this lasts. Both places are word aligned, and `frames` is whole blocks of 16.
    pub unsafe fn new(left: *mut i8, right_offset: usize, frames: usize) -> Self {
        Self { left, right_offset, frames }
    }

    fn side(&self, side: usize) -> *mut [i8] {
        let start = self.left.wrapping_add((side & 1) * self.right_offset);
        core::ptr::slice_from_raw_parts_mut(start, self.frames)
    }
}

impl Output for Sides {
    type Frame = Stereo;

    #[inline(always)]
    fn frames(&self) -> usize {
        self.frames
    }

    fn frame(&self, index: usize) -> Option<Stereo> {
        // SAFETY: the promise of `new`.
        let level = |side| unsafe { &*self.side(side) }.get(index).map(|&it| i32::from(it) << 8);
        Some(Stereo::from_levels([level(0)?, level(1)?]))
    }

    #[inline(always)]
    fn add(&mut self, side: usize, frames: Range<usize>, levels: impl Iterator<Item = i32>) {
        // SAFETY: the promise of `new`.
        unsafe { &mut *self.side(side) }.add(0, frames, levels);
    }
}
