//! Tells a game that hangs from one that is slow.
//!
//! A run lasts as long as was asked, and then until its frame ends. If that frame has taken
//! [`STALL_SECONDS`] by then, the game hangs. So a long load in the middle of a run is no fault.

use super::Job;
use crate::transcript::Ending;

/// The machine's seconds that a run waits for its last frame.
pub const STALL_SECONDS: f64 = 10.0;

/// Enough to tell shares to a few percent.
const MOST_SAMPLES: usize = 1000;

/// All times are the machine's seconds.
pub(super) struct Watchdog {
    stop_seconds: f64,
    now: Option<f64>,
    /// Of the first and the last `@frame`, or both of the first sample until there has been one.
    first: f64,
    last: f64,
    has_frame: bool,
    /// Where the CPU has been since the last frame.
    samples: Vec<u32>,
}

impl Watchdog {
    /// `None` if the job does not ask for one.
    pub(super) fn of(job: &Job) -> Option<Self> {
        job.capture.faults.then(|| Self::new(job.stop_seconds.unwrap_or(f64::INFINITY)))
    }

    fn new(stop_seconds: f64) -> Self {
        let samples = Vec::new();
        Self { stop_seconds, now: None, first: 0.0, last: 0.0, has_frame: false, samples }
    }

    /// The game has ended a frame.
    pub(super) fn frame(&mut self) {
        self.last = self.now.unwrap_or(0.0);
        if !std::mem::replace(&mut self.has_frame, true) {
            self.first = self.last;
        }
        self.samples.clear();
    }

    /// Whether a frame has ended since the run's time was up.
    pub(super) fn may_stop(&self) -> bool {
        self.last - self.first >= self.stop_seconds
    }

    /// Takes the time and the program counter. Gives the ending if the game hangs.
    pub(super) fn sample(&mut self, now: f64, address: u32) -> Option<Ending> {
        if self.now.replace(now).is_none() {
            (self.first, self.last) = (now, now);
        }
        if self.samples.len() == MOST_SAMPLES {
            self.samples.drain(..MOST_SAMPLES / 2);
        }
        self.samples.push(address);
        let seconds = now - self.last;
        (seconds >= STALL_SECONDS && now - self.first >= self.stop_seconds)
            .then(|| Ending::Stall { seconds, samples: std::mem::take(&mut self.samples) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second at which a run of `length` ends, and whether in a hang.
    fn end(length: f64, has_frame: fn(u32) -> bool) -> (u32, bool) {
        let mut watchdog = Watchdog::new(length);
        let step = |second: u32| {
            if watchdog.sample(second.into(), 0).is_some() {
                return Some((second, true));
            }
            has_frame(second).then(|| watchdog.frame());
            watchdog.may_stop().then_some((second, false))
        };
        (0..100).find_map(step).unwrap()
    }

    #[test]
    fn only_a_frame_that_outlasts_both_the_run_and_ten_seconds_is_a_hang() {
        assert_eq!(end(5.0, |_| true), (5, false));
        assert_eq!(end(5.0, |second| !(4..9).contains(&second)), (9, false));
        assert_eq!(end(40.0, |second| !(4..30).contains(&second)), (40, false));
        assert_eq!(end(5.0, |second| second < 5), (14, true));
        assert_eq!(end(40.0, |second| second < 5), (40, true));
        assert_eq!(end(5.0, |_| false), (10, true));
    }
}
