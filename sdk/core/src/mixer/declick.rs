//! Takes the click out of a step. When a voice starts, stops or changes its gain, the output would
//! jump. The opposite of that jump is added to what the kernel wrote, and slides to zero, so no
//! kernel needs a volume ramp.

use core::ops::Range;

use super::{Arithmetic, Frame, Interpolation, Lane, Output, UNITY_GAIN};

/// Log2 of the frames in the longest slide. Levels have so many bits of fraction, so that every
/// slide ends exactly at zero.
const FRACTION_BITS: u32 = 6;

/// A slide for each side.
#[derive(Debug)]
pub(super) struct Declick([Slide; 2]);

/// Both are on a 16-bit scale, with [`FRACTION_BITS`].
#[derive(Debug)]
struct Slide {
    /// What was added to the last frame, and any jump since.
    level: i32,
    /// What the level loses in a frame; 0 after a new jump.
    slope: i32,
}

/// How jumps are smoothed for one kind of output. Levels are on a 16-bit scale.
pub(super) struct Rules {
    /// A jump up to this is left alone.
    pub(super) least_jump: i32,
    /// Whether the step to a note's first frame counts, which is mostly part of its sound.
    pub(super) smooths_attacks: bool,
    /// A slide is just long enough to be no steeper than this, unless it is the longest.
    slope: i32,
    /// Log2 of the frames in the longest slide.
    length_bits: u32,
}

impl Rules {
    /// The noise of 8 bits hides small jumps, and so do the stairs of a sample that is not
    /// interpolated. Those are also the machines that have little time.
    pub(super) const fn of<F: Frame, I: Interpolation>() -> Self {
        if size_of::<F>() == F::CHANNELS {
            return Self {
                least_jump: 12 << 8,
                smooths_attacks: false,
                slope: 4 << 8,
                length_bits: 4,
            };
        }
        let slope = if I::LINEAR { 16 } else { 256 };
        Self { least_jump: slope, smooths_attacks: true, slope, length_bits: FRACTION_BITS }
    }
}

/// A lane's gain without any [`Lane::SEVEN_BIT_GAIN`].
#[inline(always)]
pub(super) fn unmarked<A: Arithmetic>(gain: u16) -> i32 {
    if A::MARKS_SEVEN_BITS { gain & !Lane::SEVEN_BIT_GAIN } else { gain }.into()
}

impl Declick {
    pub(super) const NONE: Self = Self([const { Slide { level: 0, slope: 0 } }; 2]);

    #[inline(always)]
    pub(super) fn is_sliding(&self) -> bool {
        self.0[0].level | self.0[1].level != 0
    }

    /// Makes up for `lane` being about to lose so much of its gains.
    #[inline(never)]
    pub(super) fn absorb(&mut self, lane: &Lane, left: i32, right: i32) {
        if lane.is_moving() {
            // SAFETY: between kernel calls a moving lane's cursor is on a frame of its sample.
            let frame = unsafe { lane.frame(lane.depth(), 0) };
            for (slide, loss) in self.0.iter_mut().zip([left, right]) {
                // Both fit 16 bits, which spares the 68000 its long multiplication.
                let jump = i32::from(frame as i16) * i32::from(loss as i16);
                slide.level =
                    slide.level.wrapping_add(jump >> (UNITY_GAIN.ilog2() - FRACTION_BITS));
                slide.slope = 0;
            }
        }
    }

    /// Makes up for `lane` being about to go, or with a `sign` of -1 for its having come.
    #[inline]
    pub(super) fn absorb_whole<A: Arithmetic>(&mut self, lane: &Lane, sign: i32) {
        let [left, right] = lane.gains.map(unmarked::<A>);
        self.absorb(lane, sign * left, sign * right);
    }

    /// Adds the next of the slides to `frames` of `out`.
    #[inline(never)]
    pub(super) fn apply<O, I>(&mut self, out: &mut O, frames: Range<usize>)
    where
        O: Output + ?Sized,
        I: Interpolation,
    {
        let rules = Rules::of::<O::Frame, I>();
        for (side, slide) in self.0.iter_mut().enumerate().take(O::Frame::CHANNELS) {
            if slide.slope == 0 {
                if slide.level.unsigned_abs() >> FRACTION_BITS <= rules.least_jump as u32 {
                    slide.level = 0;
                    continue;
                }
                slide.aim(&rules);
            }
            slide.add_to(out, side, frames.clone());
        }
    }
}

impl Slide {
    /// Chooses the slope, and makes the level a multiple of it.
    #[inline(always)]
    fn aim(&mut self, rules: &Rules) {
        /// More than twice full scale would only have been clipped.
        const MOST: i32 = 1 << (16 + FRACTION_BITS);
        let (mut slope, mut bits) = (self.level.clamp(-MOST, MOST), 0);
        while bits < rules.length_bits
            && slope.unsigned_abs() > (rules.slope as u32) << FRACTION_BITS
        {
            (slope, bits) = (slope >> 1, bits + 1);
        }
        (self.level, self.slope) = (slope << bits, slope);
    }

    // Out of line, its loop has Thumb's few registers to itself.
    #[inline(never)]
    fn add_to<O: Output + ?Sized>(&mut self, out: &mut O, side: usize, frames: Range<usize>) {
        let Self { mut level, slope } = *self;
        let levels = core::iter::from_fn(|| {
            level -= slope;
            (level != 0).then_some(level >> FRACTION_BITS)
        });
        out.add(side, frames, levels);
        *self = Self { level, slope: if level == 0 { 0 } else { slope } };
    }
}
