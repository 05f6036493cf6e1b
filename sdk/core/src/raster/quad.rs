//! Filling a convex polygon.

use core::ops::Range;

use super::arithmetic::{HEIGHT_RECIPROCALS, least, most, product, reciprocal, scale};
use crate::chunky::Canvas;

/// A place on the screen, in [`SUBPIXELS`](crate::vertex::SUBPIXELS) from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Corner {
    pub x: i16,
    pub y: i16,
}

/// A convex polygon that runs anticlockwise on the screen. A triangle repeats a corner. No two
/// corners are more than 32767 subpixels apart on either axis.
///
/// It covers each pixel whose centre is inside it once it has grown by [`MARGIN`](Self::MARGIN)
/// up, down, left and right. That is more than the rounding of a corner, so polygons that meet in
/// the world overlap on the screen, whether they share their corners or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Quad(pub [Corner; 4]);

/// The left or right side of a quad, at one row.
#[derive(Clone, Copy)]
pub(super) struct Side {
    /// In 16.16: its whole part is the span's first column, or the one after its last.
    pub x: i32,
    pub step: i32,
    /// What is blended between the corners, in 16.16, and its change to the next row.
    pub value: i32,
    pub value_step: i32,
    /// The row at which it needs setting again.
    end: i32,
    /// The corner at which the next edge starts.
    corner: usize,
}

/// The first row or column whose pixel centres are at or past `subpixels`.
#[inline(always)]
fn first_center(subpixels: i32) -> i32 {
    (subpixels + 7) >> 4
}

impl Side {
    /// Finds the edge at `row`. `TURN` is 1 for the left side and 3 for the right.
    #[inline(always)]
    fn follow<const TURN: usize>(&mut self, quad: &Quad, values: &[i16; 4], row: i32, lowest: i16) {
        let outwards = if TURN == 1 { -Quad::MARGIN } else { Quad::MARGIN };
        loop {
            let (upper, lower) = (self.corner & 3, (self.corner + TURN) & 3);
            let (from, to) = (quad.0[upper], quad.0[lower]);
            let across = to.x as i32 - from.x as i32;
            // Growing moves an edge down if it leans inwards, and up if not.
            let leans_in = if TURN == 1 { across > 0 } else { across < 0 };
            let drop = if leans_in { Quad::MARGIN } else { -Quad::MARGIN };
            self.end = first_center(to.y as i32 + drop);
            if self.end <= row && from.y != lowest {
                self.corner = lower;
                continue;
            }
            self.x = ((from.x as i32 + outwards) << 12) + 0x8000;
            self.value = ((values[upper] as i32) << 12) + 0x8000;
            let below = (row << 4) + 8 - from.y as i32 - drop;
            if below < 0 || from.y == lowest {
                // Between an edge that moved up and one that moved down, the side is upright.
                (self.step, self.value_step, self.end) = (0, 0, row + 1);
                return;
            }
            let inverse = reciprocal(to.y.wrapping_sub(from.y) as u16);
            self.step = scale(across as i16, inverse);
            self.x = self.x.wrapping_add(self.step.wrapping_mul(below) >> 4);
            self.value_step = scale(values[lower].wrapping_sub(values[upper]), inverse);
            self.value = self.value.wrapping_add(self.value_step.wrapping_mul(below) >> 4);
            self.corner = lower;
            return;
        }
    }

    /// Its column and value, before it goes down a row.
    #[inline(always)]
    pub fn advance(&mut self) -> (i32, i32) {
        let now = (self.x >> 16, self.value);
        self.x = self.x.wrapping_add(self.step);
        self.value = self.value.wrapping_add(self.value_step);
        now
    }
}

impl Quad {
    /// The subpixels by which a quad grows.
    pub const MARGIN: i32 = 2;

