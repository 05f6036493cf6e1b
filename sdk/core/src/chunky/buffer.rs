//! The buffer itself.

use core::marker::PhantomData;
use core::ops::Range;

use super::{Area, Canvas, Format};

/// The 16-bit words that a buffer of this format and size takes.
pub const fn words_for<F: Format>(width: u16, height: u16) -> usize {
    let groups = (width as usize).div_ceil(F::GROUP_PIXELS);
    (groups * F::GROUP_BYTES + F::END_BYTES) / 2 * height as usize
}

/// A picture in borrowed memory, its pixels stored in format `F`.
///
/// Every pixel always holds a value that the format allows, so a kernel may use it as an offset
/// with no check.
#[derive(Debug)]
pub struct Chunky<'a, F> {
    start: *mut u8,
    width: u16,
    height: u16,
    stride: u16,
    memory: PhantomData<(&'a mut [u16], F)>,
}

impl<'a, F: Format> Chunky<'a, F> {
    /// A picture of colour 0, with its rows one after the other.
    ///
    /// # Panics
    /// If `memory` is shorter than [`words_for`] says, or a row takes 64 KB or more.
    pub fn new(memory: &'a mut [u16], width: u16, height: u16) -> Self {
        let stride = 2 * words_for::<F>(width, 1);
        assert!(stride <= u16::MAX.into(), "the rows are too long");
        assert!(memory.len() >= words_for::<F>(width, height), "the memory is too small");
        // SAFETY: the memory is large enough and ours for 'a, and is made valid at once.
        let mut picture =
            unsafe { Self::from_raw(memory.as_mut_ptr(), width, height, stride as u16) };
        for y in 0..height.into() {
            // SAFETY: the row is in the memory.
            unsafe { F::prepare(picture.row(y), picture.width().div_ceil(F::GROUP_PIXELS)) }
        }
        picture.fill_area(picture.area(), picture.ink(0));
        picture
    }

    /// A picture in memory that is left as it is, such as video memory. Rows start `stride` bytes
    /// apart.
    ///
    /// # Safety
    /// `stride` is even and holds a row. Nothing else uses the rows for `'a`. They are as
    /// [`Format::prepare`] leaves them, and their pixels hold values that [`Format::ink`] gives.
    pub const unsafe fn from_raw(start: *mut u16, width: u16, height: u16, stride: u16) -> Self {
        Self { start: start.cast(), width, height, stride, memory: PhantomData }
    }

    /// All of its pixels.
    pub const fn area(&self) -> Area {
        Area::new(0, 0, self.width, self.height)
    }

    /// Bytes from one row to the next.
    pub const fn stride(&self) -> u16 {
        self.stride
    }

    /// The first row. Whoever writes through this must store values that [`Format::ink`] gives.
    pub const fn as_ptr(&self) -> *mut u8 {
        self.start
    }

    /// The palette index at (`x`, `y`), if that is in the picture.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> Option<u8> {
        // SAFETY: the pixel is in the picture.
        (x < self.width() && y < self.height()).then(|| unsafe { F::index(self.row(y), x) })
    }

    /// Sets the pixel at (`x`, `y`), if that is in the picture.
    #[inline]
    pub fn set_pixel(&mut self, x: usize, y: usize, index: u8) {
        if x < self.width() && y < self.height() {
            // SAFETY: the pixel is in the picture.
            unsafe { F::fill(self.row(y), x, x + 1, F::ink(index)) }
        }
    }

    /// Copies `area`, grown sideways to whole groups of pixels, from another picture to the same
    /// place in this one. Video memory that takes no single bytes needs a copy of its own.
    pub fn copy_area(&mut self, from: &Self, area: Area) {
        let area = area.intersection(self.area()).intersection(from.area());
        if area.is_empty() {
            return;
        }
        let start = area.columns().start / F::GROUP_PIXELS * F::GROUP_BYTES;
        let bytes = area.columns().end.div_ceil(F::GROUP_PIXELS) * F::GROUP_BYTES - start;
        for y in area.rows() {
            // SAFETY: the groups are in both pictures, which cannot share memory.
            unsafe {
                self.row(y).add(start).copy_from_nonoverlapping(from.row(y).add(start), bytes)
            }
        }
    }

    /// Both factors have 16 bits, which even a CPU with a short multiplier takes in one instruction.
    #[inline(always)]
    fn row(&self, y: usize) -> *mut u8 {
        self.start.wrapping_add(usize::from(y as u16) * usize::from(self.stride))
    }
}

/// A colour as a buffer of format `F` stores it.
#[derive(Debug)]
pub struct Ink<F>(u32, PhantomData<F>);

impl<F> Clone for Ink<F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Copy for Ink<F> {}

impl<F: Format> Canvas for Chunky<'_, F> {
    type Ink = Ink<F>;
    const PAIRS_TEXELS: bool = F::PAIRS_TEXELS;

    #[inline(always)]
    fn width(&self) -> usize {
        self.width.into()
    }

    #[inline(always)]
    fn height(&self) -> usize {
        self.height.into()
    }

    #[inline(always)]
    fn ink(&self, index: u8) -> Ink<F> {
        Ink(F::ink(index), PhantomData)
    }

    #[inline(always)]
    fn fill_spans(
        &mut self,
        top: usize,
        spans: impl IntoIterator<Item = Range<usize>>,
        ink: Ink<F>,
    ) {
        let (width, stride) = (self.width(), usize::from(self.stride));
        let mut row = self.row(top);
        for span in spans.into_iter().take(self.height().saturating_sub(top)) {
            let end = span.end.min(width);
            if span.start < end {
                // SAFETY: the span is in the picture, and not empty.
                unsafe { F::fill(row, span.start, end, ink.0) }
            }
            row = row.wrapping_add(stride);
        }
    }

    #[inline(always)]
    fn paint_span(
        &mut self,
        y: usize,
        columns: Range<usize>,
        mut index: impl FnMut(usize) -> Option<u8>,
    ) {
        if y < self.height() {
            let row = self.row(y);
            for x in columns.start..columns.end.min(self.width()) {
                if let Some(index) = index(x) {
                    // SAFETY: the pixel is in the picture.
                    unsafe { F::put(row, x, F::ink(index)) }
                }
            }
        }
    }

    #[inline]
    fn index_at(&self, x: usize, y: usize) -> Option<u8> {
        self.pixel(x, y)
    }

    #[inline(always)]
    fn shade_span(&mut self, y: usize, columns: Range<usize>, mut first: i32, step: i32) {
        if y < self.height() {
            let row = self.row(y);
            for x in columns.start..columns.end.min(self.width()) {
                // SAFETY: the pixel is in the picture.
                unsafe { F::put(row, x, F::ink((first >> 16) as u8)) }
                if x & 1 != 0 {
                    first = first.wrapping_add(step);
                }
            }
        }
    }
}
