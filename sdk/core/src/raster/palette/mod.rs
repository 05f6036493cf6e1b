//! Shares a palette among the colours of a scene.
//!
//! Each colour that is drawn gets a *slot*, and keeps it from frame to frame. A face's *ink* is the
//! two indices that its pixels take in a checkerboard, for a slot under some light and fog.
//!
//! While there are entries enough, each slot has a [ramp](ramps) of its own. A large palette with
//! many colours in fog is a [pool] instead. Otherwise the entries are chosen for all slots together,
//! and inks are [matched](matching) to them. A frame that brings no new colour changes none.
//!
//! [Pictures](pictures) are not lit. They take entries from the top down, and meshes have the rest.

mod matching;
mod pictures;
mod pool;
mod ramps;
mod sharing;
mod slots;
#[cfg(test)]
mod tests;
mod texels;

use core::cell::Cell;

use super::Surface;
use crate::Color;
use matching::{Matcher, PAIRED_ENTRIES};
pub use pictures::Pictures;
use pool::Pool;
use ramps::Ramps;
use slots::{MOST_SLOTS, Slots};

/// The slots that can have matched inks.
const MATCHED_SLOTS: usize = 32;
/// The inks that are kept for each: 16 levels of light, and fewer for each level of fog.
const SLOT_INKS: usize = 64;
/// An ink that has not been needed yet. No pair is stored so, and a lone index is only not kept.
const UNKNOWN: u8 = 0xF0;

/// Where a slot keeps its ink for a fog in eighths, times 16, plus a light in sixteenths.
pub static INK_PLACES: [u8; 128] = {
    let mut places = [0; 128];
    let mut index = 0;
    while index < 128 {
        places[index as usize] = ink_place(index << 4, index >> 4).0;
        index += 1;
    }
    places
};

/// That place, and the light that the ink there is made for.
#[inline(always)]
const fn ink_place(light: u8, fog: u8) -> (u8, u8) {
    match fog & 7 {
        0 => (light >> 4, (light >> 4) * 17),
        fog @ 1..6 => (8 + 8 * fog + (light >> 5), light & 0xE0 | 16),
        fog => (32 + 4 * fog + (light >> 6), light & 0xC0 | 32),
    }
}

/// What a [`Palette`] seldom reads, and so can keep in slow memory.
#[derive(Clone, Debug)]
pub struct PaletteMemory {
    /// An index or, in a small palette, two of them with the greater in the low four bits.
    inks: [u8; MATCHED_SLOTS * SLOT_INKS],
    colors: [Color; MOST_SLOTS],
    matcher: Matcher,
    pooled: [u16; 256],
    pictures: Pictures,
}

impl PaletteMemory {
    /// All zeros.
    pub const fn new() -> Self {
        Self {
            inks: [0; _],
            colors: [Color(0); _],
            matcher: Matcher::new(),
            pooled: [0; _],
            pictures: Pictures::new(),
        }
    }
}

impl Default for PaletteMemory {
    fn default() -> Self {
        Self::new()
    }
}

/// The entries of a screen's palette, and the colours that share them. Index 0 is the background,
/// and those after it are the program's own.
#[derive(Debug)]
pub struct Palette<'m> {
    /// The levels of a ramp if a flat face's ink is simply one of them, or else 0.
    plain_levels: u8,
    /// [`Ramps::NONE`] while inks are matched or pooled.
    ramps: Ramps,
    /// Whether `prepare` has work to do.
    has_news: bool,
    /// Whether that work is everything.
    is_outdated: bool,
    has_fog: bool,
    /// Whether meshes have only the program's own colours.
    is_fixed: bool,
    /// Whether the background, and the program's own colours, have ever changed once shown.
    /// Meshes borrow them only until then.
    is_animated: [bool; 2],
    is_shown: bool,
    size: u16,
    reserved: u16,
    /// The entries at the top that pictures have.
    taken: u16,
    slots: Slots<'m>,
    inks: &'m [Cell<u8>; MATCHED_SLOTS * SLOT_INKS],
    matcher: &'m mut Matcher,
    pool: Pool<'m>,
    pub(super) pictures: &'m mut Pictures,
}

impl<'m> Palette<'m> {
    /// The slots that have [kept inks](Self::kept_inks).
    pub const KEPT_SLOTS: usize = MATCHED_SLOTS;
    /// A kept ink that only [`ink`](Self::ink) can give.
    pub const UNKNOWN_INK: u8 = UNKNOWN;

    /// For a screen with so many `colors`.
    pub fn new(colors: usize, memory: &'m mut PaletteMemory) -> Self {
        memory.matcher.entries.fill(Color::BLACK);
        Self {
            plain_levels: 0,
            ramps: Ramps::NONE,
            has_news: true,
            is_outdated: true,
            has_fog: false,
            is_fixed: false,
            is_animated: [false; 2],
            is_shown: false,
            size: colors.clamp(2, 256) as u16,
            reserved: 0,
            taken: 0,
            slots: Slots::new(&mut memory.colors),
            inks: Cell::from_mut(&mut memory.inks).as_array_of_cells(),
            matcher: &mut memory.matcher,
            pool: Pool::new(&mut memory.pooled),
            pictures: &mut memory.pictures,
        }
    }

