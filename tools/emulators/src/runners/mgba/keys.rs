//! The buttons.

use crate::keys::{Binding, bind};

/// In the order of the bits that `setKeys` takes, so they need no code.
pub(super) const KEYS: &[Binding] = &[
    bind("A", "", "X"),
    bind("B", "", "Z"),
    bind("Select", "", "Backspace"),
    bind("Start", "", "Return"),
    bind("Right", "", "Right"),
    bind("Left", "", "Left"),
    bind("Up", "", "Up"),
    bind("Down", "", "Down"),
    bind("R", "", "S"),
    bind("L", "", "A"),
];
