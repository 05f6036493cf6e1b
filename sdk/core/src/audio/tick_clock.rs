//! Counts song ticks in output frames.

use crate::{Hertz, Ratio};

/// Every tracker's default. A song's first tick is often its busiest, and at this tempo has no division.
const USUAL_BPM: u16 = 125;

/// Cuts the output into ticks. Ticks start on a grid; what that leaves over is carried, so the
/// tempo is exact.
#[derive(Debug)]
pub(super) struct TickClock {
    /// Time that earlier ticks are owed, in 16.16 frames.
    carry: u32,
    /// The length of a tick, as whole frames and 65536ths.
    length: (u32, u16),
    /// The BPM that `length` is for; 0 if none.
    bpm: u16,
    /// The length of a tick at 1 BPM, in 24.8 frames.
    slowest: u32,
}

impl TickClock {
    pub(super) const fn new(rate: Hertz) -> Self {
        let slowest = slowest_tick(rate, Ratio::ONE);
        Self { carry: 0, length: length(slowest, USUAL_BPM), bpm: USUAL_BPM, slowest }
    }

    /// Forgets what earlier ticks are owed.
    pub(super) fn restart(&mut self) {
        self.carry = 0;
    }

    pub(super) fn set_tempo(&mut self, rate: Hertz, tempo: Ratio) {
        (self.slowest, self.bpm) = (slowest_tick(rate, tempo), 0);
    }

    /// The frames of the next tick, of 2.5 / `bpm` seconds; `bpm` is not 0. `grid` is a power of two.
    #[inline]
    pub(super) fn next_tick(&mut self, bpm: u16, grid: usize) -> usize {
        if bpm != self.bpm {
            self.measure(bpm);
        }
        let owed = self.carry + u32::from(self.length.1);
        let frames = (self.length.0 + (owed >> 16)) as usize;
        self.carry = ((frames & (grid - 1)) as u32) << 16 | owed & 0xFFFF;
        frames & !(grid - 1)
    }

    #[cold]
    fn measure(&mut self, bpm: u16) {
        (self.length, self.bpm) = (length(self.slowest, bpm), bpm);
    }
}

/// Long division in two steps, which spares a song's tempo changes the 64-bit routine.
const fn length(slowest: u32, bpm: u16) -> (u32, u16) {
    let divisor = if bpm == 0 { 1 } else { bpm as u32 };
    let (coarse, rest) = (slowest / divisor, slowest % divisor);
    let fine = ((rest << 8) + divisor / 2) / divisor;
    (coarse >> 8, ((coarse << 8) + fine) as u16)
}

/// `rate` is within the mixer's limits.
const fn slowest_tick(rate: Hertz, tempo: Ratio) -> u32 {
    let tempo = tempo.within_eightfold().to_bits() as u64;
    ((((rate.to_bits() as u64 * 5) << 15) + tempo / 2) / tempo) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_of_ticks_is_within_one_grid_step_of_exact() {
        let rate = Hertz::from_clock(1 << 24, 924);
        for (bpm, grid, tempo) in
            [(125, 16, 1.0), (32, 1, 1.0), (137, 16, 0.5), (255, 16, 8.0), (512, 16, 1.0)]
        {
            let mut clock = TickClock::new(rate);
            clock.set_tempo(rate, Ratio::from_bits((tempo * 65536.0) as u32));
            let ticks = u32::from(bpm) * 1440;
            let mut frames = 0;
            for _ in 0..ticks {
                let tick = clock.next_tick(bpm, grid);
                assert_eq!(tick % grid, 0);
                frames += tick;
            }
            let exact = 3600.0 * f64::from(rate.to_bits()) / 256.0 / tempo;
            assert!((frames as f64 - exact).abs() < grid as f64 + 3.0, "{bpm}: {frames}, {exact}");
        }
    }
}
