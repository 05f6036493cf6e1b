//! Counting cycles, and from them the CPU load.
//!
//! Timers C and D run from the same instant. C is slow, and its laps are counted; D is 50 times
//! faster, and says where within C's step the time is.

use core::sync::atomic::{AtomicU16, Ordering, compiler_fence};

use crate::interrupts::Source;
use crate::registers::{TCDCR, TCDR, TDDR};
use crate::{FRAME_CYCLES, VBlank};

static LAPS: AtomicU16 = AtomicU16::new(0);

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END",
    include_str!("stopwatch.s"),
    laps = sym LAPS,
    TCDR = const TCDR.address(),
    TDDR = const TDDR.address(),
    IPRB = const crate::registers::IPRB.address(),
);

unsafe extern "C" {
    fn tinpan_st_on_lap();
    safe fn tinpan_st_read_clock() -> u32;
    safe fn tinpan_st_spin(turns: u32);
}

pub(crate) fn start() {
    const C_BY_200_AND_D_BY_4: u8 = 0x71;
    LAPS.store(0, Ordering::Relaxed);
    TCDR.write(0);
    TDDR.write(0);
    TCDCR.write(C_BY_200_AND_D_BY_4);
    // SAFETY: it is a handler, and this is part of taking over.
    unsafe { Source::TimerC.enable(tinpan_st_on_lap) };
}

/// A reading of the stopwatch: 16 bits of laps, then the steps that C and D have made.
#[derive(Clone, Copy, Debug)]
pub struct Instant(u32);

impl Instant {
    /// Takes about 150 cycles, and may be called from the vertical blank's hook.
    #[inline(always)]
    pub fn now() -> Self {
        compiler_fence(Ordering::SeqCst);
        let now = Self(tinpan_st_read_clock());
        compiler_fence(Ordering::SeqCst);
        now
    }

    /// The cycles since `earlier`, to within 13, for up to eight minutes.
    pub fn cycles_since(self, earlier: Self) -> u32 {
        let slow = (self.0 >> 8).wrapping_sub(earlier.0 >> 8) & 0x00ff_ffff;
        let fast = (self.0 as u8).wrapping_sub(earlier.0 as u8);
        let rough = slow * 50;
        let steps = rough.wrapping_add_signed((fast.wrapping_sub(rough as u8) as i8).into());
        // A step is 4 periods of the MFP's 2,457,600 Hz: 13.0554 cycles. In shifts, because a
        // 32-bit product is a call.
        let fraction = (steps >> 4) - (steps >> 7) + (steps >> 11) + (steps >> 12);
        steps.wrapping_mul(13).wrapping_add(fraction)
    }
}

/// Counts CPU cycles.
///
/// ```no_run
/// # use tinpan_atari_st::prelude::*;
/// # fn game(mut atari: Atari) {
/// let mut display = display!(atari.screen);
/// let cycles = atari.stopwatch.time(|| display.present());
/// # }
/// ```
#[derive(Debug)]
pub struct Stopwatch(pub(crate) ());

impl Stopwatch {
    /// The cycles that `work` takes, with any interrupts meanwhile. The stopwatch's own 150 or so
    /// are not taken off.
    #[inline(always)]
    pub fn time(&mut self, work: impl FnOnce()) -> u32 {
        let start = Instant::now();
        work();
        Instant::now().cycles_since(start)
    }

    /// The cycles in each video frame that go to interrupts, from how late eight frames' worth of
    /// plain work ends.
    pub fn background_cycles(&mut self) -> u32 {
        const TURN_CYCLES: u32 = 20;
        const TURNS: u32 = 8 * FRAME_CYCLES / TURN_CYCLES;
        let call = self.time(|| tinpan_st_spin(1));
        let whole = self.time(|| tinpan_st_spin(1 + TURNS)).saturating_sub(call);
        let lost = whole.saturating_sub(TURNS * TURN_CYCLES);
        (u64::from(lost) * u64::from(VBlank::frame_cycles()) / u64::from(whole.max(1))) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readings_give_cycles_across_the_wrap_of_every_counter() {
        let reading = |steps: u64| Instant(((steps / 50) << 8 | (steps % 256)) as u32);
        for start in [0, 49, 255, 12_799, 50 * (1 << 24) - 7] {
            for steps in [0, 1, 51, 256, 12_800, 1_000_003, 290_000_000] {
                let cycles = reading(start + steps).cycles_since(reading(start));
                let exact = steps as f64 * 4.0 * f64::from(crate::CLOCK_HZ) / 2_457_600.0;
                assert!((f64::from(cycles) - exact).abs() <= 3.0 + exact / 1e6, "{cycles} {exact}");
            }
        }
    }
}
