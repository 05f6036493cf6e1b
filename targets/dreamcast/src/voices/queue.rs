//! Writes to the AICA's registers that wait for their time. TMU2's interrupt makes them, and also starts
//! the DMA transfers that wait for the bus.

use core::mem::MaybeUninit;

use tinpan_platform::cell::SharedWord;

use crate::interrupts::{self, Source};
use crate::registers::{AICA_CHANNELS, TCNT2, TCOR2, TCR2};
use crate::stopwatch::{self, TCR_INTERRUPT, ticks};
use crate::{Stopwatch, g2};

/// Enough for a new note on every channel in each of four ticks. Beyond that, the oldest go early.
const LENGTH: usize = 2048;

/// A write that is due within so many of the TMU's ticks, 10 µs, is not worth another interrupt.
const SOON: i32 = 125;

/// About as long as the transfer of a block takes, 0.3 ms.
const TRANSFER_TICKS: i32 = 3750;

/// An entry is a register in the high half and its value in the low. With this bit it is a *date*
/// instead: half the tick at which the writes after it are due.
const DATE: u32 = 1 << 31;

/// The program writes an entry before `PUSHED` passes it, and the interrupt then only reads it.
/// Unless all are done, the first that is not is a date.
static mut ENTRIES: [MaybeUninit<u32>; LENGTH] = [MaybeUninit::uninit(); _];
static PUSHED: SharedWord = SharedWord::new(0);
static DONE: SharedWord = SharedWord::new(0);
static CYCLES: SharedWord = SharedWord::new(0);

fn entry(count: usize) -> *mut u32 {
    (&raw mut ENTRIES).cast::<u32>().wrapping_add(count % LENGTH)
}

/// The side that adds writes, in order of time.
pub(super) struct Queue {
    pushed: usize,
    /// When `pushed` is here, there has to be a date and a look for room.
    limit: usize,
    tick: u32,
}

impl Queue {
    pub const fn new() -> Self {
        Self { pushed: 0, limit: 0, tick: 0 }
    }

    /// When the writes that are pushed next are due, by the TMU.
    #[inline(always)]
    pub fn tick(&self) -> u32 {
        self.tick
    }

    #[inline(always)]
    pub fn set_tick(&mut self, tick: u32) {
        (self.tick, self.limit) = (tick, self.pushed);
    }

    /// `register` counts in bytes from the first channel's first.
    #[inline(always)]
    pub fn push(&mut self, register: u16, value: u16) {
        if self.pushed == self.limit {
            self.push_date();
        }
        self.add(u32::from(register) << 16 | u32::from(value));
    }

    #[inline(always)]
    fn add(&mut self, word: u32) {
        // SAFETY: the interrupt is done with every entry before the limit.
        unsafe { entry(self.pushed).write(word) };
        self.pushed = self.pushed.wrapping_add(1);
    }

    #[inline(never)]
    fn push_date(&mut self) {
        if self.pushed.wrapping_sub(DONE.get()) > LENGTH - 2 {
            self.make_room();
        }
        self.limit = DONE.get().wrapping_add(LENGTH);
        self.add(DATE | self.tick >> 1);
    }

    /// A date and at least one write go, unless the interrupt has just made room.
    #[cold]
    fn make_room(&mut self) {
        let _held = interrupts::hold_all();
        self.hand_over();
        if DONE.get() != self.pushed {
            // SAFETY: it has been pushed.
            write_until(unsafe { *entry(DONE.get()) } << 1);
        }
    }

    /// Lets the interrupt have all that has been pushed, and the transfers that wait.
    #[inline]
    pub fn publish(&mut self) {
        if PUSHED.get() != self.pushed || g2::has_waiting() {
            let _held = interrupts::hold_all();
            self.hand_over();
            set_timer();
        }
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        // SAFETY: it touches only this module's statics and the G2 bus.
        unsafe { Source::Timer.set_handler(on_timer) };
        PUSHED.set(self.pushed);
        self.limit = self.pushed;
    }
}

/// The cycles that the interrupt has taken, wrapping.
pub(crate) fn cycles() -> u32 {
    CYCLES.get() as u32
}

unsafe extern "C" fn on_timer() {
    /// Of `interrupts.s`, which the stopwatch does not see.
    const ENTRY_CYCLES: usize = 150;
    stopwatch::in_interrupt(|| {
        let write = || write_until(ticks().wrapping_add_signed(SOON));
        let cycles = <Stopwatch as tinpan_platform::Stopwatch>::time(write);
        CYCLES.set(CYCLES.get().wrapping_add(cycles as usize + ENTRY_CYCLES));
    });
}

/// Makes the writes that are due by `tick`. Interrupts are held back.
#[inline(never)]
fn write_until(tick: u32) {
    let (mut done, pushed, mut room) = (DONE.get(), PUSHED.get(), 0);
    g2::between_copies(|| {
        while done != pushed {
            // SAFETY: it has been pushed.
            let word = unsafe { *entry(done) };
            if word & DATE == 0 {
                if room == 0 {
                    g2::wait_for_fifo();
                    room = g2::FIFO_WRITES;
                }
                AICA_CHANNELS.plus((word >> 16) as usize).write(word & 0xFFFF);
                room -= 1;
            } else if (word << 1).wrapping_sub(tick).cast_signed() > 0 {
                break;
            }
            done = done.wrapping_add(1);
        }
    });
    DONE.set(done);
    set_timer();
}

/// Starts a transfer if one can start, and sets TMU2 for what is next. Interrupts are held back.
fn set_timer() {
    if g2::has_waiting() {
        g2::start_waiting();
    }
    let (done, longest) = (DONE.get(), if g2::has_waiting() { TRANSFER_TICKS } else { i32::MAX });
    let wait = if done == PUSHED.get() {
        longest
    } else {
        // SAFETY: it has been pushed.
        (unsafe { *entry(done) } << 1).wrapping_sub(ticks()).cast_signed().clamp(SOON, longest)
    };
    if wait == i32::MAX {
        TCR2.write(0);
    } else {
        TCOR2.write(!0);
        TCR2.write(TCR_INTERRUPT);
        TCNT2.write(wait.cast_unsigned());
    }
    // The flag is then clear before interrupts are let through.
    TCR2.read();
}
