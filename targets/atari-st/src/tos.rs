//! Letting TOS finish what the start of a program leaves under way.
//!
//! TOS deselects the floppy drive once its motor has stopped, and repeats a key until it has seen
//! the release. Both need its interrupts, which are about to be taken away.

use crate::interrupts::{self, Level, Source, masked};
use crate::registers::{Register, YM_SELECT, YM_WRITE};

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END", include_str!("tos.s"), options(raw));

unsafe extern "C" {
    fn tinpan_st_key_activity() -> u32;
    fn tinpan_st_key_rates() -> u32;
}

/// TOS's count of 200ths of a second.
const HZ_200: Register<u32> = Register::at(0x4ba);
/// A motor runs on for two seconds. A stuck key or an empty drive must not keep the program waiting.
const PATIENCE_TICKS: u32 = 4 * 200;

const YM_PORT_A: u8 = 14;
/// Each drive is selected while its bit is clear.
const NO_DRIVE: u8 = 0b110;

/// Waits until no key is down and the drive is at rest, then deselects the drive.
///
/// # Safety
/// The CPU is in supervisor mode, and TOS has the machine.
pub(crate) unsafe fn settle() {
    let is_ticking = Source::TimerC.is_enabled() && interrupts::status() & 0x0700 < 0x0400;
    if is_ticking {
        // SAFETY: the caller's promise.
        let [.., delay, interval] = unsafe { tinpan_st_key_rates() }.to_be_bytes();
        // A key that is down repeats within this time. Both rates are in 50ths of a second.
        let quiet_ticks = 4 * (u32::from(delay.max(interval)) + 2);
        let start = HZ_200.read();
        let ticks = || HZ_200.read().wrapping_sub(start);
        let mut last_key = 0;
        while (ticks() - last_key < quiet_ticks || port_a() & NO_DRIVE != NO_DRIVE)
            && ticks() < PATIENCE_TICKS
        {
            // SAFETY: the caller's promise.
            if unsafe { tinpan_st_key_activity() } != 0 {
                last_key = ticks();
            }
        }
    }
    masked(Level::All, || YM_WRITE.write(port_a() | NO_DRIVE));
}

/// Leaves the port selected for a write.
fn port_a() -> u8 {
    masked(Level::All, || {
        YM_SELECT.write(YM_PORT_A);
        YM_SELECT.read()
    })
}

/// Whether this is the stand-in that Hatari boots when it has no ROM.
#[cfg(all(feature = "rt", target_arch = "m68k"))]
pub(crate) fn is_absent() -> bool {
    const RESET_VECTOR: Register<usize> = Register::at(4);
    const FIRST_VERSION: u16 = 0x0100;
    // Every ROM starts on a multiple of 64 KB, with its version in the second word.
    Register::<u16>::at(RESET_VECTOR.read() & !0xffff).nth(1).read() < FIRST_VERSION
}
