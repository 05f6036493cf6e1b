//! The inks of a texture's colours, under the light of one face.

use super::{Palette, Ramps, SLOT_INKS, UNKNOWN, ink_place};
use crate::mesh::Texture;

/// A byte for each of a texture's colours, four to a word.
type Words = [u32; Texture::COLORS / 4];
type Inks = [[u8; Texture::COLORS]; 2];

impl Palette<'_> {
    /// The [`ink`](Self::ink) of each of a texture's `slots`, as its even and its odd indices.
    #[inline(always)]
    pub(in crate::raster) fn texel_inks(
        &self,
        slots: &Words,
        texture: &Texture,
        light: u8,
        fog: u8,
    ) -> Inks {
        if self.plain_levels != 0 && fog == 0 {
            let level = Self::level(light, self.plain_levels);
            self.along_ramps(slots, self.ramps.start(0).wrapping_add(level))
        } else {
            self.mixed_texel_inks(slots, texture.colors().len(), light, fog)
        }
    }

    /// The same entry of each slot's ramp, of which slot 0 has `first`.
    #[inline(always)]
    fn along_ramps(&self, &[a, b, c, d]: &Words, first: u8) -> Inks {
        let stride = self.ramps.start(1).wrapping_sub(self.ramps.start(0)) as u32;
        let first = first as u32 * 0x0101_0101;
        let words = [
            a.wrapping_mul(stride).wrapping_add(first),
            b.wrapping_mul(stride).wrapping_add(first),
            c.wrapping_mul(stride).wrapping_add(first),
            d.wrapping_mul(stride).wrapping_add(first),
        ];
        // SAFETY: both are 32 bytes of integers.
        unsafe { core::mem::transmute([words, words]) }
    }

    #[inline(never)]
    fn mixed_texel_inks(&self, slots: &Words, count: usize, light: u8, fog: u8) -> Inks {
        let mut inks = [[0; _]; _];
        if self.ramps != Ramps::NONE && !self.is_small() {
            // The thickest fog is the background, whatever the colour.
            let first = self.ramps.index(0, light, fog);
            return if first == 0 { inks } else { self.along_ramps(slots, first) };
        }
        let (place, is_small) = (usize::from(ink_place(light, fog).0), self.is_small());
        // SAFETY: both are 16 bytes of integers.
        let slots = unsafe { &*(&raw const *slots).cast::<[u8; Texture::COLORS]>() };
        for (texel, &slot) in slots.iter().enumerate().take(count) {
            [inks[0][texel], inks[1][texel]] =
                match self.inks.get(usize::from(slot) * SLOT_INKS + place).map(|kept| kept.get()) {
                    None | Some(UNKNOWN) => self.mixed_ink(slot, light, fog),
                    Some(ink) if is_small => [ink >> 4, ink & 15],
                    Some(ink) => [ink, ink],
                };
        }
        inks
    }
}
