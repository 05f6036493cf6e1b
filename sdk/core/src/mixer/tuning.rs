//! From a pitch to a lane's step. No change of pitch divides.

use super::{MAX_STEP, UNIT_STEP};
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
            core::hint::cold_path();
            return MAX_STEP;
        }
        // Two 32-bit products: Thumb and the 68000 have no 64-bit one. Sixteenths of a hertz do.
        let (sixteens, rest) = (pitch.to_bits() >> 12, (pitch.to_bits() >> 4) & 0xFF);
        let scaled = sixteens * self.per_hertz + ((rest * self.per_hertz) >> 8);
        (scaled + (1 << 11)) >> 12
    }
}

/// The step at which frames of the rate `recorded` keep their pitch.
pub(super) fn recorded_step(recorded: Hertz, output: Hertz) -> u32 {
    let output = u64::from(output.to_bits());
    let scaled = u64::from(recorded.to_bits()) * u64::from(UNIT_STEP);
    (scaled + output / 2).checked_div(output).unwrap_or_default() as u32
}

/// `step` at `pitch`, held to `MAX_STEP`.
pub(super) fn pitched_step(step: u32, pitch: Ratio) -> u32 {
    ((u64::from(step) * u64::from(pitch.to_bits())) >> 16).min(MAX_STEP.into()) as u32
}

/// The same product by 32-bit ones, if both factors are below 16. It is not held.
#[inline(always)]
pub(super) fn small_pitched_step(step: u32, pitch: Ratio) -> Option<u32> {
    let pitch = pitch.to_bits();
    ((step | pitch) >> 20 == 0).then(|| (step * (pitch >> 8) + ((step * (pitch & 0xFF)) >> 8)) >> 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_pitching_a_step_agree() {
        const LIMIT: u32 = 16 * UNIT_STEP;
        let factors = || (0..LIMIT).step_by(1999).chain([LIMIT - 1, LIMIT, u32::MAX]);
        for (step, pitch) in factors().flat_map(|step| factors().map(move |pitch| (step, pitch))) {
            let exact = pitched_step(step, Ratio::from_bits(pitch));
            let small = small_pitched_step(step, Ratio::from_bits(pitch));
            let expected = (step < LIMIT && pitch < LIMIT).then_some(exact);
            assert_eq!(small.map(|step| step.min(MAX_STEP)), expected, "{step} at {pitch}");
        }
    }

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
