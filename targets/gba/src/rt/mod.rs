//! What a whole program needs: start-up, interrupts, logs and panics.

mod log;
#[cfg(feature = "serial-log")]
mod uart;

use crate::cell::barrier;
use crate::registers::IME;

tinpan_runtime::heap!();

core::arch::global_asm!(include_str!("start.s"), options(raw));

struct InterruptsOff;
critical_section::set_impl!(InterruptsOff);

// SAFETY: there is one core, and IME masks every interrupt.
unsafe impl critical_section::Impl for InterruptsOff {
    unsafe fn acquire() -> u16 {
        let enabled = IME.read();
        IME.write(0);
        barrier();
        enabled
    }

    unsafe fn release(enabled: u16) {
        barrier();
        IME.write(enabled);
    }
}

/// Interrupts stay on, so the sound falls silent instead of repeating.
#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    let (file, line) = info.location().map_or(("?", 0), |at| (at.file(), at.line()));
    let message = info.message();
    defmt::println!("@panic {=str}:{=u32}: {}", file, line, defmt::Display2Format(&message));
    loop {
        crate::VBlank(()).wait();
    }
}
