//! The lines from which `tinpan play` learns the rate, the load and the song's end.

use tinpan::Hertz;

/// Before the first period.
pub fn start(rate: Hertz) {
    defmt::println!("@start rate_hz={=u32}", rate.round());
}

/// After mixing each period: the cycles that sound took of it, and the underruns so far.
pub fn period(busy: u32, period_cycles: u32, underruns: u32) {
    defmt::println!(
        "@frame busy={=u32} period_cycles={=u32} underruns={=u32}",
        busy,
        period_cycles,
        underruns
    );
}

/// Once the song has ended and been heard.
pub fn done() {
    defmt::println!("@done");
}

/// Counts down the periods between a song's end and the time its last sample is heard.
#[derive(Debug)]
pub struct Ending {
    periods_left: u32,
}

impl Ending {
    /// For a driver that holds `periods` of sound, at least 1.
    pub const fn after(periods: u32) -> Self {
        Self { periods_left: periods }
    }

    /// For each period after the song's end. The last of the count reports [`done`].
    pub fn count_period(&mut self) {
        if self.periods_left == 1 {
            done();
        }
        self.periods_left = self.periods_left.saturating_sub(1);
    }
}
