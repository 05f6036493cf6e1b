//! The G2 bus, over which the CPU reaches the AICA.
//!
//! It loses an access that meets a DMA transfer or a full FIFO. So an access waits for the transfer
//! or suspends it, and no more than [`FIFO_WRITES`] follow a look at the FIFO.

use tinpan_platform::cell::SharedWord;

use crate::interrupts;
use crate::registers::*;

/// The writes that the FIFO holds.
pub(crate) const FIFO_WRITES: usize = 8;

/// Transfers that wait for the bus: each one's source, its offset in sound memory, and its bytes.
static WAITING: [[SharedWord; 3]; 16] = [const { [const { SharedWord::new(0) }; _] }; _];
static ADDED: SharedWord = SharedWord::new(0);
static STARTED: SharedWord = SharedWord::new(0);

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

/// Waits until every transfer is over and the bus is idle.
pub(crate) fn wait() {
    while has_waiting() {
        let _held = interrupts::hold_all();
        start_waiting();
    }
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
    wait();
    start_copy(physical(source.as_ptr()), offset, size_of_val(source) as u32);
}

/// As [`copy`], but it only joins a queue, so that the CPU need not wait for the transfer before.
/// [`start_waiting`] or [`wait`] starts it.
pub(crate) fn copy_later<T>(source: &[T], offset: u32) {
    let added = ADDED.get();
    if added.wrapping_sub(STARTED.get()) == WAITING.len() {
        wait();
    }
    let words = [physical(source.as_ptr()) as usize, offset as usize, size_of_val(source)];
    WAITING[added % WAITING.len()].iter().zip(words).for_each(|(to, word)| to.set(word));
    ADDED.set(added.wrapping_add(1));
}

#[inline(always)]
pub(crate) fn has_waiting() -> bool {
    ADDED.get() != STARTED.get()
}

/// Starts the first transfer that waits, if the one before is over. Interrupts are held back.
#[inline(never)]
pub(crate) fn start_waiting() {
    if has_waiting() && !is_copying() {
        let [source, offset, bytes] = &WAITING[STARTED.get() % WAITING.len()];
        wait_for_fifo();
        start_copy(source.get() as u32, offset.get() as u32, bytes.get() as u32);
        STARTED.set(STARTED.get().wrapping_add(1));
    }
}

fn start_copy(source: u32, offset: u32, bytes: u32) {
    const SOUND_RAM: u32 = 0x0080_0000;
    const THEN_DISABLE: u32 = 1 << 31;
    write_all(&[
        (SB_ADSTAG, SOUND_RAM + offset),
        (SB_ADSTAR, source),
        (SB_ADLEN, bytes | THEN_DISABLE),
        (SB_ADEN, 1),
        (SB_ADST, 1),
    ]);
}
