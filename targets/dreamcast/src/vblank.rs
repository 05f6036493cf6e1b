//! The start of each video frame, and its interrupt.

use crate::interrupts::{self, Held, Source};
use crate::keys;
use crate::registers::{Event, SB_IML2NRM};

const LEVEL: u32 = 6;

/// Has `handler` called at each vertical blank from now on. The controller is then its to read.
///
/// # Safety
/// `handler` can break into the program at any point.
pub(crate) unsafe fn handle(handler: unsafe extern "C" fn()) {
    // SAFETY: the caller's promise.
    unsafe { Source::VBlank.set_handler(handler) };
    // Three masks for each of the levels 2, 4 and 6, in which a loader may have left anything.
    for level in 0..3 {
        let normal = if level == 2 { Event::VBlank as u32 } else { 0 };
        SB_IML2NRM.plus(0x10 * level).write_words(&[normal, 0, 0]);
    }
    Event::VBlank.clear();
    // SAFETY: the vector is in place, and the caller's promise.
    unsafe { interrupts::allow_above(LEVEL - 1) };
}

pub(crate) fn is_handled() -> bool {
    Source::VBlank.is_handled()
}

/// Waits for the next vertical blank. Its interrupt comes once the result is dropped, so that the
/// caller can change pictures first, in the time that the blank lasts.
pub(crate) fn wait() -> Held {
    let held = interrupts::hold_most();
    if !is_handled() {
        Event::VBlank.clear();
    }
    Event::VBlank.wait();
    held
}

/// Paces a program at the screen's 59.94 Hz. One that draws is paced by `present` instead.
#[derive(Debug)]
pub struct VBlank(pub(crate) ());

impl VBlank {
    /// Waits for the next vertical blank, and reads the controller meanwhile.
    pub fn wait(&mut self) {
        keys::request();
        wait();
        keys::latch();
    }
}
