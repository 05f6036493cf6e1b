//! The buttons that every machine has.

use crate::adapter;

/// A button. A Cortex-M has none, so there they are never down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Space on an ST, and the middle of the joystick on a phone.
    A,
    /// Alternate on an ST, and the right soft key on a phone.
    B,
    /// Return on an ST, and the left soft key on a phone.
    Start,
    /// Up.
    Up,
    /// Down.
    Down,
    /// Left.
    Left,
    /// Right.
    Right,
}

/// The buttons as they were when the last frame ended.
pub struct Keys(pub(crate) adapter::Keys);

impl Keys {
    /// Whether `key` is down.
    pub fn is_held(&self, key: Key) -> bool {
        self.0.is_held(adapter::KEYS[key as usize])
    }

    /// Whether `key` went down in the last frame.
    pub fn just_pressed(&self, key: Key) -> bool {
        self.0.just_pressed(adapter::KEYS[key as usize])
    }

    /// Whether `key` came up in the last frame.
    pub fn just_released(&self, key: Key) -> bool {
        self.0.just_released(adapter::KEYS[key as usize])
    }
}
