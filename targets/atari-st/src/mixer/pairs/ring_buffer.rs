//! What the fast kernel writes: 8-bit frames, and what the volume chip is to do as they play.

use core::mem::MaybeUninit;

use tinpan::mixer::{Arithmetic, Output};
use tinpan_atari_st_reference::{Paired, Side};

use crate::mixer::Stereo;

/// The blocks of a ring: a third of a second.
const RING_BLOCKS: usize = 512;

/// More than the blocks that are ever mixed ahead, each of which could be a segment.
pub(crate) const SEGMENTS: usize = 128;

/// The LMC1992's commands that put the left and the right at 0 dB. Each one less is 2 dB less.
pub(crate) const OPEN: [u16; 2] = [0x554, 0x514];

/// Frames that play at one setting of the volume chip. Each follows the one before it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Segment {
    pub(super) commands: [u16; 2],
    /// The place after its last frame.
    pub(crate) end: u16,
    /// Its first frame in the output that it was mixed for.
    start: u16,
}

/// A ring of frames, and one of segments. As an [`Output`] it is the stretch that was last
/// [chosen](RingBuffer::choose).
///
/// A *place* counts bytes from the ring's start, and goes on counting past its end.
#[repr(C)]
pub struct RingBuffer<const BLOCK: usize> {
    first: u16,
    frames: u16,
    /// Bytes from the first segment to the newest.
    pub(crate) newest: u16,
    pub(crate) segments: [Segment; SEGMENTS],
    pub(crate) blocks: [[Stereo; BLOCK]; RING_BLOCKS],
}

/// Where a kernel call's frames go.
pub(crate) struct Stretch {
    pub segment: *mut Segment,
    pub out: *mut i8,
    /// The last so many of its blocks are at the ring's start.
    pub wrapped: u16,
}

impl<const BLOCK: usize> RingBuffer<BLOCK> {
    pub(crate) const BLOCK_BYTES: u16 = size_of::<[Stereo; BLOCK]>() as u16;
    pub(crate) const BYTES: u16 = RING_BLOCKS as u16 * Self::BLOCK_BYTES;

    /// Silent, with nothing chosen.
    pub fn new(memory: &mut MaybeUninit<Self>) -> &mut Self {
        // SAFETY: every field is plain numbers.
        unsafe {
            memory.as_mut_ptr().write_bytes(0, 1);
            memory.assume_init_mut()
        }
    }

    /// Makes the output so many `blocks` from block `first`, round the ring.
    pub fn choose(&mut self, first: u16, blocks: u16) {
        self.choose_bytes(
            first.wrapping_mul(Self::BLOCK_BYTES),
            blocks.min(RING_BLOCKS as u16) * Self::BLOCK_BYTES,
        );
    }

    /// The same from a place, in whole blocks' worth of bytes.
    #[inline(always)]
    pub(crate) fn choose_bytes(&mut self, place: u16, bytes: u16) {
        (self.first, self.frames) = (place, bytes / 2);
    }

    /// The frames of the output as the DMA reads them, before the volume chip.
    pub fn chosen(&self) -> impl Iterator<Item = &Stereo> {
        let (wrapped, unwrapped) =
            self.stored().split_at(usize::from(self.first % Self::BYTES / 2));
        unwrapped.iter().chain(wrapped).take(self.frames.into())
    }

    /// The whole ring.
    pub fn stored(&self) -> &[Stereo] {
        self.blocks.as_flattened()
    }

    /// Clears so many blocks from `place`, round the ring.
    pub(crate) fn clear(&mut self, place: u16, blocks: u16) {
        let first = place % Self::BYTES / Self::BLOCK_BYTES;
        let (wrapped, unwrapped) = self.blocks.split_at_mut(first.into());
        let cleared = unwrapped.iter_mut().chain(wrapped).take(blocks.into());
        cleared.for_each(|block| *block = [[0; 2]; BLOCK]);
    }

    /// Adds a silent segment that lasts until `end`, and gives its distance from the first, in bytes.
    pub(crate) fn add_silence(&mut self, end: u16) -> u16 {
        self.add_segment(0, end).commands = OPEN.map(|open| open - u16::from(Side::DEEPEST));
        self.newest
    }

    /// Adds a segment for these frames of the output.
    #[inline(always)]
    pub(super) fn add_stretch(&mut self, start: u16, frames: u16) -> Stretch {
        let first = self.first.wrapping_add(2 * start);
        self.add_segment(start, first.wrapping_add(2 * frames));
        self.newest_stretch(first, frames)
    }

    /// For the newest segment, which is of so many frames from place `first`.
    #[inline(always)]
    pub(crate) fn newest_stretch(&mut self, first: u16, frames: u16) -> Stretch {
        let first = first % Self::BYTES;
        let end = first + 2 * frames;
        let out = self.blocks.as_mut_ptr().wrapping_byte_add(first.into()).cast();
        let wrapped = if end > Self::BYTES { (end - Self::BYTES) / Self::BLOCK_BYTES } else { 0 };
        Stretch { segment: self.newest_segment(), out, wrapped }
    }

    #[inline(always)]
    fn add_segment(&mut self, start: u16, end: u16) -> &mut Segment {
        self.newest =
            (self.newest + size_of::<Segment>() as u16) % size_of_val(&self.segments) as u16;
        let segment = self.newest_segment();
        (segment.start, segment.end) = (start, end);
        segment
    }

    #[inline(always)]
    fn newest_segment(&mut self) -> &mut Segment {
        // SAFETY: that is a whole number of segments, and fewer than there are.
        unsafe { &mut *self.segments.as_mut_ptr().byte_add(self.newest.into()) }
    }
}

/// Once it is all mixed, frames are given as they are heard, behind the volume chip.
impl<const BLOCK: usize> Output for RingBuffer<BLOCK> {
    type Frame = [i16; 2];

    #[inline]
    fn frames(&self) -> usize {
        self.frames.into()
    }

    /// `Paired` weighs lanes together, so its cuts are smoothed by fade lanes and this is not called.
    fn add(&mut self, _: usize, _: core::ops::Range<usize>, _: impl Iterator<Item = i32>) {}

    #[inline]
    fn frame(&self, index: usize) -> Option<[i16; 2]> {
        let index = u16::try_from(index).ok().filter(|&index| index < self.frames)?;
        let stored = self.stored()[usize::from((self.first / 2 + index) % (Self::BYTES / 2))];
        let newest = self.newest / size_of::<Segment>() as u16;
        let mut segments = (0..SEGMENTS as u16)
            .map(|age| &self.segments[usize::from(newest.wrapping_sub(age)) % SEGMENTS]);
        let segment = segments.find(|segment| segment.start <= index)?;
        let cut =
            |side: usize| OPEN[side].wrapping_sub(segment.commands[side]).min(Side::DEEPEST.into());
        Some(
            [0, 1].map(|side| Paired::<BLOCK>::level(stored[side].into(), cut(side).into()) as i16),
        )
    }
}
