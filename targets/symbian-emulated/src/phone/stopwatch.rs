//! Cycles, as the runner's timing model counts them. Without the runner every count is 0.

use super::cpu::{self, Shared};
use super::host;

/// Of an interrupt, what lies outside the count: the exception, and the asm round the handler.
const INTERRUPT_CYCLES: u32 = 58;

struct Meter {
    /// It costs the emulator time, so it is off until it is first read.
    is_on: bool,
    is_counting: bool,
    cycles: u32,
}

static METER: Shared<Meter> = Shared::new(Meter { is_on: false, is_counting: false, cycles: 0 });

/// Counts `work` towards [`Stopwatch::background_cycles`]. Interrupts are off.
#[inline(always)]
pub(super) fn in_background<T>(work: impl FnOnce() -> T) -> T {
    let is_outermost = METER.with(|it| it.is_on && !core::mem::replace(&mut it.is_counting, true));
    let start = is_outermost.then(host::cycles);
    let result = work();
    if let Some(start) = start {
        let cycles = host::cycles().wrapping_sub(start) + INTERRUPT_CYCLES;
        METER.with(|it| (it.is_counting, it.cycles) = (false, it.cycles.wrapping_add(cycles)));
    }
    result
}

/// A counter of modelled cycles.
#[derive(Debug)]
pub struct Stopwatch(
    /// The background's total when it was last asked for.
    pub(super) u32,
);

impl Stopwatch {
    /// The cycles that `work` takes, with whatever breaks into it.
    pub fn time(&mut self, mut work: impl FnMut()) -> u32 {
        #[inline(never)]
        fn count(work: &mut dyn FnMut()) -> u32 {
            let start = host::cycles();
            core::hint::black_box(work)();
            host::cycles().wrapping_sub(start)
        }
        // The first reading opens a file.
        host::cycles();
        let overhead = cpu::masked(|| count(&mut || ()));
        count(&mut work).saturating_sub(overhead)
    }

    /// The cycles since the start, wrapping. None pass while the CPU sleeps.
    pub fn now() -> u32 {
        host::cycles()
    }

    /// As [`Stopwatch::time`], with interrupts off. After 8 ms of that the sound breaks up.
    pub fn time_alone(&mut self, work: impl FnMut()) -> u32 {
        cpu::masked(|| self.time(work))
    }

    /// The cycles that interrupts and the audio thread have taken since the last call, or 0 at the
    /// first.
    pub fn background_cycles(&mut self) -> u32 {
        let before = core::mem::replace(&mut self.0, Self::background_total());
        self.0.wrapping_sub(before)
    }

    /// Their total since the first call of either, wrapping.
    pub(crate) fn background_total() -> u32 {
        METER.with(|meter| {
            meter.is_on = host::is_present();
            meter.cycles
        })
    }
}
