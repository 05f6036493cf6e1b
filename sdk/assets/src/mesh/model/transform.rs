//! Affine transforms and quaternions in `f64`.

use std::array::from_fn;
use std::ops::Mul;

use crate::mesh::geometry::{Point, cross, dot, sum};

/// Where the three axes and the origin go. `a * b` applies `b` first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform(pub [Point; 4]);

pub fn scaled(point: Point, factor: f64) -> Point {
    point.map(|part| part * factor)
}

impl Transform {
    pub const IDENTITY: Self = Self::scaling(1.0, [0.0; 3]);

    /// Scales by `factor`, then moves by `offset`.
    pub const fn scaling(factor: f64, offset: Point) -> Self {
        Self([[factor, 0.0, 0.0], [0.0, factor, 0.0], [0.0, 0.0, factor], offset])
    }

    /// From a 4x4 matrix, column by column.
    pub fn from_columns(cells: [f64; 16]) -> Self {
        Self(from_fn(|column| from_fn(|row| cells[4 * column + row])))
    }

    /// Stretches, turns by a quaternion of any length, and moves.
    pub fn from_parts(stretch: Point, [x, y, z, w]: [f64; 4], offset: Point) -> Self {
        let (axis, square) = ([x, y, z], x * x + y * y + z * z + w * w);
        let factor = if square.is_normal() { 2.0 / square } else { 0.0 };
        let [a, b, c] = from_fn(|index| {
            let edge = scaled(Self::IDENTITY.0[index], stretch[index]);
            let side = scaled(cross(axis, edge), factor);
            sum(edge, sum(scaled(side, w), cross(axis, side)))
        });
        Self([a, b, c, offset])
    }

    pub fn direction(&self, [x, y, z]: Point) -> Point {
        let [a, b, c, _] = &self.0;
        from_fn(|row| a[row] * x + b[row] * y + c[row] * z)
    }

    pub fn point(&self, point: Point) -> Point {
        sum(self.direction(point), self.0[3])
    }

    /// Negative if it mirrors.
    pub fn determinant(&self) -> f64 {
        dot(self.0[0], cross(self.0[1], self.0[2]))
    }

    fn cofactors(&self) -> [Point; 3] {
        from_fn(|axis| cross(self.0[(axis + 1) % 3], self.0[(axis + 2) % 3]))
    }

    /// The direction of a surface's `normal` afterwards, at no particular length.
    pub fn normal(&self, normal: Point) -> Point {
        let [a, b, c] = self.cofactors();
        Self([a, b, c, [0.0; 3]]).direction(scaled(normal, self.determinant().signum()))
    }

    /// `None` if it flattens space.
    pub fn inverse(&self) -> Option<Self> {
        let (rows, determinant) = (self.cofactors(), self.determinant());
        let [a, b, c] = from_fn(|column| rows.map(|row| row[column] / determinant));
        let offset = rows.map(|row| -dot(row, self.0[3]) / determinant);
        determinant.is_normal().then_some(Self([a, b, c, offset]))
    }

    /// The rows, as a [`Matrix`](tinpan::fixed::Matrix) has them.
    pub fn rows(&self) -> [[f64; 4]; 3] {
        from_fn(|row| self.0.map(|column| column[row]))
    }
}

impl Mul for Transform {
    type Output = Self;
    fn mul(self, Self([a, b, c, origin]): Self) -> Self {
        Self([self.direction(a), self.direction(b), self.direction(c), self.point(origin)])
    }
}

/// The factors of two quaternions whose sum is `share` of the shorter way from one to the other.
pub fn slerp_factors(from: &[f32], to: &[f32], share: f64) -> [f64; 2] {
    let cosine: f64 = from.iter().zip(to).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum();
    let angle = cosine.abs().min(1.0).acos();
    let factor =
        |share: f64| if angle < 1e-4 { share } else { (share * angle).sin() / angle.sin() };
    [factor(1.0 - share), factor(share) * cosine.signum()]
}
