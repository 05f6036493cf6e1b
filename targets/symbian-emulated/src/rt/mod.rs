//! What a whole program needs: start-up, exceptions, logs and panics.

mod log;

use crate::phone::{cpu, host, interrupt};

tinpan_runtime::heap!();

core::arch::global_asm!(include_str!("start.s"), options(raw));

#[unsafe(no_mangle)]
extern "C" fn tinpan_interrupt() {
    interrupt::handle();
}

#[unsafe(no_mangle)]
extern "C" fn tinpan_fault(status: u32, address: u32, link: u32) -> ! {
    let cause = match status & 0x1F {
        0x13 => "a software interrupt",
        0x17 => "a bad access",
        0x1B => "an undefined instruction",
        _ => "a jump to address 0",
    };
    defmt::println!(
        "@crash {=str} at {=u32:#010x}, called from {=u32:#010x}",
        cause,
        address,
        link
    );
    host::stop()
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    let (file, line) = info.location().map_or(("?", 0), |at| (at.file(), at.line()));
    let message = info.message();
    defmt::println!("@panic {=str}:{=u32}: {}", file, line, defmt::Display2Format(&message));
    host::stop()
}

struct InterruptsOff;
critical_section::set_impl!(InterruptsOff);

// SAFETY: there is one core, and only an interrupt can take it from a thread.
unsafe impl critical_section::Impl for InterruptsOff {
    unsafe fn acquire() -> u32 {
        cpu::mask()
    }

    unsafe fn release(status: u32) {
        // SAFETY: sections end in the reverse order of their starts.
        unsafe { cpu::restore(status) }
    }
}
