//! Variables that a program shares with an interrupt handler, on CPUs that may have no atomics.
//!
//! ```
//! use tinpan_platform::cell::SharedWord;
//!
//! static BLANKS: SharedWord = SharedWord::new(0);
//!
//! BLANKS.set(BLANKS.get() + 1); // In the handler, which is the only writer.
//! assert_eq!(BLANKS.get(), 1); // In the program.
//! ```

/// A word that is read and written whole, and in order with the memory accesses round it.
#[derive(Debug)]
#[repr(transparent)]
pub struct SharedWord(word::Word);

impl SharedWord {
    /// For a `static`.
    pub const fn new(value: usize) -> Self {
        Self(word::Word::new(value))
    }

    /// Reads it, before anything that follows.
    #[inline(always)]
    pub fn get(&self) -> usize {
        let value = word::load(&self.0);
        barrier();
        value
    }

    /// Writes it, after everything that came before.
    #[inline(always)]
    pub fn set(&self, value: usize) {
        barrier();
        word::store(&self.0, value);
    }
}

// SAFETY: it is an atomic, or else there is one core, where an aligned word access cannot be
// interrupted half way.
unsafe impl Sync for SharedWord {}

pub use word::barrier;

/// On ARMv4T and ARMv5TE neither atomics nor `compiler_fence` link.
#[cfg(all(target_arch = "arm", target_os = "none"))]
mod word {
    pub(super) type Word = core::cell::UnsafeCell<usize>;

    #[inline(always)]
    pub(super) fn load(word: &Word) -> usize {
        // SAFETY: no reference to the word is ever made.
        unsafe { word.get().read_volatile() }
    }

    #[inline(always)]
    pub(super) fn store(word: &Word, value: usize) {
        // SAFETY: no reference to the word is ever made.
        unsafe { word.get().write_volatile(value) }
    }

    /// Keeps the compiler from moving memory accesses across.
    #[inline(always)]
    pub fn barrier() {
        // SAFETY: it is empty.
        unsafe { core::arch::asm!("", options(nostack, preserves_flags)) }
    }
}

#[cfg(not(all(target_arch = "arm", target_os = "none")))]
mod word {
    use core::sync::atomic::{AtomicUsize, Ordering, compiler_fence};

    pub(super) type Word = AtomicUsize;

    #[inline(always)]
    pub(super) fn load(word: &Word) -> usize {
        word.load(Ordering::Acquire)
    }

    #[inline(always)]
    pub(super) fn store(word: &Word, value: usize) {
        word.store(value, Ordering::Release);
    }

    /// Keeps the compiler from moving memory accesses across.
    #[inline(always)]
    pub fn barrier() {
        compiler_fence(Ordering::SeqCst);
    }
}
