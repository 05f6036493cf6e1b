//! Clipping a polygon by planes, before the perspective division.

use super::arithmetic::scale;

/// A quad gains at most one corner from each of five planes of the view, and one from the fog.
const MOST_CORNERS: usize = 10;

/// A polygon whose corners are x, y, w and brightness, the last in 256ths.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Outline {
    pub(super) count: usize,
    pub(super) corners: [[i32; 4]; MOST_CORNERS],
}

/// One side of a plane.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Plane {
    axis: usize,
    /// -1 to keep what is greater along the axis, or 0 to keep what is less.
    flip: i32,
    /// The plane is at 1.75 w shifted right by this. At 31 it does not depend on w.
    slope: u32,
    offset: i32,
}

impl Plane {
    /// Plane 0 to 3 of those round a screen whose middle is `half` subpixels from its edges. They
    /// are off the screen, but near enough to divide.
    #[inline(always)]
    pub(super) fn side(index: usize, half: [i16; 2]) -> Self {
        let flip = (index & 1) as i32 - 1;
        if index >= 2 {
            return Self { axis: 0, flip, slope: 0, offset: 0 };
        }
        let slope = (half[1] < 3500) as u32 + (half[1] < 1750) as u32;
        Self { axis: 1, flip, slope, offset: 0 }
    }

    /// Keeps what is farther than `w`.
    #[inline(always)]
    pub(super) fn beyond(w: i32) -> Self {
        Self { axis: 2, flip: -1, slope: 31, offset: w >> 1 }
    }

    /// Keeps what is nearer than `w`.
    #[inline(always)]
    pub(super) fn before(w: i32) -> Self {
        Self { axis: 2, flip: 0, slope: 31, offset: -(w >> 1) }
    }

    /// It is negative outside.
    #[inline(always)]
    fn distance(&self, corner: &[i32; 4]) -> i32 {
        let limit = (corner[2] - (corner[2] >> 3)) >> (self.slope & 31);
        limit.wrapping_sub((corner[self.axis & 3] >> 1) ^ self.flip).wrapping_sub(self.offset)
    }
}

impl Outline {
    pub(super) const EMPTY: Self = Self { count: 0, corners: [[0; 4]; _] };

    /// Writes what is inside `plane` to `inside`, unless that is all of it. It tells whether it did.
    #[inline(always)]
    pub fn clip(&self, plane: &Plane, inside: &mut Self) -> bool {
        let count = if self.count < MOST_CORNERS { self.count } else { MOST_CORNERS };
        let (mut signs, mut before, mut index) = (0, 0, 0);
        while index < count {
            before = plane.distance(&self.corners[index]);
            signs |= before;
            index += 1;
        }
        if signs >= 0 {
            return false;
        }
        let (mut last, mut kept) = (&self.corners[count - 1], 0);
        index = 0;
        while index < count {
            let corner = &self.corners[index];
            let distance = plane.distance(corner);
            if distance ^ before < 0 && kept < MOST_CORNERS {
                // Always from the inside, so that both polygons of an edge get the same point.
                let (from, to, near, far) = if distance < 0 {
                    (last, corner, before, distance)
                } else {
                    (corner, last, distance, before)
                };
                let share = share(near as u32 >> 1, (near.wrapping_sub(far) as u32 >> 1) + 1);
                let mut part = 0;
                while part < 4 {
                    let way = scale(share, to[part].wrapping_sub(from[part]));
                    inside.corners[kept][part] = from[part].wrapping_add(way << 1);
                    part += 1;
                }
                kept += 1;
            }
            if distance >= 0 && kept < MOST_CORNERS {
                inside.corners[kept] = *corner;
                kept += 1;
            }
            (last, before, index) = (corner, distance, index + 1);
        }
        inside.count = kept;
        true
    }
}

/// `part` / `whole` in 32768ths, rounded down, for a `part` that is less.
#[inline(always)]
fn share(mut part: u32, whole: u32) -> i16 {
    let mut quotient = 1;
    while quotient < 0x8000_u32 {
        (part, quotient) = (part << 1, quotient << 1);
        if part >= whole {
            (part, quotient) = (part - whole, quotient + 1);
        }
    }
    (quotient & 0x7FFF) as i16
}
