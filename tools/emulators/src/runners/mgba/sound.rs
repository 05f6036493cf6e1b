//! Recovers the samples that Direct Sound played.
//!
//! mGBA reports the level of each output every 512 cycles or less, and a FIFO holds each sample
//! for longer than that. The level nearest the middle of a sample's time is that sample.

use super::CLOCK_HZ;
use super::library::{Console, Level};

/// The count of the timer that paces the FIFOs.
const TM0CNT_L: u32 = 0x0400_0100;

/// The samples of the previous buffer that still sound after the vertical blank at which the
/// driver turns to the next.
const FIFO_DELAY: u64 = 28;
/// mGBA's output for one step of an 8-bit sample at full volume.
const LEVEL_PER_STEP: i32 = 192;

#[derive(Default)]
pub(super) struct Recorder {
    /// Levels that wait for the timer's phase to be known.
    waiting: Vec<Level>,
    sampler: Option<Sampler>,
}

impl Recorder {
    /// Takes a frame's levels. The song's first buffer starts at the vertical blank `start`.
    pub(super) fn record(
        &mut self,
        console: &mut Console,
        levels: Vec<Level>,
        start: u64,
        rate_hz: u64,
    ) {
        console.keep_every_sample();
        self.waiting.extend(levels);
        // A frame after the start, the timer is sure to be running.
        if self.sampler.is_none() && console.cycle() > start {
            let period = (u64::from(CLOCK_HZ) + rate_hz / 2) / rate_hz;
            let overflow = console.cycle() + 0x1_0000 - u64::from(console.read(TM0CNT_L));
            // The driver's timer overflows after each vertical blank, by as long as the interrupt
            // handler took when it was started.
            let first_overflow = start + (overflow - start) % period;
            self.sampler = Some(Sampler::new(first_overflow + FIFO_DELAY * period, period));
        }
        if let Some(sampler) = &mut self.sampler {
            self.waiting.drain(..).for_each(|level| sampler.take(level));
        }
    }

    /// Left and right samples in turn, scaled to 16 bits.
    pub(super) fn finish(self) -> Vec<i16> {
        self.sampler.map(|sampler| sampler.samples).unwrap_or_default()
    }
}

struct Sampler {
    /// The middle of the next sample's time.
    middle: u64,
    period: u64,
    previous: Level,
    samples: Vec<i16>,
}

impl Sampler {
    fn new(first_sample: u64, period: u64) -> Self {
        Self { middle: first_sample + period / 2, period, previous: (0, [0; 2]), samples: vec![] }
    }

    fn take(&mut self, level: Level) {
        while self.middle <= level.0 {
            let previous_is_nearer = self.middle.abs_diff(self.previous.0) < level.0 - self.middle;
            let (_, outputs) = if previous_is_nearer { self.previous } else { level };
            self.samples.extend(outputs.map(|out| (i32::from(out) * 256 / LEVEL_PER_STEP) as i16));
            self.middle += self.period;
        }
        self.previous = level;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sample_is_recovered_at_any_rate_and_phase() {
        let sample = |index: u64| i16::from((index * 37) as i8);
        for period in [532, 924, 1596] {
            for first in (1000..1512).step_by(7) {
                let mut sampler = Sampler::new(first, period);
                for cycle in (0..first + 301 * period).step_by(512) {
                    let held = cycle.checked_sub(first).map_or(0, |since| sample(since / period));
                    sampler.take((cycle, [held * 192, 0]));
                }
                let expected: Vec<_> = (0..300).flat_map(|index| [sample(index) << 8, 0]).collect();
                assert_eq!(sampler.samples[..600], expected, "period {period} from {first}");
            }
        }
    }
}
