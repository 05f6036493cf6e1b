//! The interrupts that have handlers in Rust, and holding them back.

use tinpan_platform::cell::SharedWord;

#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(".END", include_str!("interrupts.s"), options(raw));

unsafe extern "C" {
    fn tinpan_sh4_set_mask(mask: u32) -> u32;
}

/// What raises an interrupt.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// The vertical blank, at level 6.
    VBlank,
    /// TMU2, at level 15.
    Timer,
}

/// For each source, the address of its handler, or 0 while it is off.
#[unsafe(no_mangle)]
static TINPAN_HANDLERS: [SharedWord; 2] = [const { SharedWord::new(0) }; 2];

impl Source {
    /// # Safety
    /// `handler` can break into the program at any point.
    pub(crate) unsafe fn set_handler(self, handler: unsafe extern "C" fn()) {
        TINPAN_HANDLERS[self as usize].set(handler as usize);
    }

    pub(crate) fn is_handled(self) -> bool {
        TINPAN_HANDLERS[self as usize].get() != 0
    }
}

/// Lets the interrupts above `level` through from now on.
///
/// # Safety
/// They have handlers, and nothing counts on their being held back.
pub(crate) unsafe fn allow_above(level: u32) {
    // SAFETY: the caller's promise.
    unsafe { tinpan_sh4_set_mask(level << 4) };
}

/// Holds interrupts back until it is dropped.
pub(crate) struct Held(u32);

pub(crate) fn hold_all() -> Held {
    // SAFETY: the mask goes to its highest.
    Held(unsafe { tinpan_sh4_set_mask(0xF0) })
}

/// Holds back all but the sound's timers.
pub(crate) fn hold_most() -> Held {
    let held = hold_all();
    // SAFETY: the mask is no lower than it was.
    unsafe { tinpan_sh4_set_mask(held.0.max(0xE0)) };
    held
}

impl Drop for Held {
    fn drop(&mut self) {
        // SAFETY: it is as it was.
        unsafe { tinpan_sh4_set_mask(self.0) };
    }
}
