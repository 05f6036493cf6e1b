//! Interrupts. The SDK uses the vertical blank, the keyboard, timer B (line doubling) and timers C
//! and D (the stopwatch); timer A is for sound. Every vector and all of the MFP go back to TOS as
//! they were, so whoever changes one has nothing to undo.
//!
//! The MFP ends its interrupts by itself: a handler has no in-service bit to clear.

use core::sync::atomic::{AtomicUsize, Ordering};

use crate::registers::{IERA, IERB, IMRA, IMRB, Register};

/// The table of exception vectors.
pub(crate) const VECTORS: Register<usize> = Register::at(0);

/// What the vertical blank's handler calls, or 0.
pub(crate) static VBLANK_HOOK: AtomicUsize = AtomicUsize::new(0);

/// An interrupt of the MFP, by its channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Source {
    TimerC = 5,
    Keyboard = 6,
    TimerB = 8,
    TimerA = 13,
}

impl Source {
    /// Points the vector at `handler`, and lets the interrupt through.
    ///
    /// # Safety
    /// `handler` keeps every register and ends with `rte`, and the machine is taken over.
    pub unsafe fn enable(self, handler: unsafe extern "C" fn()) {
        self.vector().write(handler as usize);
        let (enabled, unmasked, bit) = self.bit();
        masked(Level::All, || {
            enabled.write(enabled.read() | bit);
            unmasked.write(unmasked.read() | bit);
        });
    }

    /// Stops the interrupt, and forgets one that is pending.
    pub fn disable(self) {
        let (enabled, _, bit) = self.bit();
        masked(Level::All, || enabled.write(enabled.read() & !bit));
    }

    /// Whether it is let through.
    #[inline]
    pub fn is_enabled(self) -> bool {
        let (enabled, _, bit) = self.bit();
        enabled.read() & bit != 0
    }

    /// Where the address of its handler is.
    pub const fn vector(self) -> Register<usize> {
        VECTORS.nth(0x40 + self as usize)
    }

    const fn bit(self) -> (Register<u8>, Register<u8>, u8) {
        let bit = 1 << (self as u8 % 8);
        if self as u8 >= 8 { (IERA, IMRA, bit) } else { (IERB, IMRB, bit) }
    }
}

/// Calls `hook` in every vertical blank from now on. The MFP's interrupts still come through
/// while it runs. It must not log.
pub fn on_vblank(hook: Option<extern "C" fn()>) {
    VBLANK_HOOK.store(hook.map_or(0, |hook| hook as usize), Ordering::Release);
}

/// Which interrupts to hold back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The vertical blank and its hook. Line doubling and a sample timer carry on.
    VBlank = 0x2400,
    /// Every one. More than a few instructions of this disturb line doubling and a sample timer.
    All = 0x2700,
}

/// Runs `work` with interrupts held back.
#[inline(always)]
pub fn masked<T>(level: Level, work: impl FnOnce() -> T) -> T {
    let before = status();
    set_status((before & 0x2700).max(level as u16));
    let result = work();
    set_status(before);
    result
}

/// The CPU's status register.
#[inline(always)]
pub(crate) fn status() -> u16 {
    #[cfg(target_arch = "m68k")]
    {
        let status;
        // SAFETY: it only reads.
        unsafe { core::arch::asm!("move.w sr,{}", out(reg_data) status) };
        status
    }
    #[cfg(not(target_arch = "m68k"))]
    0
}

/// No memory access moves across this.
#[inline(always)]
pub(crate) fn set_status(_status: u16) {
    // SAFETY: every caller stays in supervisor mode.
    #[cfg(target_arch = "m68k")]
    unsafe {
        core::arch::asm!("move.w {},sr", in(reg_data) _status);
    }
}

/// The user stack pointer, which a program in supervisor mode is free to use for anything.
#[inline(always)]
pub(crate) fn user_stack() -> usize {
    #[cfg(target_arch = "m68k")]
    {
        let address;
        // SAFETY: it only reads.
        unsafe { core::arch::asm!("move.l usp,{}", out(reg_addr) address) };
        address
    }
    #[cfg(not(target_arch = "m68k"))]
    0
}

/// # Safety
/// Whatever reads through the user stack pointer next expects `_address`.
#[inline(always)]
pub(crate) unsafe fn set_user_stack(_address: usize) {
    // SAFETY: the caller's promise.
    #[cfg(target_arch = "m68k")]
    unsafe {
        core::arch::asm!("move.l {},usp", in(reg_addr) _address);
    }
}
