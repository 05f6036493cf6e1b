//! What differs on a board: its clock.

use tinpan_cases::{Machine, image};
use tinpan_cortex_m::rt::Timer;

use crate::MACHINE;

/// The board's runner writes the CPU's clock over this.
#[unsafe(no_mangle)]
static TINPAN_CLOCK_HZ: [u8; 4] = [0xFF; 4];

fn clock_hz() -> Option<u32> {
    // SAFETY: it is a static. Volatile, because the compiler does not know of the runner.
    let bytes = unsafe { (&raw const TINPAN_CLOCK_HZ).read_volatile() };
    Some(u32::from_le_bytes(bytes)).filter(|&hertz| hertz != u32::MAX)
}

/// The target's settings, with as many cycles in a period as this CPU has.
pub fn machine() -> Machine {
    let period_cycles = clock_hz().map_or(MACHINE.period_cycles, |hertz| {
        let frames = MACHINE.period_frames as u64;
        (u64::from(hertz) * frames / u64::from(MACHINE.rate.round())) as u32
    });
    Machine { period_cycles, ..MACHINE }
}

/// On a board, marks out a second's worth of cycles, for the runner to hold against real time.
pub fn mark_a_second(timer: &Timer) {
    if let Some(hertz) = clock_hz() {
        image::report_second(|| {
            (0..hertz / timer.period_cycles()).for_each(|_| timer.sleep_during(timer.ticks()));
        });
    }
}
