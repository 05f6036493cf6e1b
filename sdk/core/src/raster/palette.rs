//! Shares a palette among the colours of one frame: each gets a ramp from dark to full.

use super::Surface;
use crate::Color;

const MOST_RAMPS: usize = 8;
/// More levels than this look no better, and cost time whenever a colour changes.
const MOST_LEVELS: usize = 48;
/// No colour gets a ramp of its own that would leave each with fewer levels than this.
const LEAST_LEVELS: usize = 5;

/// The colours of one frame, and what is left of the palette for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ramps {
    colors: [Color; MOST_RAMPS],
    count: u8,
    /// The entries before this are the background's and the program's own.
    first: u8,
    entries: u8,
}

impl Ramps {
    /// No colours yet, for the entries from `first` of a palette of `size`.
    pub fn new(first: usize, size: usize) -> Self {
        let size = size.clamp(2, 256);
        let first = first.clamp(1, size - 1);
        let colors = [Color::BLACK; MOST_RAMPS];
        Self { colors, count: 0, first: first as u8, entries: (size - first) as u8 }
    }

    /// Starts the ramps at `first` instead. Gives the last that is kept, as each needs an entry.
    pub fn move_to(&mut self, first: usize, size: usize) -> u8 {
        let room = Self::new(first, size);
        *self = Self { colors: self.colors, count: self.count.min(room.entries), ..room };
        self.count.saturating_sub(1)
    }

    pub fn first(&self) -> u8 {
        self.first
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// The ramp of `color`: its own if there is room, or else the most alike.
    pub fn find(&mut self, color: Color) -> u8 {
        let count = usize::from(self.count);
        let unlikeness = |other: &Color| -> u16 {
            let pairs = other.channels().into_iter().zip(color.channels());
            pairs.map(|(a, b)| u16::from(a.abs_diff(b))).sum()
        };
        let nearest = self.colors[..count].iter().map(unlikeness).zip(0..).min();
        let has_room = count < MOST_RAMPS && (count + 1) * LEAST_LEVELS <= self.entries.into();
        match nearest {
            // Once half the ramps are gone, the rest are kept for colours that clearly differ.
            Some((0, ramp)) => ramp,
            Some((..96, ramp)) if count >= MOST_RAMPS / 2 => ramp,
            Some((_, ramp)) if !has_room => ramp,
            _ => {
                self.colors[count] = color;
                self.count += 1;
                count as u8
            }
        }
    }

    /// The entries in each ramp. Ramp `n` starts `n` times as many after the first.
    pub fn levels(&self) -> u8 {
        (self.entries / self.count.max(1)).min(MOST_LEVELS as u8)
    }

    /// Writes the ramps to the palette.
    pub fn apply(&self, surface: &mut impl Surface) {
        let levels = self.levels();
        let step = u16::MAX / u16::from(levels);
        let mut indices = self.first..=u8::MAX;
        for &color in &self.colors[..self.count.into()] {
            for (level, index) in (1..=levels).zip(&mut indices) {
                let share = (step * u16::from(level)).div_ceil(256);
                surface.set_color(index, Color::BLACK.towards(color, share));
            }
        }
    }
}
