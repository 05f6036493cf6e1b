//! What a whole program needs: start-up, interrupts, logs and panics.

mod log;
#[cfg(feature = "serial-log")]
mod uart;

use crate::cell::barrier;
use crate::registers::{BACKDROP, DISPCNT, IME, SOUNDCNT_X};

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

/// The interrupt handler comes here on a fresh stack. Any static may have been overwritten.
#[unsafe(no_mangle)]
extern "C" fn tinpan_gba_stack_overflow() -> ! {
    const RED: u16 = 0x001F;
    SOUNDCNT_X.write(0);
    DISPCNT.write(0);
    BACKDROP.write(RED);
    // SAFETY: whatever was logging is never returned to.
    unsafe { log::reset() };
    defmt::println!("@crash stack overflow: the stack has grown into the program's statics");
    loop {
        core::hint::spin_loop();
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
