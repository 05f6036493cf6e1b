//! From notes to periods, and from periods to hertz with no division.

use core::ops::Range;

use super::format::Tuning;
use crate::Hertz;

/// The PAL Amiga's sample clock, in quarter periods a second.
const CLOCK: u64 = 4 * 3_546_895;

/// The periods that the table spans: all of the Amiga's, with room for vibrato.
const TABLE: Range<u32> = 384..4096;
const STEP_BITS: u32 = 4;
const STEPS: usize = ((TABLE.end - TABLE.start) >> STEP_BITS) as usize;

/// [`Hertz`] at each step. A line between two lies above the curve, so each is lowered by half of
/// that gap.
static RECIPROCALS: [u32; STEPS + 1] = {
    let mut table = [0; STEPS + 1];
    let mut step = 0;
    while step <= STEPS {
        let period = TABLE.start as u64 + ((step as u64) << STEP_BITS);
        let exact = (CLOCK << 8) / period;
        table[step] = (exact - (exact << (2 * STEP_BITS)) / (8 * period * period)) as u32;
        step += 1;
    }
    table
};

/// The rate of a period in quarters, to within 0.4 cents (0.9 below the Amiga's range).
#[inline(always)]
pub fn hertz(period: u16) -> Hertz {
    let period = u32::from(period);
    Hertz::from_bits(if TABLE.contains(&period) { look_up(period) } else { beyond_table(period) })
}

#[inline(always)]
fn look_up(period: u32) -> u32 {
    let step = ((period - TABLE.start) >> STEP_BITS) as usize;
    let (above, below) = (RECIPROCALS[step], RECIPROCALS[step + 1]);
    above - (((above - below) * (period % (1 << STEP_BITS))) >> STEP_BITS)
}

/// Goes by octaves to the table and back.
#[cold]
#[inline(never)]
fn beyond_table(mut period: u32) -> u32 {
    let (mut up, mut down) = (0, 0);
    while period != 0 {
        if period >= TABLE.end {
            (period, down) = (period >> 1, down + 1);
        } else if period < TABLE.end / 2 {
            (period, up) = (period << 1, up + 1);
        } else {
            return look_up(period) << up >> down;
        }
    }
    0
}

impl Tuning {
    /// Notes count from 1; what is no note has period 0.
    #[inline]
    pub fn period(&self, note: usize) -> u16 {
        self.periods.get(note.wrapping_sub(1)).map_or(0, |period| period.get())
    }

    /// The lowest note that is not flat of `period`, or else the top note.
    #[inline(never)]
    pub fn note(&self, period: u16) -> u8 {
        let (mut low, mut high) = (1, usize::from(self.notes.get()));
        while low < high {
            let middle = (low + high) >> 1;
            if self.period(middle) > period {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_period_is_within_its_bound() {
        for period in 1..=u16::MAX {
            let exact = CLOCK as f64 * 256.0 / f64::from(period);
            let error = f64::from(hertz(period).to_bits()) / exact - 1.0;
            // Below the table's lowest note, halving the period drops a bit.
            let cents = if u32::from(period) < TABLE.end { 0.4 } else { 0.9 };
            assert!(error.abs() < cents / 1731.0, "period {period} is off by {error}");
        }
        assert_eq!(hertz(0), Hertz::new(0));
    }
}
