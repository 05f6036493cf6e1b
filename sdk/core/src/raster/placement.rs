//! What is worked out once for each mesh: its matrix in 16 bits, whether it is in view, its light.

use super::arithmetic::*;
use super::{Lamps, View};
use crate::fixed::{Fixed, Matrix};
use crate::mesh::{Offset, Polygon, Shape};

/// A mesh whose steps in the world are at least 2 to this power, and which so reaches more than
/// about 4 units from its origin, is scenery: all its faces are sorted as [walls](Polygon::WALL).
pub const SCENERY_EXPONENT: i32 = 5;

/// The least near plane in a placement's own unit, which leaves a divisor its 13 bits.
pub const LEAST_W: i32 = 1 << 13;

/// A [`View`] made ready for the offsets of one mesh.
///
/// Its unit of distance is the power of two that brings the mesh's origin and its offsets within 14
/// bits. So no sum overflows, and precision does not depend on the scene's units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Placement {
    /// The x, y and w of the mesh's origin.
    pub origin: [i32; 3],
    /// The near plane.
    pub near: i32,
    /// A distance of the view, shifted left by this, is one of the placement.
    pub shift: i32,
    /// For a w of `leading << shift`, where `leading` has 13 bits, a [`Point`](super::Point)'s depth
    /// is this plus `(shift << 11) + (leading >> 1)`.
    pub depth_bias: i32,
    /// The lights, in the mesh's own space.
    pub lamps: Lamps,
    /// The factors of an offset that give x, y and w.
    pub rows: [[i16; 3]; 3],
    /// As [`View::half`].
    pub half: [i16; 2],
    /// Whether front faces run clockwise on the screen.
    pub is_mirrored: bool,
    /// What is ORed into each polygon's style.
    pub style: u8,
}

impl Placement {
    pub(super) const ZERO: Self = Self {
        origin: [0; 3],
        near: 0,
        shift: 0,
        depth_bias: 0,
        lamps: Lamps::DARK,
        rows: [[0; 3]; 3],
        half: [0; 2],
        is_mirrored: false,
        style: 0,
    };

    /// Sets it for a `shape` whose origin `model` places, if any of that may be in view.
    #[inline(always)]
    pub fn place(&mut self, view: &View, model: &Matrix<Fixed>, shape: &Shape) -> bool {
        let [a, b, c] = &model.rows;
        let turns = (a[0].to_bits() ^ 0x10000)
            | a[1].to_bits()
            | a[2].to_bits()
            | b[0].to_bits()
            | (b[1].to_bits() ^ 0x10000)
            | b[2].to_bits()
            | c[0].to_bits()
            | c[1].to_bits()
            | (c[2].to_bits() ^ 0x10000);
        let mut columns = [[0; 3]; 3];
        let mut exponent = shape.exponent as i32;
        if turns == 0 {
            self.rows = view.rows;
        } else {
            exponent += narrow(model, &mut columns);
            let mut index = 0;
            while index < 3 {
                let [x, y, z] = columns[index];
                self.rows[0][index] =
                    (dot(&view.rows[0], x, y, z).wrapping_add(0x2000) >> 14) as i16;
                self.rows[1][index] =
                    (dot(&view.rows[1], x, y, z).wrapping_add(0x2000) >> 14) as i16;
                self.rows[2][index] =
                    (dot(&view.rows[2], x, y, z).wrapping_add(0x2000) >> 14) as i16;
                index += 1;
            }
        }
        if !self.locate(view, model, exponent) {
            return false;
        }
        let far = shifted(view.far, self.shift);
        if !self.sees(self.origin, shape.reach, far) {
            return false;
        }
        self.style = if exponent >= SCENERY_EXPONENT { Polygon::WALL } else { 0 };
        (self.lamps, self.is_mirrored) = (view.lamps, view.is_mirrored);
        if turns != 0 {
            self.turn_lamps(&view.lamps, &mut columns);
            self.is_mirrored ^= determinant_is_negative(&columns);
        }
        true
    }

