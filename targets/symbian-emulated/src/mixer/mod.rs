//! The asm mixers, for ARMv5TE and ARMv4T.
//!
//! The sums of a block of frames stay in registers while every voice is added, so there is no mix
//! buffer. Each call writes a chain of stages, one for each audible lane and one that stores the
//! block. A stage names the routine for its depth and step, so the loop tests neither.

#[cfg(arm9)]
mod chain;

use core::marker::PhantomData;
use core::ops::Range;

pub use tinpan::mixer::pcm16::{Mono, Speakers, Stereo};
use tinpan::mixer::{Interpolation, Kernel, Lane, Linear, Wide};

// The decoder of recorded music, which `tinpan` calls by name.
#[cfg(arm9)]
core::arch::global_asm!(include_str!("adpcm.s"), options(raw));

/// The asm's entry point, which takes the head of a chain.
#[doc(hidden)]
pub type Entry = unsafe extern "C" fn(*mut ());

/// The kernel for the CPU that is compiled for: with DSP multiplies on ARMv5TE, without on ARMv4T,
/// and the portable one elsewhere. All three put out the same bits. It takes 1.5 KB of stack.
#[derive(Debug)]
pub struct Arm9<S = Stereo, I = Linear>(PhantomData<(S, I)>);

impl<S: Speakers, I: Interpolation> Arm9<S, I> {
    /// It has no state.
    pub const fn new() -> Self {
        Self(PhantomData)
    }

    /// [`Kernel::mix`], with `call` making each call to the asm, so that a check can watch it.
    ///
    /// # Safety
    /// As for [`Kernel::mix`], and `call` calls its first argument with its second.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn mix_through(
        lanes: &mut [Lane],
        out: &mut [S],
        frames: Range<usize>,
        _call: impl FnMut(Entry, *mut ()),
    ) -> bool {
        #[cfg(arm9)]
        {
            let out = out.get_mut(frames).unwrap_or_default();
            // SAFETY: the caller's promises.
            unsafe { chain::mix::<S, I>(lanes, out, _call) };
            tinpan::mixer::advance_all(lanes, out.len() as u32)
        }
        #[cfg(not(arm9))]
        // SAFETY: the caller's promises.
        unsafe {
            tinpan::mixer::Reference::<Self>::new().mix(lanes, out, frames)
        }
    }
}

impl<S: Speakers, I: Interpolation> Default for Arm9<S, I> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Speakers, I: Interpolation> Kernel for Arm9<S, I> {
    type Arithmetic = Wide;
    type Frame = S;
    type Interpolation = I;
    type Output = [S];

    #[inline(never)]
    unsafe fn mix(&mut self, lanes: &mut [Lane], out: &mut [S], frames: Range<usize>) -> bool {
        // SAFETY: the caller's promises, and the closure only makes the call.
        unsafe { Self::mix_through(lanes, out, frames, |entry, chain| entry(chain)) }
    }
}