    /// Calls `band` for each run of rows in which neither side turns a corner. It must advance both
    /// sides once for each row. The corners' `values` are in sixteenths.
    #[inline(always)]
    pub(super) fn walk(
        &self,
        values: &[i16; 4],
        height: usize,
        mut band: impl FnMut(Range<usize>, &mut Side, &mut Side),
    ) {
        // Corners are compared as words of y and x.
        let word = |index: usize| (self.0[index].y as i32) << 16 | self.0[index].x as u16 as i32;
        let (mut first, mut highest, mut lowest) = (0, word(0), word(0));
        for index in 1..4 {
            if word(index) < highest {
                (first, highest) = (index, word(index));
            }
            lowest = most(lowest, word(index));
        }
        let (highest, lowest) = (highest >> 16, (lowest >> 16) as i16);
        let mut row = most(first_center(highest - Self::MARGIN), 0);
        let bottom = least(first_center(lowest as i32 + Self::MARGIN), height.min(2048) as i32);
        let mut left = Side { x: 0, step: 0, value: 0, value_step: 0, end: row, corner: first };
        let mut right = left;
        while row < bottom {
            if left.end == row {
                left.follow::<1>(self, values, row, lowest);
            }
            if right.end == row {
                right.follow::<3>(self, values, row, lowest);
            }
            let end = least(least(left.end, right.end), bottom);
            band(row as usize..end as usize, &mut left, &mut right);
            row = end;
        }
    }

    /// Fills it with a checkerboard of two indices, which may be alike: the pixel at (x, y) takes
    /// `ink[(x ^ y) & 1]`.
    #[inline(never)]
    pub fn fill<C: Canvas>(&self, canvas: &mut C, ink: [u8; 2]) {
        let inks = [canvas.ink(ink[0]), canvas.ink(ink[1])];
        self.walk(&[0; 4], canvas.height(), |rows, left, right| {
            let mut span =
                || most(left.advance().0, 0) as usize..most(right.advance().0, 0) as usize;
            if ink[0] == ink[1] {
                canvas.fill_spans(rows.start, rows.map(|_| span()), inks[0]);
            } else {
                rows.for_each(|y| checker(canvas, y, span(), inks));
            }
        });
    }

    /// Fills it with indices that run between those of its corners. The two pixels of a pair that
    /// starts on an even column get the same, and a lone last pixel gets that of its side.
    #[inline(never)]
    pub fn shade<C: Canvas>(&self, canvas: &mut C, indices: [u8; 4]) {
        self.walk(
            &indices.map(|index| i16::from(index) << 4),
            canvas.height(),
            |rows, left, right| {
                for y in rows {
                    let ((start, mut first), (end, last)) = (left.advance(), right.advance());
                    if start < end && end > 0 {
                        let step = pair_step(start..end, first, last);
                        if start < 0 {
                            first = first.wrapping_sub(step.wrapping_mul(start >> 1));
                        }
                        let end = end as usize;
                        canvas.shade_span(y, most(start, 0) as usize..end & !1, first, step);
                        if end & 1 != 0 {
                            canvas.shade_span(y, end - 1..end, last, 0);
                        }
                    }
                }
            },
        );
    }
}

/// The change of an index from one pair of pixels to the next, in a span that is not empty.
#[inline(always)]
pub(super) fn pair_step(columns: Range<i32>, first: i32, last: i32) -> i32 {
    let pairs = (columns.end >> 1) - (columns.start >> 1);
    let inverse = (HEIGHT_RECIPROCALS[pairs as usize & 2047] >> 16) as i16;
    product((last.wrapping_sub(first) >> 9) as i16, inverse) >> 7
}

#[inline(never)]
fn checker<C: Canvas>(canvas: &mut C, y: usize, columns: Range<usize>, inks: [C::Ink; 2]) {
    canvas.fill_span(y, columns.clone(), inks[y & 1]);
    for x in (columns.start | 1..columns.end.min(canvas.width())).step_by(2) {
        canvas.fill_span(y, x..x + 1, inks[!y & 1]);
    }
}