    /// Gives the indices from 1 up these colours.
    pub fn reserve(&mut self, colors: &[Color], surface: &mut impl Surface) {
        let colors = &colors[..colors.len().min(usize::from(self.size) - 1)];
        let mut differs = false;
        for (index, &color) in colors.iter().enumerate() {
            differs |= core::mem::replace(&mut self.matcher.entries[index + 1], color) != color;
            surface.set_color(index as u8 + 1, color);
        }
        if colors.len() != usize::from(self.reserved) {
            (self.reserved, self.is_animated[1]) = (colors.len() as u16, false);
            self.outdate();
        } else if differs && self.is_shown && !core::mem::replace(&mut self.is_animated[1], true) {
            // Meshes that have no entries of their own fade along with these.
            if self.free_entries() > 0 && self.ramps == Ramps::NONE {
                self.outdate();
            }
        }
    }

    /// As [`reserve`](Self::reserve), and draws meshes in these colours alone. With none, meshes
    /// have colours chosen for them again.
    pub fn fix(&mut self, colors: &[Color], surface: &mut impl Surface) {
        self.reserve(colors, surface);
        (self.is_fixed, self.pictures.sharing.is_outdated) = (!colors.is_empty(), true);
        self.outdate();
    }

    /// The slot of `color`, below 64. It holds until the next frame's first call.
    #[inline(always)]
    pub fn slot(&mut self, color: Color) -> u8 {
        match self.slots.cached(color) {
            Some(slot) => slot,
            None => self.find_slot(color),
        }
    }

    /// Sets the surface's palette for the slots so far, and ends their frame. Inks come after it.
    #[inline]
    pub fn prepare(&mut self, background: Color, has_fog: bool, surface: &mut impl Surface) {
        if self.has_news || background != self.matcher.entries[0] || has_fog && !self.has_fog {
            self.update(background, has_fog, &mut |index, color| surface.set_color(index, color));
        }
        self.slots.end_frame();
    }

    /// What [`prepare`](Self::prepare) comes to in a program that has drawn no mesh.
    #[inline]
    pub fn prepare_background(&mut self, background: Color, surface: &mut impl Surface) {
        if core::mem::replace(&mut self.matcher.entries[0], background) != background
            || !self.is_shown
        {
            surface.set_color(0, background);
            (self.is_animated[0], self.is_shown) = (self.is_shown, true);
        }
    }

    /// Sets the entries that this frame's inks have taken, if they took any.
    #[inline]
    pub fn finish(&mut self, surface: &mut impl Surface) {
        if self.pool.len != 0
            && self.pool.end_frame(&mut |index, color| surface.set_color(index, color))
        {
            self.outdate();
        }
    }

    /// The indices of a flat face, with `fog` in eighths. Pixel (x, y) takes `ink[(x ^ y) & 1]`.
    /// They differ only in a palette of up to 16.
    #[inline(always)]
    pub fn ink(&self, slot: u8, light: u8, fog: u8) -> [u8; 2] {
        if self.plain_levels != 0 && fog == 0 {
            let index = self.ramps.start(slot).wrapping_add(Self::level(light, self.plain_levels));
            [index, index]
        } else {
            self.mixed_ink(slot, light, fog)
        }
    }

    /// In a palette of up to 16, the inks that are known so far, with an index in each half of a
    /// byte. Each slot has 64, at the [`INK_PLACES`].
    pub fn kept_inks(&self) -> Option<&[Cell<u8>]> {
        self.is_small().then_some(self.inks)
    }

    /// The first index and the number of a slot's shades, for blending between them. There are
    /// none if the palette is too crowded.
    #[inline(always)]
    pub fn ramp(&self, slot: u8) -> [u8; 2] {
        [self.ramps.start(slot), self.ramps.levels()]
    }

    /// Which of a ramp's `levels` is nearest to `light`.
    #[inline(always)]
    pub fn level(light: u8, levels: u8) -> u8 {
        let steps = ((light as u16 * levels as u16 + 128) >> 8) as u8;
        if steps == 0 { 0 } else { steps - 1 }
    }

    /// The lowest entry that pictures have, or the palette's size.
    pub(super) fn first_of_pictures(&self) -> u16 {
        self.size - self.taken
    }

    /// Whether meshes have only the program's own colours, and so keep their inks.
    pub(super) fn is_fixed(&self) -> bool {
        self.is_fixed
    }

    fn outdate(&mut self) {
        (self.has_news, self.is_outdated) = (true, true);
    }

    fn free_entries(&self) -> u8 {
        if self.is_fixed {
            0
        } else {
            (self.size - 1 - self.reserved).saturating_sub(self.taken) as u8
        }
    }

    fn is_small(&self) -> bool {
        usize::from(self.size) <= PAIRED_ENTRIES
    }

