//! Counting cycles, and from them the CPU load.

use crate::FRAME_CYCLES;
use crate::cell::barrier;
use crate::registers::{TM2CNT_H, TM2CNT_L, TM3CNT_H, TM3CNT_L, VCOUNT};

#[cfg(target_arch = "arm")]
core::arch::global_asm!(include_str!("stopwatch.s"), options(raw));

unsafe extern "C" {
    safe fn tinpan_gba_spin(turns: u32);
}

/// Counts CPU cycles on timers 2 and 3.
///
/// ```no_run
/// # use tinpan_gba::prelude::*;
/// # fn game(mut gba: Gba) {
/// let mut audio = audio!(gba.sound, voices: 8, rate: Hz18157);
/// let background = gba.stopwatch.background_cycles();
/// let busy = background + gba.stopwatch.time(|| audio.update());
/// let percent = 100 * busy / tinpan_gba::FRAME_CYCLES;
/// # }
/// ```
#[derive(Debug)]
pub struct Stopwatch(pub(crate) ());

impl Stopwatch {
    /// The cycles that `work` takes, with any interrupts and DMA meanwhile. The stopwatch's own
    /// dozen or so are not taken off.
    #[inline(always)]
    pub fn time(&mut self, work: impl FnOnce()) -> u32 {
        start_timers();
        barrier();
        work();
        barrier();
        // Stopped first, so that the halves belong together.
        TM2CNT_H.write(0);
        let cycles = u32::from(TM3CNT_L.read()) << 16 | u32::from(TM2CNT_L.read());
        TM3CNT_H.write(0);
        cycles
    }

    /// Lets the timers run on, for [`Stopwatch::now`].
    pub fn run_freely(self) {
        start_timers();
    }

    /// The cycles since [`Stopwatch::run_freely`], wrapping. An interrupt may ask too.
    pub fn now() -> u32 {
        barrier();
        loop {
            let (high, low) = (TM3CNT_L.read(), TM2CNT_L.read());
            if high == TM3CNT_L.read() {
                barrier();
                return u32::from(high) << 16 | u32::from(low);
            }
        }
    }

    /// The cycles in each video frame that go to interrupts and to DMA for the sound hardware:
    /// by how much a frame's worth of plain work runs late. It takes up to two frames.
    pub fn background_cycles(&mut self) -> u32 {
        const TURN_CYCLES: u32 = 4;
        // From the top of the screen, the work spans exactly one vertical blank.
        while VCOUNT.read() != 0 {}
        let call = self.time(|| tinpan_gba_spin(1));
        let whole = self.time(|| tinpan_gba_spin(1 + FRAME_CYCLES / TURN_CYCLES));
        whole.saturating_sub(call + FRAME_CYCLES)
    }
}

#[inline(always)]
fn start_timers() {
    const ENABLE: u16 = 0x0080;
    const COUNT_UP: u16 = 0x0004;
    TM2CNT_L.write(0);
    TM3CNT_L.write(0);
    TM3CNT_H.write(ENABLE | COUNT_UP);
    TM2CNT_H.write(ENABLE);
}
