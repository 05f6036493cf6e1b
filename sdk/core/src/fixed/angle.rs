//! Binary angles and their sines.

use core::f64::consts::FRAC_PI_2;
use core::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use super::Fixed;

/// An angle in 65536ths of a turn. It wraps, as angles do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Angle(pub u16);

/// The sine's Taylor series in x², highest power first.
const SERIES: [f64; 6] =
    [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];

/// A quarter wave in 256 steps, and one more for interpolating at its top.
static QUARTER_WAVE: [i32; 258] = {
    let mut table = [0; 258];
    let mut step = 0;
    while step < table.len() {
        let x = step as f64 * FRAC_PI_2 / 256.0;
        let (mut sum, mut term) = (0.0, 0);
        while term < SERIES.len() {
            sum = sum * x * x + SERIES[term];
            term += 1;
        }
        table[step] = Fixed::new(sum * x).to_bits();
        step += 1;
    }
    table
};

impl Angle {
    /// A right angle.
    pub const QUARTER: Self = Self(0x4000);

    /// The nearest angle to so many degrees.
    pub const fn degrees(degrees: i32) -> Self {
        Self(((degrees.rem_euclid(360) * 65536 + 180) / 360) as u16)
    }

    /// The angle up to a quarter turn whose sine is as large, and whether ours is negative.
    fn folded(self) -> (u16, bool) {
        let half = self.0 & 0x7FFF;
        (half.min(0x8000 - half), self.0 >= 0x8000)
    }

    pub(super) fn sin_fixed(self) -> Fixed {
        let (angle, negative) = self.folded();
        let (step, between) = (usize::from(angle >> 6), (angle & 63) as i16);
        let rise = (QUARTER_WAVE[step + 1] - QUARTER_WAVE[step]) as i16;
        let sine = QUARTER_WAVE[step] + i32::from((rise * between + 32) >> 6);
        Fixed::from_bits(if negative { -sine } else { sine })
    }

    pub(super) fn sin_float(self) -> f32 {
        const TERMS: [f32; 6] = {
            let [a, b, c, d, e, f] = SERIES;
            [a as f32, b as f32, c as f32, d as f32, e as f32, f as f32]
        };
        let (angle, negative) = self.folded();
        let x = f32::from(angle) * (FRAC_PI_2 / 16384.0) as f32;
        let sine = x * TERMS.iter().fold(0.0, |sum, term| sum * (x * x) + term);
        if negative { -sine } else { sine }
    }
}

impl Add for Angle {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

assign_by_operator!([] Angle, AddAssign<Self>::add_assign, +);
assign_by_operator!([] Angle, SubAssign<Self>::sub_assign, -);

impl Sub for Angle {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl Mul<u32> for Angle {
    type Output = Self;
    fn mul(self, times: u32) -> Self {
        Self(self.0.wrapping_mul(times as u16))
    }
}
