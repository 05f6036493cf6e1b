//! The asm kernels.
//!
//! Each call writes a *chain* of stages: one for each audible lane, and one that stores the sums. A
//! stage names its own routine, and each routine ends by jumping to the next stage's, so no loop
//! tests a sample's depth or the number of voices.

#[cfg(kernel = "armv6m")]
#[path = "armv6m.rs"]
mod cpu;
#[cfg(kernel = "dsp")]
#[path = "dsp/mod.rs"]
mod cpu;
#[cfg(kernel = "portable")]
#[path = "host.rs"]
mod cpu;

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

use cpu::Staging;
pub use tinpan::mixer::pcm16::{Mono, Speakers, Stereo};
use tinpan::mixer::{Interpolation, Kernel, Lane, Wide, advance_all};

// The decoder of recorded music, which `tinpan` calls by name.
#[cfg(not(kernel = "portable"))]
core::arch::global_asm!(include_str!("adpcm.s"), DSP = const cfg!(kernel = "dsp") as u8);

/// The asm's entry point, which takes the start of a chain.
#[doc(hidden)]
pub type Entry = unsafe extern "C" fn(*mut ());

/// The kernel for the CPU that is compiled for: the DSP one on an M4, M7 or M33, the ARMv6-M one
/// on every other Cortex-M, and the portable one on a host. All three put out the same bits.
#[repr(C)]
pub struct CortexM<S, I, const VOICES: usize> {
    stages: [MaybeUninit<Staging>; VOICES],
    more_stages: [MaybeUninit<Staging>; cpu::OWN_STAGES],
    layout: PhantomData<(S, I)>,
}

impl<S: Speakers, I: Interpolation, const VOICES: usize> CortexM<S, I, VOICES> {
    /// It holds only scratch memory.
    pub const fn new() -> Self {
        Self {
            stages: [const { MaybeUninit::uninit() }; _],
            more_stages: [const { MaybeUninit::uninit() }; _],
            layout: PhantomData,
        }
    }

    /// [`Kernel::mix`], with `call` making each call to the asm, so that a check can watch it.
    ///
    /// # Safety
    /// As for [`Kernel::mix`], and `call` calls its first argument with its second.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn mix_through(
        &mut self,
        lanes: &mut [Lane],
        out: &mut [S],
        frames: Range<usize>,
        call: impl FnMut(Entry, *mut ()),
    ) -> bool {
        let out = out.get_mut(frames).unwrap_or_default();
        // SAFETY: the two arrays lie end to end, with a stage for each lane and the kernel's own.
        // The caller keeps every lane within its guard.
        unsafe { cpu::mix::<S, I>(core::ptr::from_mut(self).cast(), lanes, out, call) };
        advance_all(lanes, out.len() as u32)
    }
}

impl<S: Speakers, I: Interpolation, const VOICES: usize> Default for CortexM<S, I, VOICES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Speakers, I: Interpolation, const VOICES: usize> Kernel for CortexM<S, I, VOICES> {
    type Arithmetic = Wide;
    type Frame = S;
    type Interpolation = I;
    type Output = [S];

    const VOICES: usize = VOICES;

    #[inline(never)]
    unsafe fn mix(&mut self, lanes: &mut [Lane], out: &mut [S], frames: Range<usize>) -> bool {
        // SAFETY: the caller's promises, and the closure only makes the call.
        unsafe { self.mix_through(lanes, out, frames, |entry, chain| entry(chain)) }
    }
}
