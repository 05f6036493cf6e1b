//! What a whole program needs: start-up, exceptions, logs and panics.

mod critical;
mod log;

tinpan_runtime::heap!();

core::arch::global_asm!(".END", include_str!("start.s"), options(raw));

/// Interrupts stay on, so the sound falls silent instead of repeating.
#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    let (file, line) = info.location().map_or(("?", 0), |at| (at.file(), at.line()));
    let message = info.message();
    defmt::println!("@panic {=str}:{=u32}: {}", file, line, defmt::Display2Format(&message));
    halt()
}

#[unsafe(no_mangle)]
extern "C" fn tinpan_exception(code: u32, pc: u32) -> ! {
    let cause = match code {
        0x0E0 => "a misaligned read",
        0x100 => "a misaligned write",
        0x160 => "a trap",
        0x180 | 0x1A0 => "an illegal instruction",
        _ => "an exception",
    };
    // Only a trap has gone past its instruction.
    let pc = if code == 0x160 { pc - 2 } else { pc };
    defmt::println!("@crash {=str} (EXPEVT {=u32:#x}) at {=u32:#010x}", cause, code, pc);
    halt()
}

fn halt() -> ! {
    loop {
        // SAFETY: it only waits.
        unsafe { sh4!("sleep") }
    }
}
