//! The controller in port A.

use crate::keys::{Binding, bind};

/// The codes are the names of MAME's input fields.
pub(super) const KEYS: &[Binding] = &[
    bind("A", "P1 A", "Left Ctrl"),
    bind("B", "P1 B", "Left Alt"),
    bind("Start", "P1 START", "1"),
    bind("Up", "P1 UP", "Up"),
    bind("Down", "P1 DOWN", "Down"),
    bind("Left", "P1 LEFT", "Left"),
    bind("Right", "P1 RIGHT", "Right"),
    bind("L", "P1 L", "Left Ctrl"),
    bind("R", "P1 R", "Left Alt"),
    bind("X", "P1 X", "Space"),
    bind("Y", "P1 Y", "Left Shift"),
];

/// Defines the script's `KEYS`.
pub(super) fn lua_table() -> String {
    let names: Vec<_> = KEYS.iter().map(|binding| format!("{:?}", binding.code)).collect();
    format!("KEYS = {{ {} }}\n", names.join(", "))
}
