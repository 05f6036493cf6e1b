//! The 16 colours.

use embedded_graphics_core::pixelcolor::{Rgb888, RgbColor};
use tinpan::Color;

use crate::registers::COLOR0;

/// One of the STE's 4096 colours. A plain ST leaves out the lowest bit of each level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Colour(pub(crate) u16);

impl Colour {
    /// What every index starts as.
    pub const BLACK: Self = Self(0);

    /// The colour of these levels, each from 0 to 15. A higher one counts as 15.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        /// The STE's fourth bit is the least significant, but is stored above the ST's three.
        const fn stored(level: u8) -> u16 {
            let level = if level > 15 { 15 } else { level as u16 };
            level >> 1 | (level & 1) << 3
        }
        Self(stored(red) << 8 | stored(green) << 4 | stored(blue))
    }
}

impl From<Rgb888> for Colour {
    fn from(colour: Rgb888) -> Self {
        Self::rgb(colour.r() >> 4, colour.g() >> 4, colour.b() >> 4)
    }
}

impl From<Color> for Colour {
    fn from(color: Color) -> Self {
        let [red, green, blue] = color.channels().map(|channel| channel >> 4);
        Self::rgb(red, green, blue)
    }
}

/// Colours that wait for the picture that they belong to.
#[derive(Debug)]
pub(crate) struct NextColours {
    colours: [Colour; 16],
    is_new: bool,
}

impl NextColours {
    pub fn new() -> Self {
        Self { colours: [Colour::BLACK; 16], is_new: false }
    }

    pub fn set(&mut self, index: u8, colour: Colour) {
        (self.colours[usize::from(index % 16)], self.is_new) = (colour, true);
    }

    /// All of them, if any has been set since the last call.
    pub fn take(&mut self) -> Option<&[Colour; 16]> {
        core::mem::take(&mut self.is_new).then_some(&self.colours)
    }
}

/// The colour of each index. Index 0 is also the border. A change shows at once, so the moment for
/// one is just after [`VBlank::wait`](crate::VBlank::wait).
#[derive(Debug)]
pub struct Palette(pub(crate) ());

impl Palette {
    /// Sets one colour. As in a picture, only the low four bits of `index` count.
    pub fn set(&mut self, index: u8, colour: Colour) {
        COLOR0.nth(usize::from(index % 16)).write(colour.0);
    }

    /// Sets every colour.
    pub fn set_all(&mut self, colours: &[Colour; 16]) {
        (0..).zip(colours).for_each(|(index, &colour)| self.set(index, colour));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_bit_of_a_level_is_stored_highest() {
        assert_eq!(Colour::rgb(14, 1, 200), Colour(0x78f));
        assert_eq!(Colour::from(Rgb888::new(0x20, 0x3f, 0xff)), Colour(0x19f));
    }
}
