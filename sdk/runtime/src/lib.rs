//! What a target crate's feature `rt` adds so that ordinary Rust works: a heap for `alloc`, and
//! atomics for `heapless` and `portable-atomic`. Both rest on the machine's `critical-section`.
//!
//! The linker drops all of it from a program that does not use it.
#![no_std]

mod heap;

pub use heap::Heap;

/// Makes a [`Heap`] the program's allocator, unless the feature `own-allocator` is on.
///
/// The heap starts at the input section `.heap`, which holds one word if the program allocates and
/// is otherwise absent, so that a linker script can tell. It ends at the symbol `__heap_end`, or at
/// the address that is given. The script must keep all between them free.
#[cfg(not(feature = "own-allocator"))]
#[macro_export]
macro_rules! heap {
    () => {
        unsafe extern "C" {
            static __heap_end: u8;
        }
        $crate::heap!((&raw const __heap_end).addr());
    };
    ($end:expr) => {
        #[global_allocator]
        static HEAP: $crate::Heap = {
            #[unsafe(link_section = ".heap")]
            static mut START: u32 = 0;
            let room = || (&raw mut START).wrapping_add(1).expose_provenance()..$end;
            // SAFETY: the linker script keeps that memory for the heap.
            unsafe { $crate::Heap::new(room) }
        };
    };
}

/// Does nothing, as the feature `own-allocator` is on.
#[cfg(feature = "own-allocator")]
#[macro_export]
macro_rules! heap {
    ($($end:expr)?) => {
        $(const _: fn() -> usize = || $end;)?
    };
}
