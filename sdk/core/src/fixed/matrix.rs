//! Transforms.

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
    #[inline]
    pub fn translation(Vector { x, y, z }: Vector<R>) -> Self {
        let (o, i) = (R::ZERO, R::ONE);
        Self { rows: [[i, o, o, x], [o, i, o, y], [o, o, i, z]] }
    }

    /// This, then a move by `offset`: cheaper than a product with [`translation`](Self::translation).
    #[inline]
    pub fn moved(mut self, offset: Vector<R>) -> Self {
        let [x, y, z] = &mut self.rows;
        (x[3], y[3], z[3]) = (x[3] + offset.x, y[3] + offset.y, z[3] + offset.z);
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

    #[inline(always)]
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
        let mut right = up.normalized().cross(back);
        if right == Vector::ZERO {
            right = Vector::whole(0, 0, -1).cross(back);
        }
        if right == Vector::ZERO {
            right = Vector::UP.cross(back);
        }
        let right = right.normalized();
        let row = |axis: Vector<R>| [axis.x, axis.y, axis.z, -axis.dot(eye)];
        Self { rows: [row(right), row(back.cross(right)), row(back)] }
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
        let part = |&[x, y, z, offset]: &[R; 4]| R::dot([x, y, z], point.parts(), offset);
        Vector::new(part(&self.rows[0]), part(&self.rows[1]), part(&self.rows[2]))
    }

    /// Where `direction` goes: the translation does not apply.
    pub fn direction(&self, direction: Vector<R>) -> Vector<R> {
        let part = |&[x, y, z, _]: &[R; 4]| R::dot([x, y, z], direction.parts(), R::ZERO);
        Vector::new(part(&self.rows[0]), part(&self.rows[1]), part(&self.rows[2]))
    }

    /// The unit direction that this turns into `direction`, if it scales all axes alike.
    pub fn direction_before(&self, direction: Vector<R>) -> Vector<R> {
        let part = |axis| R::dot(self.column(axis), direction.parts(), R::ZERO);
        R::normalize([part(0), part(1), part(2)]).into()
    }

    fn column(&self, index: usize) -> [R; 3] {
        [self.rows[0][index], self.rows[1][index], self.rows[2][index]]
    }
}

impl<R: Real> Mul for Matrix<R> {
    type Output = Self;
    #[inline]
    fn mul(self, first: Self) -> Self {
        Self { rows: R::compose(&self.rows, &first.rows) }
    }
}
