//! Changing pages at the vertical blank.
//!
//! A game that keeps up waits for the vertical blank and changes pages itself. If it waited after a
//! late picture too, a frame of 101% would halve its rate. So while pictures are late, the vertical
//! blank's handler changes pages, and the game goes on with its next frame until it has to fill.

use crate::cell::SharedWord;
use crate::registers::{DISPCNT, VCOUNT};
use crate::{VBlank, keys};

const LINES: u16 = 228;
const FIRST_BLANK_LINE: u16 = 160;
/// A game goes back to waiting after so many frames in a row with so many lines to spare.
const CALM_FRAMES: u8 = 60;
const SPARE_LINES: u16 = 20;

/// What the handler is to write to the display's control register, or 0.
static PENDING: SharedWord = SharedWord::new(0);
/// The address of a function, or 0.
static AT_CHANGE: SharedWord = SharedWord::new(0);
/// The calls of the handler. It stays 0 in a program that has none.
static VBLANKS: SharedWord = SharedWord::new(0);

/// For the vertical blank's handler.
#[allow(dead_code, reason = "only the platform has a handler")]
pub(crate) fn on_vblank() {
    VBLANKS.set(VBLANKS.get().wrapping_add(1));
    if PENDING.get() != 0 {
        change(PENDING.get() as u16);
        PENDING.set(0);
    }
}

/// Has `step` called at each change of pages from now on.
pub(super) fn call_at_change(step: fn()) {
    AT_CHANGE.set((step as *const ()).expose_provenance());
}

fn change(control: u16) {
    DISPCNT.write(control);
    let step = core::ptr::with_exposed_provenance::<()>(AT_CHANGE.get());
    // SAFETY: it is null, or what `call_at_change` was given.
    if let Some(step) = unsafe { core::mem::transmute::<*const (), Option<fn()>>(step) } {
        step();
    }
}

fn lines_to_vblank() -> u16 {
    let line = VCOUNT.read();
    FIRST_BLANK_LINE + if line < FIRST_BLANK_LINE { 0 } else { LINES } - line - 1
}

#[derive(Debug, Default)]
pub(super) struct Flipper {
    /// The count when the last picture was finished with.
    vblanks: usize,
    /// The frames for which the handler will still change pages.
    hurried: u8,
    /// The scan lines for which the last picture waited.
    pub idle_lines: u16,
}

impl Flipper {
    /// Waits until the hidden page is no longer on the screen.
    #[inline(always)]
    pub fn settle(&mut self) {
        if PENDING.get() != 0 {
            self.wait_for_handler();
        }
    }

    #[inline(never)]
    fn wait_for_handler(&mut self) {
        self.idle_lines = lines_to_vblank();
        while PENDING.get() != 0 {
            // SAFETY: the BIOS's IntrWait changes no more than a C function may. With r0 clear it
            // does not miss a vertical blank that has just come.
            #[cfg(target_arch = "arm")]
            unsafe {
                core::arch::asm!("swi #4", inout("r0") 0 => _, inout("r1") 1 => _, clobber_abi("C"));
            }
        }
    }

    /// Has `control` written at the next vertical blank. If `must_wait`, it returns in that blank.
    pub fn flip(&mut self, control: u16, must_wait: bool) {
        self.settle();
        let is_calm = match self.hurried {
            0 => must_wait || VBLANKS.get() == self.vblanks,
            _ => self.idle_lines >= SPARE_LINES,
        };
        self.hurried = if is_calm { self.hurried.saturating_sub(1) } else { CALM_FRAMES };
        if must_wait || self.hurried == 0 {
            self.idle_lines = lines_to_vblank();
            VBlank(()).wait();
            change(control);
        } else {
            self.idle_lines = 0;
            PENDING.set(control.into());
            keys::latch();
        }
        self.vblanks = VBLANKS.get();
    }
}
