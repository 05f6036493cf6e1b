//! Writes to the AICA's registers that wait for their time. TMU2's interrupt makes them.

use core::mem::MaybeUninit;

use tinpan_platform::cell::SharedWord;

use crate::interrupts::{self, Source};
use crate::registers::{AICA_CHANNELS, TCNT2, TCOR2, TCR2};
use crate::stopwatch::{self, TCR_INTERRUPT, ticks};
use crate::{Stopwatch, g2};

/// Enough for a new note on every channel in each of two ticks. Beyond that, the oldest go early.
const LENGTH: usize = 1024;

/// A write that is due within so many of the TMU's ticks, 10 µs, is not worth another interrupt.
const SOON: i32 = 125;

#[derive(Clone, Copy)]
struct Write {
    tick: u32,
    register: u16,
    value: u16,
}

/// The program writes an entry before `PUSHED` passes it, and the interrupt then only reads it.
static mut WRITES: [MaybeUninit<Write>; LENGTH] = [MaybeUninit::uninit(); _];
static PUSHED: SharedWord = SharedWord::new(0);
static DONE: SharedWord = SharedWord::new(0);
static CYCLES: SharedWord = SharedWord::new(0);

fn entry(count: usize) -> *mut Write {
    (&raw mut WRITES).cast::<Write>().wrapping_add(count % LENGTH)
}

/// The side that adds writes, in order of time.
pub(super) struct Queue {
    /// When the writes that are pushed next are due, by the TMU.
    pub tick: u32,
    pushed: usize,
}

impl Queue {
    pub const fn new() -> Self {
        Self { tick: 0, pushed: 0 }
    }

    /// `register` counts in bytes from the first channel's first.
    #[inline(always)]
    pub fn push(&mut self, register: u16, value: u16) {
        if self.pushed.wrapping_sub(DONE.get()) >= LENGTH {
            self.make_room();
        }
        // SAFETY: the interrupt is done with this entry.
        unsafe { entry(self.pushed).write(Write { tick: self.tick, register, value }) };
        self.pushed = self.pushed.wrapping_add(1);
    }

    #[cold]
    fn make_room(&mut self) {
        let _held = interrupts::hold_all();
        PUSHED.set(self.pushed);
        // SAFETY: the queue is full, so that entry has been written.
        write_until(unsafe { *entry(DONE.get()) }.tick);
    }

    /// Lets the interrupt have all that has been pushed.
    pub fn publish(&mut self) {
        if PUSHED.get() != self.pushed {
            let _held = interrupts::hold_all();
            // SAFETY: it touches only this module's statics and the AICA.
            unsafe { Source::Timer.set_handler(on_timer) };
            PUSHED.set(self.pushed);
            set_timer();
        }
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
    let (first, pushed) = (DONE.get(), PUSHED.get());
    let mut done = first;
    g2::between_copies(|| {
        while done != pushed {
            // SAFETY: it has been pushed.
            let write = unsafe { *entry(done) };
            if write.tick.wrapping_sub(tick).cast_signed() > 0 {
                break;
            }
            if done.wrapping_sub(first).is_multiple_of(g2::FIFO_WRITES) {
                g2::wait_for_fifo();
            }
            AICA_CHANNELS.plus(write.register.into()).write(write.value.into());
            done = done.wrapping_add(1);
        }
    });
    DONE.set(done);
    set_timer();
}

/// Sets TMU2 for the next write, if there is one. Interrupts are held back.
fn set_timer() {
    let done = DONE.get();
    if done == PUSHED.get() {
        TCR2.write(0);
    } else {
        // SAFETY: it has been pushed.
        let wait = unsafe { *entry(done) }.tick.wrapping_sub(ticks());
        TCOR2.write(!0);
        TCR2.write(TCR_INTERRUPT);
        TCNT2.write(wait.cast_signed().max(SOON).cast_unsigned());
    }
    // The flag is then clear before interrupts are let through.
    TCR2.read();
}
