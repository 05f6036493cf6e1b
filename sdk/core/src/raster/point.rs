//! Vertices on the screen.

use super::arithmetic::{DISTANCE_RECIPROCALS, most, product, size};
use super::placement::LEAST_W;
use super::{Corner, Placement};
use crate::mesh::Offset;
use crate::vertex::Normal;

/// A vertex on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Point {
    /// Where it is. That is zero if it has the flag `CLIP`.
    pub at: Corner,
    /// Its brightness, if it has a normal.
    pub light: u8,
    /// Which of the flags below it has.
    pub flags: u8,
    /// Grows with the logarithm of its distance, by 2048 for each doubling. It is zero with `CLIP`.
    pub depth: u16,
}

/// The vertices of one part of a mesh, and four more for the clipper.
pub type Points = [Point; 64];

impl Point {
    /// It is left of the screen.
    pub const LEFT: u8 = 1;
    /// It is right of the screen.
    pub const RIGHT: u8 = 2;
    /// It is above the screen.
    pub const ABOVE: u8 = 4;
    /// It is below the screen.
    pub const BELOW: u8 = 8;
    /// It is nearer than the near plane.
    pub const NEAR: u8 = 16;
    /// It is `NEAR`, or too far off the screen to divide, so its polygons go to the clipper.
    pub const CLIP: u8 = 32;

    pub(super) const ZERO: Self = Self { at: Corner { x: 0, y: 0 }, light: 0, flags: 0, depth: 0 };
}

impl Placement {
    /// Writes a point with no light for each offset.
    #[inline(always)]
    pub fn project(&self, offsets: &[Offset], points: &mut Points) {
        let (mut shift, mut index) = (15, 0);
        while index < offsets.len() && index < points.len() {
            points[index] = self.divide(self.transform(&offsets[index]), self.near, &mut shift);
            index += 1;
        }
    }

    /// What [`project`](Self::project) writes for one offset.
    #[inline(never)]
    pub fn point(&self, offset: &Offset) -> Point {
        self.divide(self.transform(offset), self.near, &mut 15)
    }

    /// The point, with no light, of a clipped corner that starts with x, y and w.
    #[inline(never)]
    pub fn divide_clipped(&self, &[x, y, w, _]: &[i32; 4]) -> Point {
        self.divide([x, y, most(w, LEAST_W)], 0, &mut 13)
    }

    /// Gives the first points the light that falls on these normals.
    #[inline(always)]
    pub fn light(&self, normals: &[Normal], points: &mut Points) {
        for (point, &Normal([x, y, z, _])) in points.iter_mut().zip(normals) {
            point.light = self.lamps.brightness([x, y, z]);
        }
    }

    /// The perspective division, for a `near` of at least [`LEAST_W`]. `shift` is what leaves 13
    /// bits of w. It is kept from vertex to vertex, since it seldom changes.
    #[inline(always)]
    fn divide(&self, [x, y, w]: [i32; 3], near: i32, shift: &mut u32) -> Point {
        if w < most(near, LEAST_W) {
            return self.undivided(x, y, most(w, 0), Point::NEAR);
        }
        let mut leading = w >> *shift;
        while leading >> 12 != 1 {
            *shift = if leading < 4096 { *shift - 1 } else { *shift + 1 };
            leading = w >> *shift;
        }
        let (short_x, short_y) = (x >> (*shift - 1), y >> (*shift - 1));
        if (short_x.wrapping_add(0x8000) | short_y.wrapping_add(0x8000)) >> 16 != 0 {
            return self.undivided(x, y, w, 0);
        }
        let reciprocal = DISTANCE_RECIPROCALS[leading as usize & 4095];
        let [half_x, half_y] = self.half;
        let x = (product(short_x as i16, reciprocal) >> 16) as i16 + half_x;
        let y = (product(short_y as i16, reciprocal) >> 16) as i16 + half_y;
        let mut flags = 0;
        if x as u16 >= 2 * half_x as u16 {
            flags = if x < 0 { Point::LEFT } else { Point::RIGHT };
        }
        if y as u16 >= 2 * half_y as u16 {
            flags |= if y < 0 { Point::ABOVE } else { Point::BELOW };
        }
        let depth = (self.depth_bias + ((*shift as i32) << 11) + (leading >> 1)) as u16;
        Point { at: Corner { x, y }, light: 0, flags, depth }
    }

    /// A point for the clipper, flagged with the sides that it is surely past. `w` is not negative.
    #[inline(always)]
    fn undivided(&self, x: i32, y: i32, w: i32, mut flags: u8) -> Point {
        let ahead = (w >> 17) as i16 + 1;
        if size(x) >> 5 > product(ahead, self.half[0]) {
            flags |= if x < 0 { Point::LEFT } else { Point::RIGHT };
        }
        if size(y) >> 5 > product(ahead, self.half[1]) {
            flags |= if y < 0 { Point::ABOVE } else { Point::BELOW };
        }
        Point { flags: flags | Point::CLIP, ..Point::ZERO }
    }
}
