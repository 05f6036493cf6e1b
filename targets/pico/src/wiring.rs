//! Which pins the display, the speakers and the buttons are on.

use tinpan_platform::Key;

/// The GPIO number of each wire. [`wiring!`](crate::wiring!) puts one to use.
// The emulator's runner reads these bytes from the image, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Wiring {
    /// The display's SPI clock: GPIO 2, 6, 18 or 22 for SPI0, and 10, 14 or 26 for SPI1.
    pub clock: u8,
    /// The display's data: GPIO 3, 7, 19 or 23 for SPI0, and 11, 15 or 27 for SPI1.
    pub data: u8,
    /// The display's pin that tells data from commands.
    pub data_command: u8,
    /// The display's chip select, or [`Wiring::NONE`].
    pub chip_select: u8,
    /// The display's reset, or [`Wiring::NONE`].
    pub reset: u8,
    /// What turns the backlight on when it is high, or [`Wiring::NONE`].
    pub backlight: u8,
    /// The left channel of sound, which is an even number. The right is on the next pin.
    pub sound: u8,
    /// How the picture is turned on the display.
    pub rotation: Rotation,
    /// The button for each of [`Key::ALL`], or [`Wiring::NONE`]. A button joins its pin to ground.
    pub keys: [u8; Key::ALL.len()],
}

/// A clockwise turn of the picture, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Rotation {
    // Each value is the argument of the ST7789's command MADCTL.
    Deg0 = 0x00,
    Deg90 = 0x60,
    Deg180 = 0xC0,
    Deg270 = 0xA0,
}

impl Wiring {
    /// In place of a pin that is not connected.
    pub const NONE: u8 = u8::MAX;

    /// Waveshare's Pico-LCD-1.3, whose joystick is the direction keys and, pressed in, `Start`. It
    /// has no speaker, so the sound is on GPIO 0 and 1, which it leaves free.
    pub const DEFAULT: Self = Self {
        clock: 10,
        data: 11,
        data_command: 8,
        chip_select: 9,
        reset: 12,
        backlight: 13,
        sound: 0,
        rotation: Rotation::Deg90,
        keys: [Self::NONE; _],
    }
    .with_keys(&[
        (Key::A, 15),
        (Key::B, 17),
        (Key::X, 19),
        (Key::Y, 21),
        (Key::Up, 2),
        (Key::Down, 18),
        (Key::Left, 16),
        (Key::Right, 20),
        (Key::Start, 3),
    ]);

    /// The same, with these buttons and no others.
    #[must_use]
    pub const fn with_keys(mut self, mut buttons: &[(Key, u8)]) -> Self {
        self.keys = [Self::NONE; _];
        while let [(key, pin), rest @ ..] = buttons {
            self.keys[*key as usize] = *pin;
            buttons = rest;
        }
        self
    }

    /// Why the chip cannot be wired like this, if it cannot.
    pub const fn fault(&self) -> Option<&'static str> {
        const PINS: u8 = 30;
        if self.clock % 4 != 2 || self.data % 4 != 3 || self.spi() != self.data / 8 % 2 {
            return Some("`clock` and `data` must be the SCK and TX pins of one SPI");
        }
        if !self.sound.is_multiple_of(2) {
            return Some("`sound` must be an even pin");
        }
        let needed = [self.clock, self.data, self.data_command, self.sound, self.sound + 1];
        let groups: [&[u8]; 3] =
            [&needed, &[self.chip_select, self.reset, self.backlight], &self.keys];
        let (mut group, mut used) = (0, 0_u32);
        while group < groups.len() {
            let mut pins = groups[group];
            while let [pin, rest @ ..] = pins {
                pins = rest;
                match *pin {
                    Self::NONE if group > 0 => {}
                    PINS.. => return Some("the pins are GPIO 0 to 29"),
                    pin if used >> pin & 1 != 0 => return Some("one pin has two uses"),
                    pin => used |= 1 << pin,
                }
            }
            group += 1;
        }
        None
    }

    /// The number of the SPI that the display is on.
    pub(crate) const fn spi(&self) -> u8 {
        self.clock / 8 % 2
    }
}

/// Gives the program a [`Wiring`] in place of the default. One that the chip cannot have is a
/// compile error.
///
/// ```
/// use tinpan_pico::{Wiring, wiring};
///
/// wiring!(Wiring { sound: 26, backlight: Wiring::NONE, ..Wiring::DEFAULT });
/// ```
#[macro_export]
macro_rules! wiring {
    ($wiring:expr) => {
        #[unsafe(no_mangle)]
        static TINPAN_WIRING: $crate::Wiring = {
            let wiring: $crate::Wiring = $wiring;
            if let Some(fault) = wiring.fault() {
                panic!("{}", fault);
            }
            wiring
        };
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wiring_that_the_chip_cannot_have_names_its_fault() {
        let usual = Wiring::DEFAULT;
        assert_eq!(usual.fault(), None);
        assert_eq!(Wiring { clock: 6, data: 7, reset: Wiring::NONE, ..usual }.fault(), None);
        for (wiring, cause) in [
            (Wiring { clock: 6, ..usual }, "one SPI"),
            (Wiring { data: 14, ..usual }, "one SPI"),
            (Wiring { sound: 5, ..usual }, "even"),
            (Wiring { sound: 14, ..usual }, "two uses"),
            (Wiring { data_command: Wiring::NONE, ..usual }, "0 to 29"),
            (usual.with_keys(&[(Key::L, 30)]), "0 to 29"),
        ] {
            assert!(wiring.fault().is_some_and(|it| it.contains(cause)), "{wiring:?}");
        }
    }
}
