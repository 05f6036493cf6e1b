//! A run of entries for each colour, from dark to full.
//!
//! With fog, a colour has four such ramps, for 0, 2, 4 and 6 eighths of it.

use super::{Palette, shaded};
use crate::Color;

/// The numbers of colours for which entries are shared out, so that few new colours move the rest.
const CAPACITIES: [u8; 11] = [1, 2, 3, 5, 8, 12, 16, 24, 34, 48, 60];

/// More levels than this look no better, and cost time whenever a colour changes.
const MOST_LEVELS: u8 = 48;

/// How entries are shared out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ramps {
    first: u8,
    /// The entries of each colour.
    stride: u8,
    capacity: u8,
    /// Where each of a colour's ramps starts among its entries, and where the last ends.
    starts: [u8; 5],
}

impl Ramps {
    /// No ramps.
    pub const NONE: Self = Self { first: 0, stride: 0, capacity: 0, starts: [0; 5] };

    /// With fewer for each colour, the colours do better to share their entries.
    pub const LEAST_ENTRIES: u8 = 4;

    /// Ramps for so many `colors` in the `free` entries from `first`, if they fit.
    pub fn new(first: u8, free: u8, colors: usize, has_fog: bool) -> Self {
        let most = free / Self::LEAST_ENTRIES;
        // Among a few entries, matching does better than short ramps.
        let least = if free >= 32 {
            1
        } else if has_fog {
            return Self::NONE;
        } else {
            6
        };
        let capacity = CAPACITIES.into_iter().find(|&it| usize::from(it) >= colors);
        let capacity = capacity.unwrap_or(most).min(most);
        if usize::from(capacity) < colors.max(1) || free / capacity < least {
            return Self::NONE;
        }
        let stride = (free / capacity).min(if has_fog { 2 * MOST_LEVELS } else { MOST_LEVELS });
        // The thicker the fog, the less the light shows.
        let [thick, middling, thin] = [2, 3, 4]
            .map(|share| if has_fog { (u16::from(stride) * share / 16).max(1) as u8 } else { 0 });
        let clear = stride - thin - middling - thick;
        let starts = [0, clear, clear + thin, stride - thick, stride];
        Self { first, stride, capacity: free / stride, starts }
    }

    /// The colours that there is room for.
    pub fn capacity(&self) -> usize {
        self.capacity.into()
    }

    #[inline(always)]
    pub fn start(&self, slot: u8) -> u8 {
        self.first.wrapping_add(slot.wrapping_mul(self.stride))
    }

    /// Of the ramp without fog.
    #[inline(always)]
    pub fn levels(&self) -> u8 {
        self.starts[1]
    }

    /// Sets a slot's entries.
    pub fn write(&self, slot: u8, color: Color, background: Color, set: &mut dyn FnMut(u8, Color)) {
        for (band, &[start, end]) in (0..).zip(self.starts.array_windows()) {
            let levels = end - start;
            let step = 0xFFFF / u16::from(levels.max(1));
            for level in 0..levels {
                // A lone entry stands for all lights, so it has a usual one.
                let light = if levels == 1 { 200 } else { (step * u16::from(level + 1)) >> 8 };
                set(self.start(slot) + start + level, shaded(color, light, background, 2 * band));
            }
        }
    }

    /// The entry for a slot under `light`, and `fog` in eighths. In the thickest it is the background.
    pub fn index(&self, slot: u8, light: u8, fog: u8) -> u8 {
        let band = if self.levels() == self.stride { 0 } else { fog.div_ceil(2) };
        match self.starts.get(usize::from(band)..) {
            Some(&[start, end, ..]) => {
                self.start(slot).wrapping_add(start + Palette::level(light, end - start))
            }
            _ => 0,
        }
    }
}
