//! What vectors and matrices need of a number.

use core::fmt::Debug;
use core::ops::{Add, Div, Mul, Neg, Sub};

use super::{Angle, Fixed, product, root};

/// [`Fixed`] or `f32`: the number in which a program places its camera, lights and meshes.
pub trait Real:
    Copy
    + Debug
    + Default
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + 'static
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;

    /// The nearest value to `value`.
    fn from_fixed(value: Fixed) -> Self;

    /// The value in 16.16, saturated.
    fn to_fixed(self) -> Fixed;

    /// The sine of `angle`, within 2/65536 in fixed point and 3e-7 in `f32`.
    fn sin(angle: Angle) -> Self;

    /// The square root; 0 for a negative number.
    fn sqrt(self) -> Self;

    /// `a · b + offset`. Fixed point rounds and saturates once, at the end.
    fn dot(a: [Self; 3], b: [Self; 3], offset: Self) -> Self;

    /// `vector` at length 1, however long or short it was. Zero stays zero.
    fn normalize(vector: [Self; 3]) -> [Self; 3];

    /// The cross product.
    #[inline]
    fn cross([a, b, c]: [Self; 3], [x, y, z]: [Self; 3]) -> [Self; 3] {
        [b * z - c * y, c * x - a * z, a * y - b * x]
    }

    /// The rows of a product of two matrices: the transform that applies `first`, then `second`.
    #[inline]
    fn compose(second: &[[Self; 4]; 3], first: &[[Self; 4]; 3]) -> [[Self; 4]; 3] {
        let [a, b, c] = first;
        let mut rows = *second;
        for row in &mut rows {
            let [x, y, z, offset] = *row;
            let cell = |column: usize| x * a[column] + y * b[column] + z * c[column];
            *row = [cell(0), cell(1), cell(2), cell(3) + offset];
        }
        rows
    }

    /// A whole number.
    fn whole(value: i16) -> Self {
        Self::from_fixed(Fixed::from_bits(i32::from(value) << 16))
    }

    /// `numerator / denominator`.
    fn ratio(numerator: i16, denominator: i16) -> Self {
        Self::whole(numerator) / Self::whole(denominator)
    }

    /// The cosine of `angle`.
    fn cos(angle: Angle) -> Self {
        Self::sin(angle + Angle::QUARTER)
    }

    /// The value without its sign.
    fn magnitude(self) -> Self {
        if self < Self::ZERO { -self } else { self }
    }
}

impl Real for Fixed {
    const ZERO: Self = Self::from_bits(0);
    const ONE: Self = Self::from_bits(1 << 16);

    fn from_fixed(value: Fixed) -> Self {
        value
    }

    fn to_fixed(self) -> Fixed {
        self
    }

    fn sin(angle: Angle) -> Self {
        angle.sin_fixed()
    }

    fn sqrt(self) -> Self {
        Self::from_bits(root::square_root(self.to_bits().max(0) as u32) as i32)
    }

    #[inline]
    fn dot(a: [Self; 3], b: [Self; 3], offset: Self) -> Self {
        product::dot(&a, &b, offset)
    }

    #[inline]
    fn normalize(vector: [Self; 3]) -> [Self; 3] {
        root::normalize(&vector)
    }

    #[inline]
    fn cross(a: [Self; 3], b: [Self; 3]) -> [Self; 3] {
        product::cross(&a, &b)
    }

    #[inline]
    fn compose(second: &[[Self; 4]; 3], first: &[[Self; 4]; 3]) -> [[Self; 4]; 3] {
        product::compose(second, first)
    }
}

impl Real for f32 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    fn from_fixed(value: Fixed) -> Self {
        value.to_bits() as f32 * (1.0 / 65536.0)
    }

    fn to_fixed(self) -> Fixed {
        Fixed::from_bits((self * 65536.0) as i32)
    }

    fn sin(angle: Angle) -> Self {
        angle.sin_float()
    }

    fn sqrt(self) -> Self {
        root::float_square_root(self)
    }

    fn dot(a: [Self; 3], b: [Self; 3], offset: Self) -> Self {
        a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + offset
    }

    fn normalize(vector: [Self; 3]) -> [Self; 3] {
        root::float_normalize(vector)
    }
}