    #[cold]
    #[inline(never)]
    fn find_slot(&mut self, color: Color) -> u8 {
        let most = usize::from(self.free_entries() / Ramps::LEAST_ENTRIES);
        let most = most.clamp(MATCHED_SLOTS, MOST_SLOTS);
        // A colour that has gone gives up its ramp, before all ramps are shortened. Matched
        // entries do not wait for anyone, so they stay as they are for as long as possible.
        let ample = if self.ramps == Ramps::NONE { most } else { self.ramps.capacity() };
        let slot = self.slots.find(color, ample, most);
        self.has_news |= self.slots.has_changed();
        slot
    }

    #[cold]
    #[inline(never)]
    fn update(&mut self, background: Color, has_fog: bool, set: &mut dyn FnMut(u8, Color)) {
        let is_new_background = core::mem::replace(&mut self.matcher.entries[0], background)
            != background
            || !self.is_shown;
        if is_new_background {
            set(0, background);
        }
        let starts_animating = is_new_background && self.is_shown && !self.is_animated[0];
        self.is_animated[0] |= starts_animating;
        self.has_fog |= has_fog;
        let (first, free) = (self.reserved + 1, self.free_entries());
        let count = self.slots.colors().len();
        let is_pooled = self.has_fog && free >= 64 && usize::from(free) < 15 * count;
        let ramps = if is_pooled {
            Ramps::NONE
        } else {
            Ramps::new(first as u8, free, count, self.has_fog)
        };
        let (changed, has_shrunk) = self.slots.take_changes();
        let is_anew = self.is_outdated
            || has_shrunk
            || ramps != self.ramps
            || is_pooled != (self.pool.len != 0);
        let has_new_fog = self.has_fog && is_new_background;
        let colors = self.slots.colors();
        let is_changed = |slot: usize| changed >> slot & 1 != 0;
        let mut forgets_all = is_anew || has_new_fog;
        if forgets_all {
            self.pool.reset(first as u8, if is_pooled { free } else { 0 });
        }
        if ramps != Ramps::NONE {
            for (slot, &color) in colors.iter().enumerate() {
                if forgets_all || is_changed(slot) {
                    ramps.write(slot as u8, color, background, set);
                }
            }
        } else if !is_pooled {
            let lacks = |(slot, &color)| is_changed(slot) && free > 0 && self.matcher.lacks(color);
            if is_anew || starts_animating || colors.iter().enumerate().any(lacks) {
                let borrowed = if self.is_animated[1] && free > 0 { first } else { 1 };
                let usable = borrowed..first + u16::from(free);
                self.matcher.shared =
                    if self.is_small() { self.first_of_pictures()..self.size } else { 0..0 };
                self.matcher.choose(colors, usable, first, !self.is_animated[0], set);
                forgets_all = true;
            }
        }
        if ramps == Ramps::NONE || self.is_small() {
            for (slot, inks) in self.inks.chunks(SLOT_INKS).take(colors.len()).enumerate() {
                if forgets_all || is_changed(slot) {
                    inks.iter().for_each(|ink| ink.set(UNKNOWN));
                }
            }
        }
        self.plain_levels = if self.is_small() { 0 } else { ramps.levels() };
        (self.ramps, self.has_news, self.is_outdated, self.is_shown) = (ramps, false, false, true);
    }

    #[inline(never)]
    fn mixed_ink(&self, slot: u8, light: u8, fog: u8) -> [u8; 2] {
        if self.ramps != Ramps::NONE && !self.is_small() {
            return [self.ramps.index(slot, light, fog); 2];
        }
        let (place, light) = ink_place(light, fog);
        // A slot can be past the table only in the frame in which the program takes more entries.
        let kept = self.inks.get(usize::from(slot) * SLOT_INKS + usize::from(place));
        let mut ink = kept.map_or(UNKNOWN, Cell::get);
        if ink == UNKNOWN {
            ink = self.find_ink(slot, light, fog & 7);
            kept.inspect(|kept| kept.set(ink));
        }
        if self.is_small() { [ink >> 4, ink & 15] } else { [ink, ink] }
    }

    #[cold]
    #[inline(never)]
    fn find_ink(&self, slot: u8, light: u8, fog: u8) -> u8 {
        let color = self.slots.colors().get(usize::from(slot)).copied().unwrap_or_default();
        let wanted = shaded(color, light.into(), self.matcher.entries[0], fog);
        let [a, b] = match (self.is_small(), self.ramps == Ramps::NONE) {
            (false, _) if self.pool.len != 0 => return self.pool.index(wanted),
            (false, _) => return self.matcher.nearest(wanted, fog > 0),
            (true, true) => self.matcher.nearest_pair(wanted, fog > 0),
            (true, false) => [self.ramps.index(slot, light, fog); 2],
        };
        a.min(b) << 4 | a.max(b) & 15
    }
}

/// `color` under `light` of 255, and then so many eighths of the way to the `background`.
fn shaded(color: Color, light: u16, background: Color, fog: u8) -> Color {
    let lit = Color::BLACK.towards(color, light + (light >> 7));
    if fog == 0 { lit } else { lit.towards(background, 32 * u16::from(fog)) }
}
