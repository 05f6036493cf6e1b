//! The G2 bus, over which the CPU reaches the AICA.
//!
//! It loses an access that meets a DMA transfer or a full FIFO. So an access waits for the transfer
//! or suspends it, and no more than [`FIFO_WRITES`] follow a look at the FIFO.

use crate::registers::*;

/// The writes that the FIFO holds.
pub(crate) const FIFO_WRITES: usize = 8;

pub(crate) fn start() {
    const ALL_OF_RAM: u32 = 0x4659_404F;
    const MAY_BE_SUSPENDED: u32 = 1 << 2;
    write_all(&[(SB_ADEN, 0), (SB_G2APRO, ALL_OF_RAM), (SB_ADDIR, 0)]);
    write_all(&[(SB_ADTSEL, MAY_BE_SUSPENDED), (SB_ADSUSP, 0)]);
}

#[inline(always)]
fn is_copying() -> bool {
    SB_ADST.read() & 1 != 0
}

#[inline(always)]
pub(crate) fn wait_for_fifo() {
    const G2_AND_AICA_FIFOS: u32 = 0x31;
    while SB_FFST.read() & G2_AND_AICA_FIFOS != 0 {}
}

/// Waits until the bus is idle.
pub(crate) fn wait() {
    while is_copying() {}
    wait_for_fifo();
}

pub(crate) fn write(register: Register, value: u32) {
    wait();
    register.write(value);
}

/// Runs `accesses`, which mind the FIFO themselves, with any transfer suspended.
#[inline(always)]
pub(crate) fn between_copies(accesses: impl FnOnce()) {
    let is_suspended = is_copying();
    if is_suspended {
        SB_ADSUSP.write(1);
    }
    accesses();
    // What this broke into may have just found the FIFO empty.
    wait_for_fifo();
    if is_suspended {
        SB_ADSUSP.write(0);
    }
}

/// Starts to copy whole cache lines, which have been written back, to `offset` in sound memory.
/// They must stay as they are until the next [`wait`].
pub(crate) fn copy<T>(source: &[T], offset: u32) {
    const SOUND_RAM: u32 = 0x0080_0000;
    const THEN_DISABLE: u32 = 1 << 31;
    wait();
    write_all(&[
        (SB_ADSTAG, SOUND_RAM + offset),
        (SB_ADSTAR, physical(source.as_ptr())),
        (SB_ADLEN, size_of_val(source) as u32 | THEN_DISABLE),
        (SB_ADEN, 1),
        (SB_ADST, 1),
    ]);
}
