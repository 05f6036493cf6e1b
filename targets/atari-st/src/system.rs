//! Taking the machine over from TOS, and giving it back as it was.
//!
//! In between, none of TOS's interrupt handlers runs, and TOS must not be called.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::interrupts::{self, Level, VECTORS, masked};
use crate::registers::{AER, VR};
use crate::tos_state::{TosState, stop_mfp};
use crate::{Hardware, keys, screen, stopwatch, tos, vblank};

/// The status register of a running program: all but the horizontal blank comes through.
pub(crate) const RUNNING: u16 = 0x2300;

static mut TOS: Option<TosState> = None;
static mut UNDO: [Option<fn()>; 8] = [None; _];
static UNDO_COUNT: AtomicUsize = AtomicUsize::new(0);

/// Saves the vectors, the MFP, the palette and the screen, and starts the SDK's own interrupts in
/// low resolution. The `rt` feature calls it before `main`.
///
/// It first gives TOS up to four seconds to see the keys released and the floppy drive stop.
///
/// # Errors
/// A sentence for the user, if the machine is not one that the SDK runs on. Nothing has changed.
///
/// # Safety
/// The CPU is in supervisor mode, and the machine is not taken over already.
pub unsafe fn take_over() -> Result<(), &'static str> {
    const MFP_VECTORS_WITH_AUTOMATIC_END: u8 = 0x40;
    const TIMER_B_AT_LINE_START: u8 = 1 << 3;
    // SAFETY: the caller's promise.
    unsafe {
        Hardware::detect()?;
        tos::settle();
    }
    interrupts::set_status(Level::All as u16);
    keys::silence_mouse();
    // SAFETY: interrupts are masked, and no reference to it is kept.
    unsafe { TOS = Some(TosState::save()) };
    stop_mfp();
    VR.write(MFP_VECTORS_WITH_AUTOMATIC_END);
    AER.write(AER.read() & !TIMER_B_AT_LINE_START);
    vblank::start();
    stopwatch::start();
    keys::start();
    interrupts::set_status(RUNNING);
    screen::start();
    Ok(())
}

/// Whether TOS is out of the way.
pub fn is_taken_over() -> bool {
    // SAFETY: it is only looked at, and whatever interrupts this to change it does not return.
    unsafe { (&raw const TOS).as_ref().is_some_and(Option::is_some) }
}

/// Has `undo` called when the machine goes back to TOS, for whatever [`take_over`] does not save.
/// The last to be added is called first, with interrupts masked and the MFP stopped.
///
/// # Panics
/// On the ninth.
pub fn at_exit(undo: fn()) {
    masked(Level::All, || {
        let count = UNDO_COUNT.load(Relaxed);
        // SAFETY: interrupts are masked, and no reference to it is kept.
        unsafe { UNDO[count] = Some(undo) };
        UNDO_COUNT.store(count + 1, Relaxed);
    });
}

/// Undoes [`take_over`], if that has not been done.
///
/// # Safety
/// Nothing of the SDK's that uses the hardware is called again until the next [`take_over`].
pub unsafe fn give_back() {
    if !is_taken_over() {
        return;
    }
    interrupts::set_status(Level::All as u16);
    stop_mfp();
    interrupts::on_vblank(None);
    // Counted off first, so that one that panics is not called again.
    while let Some(last) = UNDO_COUNT.load(Relaxed).checked_sub(1) {
        UNDO_COUNT.store(last, Relaxed);
        // SAFETY: interrupts are masked, and no reference to it is kept.
        if let Some(undo) = unsafe { UNDO[last] } {
            undo();
        }
    }
    screen::stop();
    interrupts::set_status(Level::All as u16);
    stop_mfp();
    // SAFETY: as above.
    if let Some(tos) = unsafe { (&raw mut TOS).replace(None) } {
        tos.restore();
    }
    keys::stop();
    interrupts::set_status(RUNNING);
}

/// Gives the machine back and returns to the desktop, as the [exit key](crate::Keys::set_exit_key)
/// does.
pub fn exit() -> ! {
    unsafe extern "C" {
        /// The `rt` feature's. A program with its own start-up code defines it.
        safe fn tinpan_st_exit() -> !;
    }
    tinpan_st_exit()
}

/// Points one of the CPU's own vectors at a handler that ends with `rte`.
pub(crate) fn set_vector(number: usize, handler: unsafe extern "C" fn()) {
    VECTORS.nth(number).write(handler as usize);
}

/// Where TOS loaded the program.
pub(crate) fn program_start() -> usize {
    unsafe extern "C" {
        static __program_start: u8;
    }
    (&raw const __program_start).addr()
}
