//! What the Atari's images share.
#![cfg(feature = "image")]
#![no_std]
#![feature(asm_experimental_arch)]

pub mod load;
pub mod planes;
pub mod song;

mod arena;

use core::mem::MaybeUninit;

pub use arena::Arena;
use tinpan_atari_st::{Hardware, VBlank};
use tinpan_cases::{Case, image};

core::arch::global_asm!(".END", include_str!("watch.s"), options(raw));

unsafe extern "C" {
    /// Calls `routine(argument)`, and gives 0 if it kept the registers that C's convention wants.
    pub fn tinpan_watch(routine: *const (), argument: *const ()) -> u32;
}

/// Room for a display with the largest tables.
pub static SCREENS: Arena<125_000> = Arena::empty();

/// The case that the runner chose for this machine.
pub fn chosen_case() -> &'static Case {
    image::chosen_case(if Hardware::found().is_ste { "atari-ste" } else { "atari-st" })
}

/// Memory for one large thing, from [`SCREENS`].
pub fn allocate<T>() -> &'static mut MaybeUninit<T> {
    SCREENS.allocate()
}

/// Ends a case, once its last picture is on the screen.
pub fn finish(mut vblank: VBlank) -> ! {
    (0..3).for_each(|_| vblank.wait());
    image::report_done();
    loop {
        vblank.wait();
    }
}
