//! Transforms.

use core::array;
use core::ops::Mul;

use super::{Angle, Real, Vector};

/// Three rows of four: a linear map, then a translation. `a * b` applies `b` first.
///
/// Perspective needs no fourth row, because depth is the divisor itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Matrix<R> {
    /// Each gives one part of the result: its factors for x, y and z, then its offset.
    pub rows: [[R; 4]; 3],
}

impl<R: Real> Matrix<R> {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::stretch(Vector::new(R::ONE, R::ONE, R::ONE));

    /// Scales each axis by its own factor.
    pub const fn stretch(by: Vector<R>) -> Self {
        let o = R::ZERO;
        Self { rows: [[by.x, o, o, o], [o, by.y, o, o], [o, o, by.z, o]] }
    }

    /// Scales about the origin.
    pub const fn scale(by: R) -> Self {
        Self::stretch(Vector::new(by, by, by))
    }

    /// Moves by `offset`.
    pub fn translation(offset: Vector<R>) -> Self {
        Self::IDENTITY.moved(offset)
    }

    /// This, then a move by `offset`: cheaper than a product with [`translation`](Self::translation).
    pub fn moved(mut self, offset: Vector<R>) -> Self {
        for (row, part) in self.rows.iter_mut().zip(offset.parts()) {
            row[3] = row[3] + part;
        }
        self
    }

    /// Turns y towards z.
    pub fn rotation_x(angle: Angle) -> Self {
        Self::rotation(1, 2, angle)
    }

    /// Turns z towards x.
    pub fn rotation_y(angle: Angle) -> Self {
        Self::rotation(2, 0, angle)
    }

    /// Turns x towards y.
    pub fn rotation_z(angle: Angle) -> Self {
        Self::rotation(0, 1, angle)
    }

    fn rotation(from: usize, towards: usize, angle: Angle) -> Self {
        let (sin, cos) = (R::sin(angle), R::cos(angle));
        let mut rows = Self::IDENTITY.rows;
        (rows[from][from], rows[from][towards]) = (cos, -sin);
        (rows[towards][from], rows[towards][towards]) = (sin, cos);
        Self { rows }
    }

    /// From the world to the view of an eye that looks at `target`, down its own -z.
    /// If that is along `up`, the world's -z is at the top of the view.
    pub fn look_at(eye: Vector<R>, target: Vector<R>, up: Vector<R>) -> Self {
        let back = (eye - target).normalized();
        let right = [up.normalized(), Vector::whole(0, 0, -1), Vector::UP]
            .into_iter()
            .map(|up| up.cross(back))
            .find(|right| *right != Vector::ZERO)
            .unwrap_or(Vector::ZERO)
            .normalized();
        let axes = [right, back.cross(right), back];
        Self { rows: axes.map(|axis| [axis.x, axis.y, axis.z, -axis.dot(eye)]) }
    }

    /// From the view to clip space (x, y, w), where w is the distance ahead and the screen spans
    /// -w to w. `aspect` is the screen's width over its height.
    pub fn perspective(vertical_field: Angle, aspect: R) -> Self {
        let half = Angle(vertical_field.0 / 2);
        let zoom = R::cos(half) / R::sin(half);
        Self::stretch(Vector::new(zoom / aspect, zoom, -R::ONE))
    }

    /// Where `point` goes.
    pub fn point(&self, point: Vector<R>) -> Vector<R> {
        self.rows.map(|[x, y, z, offset]| R::dot([x, y, z], point.parts(), offset)).into()
    }

    /// Where `direction` goes: the translation does not apply.
    pub fn direction(&self, direction: Vector<R>) -> Vector<R> {
        self.rows.map(|[x, y, z, _]| R::dot([x, y, z], direction.parts(), R::ZERO)).into()
    }

    /// The unit direction that this turns into `direction`, if it scales all axes alike.
    pub fn direction_before(&self, direction: Vector<R>) -> Vector<R> {
        let parts = array::from_fn(|axis| R::dot(self.column(axis), direction.parts(), R::ZERO));
        R::normalize(parts).into()
    }

    fn column(&self, index: usize) -> [R; 3] {
        [self.rows[0][index], self.rows[1][index], self.rows[2][index]]
    }
}

impl<R: Real> Mul for Matrix<R> {
    type Output = Self;
    fn mul(mut self, first: Self) -> Self {
        for row in &mut self.rows {
            let [x, y, z, offset] = *row;
            // Rows of lenses and of turns round an axis often have one factor, which is far cheaper.
            let only = match [x, y, z].map(|factor| factor == R::ZERO) {
                [_, true, true] => Some((x, 0)),
                [true, _, true] => Some((y, 1)),
                [true, true, _] => Some((z, 2)),
                _ => None,
            };
            if let Some((factor, index)) = only {
                *row = first.rows[index];
                if factor != R::ONE {
                    row.iter_mut().for_each(|cell| *cell = *cell * factor);
                }
                row[3] = row[3] + offset;
                continue;
            }
            for (index, cell) in row.iter_mut().enumerate() {
                let offset = if index == 3 { offset } else { R::ZERO };
                *cell = R::dot([x, y, z], first.column(index), offset);
            }
        }
        self
    }
}
