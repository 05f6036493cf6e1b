//! Compares the asm mixer with the portable one.

use core::marker::PhantomData;
use core::ops::Range;

use tinpan::mixer::*;
use tinpan_cases::watch::watched_call;
use tinpan_cases::{CHECK_FRAMES, Random, check_kernel};
use tinpan_symbian::mixer::{Arm9, Speakers};

struct Watched<S, I>(PhantomData<(S, I)>);

impl<S: Speakers, I: Interpolation> Kernel for Watched<S, I> {
    type Arithmetic = Wide;
    type Frame = S;
    type Interpolation = I;
    type Output = [S];

    unsafe fn mix(&mut self, lanes: &mut [Lane], out: &mut [S], frames: Range<usize>) -> bool {
        // SAFETY: the caller's promises, and `watched_call` passes the argument on.
        unsafe {
            Arm9::<S, I>::mix_through(lanes, out, frames, |entry, head| {
                watched_call(entry as _, [head as usize, 0, 0, 0]);
            })
        }
    }
}

#[inline(never)]
pub fn check<S: Speakers, I: Interpolation>() {
    check_kernel(Watched::<S, I>(PhantomData), &mut [S::default(); CHECK_FRAMES][..], 1000);
    check_fixed_steps::<S, I>();
}

/// Steps of 1 and 1/2, from each side of the positions that choose their routines, on one lane and
/// on as many as a mixer can have.
fn check_fixed_steps<S: Speakers, I: Interpolation>() {
    const FRAMES: usize = 27;
    const FRACTIONS: [u16; 8] = [0, 3, 4, 0x7FFF, 0x8000, 0x8003, 0x8004, 0xFFFF];
    let random = &mut Random::new(5);
    let noise: [i16; 2 * FRAMES] = core::array::from_fn(|_| random.bits() as i16);
    for round in 0..400 {
        let count = if round % 16 == 0 { MAX_VOICES } else { 1 };
        let mut lanes = [(); MAX_VOICES].map(|()| Lane {
            fraction: random.pick(&FRACTIONS),
            flags: random.pick(&[0, Lane::SIXTEEN_BIT]),
            step: random.pick(&[UNIT_STEP, UNIT_STEP / 2]),
            gains: [1000, 700 * (S::CHANNELS - 1)].map(|gain| (gain / count) as u16),
            cursor: noise.as_ptr().cast(),
            end: noise.as_ptr_range().end.cast(),
            rewind: 0,
        });
        let (mut copies, frames) = (lanes, 0..1 + random.below(FRAMES));
        let [mut out, mut expected] = [[S::default(); FRAMES]; 2];
        // SAFETY: no lane gets past the middle of the noise.
        unsafe {
            Watched::<S, I>(PhantomData).mix(&mut lanes[..count], &mut out, frames.clone());
            Reference::<Watched<S, I>>::new().mix(&mut copies[..count], &mut expected, frames);
        }
        assert!(out == expected, "round {round} of fixed steps differs");
    }
}
