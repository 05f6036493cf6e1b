//! Points and directions.

use core::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::Real;

/// A point or a direction. Space is right-handed: x right, y up, z towards the viewer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Vector<R> {
    /// To the right.
    pub x: R,
    /// Up.
    pub y: R,
    /// Towards the viewer.
    pub z: R,
}

impl<R: Real> Vector<R> {
    /// The origin.
    pub const ZERO: Self = Self::new(R::ZERO, R::ZERO, R::ZERO);
    /// Straight up.
    pub const UP: Self = Self::new(R::ZERO, R::ONE, R::ZERO);

    /// A vector from its parts.
    pub const fn new(x: R, y: R, z: R) -> Self {
        Self { x, y, z }
    }

    /// A vector from whole numbers.
    pub fn whole(x: i16, y: i16, z: i16) -> Self {
        Self::new(R::whole(x), R::whole(y), R::whole(z))
    }

    /// `[x, y, z]`.
    pub const fn parts(self) -> [R; 3] {
        [self.x, self.y, self.z]
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> R {
        R::dot(self.parts(), other.parts(), R::ZERO)
    }

    /// The cross product.
    pub fn cross(self, other: Self) -> Self {
        R::cross(self.parts(), other.parts()).into()
    }

    /// The same direction at length 1. Zero stays zero.
    pub fn normalized(self) -> Self {
        R::normalize(self.parts()).into()
    }

    /// The point that is `share` of the way to `other`: this one at 0, and `other` at 1.
    pub fn towards(self, other: Self, share: R) -> Self {
        self + (other - self) * share
    }

    /// The length, even where its square would be out of range.
    pub fn length(self) -> R {
        self.dot(self.normalized())
    }
}

impl<R> From<[R; 3]> for Vector<R> {
    fn from([x, y, z]: [R; 3]) -> Self {
        Self { x, y, z }
    }
}

impl<R: Real> Add for Vector<R> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<R: Real> Sub for Vector<R> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<R: Real> Neg for Vector<R> {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<R: Real> Mul<R> for Vector<R> {
    type Output = Self;
    fn mul(self, factor: R) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

assign_by_operator!([R: Real] Vector<R>, AddAssign<Self>::add_assign, +);
assign_by_operator!([R: Real] Vector<R>, SubAssign<Self>::sub_assign, -);
assign_by_operator!([R: Real] Vector<R>, MulAssign<R>::mul_assign, *);
