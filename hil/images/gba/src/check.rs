//! The asm kernels against the portable ones, under interrupts, and with a check that they keep the
//! registers that C says they must.

use core::ops::Range;

use tinpan::mixer::{Interpolation, Kernel, Lane};
use tinpan_cases::watch::watched_call;
use tinpan_cases::{CHECK_FRAMES, check_kernel};
use tinpan_gba::mixer::{Arm7, Arm7Fast, AsmKernel, Buffer, Planes, Speakers};

/// Checks the exact kernel with the smallest stage, an odd size, and the most lanes.
pub fn exact<S: Speakers, I: Interpolation>() {
    check(Arm7::<S, I, 1>::new, 100);
    check(Arm7::<S, I, 7>::new, 800);
    check(Arm7::<S, I, 16>::new, 200);
    crate::nested::check::<S, Arm7<S, I, 7>>();
}

/// Checks the fast kernel with tables that are often full, and with the most lanes.
pub fn fast<S: Speakers>() {
    check(Arm7Fast::<S, 2>::new, 600);
    check(Arm7Fast::<S, 16>::new, 200);
    crate::nested::check::<S, Arm7Fast<S, 2>>();
}

#[inline(never)]
fn check<S: Speakers, K: AsmKernel<S>>(kernel: impl FnOnce() -> K, rounds: u32) {
    interrupt_on_every_line();
    check_kernel(Watched(kernel()), Buffer::<S, CHECK_FRAMES>::new().planes(), rounds);
}

/// Every 1,232 cycles, so that interrupts come to fall all over a kernel.
fn interrupt_on_every_line() {
    const DISPSTAT: (usize, u16) = (0x0400_0004, 1 << 4);
    const IE: (usize, u16) = (0x0400_0200, 1 << 1);
    for (address, horizontal_blank) in [DISPSTAT, IE] {
        let register = core::ptr::with_exposed_provenance_mut::<u16>(address);
        // SAFETY: these are registers, and the handler acknowledges any interrupt.
        unsafe { register.write_volatile(register.read_volatile() | horizontal_blank) }
    }
}

struct Watched<K>(K);

impl<S: Speakers, K: Kernel<Frame = S> + AsmKernel<S>> Kernel for Watched<K> {
    type Arithmetic = K::Arithmetic;
    type Frame = S;
    type Interpolation = K::Interpolation;
    type Output = Planes<S>;

    const VOICES: usize = K::VOICES;

    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut Planes<S>,
        frames: Range<usize>,
    ) -> bool {
        // SAFETY: the caller's promises, and `watched_call` passes the arguments on.
        unsafe {
            self.0.mix_through(lanes, out, frames, |routine, (kernel, lanes, job, out)| {
                watched_call(routine as _, [kernel as usize, lanes as usize, job, out as usize])
            })
        }
    }
}
