//! What a whole program needs: start-up, logs, faults, a timer and a cycle counter.
//!
//! An image runs unchanged on a board, where it logs over RTT and counts cycles on the chip, and
//! under the QEMU runner, where logs and the timing model's count cross by semihosting.

mod host;
mod log;
mod nrf51;
mod stream;
mod timer;

pub use cortex_m_rt::entry;
use cortex_m_rt::{ExceptionFrame, exception};
pub use stream::{INTERRUPT_CYCLES, Stream};
pub use timer::Timer;

tinpan_runtime::heap!();

/// Whether cycles come from the QEMU runner's timing model, and not from the chip.
pub fn is_modelled() -> bool {
    host::is_present()
}

/// Makes `picture` the QEMU runner's screenshot. On a board it does nothing.
pub fn show(picture: crate::graphics::Picture) {
    if host::is_present() {
        host::SCREEN.rewind();
        host::SCREEN.write(&[picture.width]);
        host::SCREEN.write(picture.palette);
        host::SCREEN.write(picture.indices);
    }
}

/// Ends the program. A board stays awake, so that a probe can go on reading the log.
pub fn halt() -> ! {
    if host::is_present() {
        cortex_m_semihosting::debug::exit(Ok(()));
    }
    loop {
        cortex_m::asm::nop();
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    let (file, line) = info.location().map_or(("?", 0), |at| (at.file(), at.line()));
    let message = info.message();
    defmt::println!("@panic {=str}:{=u32}: {}", file, line, defmt::Display2Format(&message));
    halt()
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    defmt::println!(
        "@crash HardFault at {=u32:#010x}, called from {=u32:#010x}",
        frame.pc(),
        frame.lr()
    );
    halt()
}
