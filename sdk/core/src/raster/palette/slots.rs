//! The colours in use, each with a number that it keeps from frame to frame.

use super::matching::Point;
use crate::Color;

/// With four entries each, so many fit a palette of 256 beside a few of the program's own.
pub const MOST_SLOTS: usize = 60;

const CACHE_LINES: usize = 128;

/// So often, colours that have not been drawn since the time before may be forgotten.
const SWEEP_FRAMES: u16 = 512;

#[derive(Debug)]
pub struct Slots<'m> {
    frame: u16,
    count: u8,
    /// Whether the next frame starts by forgetting colours.
    is_sweep_due: bool,
    has_shrunk: bool,
    /// A bit for each slot that has had a new colour since the changes were last taken.
    changed: u64,
    /// The frame in which each was last drawn.
    last_drawn: [u16; 64],
    /// A direct-mapped cache of opaque colours and their slots. An empty line holds 0.
    cached_slots: [u8; CACHE_LINES],
    cached_colors: [u32; CACHE_LINES],
    colors: &'m mut [Color; MOST_SLOTS],
}

#[inline(always)]
fn opaque(color: Color) -> u32 {
    color.0 | Color::BLACK.0
}

#[inline(always)]
fn line(color: Color) -> usize {
    let folded = color.0 as u16 ^ ((color.0 >> 16) as u16) << 3;
    (folded.wrapping_add(folded >> 7) % CACHE_LINES as u16) as usize
}

impl<'m> Slots<'m> {
    pub fn new(colors: &'m mut [Color; MOST_SLOTS]) -> Self {
        Self {
            frame: 0,
            count: 0,
            is_sweep_due: false,
            has_shrunk: false,
            changed: 0,
            last_drawn: [0; _],
            cached_slots: [0; _],
            cached_colors: [0; _],
            colors,
        }
    }

    pub fn colors(&self) -> &[Color] {
        &self.colors[..self.count.into()]
    }

    #[inline(always)]
    pub fn cached(&mut self, color: Color) -> Option<u8> {
        let line = line(color);
        if self.cached_colors[line] != opaque(color) {
            return None;
        }
        let slot = self.cached_slots[line];
        self.last_drawn[slot as usize % 64] = self.frame;
        Some(slot)
    }

    /// The slot of a colour that is not in the cache. Past `ample` slots, it replaces a colour
    /// that has gone if there is one. Past the `most`, it may have to share the nearest's.
    pub fn find(&mut self, color: Color, ample: usize, most: usize) -> u8 {
        if core::mem::take(&mut self.is_sweep_due) {
            self.sweep();
        }
        let color = Color(opaque(color));
        let known = self.colors().iter().position(|&known| known == color);
        let slot = known.unwrap_or_else(|| self.add(color, ample, most));
        (self.cached_colors[line(color)], self.cached_slots[line(color)]) = (color.0, slot as u8);
        self.last_drawn[slot] = self.frame;
        slot as u8
    }

    pub fn has_changed(&self) -> bool {
        self.changed != 0 || self.has_shrunk
    }

    /// A bit for each slot with a new colour, and whether all have been numbered anew.
    pub fn take_changes(&mut self) -> (u64, bool) {
        (core::mem::take(&mut self.changed), core::mem::take(&mut self.has_shrunk))
    }

    #[inline]
    pub fn end_frame(&mut self) {
        self.frame = self.frame.wrapping_add(1);
        if self.frame.is_multiple_of(SWEEP_FRAMES) {
            self.plan_sweep();
        }
    }

    fn age(&self, slot: usize) -> u16 {
        self.frame.wrapping_sub(self.last_drawn[slot])
    }

    fn add(&mut self, color: Color, ample: usize, most: usize) -> usize {
        let count = usize::from(self.count);
        // One that was in the last frame is likely to come later in this one.
        let least_age = if count < most { 2 } else { 1 };
        let oldest = (0..count).max_by_key(|&slot| self.age(slot));
        let slot =
            match oldest.filter(|&slot| count >= ample.min(most) && self.age(slot) >= least_age) {
                Some(slot) => {
                    for (color, &cached) in self.cached_colors.iter_mut().zip(&self.cached_slots) {
                        if cached == slot as u8 {
                            *color = 0;
                        }
                    }
                    slot
                }
                None if count < most => {
                    self.count += 1;
                    count
                }
                None => {
                    let point = Point::of(color);
                    let distance = |&slot: &usize| Point::of(self.colors[slot]).distance(point);
                    return (0..count).min_by_key(distance).unwrap_or(0);
                }
            };
        (self.colors[slot], self.changed) = (color, self.changed | 1 << slot);
        slot
    }

    /// When most colours are long gone the scene is another, and deserves the whole palette.
    /// This frame's slots are still in use, so the next one's first lookup is made to miss.
    #[cold]
    #[inline(never)]
    fn plan_sweep(&mut self) {
        let count = usize::from(self.count);
        if 2 * (0..count).filter(|&slot| self.age(slot) <= SWEEP_FRAMES).count() < count {
            (self.is_sweep_due, self.cached_colors) = (true, [0; _]);
        }
    }

    fn sweep(&mut self) {
        let mut kept = 0;
        for slot in 0..usize::from(self.count) {
            if self.age(slot) <= SWEEP_FRAMES {
                (self.colors[kept], self.last_drawn[kept]) =
                    (self.colors[slot], self.last_drawn[slot]);
                kept += 1;
            }
        }
        (self.count, self.has_shrunk) = (kept as u8, true);
    }
}
