//! A level that moves to a target over time.

use crate::{Hertz, Volume};

/// Bits kept below a volume's, so that slow ramps move.
const FINE_BITS: u32 = 7;

#[derive(Clone, Copy, Debug)]
pub(super) struct VolumeRamp {
    level: u16,
    target: u16,
    frames_left: u32,
}

impl VolumeRamp {
    pub(super) const FULL: Self = Self::at(Volume::FULL);

    const fn at(volume: Volume) -> Self {
        let level = volume.level() << FINE_BITS;
        Self { level, target: level, frames_left: 0 }
    }

    pub(super) fn volume(self) -> u32 {
        u32::from(self.level) >> FINE_BITS
    }

    #[inline]
    pub(super) fn is_moving(self) -> bool {
        self.frames_left != 0
    }

    pub(super) fn aim(&mut self, target: Volume, milliseconds: u16, rate: Hertz) {
        let frames_left = rate.round() / 8 * u32::from(milliseconds) / 125;
        let there = Self::at(target);
        *self =
            if frames_left == 0 { there } else { Self { level: self.level, frames_left, ..there } };
    }

    pub(super) fn advance(&mut self, frames: usize) {
        let frames = (frames.min(u16::MAX.into()) as u32).min(self.frames_left);
        let distance = u32::from(self.level.abs_diff(self.target)) * frames;
        let distance = distance.checked_div(self.frames_left).unwrap_or_default() as u16;
        self.level =
            if self.level < self.target { self.level + distance } else { self.level - distance };
        self.frames_left -= frames;
    }
}
