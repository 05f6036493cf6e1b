//! Output as Direct Sound wants it: all of the left side, then all of the right.

use core::marker::PhantomData;
use core::ops::Range;

use tinpan::mixer::{Arithmetic, Output, Packed};

use super::Speakers;

/// Whole blocks of signed 8-bit frames, one plane for each speaker. It comes from a [`Buffer`].
#[repr(C, align(4))]
pub struct Planes<S> {
    speakers: PhantomData<S>,
    bytes: [i8],
}

impl<S: Speakers> Planes<S> {
    /// `frames` as planes, if they start on a word boundary and are whole blocks of 16.
    #[inline]
    pub fn new(frames: &mut [S]) -> Option<&mut Self> {
        let (start, count) = (frames.as_mut_ptr().cast::<i8>(), frames.len());
        let fits = start.addr().is_multiple_of(4) && count.is_multiple_of(Packed::GRID);
        let bytes = core::ptr::slice_from_raw_parts_mut(start, count * S::CHANNELS);
        // SAFETY: the bytes are borrowed, word aligned, and whole words long.
        fits.then(|| unsafe { &mut *(bytes as *mut Self) })
    }

    /// The left plane and the right. In mono they are the same.
    #[inline]
    pub fn sides(&self) -> [&[i8]; 2] {
        let (left, right) = self.bytes.split_at(self.plane_bytes());
        [left, if S::CHANNELS == 1 { left } else { right }]
    }

    #[inline]
    pub(super) fn plane_bytes(&self) -> usize {
        self.bytes.len() / S::CHANNELS
    }

    /// The first frame of the left plane, for a kernel to write.
    #[inline]
    pub fn as_mut_ptr(&mut self) -> *mut i8 {
        self.bytes.as_mut_ptr()
    }
}

impl<S: Speakers> Output for Planes<S> {
    type Frame = S;

    #[inline]
    fn frames(&self) -> usize {
        self.plane_bytes()
    }

    #[inline]
    fn frame(&self, index: usize) -> Option<S> {
        let [left, right] = self.sides().map(|side| side.get(index).map(|&at| i32::from(at) << 8));
        Some(S::from_levels([left?, right?]))
    }

    #[inline(always)]
    fn add(&mut self, side: usize, frames: Range<usize>, levels: impl Iterator<Item = i32>) {
        let start = side * self.plane_bytes();
        if let Some(plane) = self.bytes.get_mut(start..start + self.plane_bytes()) {
            plane.add(0, frames, levels);
        }
    }
}

/// Room for `FRAMES` frames, a multiple of 16.
#[repr(C, align(4))]
pub struct Buffer<S, const FRAMES: usize>([S; FRAMES]);

impl<S: Speakers, const FRAMES: usize> Buffer<S, FRAMES> {
    /// Silence.
    pub const fn new() -> Self {
        const { assert!(FRAMES.is_multiple_of(Packed::GRID), "a buffer is whole blocks of 16") }
        // SAFETY: both kinds of speakers are plain bytes.
        unsafe { core::mem::zeroed() }
    }

    /// The whole buffer, to render to.
    #[inline]
    pub fn planes(&mut self) -> &mut Planes<S> {
        let bytes = FRAMES * S::CHANNELS;
        let bytes = core::ptr::slice_from_raw_parts_mut(self.0.as_mut_ptr().cast::<i8>(), bytes);
        // SAFETY: the bytes are ours, word aligned, and whole words long.
        unsafe { &mut *(bytes as *mut Planes<S>) }
    }
}

impl<S: Speakers, const FRAMES: usize> Default for Buffer<S, FRAMES> {
    fn default() -> Self {
        Self::new()
    }
}
