//! Takes the click out of a step. When a voice starts, stops or changes its gain, the output would
//! jump. The opposite of that jump is added to what the kernel wrote, and slides to zero, so no
//! kernel needs a volume ramp.

use core::ops::Range;

use super::{Frame, Lane, Output, UNITY_GAIN};

/// What is still to be added to each side, on a 16-bit scale.
#[derive(Debug)]
pub(super) struct Declick {
    offsets: [i32; 2],
    /// By how much they shrink in a frame; zeros after a new jump.
    slopes: [u16; 2],
}

/// How jumps are smoothed for one type of frame.
pub(super) struct Rules {
    /// A jump up to this is left alone.
    pub(super) least_jump: i32,
    /// Whether the step to a note's first frame counts, which is mostly part of its sound.
    pub(super) smooths_attacks: bool,
    least_slope: u32,
    /// Log2 of the frames in the longest slide.
    length_bits: u32,
}

impl Rules {
    /// Machines with 8-bit output have little time, and their noise hides small jumps.
    pub(super) const fn of<F: Frame>() -> Self {
        match size_of::<F>() / F::CHANNELS {
            1 => Self {
                least_jump: 12 << 8,
                smooths_attacks: false,
                least_slope: 4 << 8,
                length_bits: 4,
            },
            _ => Self { least_jump: 64, smooths_attacks: true, least_slope: 32, length_bits: 6 },
        }
    }
}

impl Declick {
    pub(super) const NONE: Self = Self { offsets: [0; 2], slopes: [0; 2] };

    #[inline(always)]
    pub(super) fn is_sliding(&self) -> bool {
        self.offsets[0] | self.offsets[1] != 0
    }

    /// Makes up for `lane` being about to lose so much of its gains.
    #[inline(never)]
    pub(super) fn absorb(&mut self, lane: &Lane, left: i32, right: i32) {
        if lane.is_moving() {
            // SAFETY: between kernel calls a moving lane's cursor is on a frame of its sample.
            let frame = unsafe { lane.frame(lane.depth(), 0) };
            for (offset, loss) in self.offsets.iter_mut().zip([left, right]) {
                *offset = offset.wrapping_add((frame * loss) >> UNITY_GAIN.ilog2());
            }
            self.slopes = [0; 2];
        }
    }

    /// Makes up for `lane` being about to go, or with a `sign` of -1 for its having come.
    #[inline(never)]
    pub(super) fn absorb_whole(&mut self, lane: &Lane, sign: i32) {
        self.absorb(lane, sign * i32::from(lane.gains[0]), sign * i32::from(lane.gains[1]));
    }

    /// Adds the next of the slide to `frames` of `out`.
    #[inline(never)]
    pub(super) fn apply<O: Output + ?Sized>(&mut self, out: &mut O, frames: Range<usize>) {
        let rules = Rules::of::<O::Frame>();
        for side in 0..O::Frame::CHANNELS {
            let (sign, mut size) = (self.offsets[side].signum(), self.offsets[side].wrapping_abs());
            if self.slopes[side] == 0 {
                // More than twice full scale would only have been clipped.
                size = if size <= rules.least_jump { 0 } else { size.min(u16::MAX.into()) };
                self.slopes[side] =
                    (size as u32 >> rules.length_bits).max(rules.least_slope) as u16;
            }
            let slope = i32::from(self.slopes[side]);
            let slide = || {
                size -= slope;
                (size > 0).then_some(sign * size)
            };
            out.add(side, frames.clone(), core::iter::from_fn(slide));
            self.offsets[side] = sign * size.max(0);
        }
    }
}
