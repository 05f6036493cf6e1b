//! Walking down a triangle's edge.

use super::Corner;

/// A product of 16 by 16 bits, which every CPU has an instruction for.
#[inline(always)]
pub(super) fn product(a: i16, b: i16) -> i32 {
    i32::from(a) * i32::from(b)
}

/// The quotient rounded down, and what is left over.
#[inline(always)]
fn divide(dividend: i32, divisor: u16) -> (i16, u16) {
    // Flipping the bits of a negative dividend flips those of the quotient.
    let sign = dividend >> 31;
    let (size, by) = ((dividend ^ sign) as u32, u32::from(divisor.max(1)));
    // Most edges are steep, and many CPUs divide by a long call.
    let quotient =
        if size < 2 * by { u32::from(size >= by) } else { size / by } as i16 ^ sign as i16;
    (quotient, (dividend as u16).wrapping_sub((quotient as u16).wrapping_mul(divisor)))
}

/// Walks down an edge with no error: its column is always the first whose centre is at or past it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Edge {
    /// Below, the column plus [`BIAS`]. Above, a part of a column over the edge's height, less that
    /// height: so it stops being negative when the part makes a whole column.
    place: i32,
    step: i32,
    /// What then moves the part into the column.
    carry: i32,
}

/// Keeps every column in the guard band positive.
pub(super) const BIAS: i32 = 0x800;

impl Edge {
    /// The edge from `upper` to `lower`, at a row that it crosses.
    #[inline(always)]
    pub fn new(upper: Corner, lower: Corner, row: i16) -> Self {
        let (across, height) = (lower.x.wrapping_sub(upper.x), lower.y.wrapping_sub(upper.y));
        // Adding 15 sixteenths and (height - 1) / height makes both roundings go up.
        let x = upper.x.wrapping_sub(8);
        let start = (product(x & 15, height) + product(below(upper, row), across) + 15) >> 4;
        let (columns, part) = divide(start + i32::from(height) - 1, height as u16);
        let (whole_step, part_step) = divide(across.into(), height as u16);
        let column = i32::from(x >> 4) + i32::from(columns) + BIAS;
        let pack = |part: u16, whole: i32| (i32::from(part) << 16).wrapping_add(whole);
        Self {
            place: pack(part.wrapping_sub(height as u16), column),
            step: pack(part_step, whole_step.into()),
            carry: pack(height.wrapping_neg() as u16, 1),
        }
    }

    #[inline(always)]
    pub fn next(&mut self) -> i32 {
        let column = i32::from(self.place as u16) - BIAS;
        self.place = self.place.wrapping_add(self.step);
        if self.place >= 0 {
            self.place = self.place.wrapping_add(self.carry);
        }
        column
    }
}

/// Subpixels from `corner` down to the centres of `row`.
#[inline(always)]
pub(super) fn below(corner: Corner, row: i16) -> i16 {
    (row << 4).wrapping_add(8).wrapping_sub(corner.y)
}
