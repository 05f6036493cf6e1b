//! Chunky pixels: pictures in which each pixel is one palette index.
//!
//! A [`Chunky`] buffer is generic over its [`Format`], so that a renderer writes the very form that
//! the machine's c2p or display reads fastest. Draw on it with `embedded-graphics`, or span by span
//! as a [`Canvas`].
//!
//! ```
//! use tinpan::chunky::{Canvas, Chunky, Nibbles, words_for};
//!
//! let mut memory = [0; words_for::<Nibbles>(160, 100)];
//! let mut picture = Chunky::<Nibbles>::new(&mut memory, 160, 100);
//! let ink = picture.ink(5);
//! picture.fill_spans(10, [20..21, 19..22, 18..23], ink);
//! assert_eq!(picture.pixel(19, 11), Some(5));
//! ```

mod buffer;
mod draw;
mod format;

use core::ops::Range;

pub use buffer::{Chunky, Ink, words_for};
pub use draw::{Indexed, Remapped};
pub use format::{Bytes, Format, Nibbles, Shifted, Strided, WideWrites};

/// What a rasteriser draws on. Whatever lies outside the canvas is left out.
pub trait Canvas {
    /// A colour in the form in which it is stored.
    type Ink: Copy;

    /// Whether a pair of pixels that starts on an even column shares one texel of a texture, since
    /// it is written as cheaply as one pixel.
    const PAIRS_TEXELS: bool = false;

    /// Pixels in a row.
    fn width(&self) -> usize;

    /// Rows.
    fn height(&self) -> usize;

    /// Prepares a palette index for drawing: once for a shape, not once for a span.
    fn ink(&self, index: u8) -> Self::Ink;

    /// Fills one span on each row from `top` down. It steps from row to row with an addition, so
    /// a shape costs one multiplication. A span that is empty or backwards leaves its row alone.
    fn fill_spans(
        &mut self,
        top: usize,
        spans: impl IntoIterator<Item = Range<usize>>,
        ink: Self::Ink,
    );

    /// Fills `columns` of row `y`.
    #[inline]
    fn fill_span(&mut self, y: usize, columns: Range<usize>, ink: Self::Ink) {
        self.fill_spans(y, [columns], ink);
    }

    /// Fills `columns` of row `y` with palette indices that start at `first` and change by `step`
    /// at each even column after the first, both in 16.16.
    #[inline]
    fn shade_span(&mut self, y: usize, columns: Range<usize>, mut first: i32, step: i32) {
        for x in columns.start..columns.end.min(self.width()) {
            self.fill_span(y, x..x + 1, self.ink((first >> 16) as u8));
            if x & 1 != 0 {
                first = first.wrapping_add(step);
            }
        }
    }

    /// Gives each of `columns` of row `y` in turn the palette index that `index` has for it, if any.
    #[inline]
    fn paint_span(
        &mut self,
        y: usize,
        columns: Range<usize>,
        mut index: impl FnMut(usize) -> Option<u8>,
    ) {
        for x in columns.start..columns.end.min(self.width()) {
            if let Some(index) = index(x) {
                self.fill_span(y, x..x + 1, self.ink(index));
            }
        }
    }

    /// The palette index at (`x`, `y`), if that is on a canvas that can be read.
    #[inline]
    fn index_at(&self, _x: usize, _y: usize) -> Option<u8> {
        None
    }

    /// Fills a rectangle.
    #[inline]
    fn fill_area(&mut self, area: Area, ink: Self::Ink) {
        self.fill_spans(area.rows().start, area.rows().map(|_| area.columns()), ink);
    }
}

/// A canvas that can be made in borrowed memory, as a backdrop is.
pub trait InMemory<'a>: Canvas {
    /// One of index 0.
    ///
    /// # Panics
    /// If `memory` is too small, or if it cannot have that size.
    fn in_memory(memory: &'a mut [u16], width: u16, height: u16) -> Self;
}

impl<'a, F: Format> InMemory<'a> for Chunky<'a, F> {
    #[inline(always)]
    fn in_memory(memory: &'a mut [u16], width: u16, height: u16) -> Self {
        Self::new(memory, width, height)
    }
}

/// A rectangle of pixels. `right` and `bottom` are just outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Area {
    pub left: u16,
    pub top: u16,
    pub right: u16,
    pub bottom: u16,
}

impl Area {
    /// No pixels.
    pub const EMPTY: Self = Self::new(0, 0, 0, 0);

    /// Every pixel of any picture.
    pub const ALL: Self = Self::new(0, 0, u16::MAX, u16::MAX);

    /// The area of this size whose top left pixel is (`left`, `top`).
    pub const fn new(left: u16, top: u16, width: u16, height: u16) -> Self {
        Self { left, top, right: left.saturating_add(width), bottom: top.saturating_add(height) }
    }

    /// Whether it has no pixels.
    pub const fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    /// Whether `other` reaches beyond none of its edges.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.left <= other.left
            && self.top <= other.top
            && self.right >= other.right
            && self.bottom >= other.bottom
    }

    /// Its x coordinates.
    pub const fn columns(self) -> Range<usize> {
        self.left as usize..self.right as usize
    }

    /// Its y coordinates.
    pub const fn rows(self) -> Range<usize> {
        self.top as usize..self.bottom as usize
    }

    /// It, grown sideways until both edges are multiples of `pixels`, a power of two.
    #[must_use]
    #[inline]
    pub const fn in_steps_of(self, pixels: u16) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let within = pixels - 1;
        Self {
            left: self.left & !within,
            right: self.right.saturating_add(within) & !within,
            ..self
        }
    }

    /// The pixels that are in both.
    #[must_use]
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The smallest area that holds both.
    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                left: self.left.min(other.left),
                top: self.top.min(other.top),
                right: self.right.max(other.right),
                bottom: self.bottom.max(other.bottom),
            },
        }
    }
}
