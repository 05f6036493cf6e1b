//! Memory for large things. An image's cases share it, since a boot runs only one of them.

use core::cell::{Cell, UnsafeCell};
use core::mem::MaybeUninit;

/// Hands out its words in order.
pub struct Arena<const WORDS: usize> {
    used_words: Cell<usize>,
    words: UnsafeCell<MaybeUninit<[u32; WORDS]>>,
}

// SAFETY: no interrupt handler of these images allocates.
unsafe impl<const WORDS: usize> Sync for Arena<WORDS> {}

impl<const WORDS: usize> Arena<WORDS> {
    /// With nothing given out.
    pub const fn empty() -> Self {
        Self { used_words: Cell::new(0), words: UnsafeCell::new(MaybeUninit::uninit()) }
    }

    /// Room for one `T`.
    ///
    /// # Panics
    /// When there is no more.
    #[expect(clippy::mut_from_ref, reason = "each call takes words of its own")]
    pub fn allocate<T>(&self) -> &mut MaybeUninit<T> {
        const { assert!(align_of::<T>() <= 4) };
        let start = self.used_words.replace(self.used_words.get() + size_of::<T>().div_ceil(4));
        assert!(self.used_words.get() <= WORDS, "the arena is full");
        // SAFETY: these words are in the arena, and were not given out before.
        unsafe { &mut *self.words.get().cast::<u32>().add(start).cast() }
    }

    /// Takes back all that [`Self::allocate`] gave.
    ///
    /// # Safety
    /// None of it is used again.
    pub unsafe fn release_all(&self) {
        self.used_words.set(0);
    }
}
