//! What a whole program needs: start-up, exit, faults, logs and panics.

mod log;

use core::fmt::{self, Write};

use crate::interrupts::{self, Level};
use crate::registers::SYNCMODE;
use crate::{hatari, system, tos, vblank};

tinpan_runtime::heap!(tinpan_st_memory_end);

core::arch::global_asm!(".END", include_str!("start.s"), options(raw));

unsafe extern "C" {
    /// The end of the memory that TOS gave the program. Start-up sets it, once.
    safe static tinpan_st_memory_end: usize;
    fn tinpan_main() -> !;
    fn tinpan_st_terminate(status: u32) -> !;
    fn tinpan_st_print(text: *const u8);
    fn tinpan_st_wait_for_key();
    fn tinpan_st_on_bus_error();
    fn tinpan_st_on_address_error();
    fn tinpan_st_on_illegal_instruction();
    fn tinpan_st_on_division_by_zero();
}

/// The faults of a 68000 in supervisor mode, by vector.
const FAULTS: [(usize, unsafe extern "C" fn(), &str); 6] = [
    (2, tinpan_st_on_bus_error, "bus error"),
    (3, tinpan_st_on_address_error, "address error"),
    (4, tinpan_st_on_illegal_instruction, "illegal instruction"),
    (5, tinpan_st_on_division_by_zero, "division by zero"),
    (10, tinpan_st_on_illegal_instruction, "illegal instruction"),
    (11, tinpan_st_on_illegal_instruction, "illegal instruction"),
];

/// The start-up code calls this in supervisor mode.
#[unsafe(no_mangle)]
unsafe extern "C" fn tinpan_st_run() -> ! {
    // SAFETY: the CPU is in supervisor mode, and this runs once.
    unsafe {
        hatari::detect();
        if tos::is_absent() {
            // A European TOS would have done this.
            SYNCMODE.write(vblank::FIFTY_HZ);
        }
        if let Err(refusal) = system::take_over() {
            defmt::println!("@crash {=str}", refusal);
            fail(format_args!("{refusal}"));
        }
        FAULTS.into_iter().for_each(|(vector, handler, _)| system::set_vector(vector, handler));
        tinpan_main()
    }
}

#[unsafe(no_mangle)]
extern "C" fn tinpan_st_exit() -> ! {
    // SAFETY: the program ends here.
    unsafe {
        system::give_back();
        log::announce_exit();
        tinpan_st_terminate(0)
    }
}

/// `offset` is from the program's start, so it is an address in the ELF. A `vector` of 0 stands for
/// a stack overflow.
#[unsafe(no_mangle)]
extern "C" fn tinpan_st_crash(vector: usize, offset: usize) -> ! {
    if vector == 0 {
        const CAUSE: &str = "stack overflow: the stack has grown into the program's statics";
        defmt::println!("@crash {=str}", CAUSE);
        fail(format_args!("{CAUSE}"))
    }
    let cause = FAULTS.iter().find(|fault| fault.0 == vector).map_or("fault", |fault| fault.2);
    defmt::println!("@crash {=str} near {=usize:#x}", cause, offset);
    fail(format_args!("{cause} near {offset:#x}"))
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    let (file, line) = info.location().map_or(("?", 0), |at| (at.file(), at.line()));
    let message = info.message();
    interrupts::on_vblank(None);
    defmt::println!("@panic {=str}:{=u32}: {}", file, line, defmt::Display2Format(&message));
    fail(format_args!("panic at {file}:{line}: {message}"))
}

/// Gives the machine back, and shows why on TOS's console.
fn fail(message: fmt::Arguments<'_>) -> ! {
    // SAFETY: the program ends here, and TOS has the machine when it is called.
    unsafe {
        system::give_back();
        // The console cannot fail. It cuts long lines off, unless `ESC v` tells it to wrap them.
        let _ = write!(Console, "\x1bv\r\n{message}\r\n");
        // Hatari without a ROM has no keyboard call, and its log keeps the message.
        if !hatari::is_present() {
            tinpan_st_wait_for_key();
        }
        tinpan_st_terminate(1)
    }
}

struct Console;

impl Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // SAFETY: each string ends with a NUL, and only `fail` has a console.
        text.bytes().for_each(|byte| unsafe { tinpan_st_print([byte, 0].as_ptr()) });
        Ok(())
    }
}

struct InterruptsOff;
critical_section::set_impl!(InterruptsOff);

// SAFETY: there is one core, and level 7 masks every interrupt that the machine has.
unsafe impl critical_section::Impl for InterruptsOff {
    unsafe fn acquire() -> u16 {
        let before = interrupts::status();
        interrupts::set_status(Level::All as u16);
        before
    }

    unsafe fn release(before: u16) {
        interrupts::set_status(before);
    }
}
