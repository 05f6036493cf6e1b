//! How a sample is stored, so that the mixer's inner loop never has to test for its end.
//!
//! A prepared sample has three parts. The first is the recording as it plays the first time. The
//! second is its loop, repeated until the repeats span at least [`GUARD`] frames. The third is the
//! *guard*: `GUARD` frames of whatever comes next, which is more of the loop, or silence. A kernel
//! reads straight past the end into the guard, and one subtraction afterwards corrects the position.
//!
//! The `include_` macros do this for a game. [`Layout`] does it for a recording of your own:
//!
//! ```
//! # use tinpan::sample::{Layout, SILENCE_8};
//! let source = [10, 20, 30];
//! let layout = Layout::new(3, 1..3);
//! let stored: Vec<u8> = layout.sources().map(|at| at.map_or(SILENCE_8, |at| source[at])).collect();
//! assert_eq!(stored[..7], [10, 20, 30, 20, 30, 20, 30]);
//! ```

use core::marker::PhantomData;
use core::ops::Range;

/// Frames stored after a sample's end, and so the most that one kernel call may read of it.
pub const GUARD: u32 = 644;

/// The longest sample, in frames. It keeps every size and offset inside 31 bits.
pub const MAX_FRAMES: u32 = 1 << 28;

/// Silence in 8-bit data, which is unsigned so that packed lanes never borrow.
pub const SILENCE_8: u8 = 0x80;

/// Puts sample data on the word boundary that [`Sample`] asks for.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(4))]
pub struct Aligned<T: ?Sized>(pub T);

/// Where a sample ends and loops, in frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Shape {
    /// Where the first pass ends. The loop ends again every `loop_frames` from here.
    pub first_end: u32,
    /// From here on the stored data only repeats the loop.
    pub loop_start: u32,
    /// One turn of the loop; 0 for a one-shot.
    pub loop_frames: u32,
    /// The whole turns stored from `loop_start`, in frames; 0 for a one-shot.
    pub unrolled_frames: u32,
}

impl Shape {
    /// The frame at which a position moves back by `unrolled_frames`, or a one-shot is over.
    #[inline]
    pub const fn end(&self) -> u32 {
        self.loop_start + self.unrolled_frames
    }

    /// Frames in the prepared data, guard included. Always a multiple of four.
    #[inline]
    pub const fn stored_frames(&self) -> u32 {
        (self.end() + GUARD + 3) & !3
    }

    /// Whether a mixer that follows this shape stays within `stored_frames`.
    #[inline]
    const fn is_sound(&self) -> bool {
        let bounded = (self.loop_start | self.unrolled_frames) < 2 * MAX_FRAMES;
        bounded && (self.unrolled_frames == 0 || self.unrolled_frames >= GUARD)
    }
}

/// How to prepare a recording: its [`Shape`], and which source frame goes where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    shape: Shape,
    source_loop: Range<u32>,
}

impl Layout {
    /// Plays source frames `0..first_end`, then repeats `source_loop`; an empty range gives a
    /// one-shot. Frames from [`MAX_FRAMES`] on are left out.
    pub const fn new(first_end: u32, source_loop: Range<u32>) -> Self {
        let first_end = capped(first_end);
        let source_loop = capped(source_loop.start)..capped(source_loop.end);
        let loop_frames = source_loop.end.saturating_sub(source_loop.start);
        let flows_into_loop = loop_frames != 0 && source_loop.end == first_end;
        let shape = Shape {
            first_end,
            loop_start: if flows_into_loop { source_loop.start } else { first_end },
            loop_frames,
            unrolled_frames: if loop_frames == 0 { 0 } else { GUARD.next_multiple_of(loop_frames) },
        };
        Self { shape, source_loop }
    }

    /// The shape of the prepared data.
    pub const fn shape(&self) -> Shape {
        self.shape
    }

    /// For each stored frame, the source frame to put there, or `None` for silence.
    pub fn sources(&self) -> impl Iterator<Item = Option<usize>> + use<> {
        (0..self.shape.first_end)
            .chain(self.source_loop.clone().cycle())
            .map(|frame| Some(frame as usize))
            .chain(core::iter::repeat(None))
            .take(self.shape.stored_frames() as usize)
    }
}

const fn capped(frames: u32) -> u32 {
    if frames > MAX_FRAMES { MAX_FRAMES } else { frames }
}

