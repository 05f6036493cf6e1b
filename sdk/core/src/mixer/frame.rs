//! What a mixer puts out.

use core::ops::Range;

/// One instant of output: `i8` or `i16` for mono, `[i8; 2]` or `[i16; 2]` for left and right.
pub trait Frame: Copy + Default + PartialEq {
    /// 1 or 2.
    const CHANNELS: usize;

    /// Rounds and saturates levels on a 16-bit scale. Mono takes the first.
    fn from_levels(levels: [i32; 2]) -> Self;

    /// Left and right on a 16-bit scale. Mono gives the same twice.
    fn levels(self) -> [i16; 2];

    /// Adds a level on a 16-bit scale to one side, and saturates.
    fn add(&mut self, side: usize, level: i32);
}

impl Frame for i8 {
    const CHANNELS: usize = 1;

    #[inline(always)]
    fn from_levels([level, _]: [i32; 2]) -> Self {
        ((level + 128) >> 8).clamp(Self::MIN.into(), Self::MAX.into()) as Self
    }

    #[inline]
    fn levels(self) -> [i16; 2] {
        [i16::from(self) << 8; 2]
    }

    #[inline(always)]
    fn add(&mut self, _: usize, level: i32) {
        let sum = i32::from(*self) + (level >> 8);
        *self = Self::try_from(sum).unwrap_or((sum >> 31) as Self ^ Self::MAX);
    }
}

impl Frame for i16 {
    const CHANNELS: usize = 1;

    #[inline(always)]
    fn from_levels([level, _]: [i32; 2]) -> Self {
        level.clamp(Self::MIN.into(), Self::MAX.into()) as Self
    }

    #[inline]
    fn levels(self) -> [i16; 2] {
        [self; 2]
    }

    #[inline(always)]
    fn add(&mut self, _: usize, level: i32) {
        let sum = i32::from(*self) + level;
        *self = Self::try_from(sum).unwrap_or((sum >> 31) as Self ^ Self::MAX);
    }
}

macro_rules! stereo_frame {
    ($($side:ty),*) => {$(
        impl Frame for [$side; 2] {
            const CHANNELS: usize = 2;

            #[inline(always)]
            fn from_levels([left, right]: [i32; 2]) -> Self {
                [<$side>::from_levels([left, 0]), <$side>::from_levels([right, 0])]
            }

            #[inline]
            fn levels(self) -> [i16; 2] {
                [self[0].levels()[0], self[1].levels()[0]]
            }

            #[inline(always)]
            fn add(&mut self, side: usize, level: i32) {
                self[side & 1].add(0, level);
            }
        }
    )*};
}
stereo_frame!(i8, i16);

/// A buffer that a kernel fills.
pub trait Output {
    /// What it holds.
    type Frame: Frame;

    /// Its length.
    fn frames(&self) -> usize;

    /// Reads one frame back, or `None` past the end.
    fn frame(&self, index: usize) -> Option<Self::Frame>;

    /// Does [`Frame::add`] on `frames`, for as long as there are `levels`. It takes no level that
    /// it does not add.
    fn add(&mut self, side: usize, frames: Range<usize>, levels: impl Iterator<Item = i32>);
}

impl<F: Frame> Output for [F] {
    type Frame = F;

    #[inline]
    fn frames(&self) -> usize {
        self.len()
    }

    #[inline]
    fn frame(&self, index: usize) -> Option<F> {
        self.get(index).copied()
    }

    #[inline(always)]
    fn add(&mut self, side: usize, frames: Range<usize>, levels: impl Iterator<Item = i32>) {
        for (frame, level) in self.get_mut(frames).unwrap_or_default().iter_mut().zip(levels) {
            frame.add(side, level);
        }
    }
}
