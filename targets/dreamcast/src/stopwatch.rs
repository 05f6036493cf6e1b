//! Counting cycles, and from them the CPU load.

use crate::registers::{TCNT0, TCOR0, TCR0, TSTR};

/// The TMU counts a quarter of the 50 MHz peripheral clock.
pub(crate) const TICK_CYCLES: u32 = 16;

/// Bits of a timer's control register.
pub(crate) const TCR_UNDERFLOW: u16 = 1 << 8;
pub(crate) const TCR_INTERRUPT: u16 = 1 << 5;

/// The TMU's ticks since the start, wrapping.
#[inline(always)]
pub(crate) fn ticks() -> u32 {
    !TCNT0.read()
}

/// Plain memory on a console. The MAME runner watches `signal`, and at a stop writes its timing
/// model's count over `cycles`.
#[repr(C, align(32))]
struct Mailbox {
    signal: u32,
    /// So that `cycles` is not on the same bus word.
    gap: u32,
    cycles: u32,
}

#[unsafe(no_mangle)]
static mut TINPAN_STOPWATCH: Mailbox = Mailbox { signal: 0, gap: 0, cycles: 0 };

const START_EXACT: u32 = 1;
const START_SAMPLED: u32 = 2;
const RESTART: u32 = 3;
const STOP: u32 = 4;

#[inline(always)]
fn signal(value: u32) {
    // SAFETY: no reference to the mailbox is ever made. The empty asm keeps work from moving across.
    unsafe {
        sh4!("");
        (&raw mut TINPAN_STOPWATCH.signal).write_volatile(value);
        sh4!("");
    }
}

/// Counts CPU cycles: by the TMU on a console, to the nearest 16, and by the timing model under
/// Tinpan's MAME runner. The stopwatch's own 50 or so are not taken off.
///
/// ```no_run
/// # use tinpan_dreamcast::prelude::*;
/// # fn game(mut dreamcast: Dreamcast) {
/// let mut audio = audio!(dreamcast.sound, voices: 8);
/// let busy = dreamcast.stopwatch.time(|| audio.update());
/// let percent = busy / (tinpan_dreamcast::FRAME_CYCLES / 100);
/// # }
/// ```
#[derive(Debug)]
pub struct Stopwatch(());

impl Stopwatch {
    pub(crate) fn start() -> Self {
        TSTR.write(0);
        TCR0.write(0);
        TCOR0.write(!0);
        TCNT0.write(!0);
        TSTR.write(1);
        Self(())
    }

    /// The cycles that `work` takes, for use in every frame.
    ///
    /// The model follows one call in 32 from each place in the program, with empty caches. The
    /// calls between are taken to need as many cycles for each of MAME's own.
    #[inline(always)]
    pub fn time(&mut self, work: impl FnOnce()) -> u32 {
        <Self as tinpan_platform::Stopwatch>::time(work)
    }

    /// The cycles that `work` takes just after `prepare`, on the same `state`. The model follows
    /// both, so `work` meets the caches as `prepare` left them.
    #[inline(always)]
    pub fn time_after<T>(
        &mut self,
        state: &mut T,
        prepare: impl FnOnce(&mut T),
        work: impl FnOnce(&mut T),
    ) -> u32 {
        signal(START_EXACT);
        prepare(state);
        signal(RESTART);
        let start = self.now();
        work(state);
        stop_count(start)
    }

    /// CPU cycles since the start by the TMU, wrapping every 21 seconds. Unlike the other
    /// counts, this is time as the screen and the sound see it in an emulator too.
    pub fn now(&self) -> u32 {
        Self::timer_cycles()
    }

    /// [`Stopwatch::now`], for code that cannot reach the stopwatch.
    pub fn timer_cycles() -> u32 {
        ticks().wrapping_mul(TICK_CYCLES)
    }
}

/// Starts a count, which may lie within another.
#[inline(always)]
pub(crate) fn start_count() -> u32 {
    signal(START_SAMPLED);
    Stopwatch::timer_cycles()
}

/// Stops the count that started last, at `start`.
#[inline(always)]
pub(crate) fn stop_count(start: u32) -> u32 {
    // SAFETY: as in `signal`.
    unsafe {
        sh4!("");
        let cycles = &raw mut TINPAN_STOPWATCH.cycles;
        cycles.write_volatile(Stopwatch::timer_cycles().wrapping_sub(start));
        signal(STOP);
        cycles.read_volatile()
    }
}

/// Runs `work`, which may count, and leaves the mailbox as an interrupted [`stop_count`] had it.
#[inline(always)]
pub(crate) fn in_interrupt(work: impl FnOnce()) {
    // SAFETY: as in `signal`.
    unsafe {
        let cycles = &raw mut TINPAN_STOPWATCH.cycles;
        let before = cycles.read_volatile();
        work();
        cycles.write_volatile(before);
    }
}
