//! The kernel in plain Rust: specification, fallback and baseline.

use core::marker::PhantomData;
use core::ops::Range;

use super::{Arithmetic, Frame, Interpolation, Kernel, Lane};
use crate::sample::Depth;

/// Frames summed at a time, on the stack.
const BATCH: usize = 32;

/// The portable kernel for an arithmetic, a frame type and an interpolation.
#[derive(Debug)]
pub struct Portable<A, F, I>(PhantomData<(A, F, I)>);

impl<A, F, I> Portable<A, F, I> {
    /// It has no state.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<A, F, I> Default for Portable<A, F, I> {
    fn default() -> Self {
        Self::new()
    }
}

impl<A: Arithmetic, F: Frame, I: Interpolation> Portable<A, F, I> {
    /// Adds `lane` to `sums`, from `skip` output frames on.
    ///
    /// # Safety
    /// The lane is moving, has this `depth`, and stays within its guard.
    #[inline(always)]
    unsafe fn add(
        lane: &Lane,
        depth: Depth,
        skip: u32,
        (headroom, is_indexed): (u32, bool),
        sums: &mut [[i32; 2]],
    ) {
        let mut position = u32::from(lane.fraction) + lane.step * skip;
        let mut frame = skip;
        for sum in sums {
            // Any arithmetic may be given, so its index is held to what the guard has room for.
            let index = if is_indexed { A::index(lane, frame, position) } else { position >> 16 };
            let index = index.min((position >> 16) + 2) as usize;
            // SAFETY: the caller's promise; the guard has room for four frames more than the reach.
            let value_at = |index: usize| A::value(unsafe { lane.frame(depth, index) });
            let mut value = value_at(index);
            if I::LINEAR {
                value = A::between(value, value_at(index + 1), position as u16);
            }
            sum[0] += A::weigh(value, lane.gains[0], headroom);
            if F::CHANNELS == 2 {
                sum[1] += A::weigh(value, lane.gains[1], headroom);
            }
            (position, frame) = (position + lane.step, frame + 1);
        }
    }
}

impl<A: Arithmetic, F: Frame, I: Interpolation> Kernel for Portable<A, F, I> {
    type Arithmetic = A;
    type Frame = F;
    type Interpolation = I;
    type Output = [F];

    unsafe fn mix(&mut self, lanes: &mut [Lane], out: &mut [F], frames: Range<usize>) -> bool {
        let rules @ (headroom, _) = (A::headroom(lanes), A::is_indexed(lanes));
        let mut done = 0;
        for batch in out.get_mut(frames).unwrap_or_default().chunks_mut(BATCH) {
            let mut sums = [[0; 2]; BATCH];
            let sums = &mut sums[..batch.len()];
            for lane in lanes.iter().filter(|lane| lane.is_audible()) {
                // SAFETY: the caller keeps `frames` within every moving lane's guard.
                unsafe {
                    match lane.depth() {
                        Depth::Eight => Self::add(lane, Depth::Eight, done, rules, sums),
                        Depth::Sixteen => Self::add(lane, Depth::Sixteen, done, rules, sums),
                    }
                }
            }
            for (frame, [left, right]) in batch.iter_mut().zip(sums) {
                *frame = F::from_levels([A::level(*left, headroom), A::level(*right, headroom)]);
            }
            done += batch.len() as u32;
        }
        advance_all(lanes, done)
    }
}

/// The second half of [`Kernel::mix`], for kernels that leave it to Rust.
#[inline]
pub fn advance_all(lanes: &mut [Lane], frames: u32) -> bool {
    let moving = lanes.iter_mut().filter(|lane| lane.is_moving());
    moving.fold(false, |ended, lane| lane.advance(frames) | ended)
}