/// How a frame is stored. The value is log2 of its size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Depth {
    /// `u8`, with silence at [`SILENCE_8`].
    Eight = 0,
    /// `i16`, in the machine's byte order.
    Sixteen = 1,
}

/// Prepared frames, borrowed and played in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample<'a> {
    data: *const u8,
    shape: Shape,
    depth: Depth,
    borrow: PhantomData<&'a [u8]>,
}

// SAFETY: a `Sample` is a shared borrow of plain integers.
unsafe impl Send for Sample<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Sample<'_> {}

impl<'a> Sample<'a> {
    /// The 8-bit sample that starts `offset` bytes into `data`. `None` if the offset is not a
    /// multiple of four, or the shape does not fit.
    #[inline]
    pub const fn eight_bit(data: &'a Aligned<[u8]>, offset: usize, shape: Shape) -> Option<Self> {
        Self::checked(data.0.as_ptr(), data.0.len(), offset, shape, Depth::Eight)
    }

    /// As [`Sample::eight_bit`], with `offset` in frames.
    #[inline]
    pub const fn sixteen_bit(
        data: &'a Aligned<[i16]>,
        offset: usize,
        shape: Shape,
    ) -> Option<Self> {
        Self::checked(data.0.as_ptr().cast(), data.0.len(), offset, shape, Depth::Sixteen)
    }

    /// As [`Sample::eight_bit`], for frames of either depth in the machine's byte order.
    #[inline]
    pub(crate) const fn in_bytes(
        data: &'a Aligned<[u8]>,
        offset: usize,
        shape: Shape,
        depth: Depth,
    ) -> Option<Self> {
        match data.0.split_at_checked(offset) {
            Some((_, bytes)) if offset.is_multiple_of(4) => {
                Self::checked(bytes.as_ptr(), bytes.len() >> depth as u8, 0, shape, depth)
            }
            _ => None,
        }
    }

    /// As [`Sample::in_bytes`], with no checks.
    ///
    /// # Safety
    /// That gives a sample for this `depth` or a greater one.
    #[inline(always)]
    pub(crate) unsafe fn in_bytes_unchecked(
        data: &'a Aligned<[u8]>,
        offset: usize,
        shape: Shape,
        depth: Depth,
    ) -> Self {
        Self { data: data.0.as_ptr().wrapping_add(offset), shape, depth, borrow: PhantomData }
    }

    /// A shape over `data` that only gives addresses.
    ///
    /// # Safety
    /// No frame of it is ever read, and it does not leave this crate.
    pub(crate) const unsafe fn unreadable(data: &'a Aligned<[u8]>, shape: Shape) -> Self {
        Self { data: data.0.as_ptr(), shape, depth: Depth::Eight, borrow: PhantomData }
    }

    #[inline]
    const fn checked(
        data: *const u8,
        frames: usize,
        offset: usize,
        shape: Shape,
        depth: Depth,
    ) -> Option<Self> {
        let placed = offset.is_multiple_of(4) && offset <= frames;
        if !placed || !shape.is_sound() || shape.stored_frames() as usize > frames - offset {
            return None;
        }
        let data = data.wrapping_add(offset << depth as u8);
        Some(Self { data, shape, depth, borrow: PhantomData })
    }

    /// Where it ends and loops.
    #[inline]
    pub const fn shape(&self) -> &Shape {
        &self.shape
    }

    /// How its frames are stored.
    #[inline]
    pub const fn depth(&self) -> Depth {
        self.depth
    }

    /// The address of a frame.
    #[inline]
    pub const fn address(&self, frame: u32) -> *const u8 {
        self.data.wrapping_add((frame as usize) << self.depth as u8)
    }
}

impl Aligned<[u8]> {
    /// `bytes` as aligned data, if they start on a word boundary and are whole words long.
    pub fn from_bytes(bytes: &[u8]) -> Option<&Self> {
        let whole_words = (bytes.as_ptr().addr() | bytes.len()).is_multiple_of(4);
        // SAFETY: `Aligned` is `repr(C)` round the slice; alignment and padding were just checked.
        whole_words.then(|| unsafe { &*(core::ptr::from_ref(bytes) as *const Self) })
    }

    /// As [`Aligned::from_bytes`], to write to.
    pub fn from_bytes_mut(bytes: &mut [u8]) -> Option<&mut Self> {
        Self::from_bytes(bytes)?;
        // SAFETY: as there, and the borrow is unique.
        Some(unsafe { &mut *(core::ptr::from_mut(bytes) as *mut Self) })
    }
}
