//! Filling one triangle.

use core::ops::Range;

use super::edge::{BIAS, Edge, below, product};
use crate::chunky::{Bytes, Canvas, Chunky};
use crate::vertex::SUBPIXELS;

/// A corner of a [`Triangle`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Corner {
    /// [`SUBPIXELS`](crate::vertex::SUBPIXELS) from the left edge, within the
    /// [`GUARD_BAND`](crate::vertex::GUARD_BAND).
    pub x: i16,
    /// Likewise from the top edge.
    pub y: i16,
    /// Its palette index.
    pub index: u8,
}

/// A triangle on the screen, running either way round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Triangle(pub [Corner; 3]);

/// The first row or column whose pixel centres are at or past `subpixels`.
#[inline(always)]
fn first_center(subpixels: i16) -> i16 {
    subpixels.wrapping_add(7) >> 4
}

#[inline(always)]
fn on_screen(column: i32) -> usize {
    column.max(0) as usize
}

impl Triangle {
    /// Sets each pixel whose centre is inside, or exactly on a top or left edge. So triangles that
    /// share an edge leave no gap and no pixel is drawn twice.
    ///
    /// If the corners' indices differ, each pixel gets one between them.
    #[inline(never)]
    pub fn fill<C: Canvas>(&self, canvas: &mut C) {
        self.fill_with(canvas, |canvas, rows| rows.fill(canvas));
    }

    /// As [`Triangle::fill`], with a machine's `routine` for smoothly shaded rows that need no
    /// clipping. That gets the rows, the address that an edge's low half is added to in the first,
    /// and the stride.
    ///
    /// # Safety
    /// `routine` sets the same pixels as the portable version, and leaves the edges as it does.
    #[inline(always)]
    pub unsafe fn fill_by(
        &self,
        picture: &mut Chunky<Bytes>,
        routine: unsafe extern "C" fn(&mut ShadedRows, *mut u8, usize),
    ) {
        let right = picture.width().min(1024) * SUBPIXELS as usize;
        if self.0.iter().any(|corner| {
            usize::from(corner.x as u16) > right || corner.y.unsigned_abs() >= 1 << 14
        }) {
            return self.fill(picture);
        }
        self.fill_with(picture, |picture, rows| {
            let stride = usize::from(picture.stride());
            let row = picture.as_ptr().wrapping_add(rows.top * stride).wrapping_sub(BIAS as usize);
            // SAFETY: the caller's promise. The rows are the picture's, and between its sides.
            unsafe { routine(rows, row, stride) }
        });
    }

    #[inline(always)]
    fn fill_with<C: Canvas>(&self, canvas: &mut C, mut shade: impl FnMut(&mut C, &mut ShadedRows)) {
        let [mut a, mut b, mut c] = self.0;
        (a, b) = if a.y > b.y { (b, a) } else { (a, b) };
        (b, c) = if b.y > c.y { (c, b) } else { (b, c) };
        (a, b) = if a.y > b.y { (b, a) } else { (a, b) };
        let top = first_center(a.y).max(0);
        let bottom = first_center(c.y).min(canvas.height().min(1024) as i16);
        if top >= bottom {
            return;
        }
        let middle = first_center(b.y).clamp(top, bottom);
        let (upper_height, height) = (b.y.wrapping_sub(a.y), c.y.wrapping_sub(a.y));
        let cross = |to_b: i16, to_c: i16| product(to_b, height) - product(to_c, upper_height);
        // Twice the area, positive if the long edge is on the left.
        let area = cross(b.x.wrapping_sub(a.x), c.x.wrapping_sub(a.x));
        if area == 0 {
            return;
        }
        let is_flat = a.index == b.index && a.index == c.index;
        let across = if is_flat { 0 } else { gradient(cross(rise(a, b), rise(a, c)), area) };
        let ink = canvas.ink(a.index);
        let mut long = Edge::new(a, c, top);
        for (upper, lower, rows) in [(a, b, top..middle), (b, c, middle..bottom)] {
            if rows.is_empty() {
                continue;
            }
            let short = Edge::new(upper, lower, rows.start);
            let (mut left, mut right) = if area > 0 { (long, short) } else { (short, long) };
            if is_flat {
                let spans = rows.clone().map(|_| on_screen(left.next())..on_screen(right.next()));
                canvas.fill_spans(rows.start as usize, spans, ink);
            } else {
                let ends = if area > 0 { [a, c] } else { [upper, lower] };
                let mut rows = ShadedRows::new(rows, [left, right], ends, across);
                shade(canvas, &mut rows);
                (left, right) = (rows.left, rows.right);
            }
            long = if area > 0 { left } else { right };
        }
    }
}

#[inline(always)]
fn rise(from: Corner, to: Corner) -> i16 {
    i16::from(to.index) - i16::from(from.index)
}

/// The index's change from one pixel to the next in 16.16, which is 16 * `rise` / `area`.
/// It errs towards zero, so that no span leaves the range of the corners.
#[inline(always)]
fn gradient(rise: i32, area: i32) -> i32 {
    let (mut dividend, mut divisor) = (rise.unsigned_abs(), area.unsigned_abs().div_ceil(16));
    while dividend >= 1 << 15 {
        (dividend, divisor) = (dividend >> 1, divisor.div_ceil(2));
    }
    let size = ((dividend << 16) / divisor.max(1)) as i32;
    if (rise < 0) == (area < 0) { size } else { -size }
}

/// The upper or lower part of a smoothly shaded triangle, as machine words for asm.
///
/// An edge is three words. For each row, the second is added to the first, and then the third if
/// the sum is not negative. The first's low half is the edge's column, plus a bias.
#[derive(Debug)]
#[repr(C)]
pub struct ShadedRows {
    left: Edge,
    right: Edge,
    /// In 16.16 on the left edge, and its changes to the next pixel and the next row.
    index: i32,
    across: i32,
    down: i32,
    /// At least 1.
    count: usize,
    top: usize,
}

impl ShadedRows {
    /// The left edge runs between the corners `upper` and `lower`.
    #[inline(always)]
    fn new(
        rows: Range<i16>,
        [left, right]: [Edge; 2],
        [upper, lower]: [Corner; 2],
        across: i32,
    ) -> Self {
        let height = lower.y.wrapping_sub(upper.y) as u16;
        let down = (i32::from(rise(upper, lower)) << 20) / i32::from(height.max(1));
        let skipped = down.wrapping_mul(below(upper, rows.start).into()) >> 4;
        let index = (i32::from(upper.index) << 16) + 0x8000 + skipped;
        Self { left, right, index, across, down, count: rows.len(), top: rows.start as usize }
    }

    #[inline(always)]
    fn fill(&mut self, canvas: &mut impl Canvas) {
        for row in self.top..self.top + self.count {
            let (start, end) = (self.left.next(), self.right.next());
            let hidden = if start < 0 { self.across.wrapping_mul(start) } else { 0 };
            let first = self.index.wrapping_sub(hidden);
            canvas.shade_span(row, on_screen(start)..on_screen(end), first, self.across);
            self.index = self.index.wrapping_add(self.down);
        }
    }
}