    /// Chooses the unit and finds the origin, for rows that take steps of 2^`exponent`. It fails if
    /// the mesh is a mere speck.
    #[inline(always)]
    fn locate(&mut self, view: &View, model: &Matrix<Fixed>, exponent: i32) -> bool {
        // Halved, so that no difference overflows.
        let x = (model.rows[0][3].to_bits() >> 1) - (view.anchor[0] >> 1);
        let y = (model.rows[1][3].to_bits() >> 1) - (view.anchor[1] >> 1);
        let z = (model.rows[2][3].to_bits() >> 1) - (view.anchor[2] >> 1);
        let bits = (size(x) | size(y) | size(z)) as u32 | view.residue_bits >> 1;
        let mut unit = least(most(exponent, 1), 31);
        let mut excess = bits >> (unit - 1) >> 14;
        while excess != 0 {
            (unit, excess) = (unit + 1, excess >> 1);
        }
        let lost = unit - exponent;
        if lost as u32 > 14 {
            return false;
        }
        let (x, y, z) =
            ((x >> (unit - 1)) as i16, (y >> (unit - 1)) as i16, (z >> (unit - 1)) as i16);
        self.shift = 14 - unit;
        let (up, down) = (most(self.shift, 0), most(-self.shift, 0));
        let mut index = 0;
        while index < 3 {
            let residue = view.residue[index] << up >> down;
            self.origin[index] = dot(&view.rows[index], x, y, z).wrapping_add(residue);
            if lost > 0 {
                let (row, half) = (&mut self.rows[index], 1 << lost >> 1);
                row[0] = ((row[0] as i32 + half) >> lost) as i16;
                row[1] = ((row[1] as i32 + half) >> lost) as i16;
                row[2] = ((row[2] as i32 + half) >> lost) as i16;
            }
            index += 1;
        }
        self.near = most(shifted(view.near, self.shift), LEAST_W);
        self.depth_bias = (view.exponent - self.shift + 4) << 11;
        self.half = view.half;
        true
    }

    /// Turns the lights into the mesh's space, and brings each column's length above 8191.
    #[inline(always)]
    fn turn_lamps(&mut self, lamps: &Lamps, columns: &mut [[i16; 3]; 3]) {
        let mut axis = 0;
        while axis < 3 {
            let [mut x, mut y, mut z] = columns[axis];
            let mut square = dot(&[x, y, z], x, y, z) as u32;
            while square.wrapping_sub(1) < (1 << 26) - 1 {
                (square, x, y, z) = (square << 2, x << 1, y << 1, z << 1);
                columns[axis] = [x, y, z];
            }
            let inverse = ROOT_RECIPROCALS[(square >> 20) as usize & 1023];
            let mut index = 0;
            while index < lamps.count as usize && index < lamps.towards.len() {
                let along = (dot(&lamps.towards[index], x, y, z) >> 14) as i16;
                self.lamps.towards[index][axis] = (product(along, inverse) >> 14) as i16;
                index += 1;
            }
            axis += 1;
        }
    }

    /// Whether any of a cube may be in view: `center` is its x, y and w, and `reach` half its edge.
    #[inline(always)]
    pub(super) fn sees(&self, center: [i32; 3], reach: i16, far: i32) -> bool {
        // Everything is halved or more, so that no sum overflows.
        let (w, deep) = (center[2] >> 1, self.spread(2, reach));
        let farthest = w.wrapping_add(deep);
        let ahead = (farthest >> 16) as i16 + 1;
        farthest >= self.near >> 1
            && w.wrapping_sub(deep) <= far >> 1
            && ((size(center[0]) >> 1) - self.spread(0, reach)) >> 4 <= product(ahead, self.half[0])
            && ((size(center[1]) >> 1) - self.spread(1, reach)) >> 4 <= product(ahead, self.half[1])
    }

    /// Half of the most by which a row differs within a cube from its value at the middle.
    #[inline(always)]
    fn spread(&self, row: usize, reach: i16) -> i32 {
        let [x, y, z] = self.rows[row];
        let sum = size(x as i32) + size(y as i32) + size(z as i32);
        product((sum >> 2) as i16 + 1, reach) << 1
    }

    /// The x, y and w of a vertex.
    #[inline(always)]
    pub fn transform(&self, offset: &Offset) -> [i32; 3] {
        let [x, y, z, _] = offset.0;
        [
            dot(&self.rows[0], x, y, z).wrapping_add(self.origin[0]),
            dot(&self.rows[1], x, y, z).wrapping_add(self.origin[1]),
            dot(&self.rows[2], x, y, z).wrapping_add(self.origin[2]),
        ]
    }
}

/// A little less than a cell's size, since rounding may leave that of a rotation just above 1.
#[inline(always)]
fn nearly(cell: Fixed) -> i32 {
    let size = cell.to_bits() ^ (cell.to_bits() >> 31);
    size - (size >> 10)
}

/// Writes the model's columns with no part above 16400, and gives the power of two that 16384 then
/// stands for.
#[inline(always)]
fn narrow(model: &Matrix<Fixed>, columns: &mut [[i16; 3]; 3]) -> i32 {
    let (mut largest, mut index) = (1, 0);
    while index < 3 {
        let [x, y, z, _] = &model.rows[index];
        largest |= nearly(*x) | nearly(*y) | nearly(*z);
        index += 1;
    }
    let (mut up, mut down) = (0, 2);
    while largest >> down >= 0x4000 {
        down += 1;
    }
    while largest << up < 0x8000 {
        up += 1;
    }
    index = 0;
    while index < 3 {
        let [x, y, z, _] = &model.rows[index];
        columns[0][index] = (x.to_bits() << up >> down) as i16;
        columns[1][index] = (y.to_bits() << up >> down) as i16;
        columns[2][index] = (z.to_bits() << up >> down) as i16;
        index += 1;
    }
    down - up - 2
}
