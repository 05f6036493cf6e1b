//! The asm mixer against its portable arithmetic.

use core::ops::Range;

use tinpan::mixer::{
    Kernel, Lane, Nearest, Output, REACH, Reference, Tables, UNIT_STEP, UNITY_GAIN,
};
use tinpan_atari_st::mixer::{Frames, Job, M68000, Quads, Routine, Slots, Speakers};
use tinpan_atari_st_reference::Strided;
use tinpan_cases::{Random, check_kernel};
use tinpan_hil_atari_st::song::Even;
use tinpan_hil_atari_st::tinpan_watch;

use crate::allocate;

/// The kernel, with a check that it keeps the registers that C says it must.
struct Watched<S>(M68000<S>);

impl<S: Speakers> Kernel for Watched<S> {
    type Arithmetic = Tables;
    type Frame = S;
    type Interpolation = Nearest;
    type Output = Frames<S>;

    const VOICES: usize = 7;

    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut Frames<S>,
        frames: Range<usize>,
    ) -> bool {
        // The watch keeps the routine's result to itself, so the same job is run twice.
        let mut copy = [lanes[0]; 9];
        let copy = &mut copy[..lanes.len()];
        copy.copy_from_slice(lanes);
        let watch = |routine: Routine, job: &Job| {
            // SAFETY: it passes the job on.
            unsafe { tinpan_watch(routine as *const (), core::ptr::from_ref(job).cast()) }
        };
        // SAFETY: the caller's promises hold for the copy too.
        unsafe {
            assert!(
                !self.0.mix_through(copy, out, frames.clone(), watch),
                "a register was not kept"
            );
            self.0.mix(lanes, out, frames)
        }
    }
}

pub fn check<S: Speakers>() {
    let mut out = Even([S::default(); 80]);
    check_kernel(Watched(M68000::<S>::new(allocate())), Frames::new(&mut out.0).unwrap(), 400);
    check_boundary::<S>();
}

/// Mostly given the few lanes that it has loops for.
struct Few(Quads);

impl Kernel for Few {
    type Arithmetic = Strided;
    type Frame = i8;
    type Interpolation = Nearest;
    type Output = Slots;

    const VOICES: usize = Strided::LANES + 1;

    unsafe fn mix(&mut self, lanes: &mut [Lane], out: &mut Slots, frames: Range<usize>) -> bool {
        // SAFETY: the caller's promises.
        unsafe { self.0.mix(lanes, out, frames) }
    }
}

pub fn check_quads() {
    check_kernel(Few(Quads::new(allocate())), &mut Slots::new(allocate()), 200);
}

/// The quick loops add to the low half of a pointer, so a 64 KB boundary takes another path.
fn check_boundary<S: Speakers>() {
    const FRAMES: usize = 320;
    const AROUND: usize = 2 * REACH as usize;
    let memory = allocate::<[u8; 0x1_0000 + 2 * AROUND]>().as_mut_ptr().cast::<u8>();
    let boundary = memory.map_addr(|at| (at + AROUND).next_multiple_of(0x1_0000));
    let random = &mut Random::new(1);
    for offset in 0..2 * AROUND {
        // SAFETY: the memory reaches that far on both sides of the boundary.
        unsafe { boundary.sub(AROUND).add(offset).write(random.bits() as u8) };
    }
    let mut kernel = M68000::<S>::new(allocate());
    for before in [0, 1, 300, 638, 639, 640, 641, 642] {
        let mut lanes = [before, 1000, before / 2].map(|before| Lane {
            fraction: u16::MAX,
            flags: 0,
            step: 2 * UNIT_STEP - 1,
            gains: [UNITY_GAIN / 3, UNITY_GAIN / 3 * (S::CHANNELS as u16 - 1)],
            cursor: boundary.wrapping_sub(before),
            end: boundary.wrapping_add(AROUND),
            rewind: 0,
        });
        let (mut expected_lanes, mut expected) = (lanes, [S::default(); FRAMES]);
        let mut out = Even([S::default(); FRAMES]);
        let out = Frames::new(&mut out.0).unwrap();
        // SAFETY: every lane stays within the noise.
        unsafe {
            kernel.mix(&mut lanes, out, 0..FRAMES);
            Reference::<M68000<S>>::new().mix(&mut expected_lanes, &mut expected, 0..FRAMES);
        }
        let is_equal = (0..FRAMES).all(|index| out.frame(index) == Some(expected[index]));
        assert!(is_equal && lanes == expected_lanes, "{before} bytes before a boundary");
    }
}
