//! A sound driver's accounts, and what it does about overload.

use tinpan::mixer::Kernel;

use crate::{EventQueue, SoundStatus};

/// Keeps a sound driver's events and its count of cycles, and notices overload.
///
/// Mixing that takes over 7/8 of the time for long loses its weakest effects, and over 15/16 also
/// the song's quietest channels. "For long" is until the excess adds up to a whole period, so one
/// heavy tick costs nothing.
#[derive(Debug, Default)]
pub struct Monitor {
    mixing_cycles: u32,
    /// The cycles by which mixing has lately run over the limit for effects, and that for songs.
    excess: [u32; 2],
    underruns: u32,
    dropped_voices: u32,
    /// For the mixing to push to, and the game to pop from.
    pub events: EventQueue,
}

impl Monitor {
    /// With nothing counted.
    pub const fn new() -> Self {
        let events = EventQueue::new();
        Self { mixing_cycles: 0, excess: [0; 2], underruns: 0, dropped_voices: 0, events }
    }

    /// Counts one turn of mixing, which took `cycles` and comes every `period` cycles. `underruns`
    /// is the driver's total. If it gives true, call [`Monitor::shed`].
    #[inline]
    pub fn count(&mut self, cycles: u32, period: u32, underruns: u32) -> bool {
        self.mixing_cycles = self.mixing_cycles.wrapping_add(cycles);
        let was_late = core::mem::replace(&mut self.underruns, underruns) != underruns;
        let limits = [period - period / 8, period - period / 16];
        if cycles <= limits[0] && !was_late && self.excess[0] | self.excess[1] == 0 {
            return false;
        }
        // A driver that is late may skip its next turn, which is no sign of health. And one turn
        // that makes up for several is no overload.
        let cost = cycles.saturating_add(if was_late { period } else { 0 }).min(2 * period);
        for (excess, limit) in self.excess.iter_mut().zip(limits) {
            *excess = (*excess + cost).saturating_sub(limit).min(2 * period);
        }
        // Other interrupts can make a lighter turn late, but a very light one is not to blame.
        let is_heavy = cycles > if was_late { period / 2 } else { limits[0] };
        is_heavy && self.excess.iter().any(|&excess| excess > period + period / 8)
    }

    /// Drops the weakest voice, if the load calls for it.
    #[cold]
    pub fn shed<K: Kernel, const VOICES: usize>(
        &mut self,
        audio: &mut tinpan::Audio<K, VOICES>,
        period: u32,
    ) {
        let is_severe = self.excess[1] > period + period / 8;
        if audio.stop_weakest_effect() || is_severe && audio.mute_quietest_channel() {
            self.dropped_voices += 1;
            self.excess = self.excess.map(|excess| excess.min(period / 2));
        }
    }

    /// For [`SoundDriver::mixing_cycles`](crate::SoundDriver::mixing_cycles).
    pub fn mixing_cycles(&self) -> u32 {
        self.mixing_cycles
    }

    /// For [`SoundDriver::status`](crate::SoundDriver::status), with the driver's total of underruns.
    pub fn status(&self, underruns: u32) -> SoundStatus {
        SoundStatus {
            underruns,
            dropped_voices: self.dropped_voices,
            lost_events: self.events.lost(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first turn that calls for shedding, of a hundred that take these percentages in turn. A
    /// turn over 130% underruns.
    fn first_alarm(percentages: &[u32]) -> Option<usize> {
        let (mut monitor, mut underruns) = (Monitor::new(), 0);
        percentages.iter().cycle().take(100).position(|&percent| {
            underruns += u32::from(percent > 130);
            monitor.count(1600 * percent, 160_000, underruns)
        })
    }

    #[test]
    fn only_a_lasting_excess_is_overload() {
        assert_eq!(first_alarm(&[87]), None);
        assert_eq!(first_alarm(&[125, 45]), None);
        assert_eq!(first_alarm(&[900, 10, 10, 10]), None);
        assert_eq!(first_alarm(&[90]), Some(45));
        assert_eq!(first_alarm(&[200]), Some(1));
        // A driver that leaves the turn after a late one to the program.
        assert_eq!(first_alarm(&[140, 0]), Some(2));
    }
}
