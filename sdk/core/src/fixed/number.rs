//! The 16.16 number.

use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

/// A number from -32768 to just under 32768, in steps of 1/65536.
///
/// Every operation saturates and none panics. Products round to nearest, quotients towards zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Fixed(pub(super) i32);

impl Fixed {
    /// The lowest value.
    pub const MIN: Self = Self(i32::MIN);
    /// The highest value.
    pub const MAX: Self = Self(i32::MAX);

    /// The nearest value to `value`. Call it in a `const`, so that no float reaches the machine.
    pub const fn new(value: f64) -> Self {
        Self((value * 65536.0 + if value < 0.0 { -0.5 } else { 0.5 }) as i32)
    }

    /// `bits` / 65536.
    pub const fn from_bits(bits: i32) -> Self {
        Self(bits)
    }

    /// The value times 65536.
    pub const fn to_bits(self) -> i32 {
        self.0
    }

    /// The exact value.
    pub const fn to_f64(self) -> f64 {
        self.0 as f64 / 65536.0
    }
}

impl Add for Fixed {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Fixed {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Fixed {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Mul for Fixed {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        super::product::multiply(self, other)
    }
}

impl Div for Fixed {
    type Output = Self;

    /// Long division in 32 bits, since 64-bit division takes thousands of cycles on small CPUs.
    /// Dividing by zero gives the end of the range on the dividend's side, and 0 / 0 is 0.
    fn div(self, divisor: Self) -> Self {
        let negative = (self.0 < 0) != (divisor.0 < 0);
        let (dividend, divisor) = (self.0.unsigned_abs(), divisor.0.unsigned_abs());
        if dividend == 0 {
            return Self(0);
        }
        if dividend >> 15 >= divisor {
            return if negative { Self::MIN } else { Self::MAX };
        }
        let quotient = if divisor as u16 == 0 {
            dividend / u32::from((divisor >> 16) as u16)
        } else {
            long_division(dividend, divisor)
        };
        Self(if negative { -(quotient as i32) } else { quotient as i32 })
    }
}

assign_by_operator!([] Fixed, AddAssign<Self>::add_assign, +);
assign_by_operator!([] Fixed, SubAssign<Self>::sub_assign, -);
assign_by_operator!([] Fixed, MulAssign<Self>::mul_assign, *);
assign_by_operator!([] Fixed, DivAssign<Self>::div_assign, /);

/// `dividend * 65536 / divisor`, which must fit 31 bits.
fn long_division(dividend: u32, divisor: u32) -> u32 {
    let (mut quotient, mut remainder) =
        if dividend < divisor { (0, dividend) } else { (dividend / divisor, dividend % divisor) };
    for _ in 0..16 {
        (quotient, remainder) = (quotient << 1, remainder << 1);
        if remainder >= divisor {
            (quotient, remainder) = (quotient + 1, remainder - divisor);
        }
    }
    quotient
}
