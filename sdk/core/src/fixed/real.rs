//! What vectors and matrices need of a number.

use core::fmt::Debug;
use core::ops::{Add, Div, Mul, Neg, Sub};

use super::{Angle, Fixed};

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
        Self::from_bits(square_root((self.to_bits().max(0) as u64) << 16) as i32)
    }

    // One copy: nine inlined 64-bit products a matrix would fill a small machine.
    #[inline(never)]
    fn dot(a: [Self; 3], b: [Self; 3], offset: Self) -> Self {
        // Each product is split where the fraction ends, so no sum can overflow.
        let (mut whole, mut fraction) = (i64::from(offset.to_bits()), 0x8000_u32);
        let mut add = |a: Self, b: Self| {
            if a != Self::ZERO && b != Self::ZERO {
                let product = i64::from(a.to_bits()) * i64::from(b.to_bits());
                (whole, fraction) = (whole + (product >> 16), fraction + u32::from(product as u16));
            }
        };
        add(a[0], b[0]);
        add(a[1], b[1]);
        add(a[2], b[2]);
        Self::saturate(whole + i64::from(fraction >> 16))
    }

    fn normalize(vector: [Self; 3]) -> [Self; 3] {
        let bits = vector.iter().fold(0, |bits, part| bits | part.to_bits().unsigned_abs());
        // The longest part is brought to between 1/2 and 1, where squares are exact enough.
        let excess = 16 - bits.leading_zeros() as i32;
        let scaled = vector.map(|part| {
            let part = part.to_bits();
            Self::from_bits(if excess > 0 { part >> excess } else { part << -excess })
        });
        let inverse = Self::ONE / Self::dot(scaled, scaled, Self::ZERO).sqrt();
        scaled.map(|part| part * inverse)
    }
}

/// The root of a number below 2^48, rounded down, by shifts and subtractions of 32 bits.
fn square_root(square: u64) -> u32 {
    let (mut root, mut remainder, mut rest) = (0u32, 0u32, square << 16);
    for _ in 0..24 {
        remainder = remainder << 2 | (rest >> 62) as u32;
        rest <<= 2;
        root <<= 1;
        if remainder > root << 1 {
            remainder -= root << 1 | 1;
            root |= 1;
        }
    }
    root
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

    /// `core` has no root, so this is Newton's method from a halved exponent.
    fn sqrt(self) -> Self {
        if self < f32::MIN_POSITIVE {
            return 0.0;
        }
        let guess = f32::from_bits((self.to_bits() >> 1) + (127 << 22));
        (0..3).fold(guess, |root, _| 0.5 * (root + self / root))
    }

    fn dot(a: [Self; 3], b: [Self; 3], offset: Self) -> Self {
        a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + offset
    }

    fn normalize(vector: [Self; 3]) -> [Self; 3] {
        let longest = vector
            .iter()
            .fold(0.0, |most, part| if part.magnitude() > most { part.magnitude() } else { most });
        if longest == 0.0 {
            return vector;
        }
        let scaled = vector.map(|part| part / longest);
        let inverse = 1.0 / Real::sqrt(Self::dot(scaled, scaled, 0.0));
        scaled.map(|part| part * inverse)
    }
}
