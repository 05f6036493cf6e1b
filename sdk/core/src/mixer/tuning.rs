//! From a pitch in hertz to a lane's step, without a division.

use super::MAX_STEP;
use crate::{Hertz, Ratio};

/// Converts pitches for one output rate and pitch ratio.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// The step for one hertz, in 2^-32.
    pub(super) per_hertz: u32,
    /// The pitch from which the step is `MAX_STEP`. Below it no product overflows.
    pub(super) ceiling: Hertz,
}

impl Tuning {
    /// `ratio` is within eightfold, and `rate` within the mixer's limits.
    pub(super) const fn new(rate: Hertz, ratio: Ratio) -> Self {
        let per_hertz = ((ratio.to_bits() as u64) << 24) / rate.to_bits() as u64 + 1;
        let ceiling = ((MAX_STEP as u64 - 1) << 24) / per_hertz;
        let ceiling = if ceiling > u32::MAX as u64 { u32::MAX } else { ceiling as u32 };
        Self { per_hertz: per_hertz as u32, ceiling: Hertz::from_bits(ceiling) }
    }

    #[inline]
    pub(super) fn step(self, pitch: Hertz) -> u32 {
        if pitch >= self.ceiling {
            return MAX_STEP;
        }
        // Two 32-bit products: Thumb and the 68000 have no 64-bit one. Sixteenths of a hertz do.
        let (sixteens, rest) = (pitch.to_bits() >> 12, (pitch.to_bits() >> 4) & 0xFF);
        let scaled = sixteens * self.per_hertz + ((rest * self.per_hertz) >> 8);
        (scaled + (1 << 11)) >> 12
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_right_to_a_cent_and_never_pass_the_limit() {
        for rate in [4000, 10_512, 18_157, 44_100, 192_000] {
            for ratio in [Ratio::new(1, 8), Ratio::ONE, Ratio::semitones(7), Ratio::new(8, 1)] {
                let tuning = Tuning::new(Hertz::new(rate), ratio);
                for bits in (400 * 256..u32::MAX).step_by(99_991) {
                    let step = tuning.step(Hertz::from_bits(bits));
                    let exact = f64::from(bits) / 256.0 * f64::from(ratio.to_bits()) / rate as f64;
                    assert!(step <= MAX_STEP);
                    if exact > 2048.0 {
                        let cents = 1200.0 * (f64::from(step) / exact.min(MAX_STEP.into())).log2();
                        assert!(cents.abs() < 1.0, "{rate} Hz, pitch {bits}: {cents} cents");
                    }
                }
            }
        }
    }
}
