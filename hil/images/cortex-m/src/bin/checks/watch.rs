//! The asm kernel, with a check that it keeps the registers that C says it must.

use core::ops::Range;

use tinpan::mixer::{Interpolation, Kernel, Lane, Wide};
use tinpan_cortex_m::mixer::{CortexM, Entry, Speakers};

core::arch::global_asm!(include_str!("watch.s"), options(raw));

unsafe extern "C" {
    fn watch_call(chain: *mut (), entry: Entry, kept: &mut [usize; 8]);
}

pub struct Watched<S, I, const VOICES: usize>(pub CortexM<S, I, VOICES>);

impl<S: Speakers, I: Interpolation, const VOICES: usize> Kernel for Watched<S, I, VOICES> {
    type Arithmetic = Wide;
    type Frame = S;
    type Interpolation = I;
    type Output = [S];

    const VOICES: usize = VOICES;

    unsafe fn mix(&mut self, lanes: &mut [Lane], out: &mut [S], frames: Range<usize>) -> bool {
        // SAFETY: the caller's promises, and `watched_call` passes the argument on.
        unsafe { self.0.mix_through(lanes, out, frames, |entry, chain| watched_call(entry, chain)) }
    }
}

/// # Safety
/// `entry` may be called with `argument`.
pub unsafe fn watched_call(entry: Entry, argument: *mut ()) {
    let mut kept = [0; 8];
    // SAFETY: the caller's promise.
    unsafe { watch_call(argument, entry, &mut kept) };
    assert!(kept == [4, 5, 6, 7, 8, 9, 10, 11], "r4-r11 came back as {kept:?}");
}
