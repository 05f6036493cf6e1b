//! The start of each video frame, and its interrupt.

use tinpan_platform::cell::SharedWord;

use crate::keys;
use crate::registers::{Event, SB_IML2NRM};

/// The address of what the interrupt calls, or 0 while it is off.
#[unsafe(no_mangle)]
static TINPAN_VBLANK_HANDLER: SharedWord = SharedWord::new(0);

#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(".END", include_str!("vblank.s"), options(raw));

unsafe extern "C" {
    fn tinpan_sh4_set_mask(mask: u32) -> u32;
}

/// The interrupt's level, and the mask that holds it back, as they lie in the status register.
const LEVEL: u32 = 6 << 4;

/// Has `handler` called at each vertical blank from now on. The controller is then its to read.
///
/// # Safety
/// `handler` can break into the program at any point.
pub(crate) unsafe fn handle(handler: unsafe extern "C" fn()) {
    TINPAN_VBLANK_HANDLER.set(handler as usize);
    // Three masks for each of the levels 2, 4 and 6, in which a loader may have left anything.
    for level in 0..3 {
        let normal = if level == 2 { Event::VBlank as u32 } else { 0 };
        SB_IML2NRM.plus(0x10 * level).write_words(&[normal, 0, 0]);
    }
    Event::VBlank.clear();
    // SAFETY: the vector is in place, and the caller's promise.
    unsafe { tinpan_sh4_set_mask(LEVEL - (1 << 4)) };
}

pub(crate) fn is_handled() -> bool {
    TINPAN_VBLANK_HANDLER.get() != 0
}

/// Holds the interrupt back until it is dropped.
pub(crate) struct Held(Option<u32>);

pub(crate) fn hold() -> Held {
    // SAFETY: the mask only rises, unless it was at its highest, to which it goes again.
    Held(is_handled().then(|| unsafe { tinpan_sh4_set_mask(0xF0) }))
}

impl Drop for Held {
    fn drop(&mut self) {
        if let Some(mask) = self.0 {
            // SAFETY: it is as it was.
            unsafe { tinpan_sh4_set_mask(mask) };
        }
    }
}

/// Waits for the next vertical blank. Its interrupt comes once the result is dropped, so that the
/// caller can change pictures first, in the time that the blank lasts.
pub(crate) fn wait() -> Held {
    let held = hold();
    if held.0.is_none() {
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
