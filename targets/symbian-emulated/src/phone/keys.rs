//! The keypad, which is QEMU's PS/2 keyboard.

use super::cpu::Shared;
use super::registers::{KMICR, KMIDATA, KMISTAT};

const KMI_ENABLE: u32 = 1 << 2;
const RXFULL: u32 = 1 << 4;

/// A key. In QEMU's window they are the arrows, Enter or Space, F1 and F2, the digits, `-` for the
/// star and `=` for the hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Key {
    Up,
    Down,
    Left,
    Right,
    /// The middle of the joystick.
    Select,
    LeftSoft,
    RightSoft,
    Star,
    Hash,
    Num0,
    Num1,
    Num2,
    Num3,
    Num4,
    Num5,
    Num6,
    Num7,
    Num8,
    Num9,
}

impl Key {
    /// From scan code set 2. The prefix of the arrows is ignored, so the number pad has them too.
    fn of(code: u8) -> Option<Self> {
        Some(match code {
            0x75 => Self::Up,
            0x72 => Self::Down,
            0x6B => Self::Left,
            0x74 => Self::Right,
            0x5A | 0x29 => Self::Select,
            0x05 => Self::LeftSoft,
            0x06 => Self::RightSoft,
            0x4E => Self::Star,
            0x55 => Self::Hash,
            0x45 => Self::Num0,
            0x16 => Self::Num1,
            0x1E => Self::Num2,
            0x26 => Self::Num3,
            0x25 => Self::Num4,
            0x2E => Self::Num5,
            0x36 => Self::Num6,
            0x3D => Self::Num7,
            0x3E => Self::Num8,
            0x46 => Self::Num9,
            _ => return None,
        })
    }
}

/// Sets of keys, with a bit for each.
#[derive(Clone, Copy)]
struct Sets {
    held: u32,
    pressed: u32,
    released: u32,
}

struct Keypad {
    /// The next code is of a key that came up.
    is_releasing: bool,
    live: Sets,
    latched: Sets,
}

impl Keypad {
    const fn new() -> Self {
        let none = Sets { held: 0, pressed: 0, released: 0 };
        Self { is_releasing: false, live: none, latched: none }
    }

    fn receive(&mut self, code: u8) {
        const RELEASE: u8 = 0xF0;
        let is_releasing = core::mem::replace(&mut self.is_releasing, code == RELEASE);
        let (bit, live) = (Key::of(code).map_or(0, |key| 1 << key as u8), &mut self.live);
        if is_releasing {
            live.released |= bit & live.held;
            live.held &= !bit;
        } else {
            // A key that is held repeats its code.
            live.pressed |= bit & !live.held;
            live.held |= bit;
        }
    }

    fn latch(&mut self) {
        self.latched = self.live;
        (self.live.pressed, self.live.released) = (0, 0);
    }
}

static KEYPAD: Shared<Keypad> = Shared::new(Keypad::new());

pub(super) fn start() {
    KMICR.write(KMI_ENABLE);
}

pub(super) fn poll() {
    while KMISTAT.read() & RXFULL != 0 {
        crate::platform::on_keys(KEYPAD.with(|keypad| {
            keypad.receive(KMIDATA.read() as u8);
            keypad.live.held
        }));
    }
}

pub(super) fn latch() {
    KEYPAD.with(Keypad::latch);
}

/// The keys as they were when [`VBlank::wait`](super::VBlank::wait) last returned.
#[derive(Debug)]
pub struct Keys(pub(super) ());

impl Keys {
    /// Whether `key` is down.
    pub fn is_held(&self, key: Key) -> bool {
        KEYPAD.with(|keypad| keypad.latched.held) >> key as u8 & 1 != 0
    }

    /// Whether `key` went down since the wait before, however briefly.
    pub fn just_pressed(&self, key: Key) -> bool {
        KEYPAD.with(|keypad| keypad.latched.pressed) >> key as u8 & 1 != 0
    }

    /// Whether `key` came up since the wait before.
    pub fn just_released(&self, key: Key) -> bool {
        KEYPAD.with(|keypad| keypad.latched.released) >> key as u8 & 1 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(keypad: &mut Keypad, codes: &[u8]) -> [u32; 3] {
        codes.iter().for_each(|&code| keypad.receive(code));
        keypad.latch();
        [keypad.latched.held, keypad.latched.pressed, keypad.latched.released]
    }

    #[test]
    fn a_tap_within_one_long_frame_is_a_press() {
        let (keypad, up) = (&mut Keypad::new(), 1 << Key::Up as u8);
        assert_eq!(frame(keypad, &[0xE0, 0x75, 0xE0, 0xF0, 0x75]), [0, up, up]);
        assert_eq!(frame(keypad, &[]), [0; 3]);
    }

    #[test]
    fn a_key_that_repeats_is_pressed_once() {
        let (keypad, five) = (&mut Keypad::new(), 1 << Key::Num5 as u8);
        assert_eq!(frame(keypad, &[0x2E]), [five, five, 0]);
        assert_eq!(frame(keypad, &[0x2E, 0xF0, 0x1C, 0x2E]), [five, 0, 0]);
    }
}
