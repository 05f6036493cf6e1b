//! A double buffer that the timer plays, as circular DMA would.

use super::{Timer, host};
use crate::mixer::Speakers;

/// The most that entering and leaving one interrupt takes on these cores, without wait states.
pub const INTERRUPT_CYCLES: u32 = 32;

/// Two halves of `FRAMES` frames. At each tick the other one starts to play, ready or not. The
/// QEMU runner records what is played; on a board it goes nowhere.
pub struct Stream<'t, S, const FRAMES: usize> {
    timer: &'t Timer,
    halves: [[S; FRAMES]; 2],
    /// The tick up to which halves have been played; `None` before the first fill.
    played: Option<u32>,
    underruns: u32,
}

impl<'t, S: Speakers, const FRAMES: usize> Stream<'t, S, FRAMES> {
    /// A stream that starts with its first [`Stream::fill`].
    pub fn new(timer: &'t Timer) -> Self {
        Self { timer, halves: [[S::default(); FRAMES]; 2], played: None, underruns: 0 }
    }

    /// Sleeps until a half is free, and has `render` fill it. Gives the cycles that took, and the
    /// half.
    pub fn fill(&mut self, mut render: impl FnMut(&mut [S])) -> (u32, &[S]) {
        self.timer.sleep_during(self.played.unwrap_or_else(|| self.timer.ticks()));
        let (timer, mut cycles) = (self.timer, 0);
        self.refill(|half| cycles = timer.time(&mut || render(half)));
        (cycles, &self.halves[!self.played.unwrap_or(0) as usize & 1])
    }

    /// Has `render` fill a half, if one is free.
    pub fn refill(&mut self, render: impl FnOnce(&mut [S])) {
        let now = self.timer.ticks();
        match self.played.replace(now) {
            Some(before) if before == now => return,
            Some(before) => {
                // Of the halves that have started since, only the first was filled.
                self.underruns += now.wrapping_sub(before) - 1;
                (1..=now.wrapping_sub(before))
                    .for_each(|tick| self.play(before.wrapping_add(tick)));
            }
            None => {}
        }
        render(&mut self.halves[!now as usize & 1]);
        if self.timer.ticks() != now {
            self.underruns += 1;
        }
    }

    /// Halves that started to play before they were filled.
    pub fn underruns(&self) -> u32 {
        self.underruns
    }

    fn play(&self, tick: u32) {
        if host::is_present() {
            host::SOUND.write(&self.halves[tick as usize & 1]);
        }
    }
}
