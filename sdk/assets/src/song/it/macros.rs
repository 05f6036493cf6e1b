//! The MIDI macros that `Zxx` sends. Those addressed to the tracker itself set the filter.

use crate::song::fields::Fields;

const MACRO_BYTES: usize = 32;
/// The table opens with the macros for notes and programs, which go only to MIDI devices.
const FIRST_PARAMETRIC: usize = 9;
const FIRST_FIXED: usize = FIRST_PARAMETRIC + 16;
pub const TABLE_BYTES: usize = (FIRST_FIXED + 128) * MACRO_BYTES;

#[derive(Clone, Copy)]
pub enum Macros<'f> {
    /// `SF0` makes `Z00` to `Z7F` the cutoff, and `Z80` to `Z8F` are the resonance.
    Default,
    Embedded(Fields<'f>),
}

/// What a macro does to the channel. Values run from 0 to 127.
#[derive(Clone, Copy)]
pub enum Message {
    Cutoff(u8),
    Resonance(u8),
    HighPass(bool),
    /// Opens the filter, for the notes to come.
    Reset,
}

impl Macros<'_> {
    pub const NONE: Self = Self::Embedded(Fields(&[]));

    /// What `Z` with `parameter` sends, after `SF` with `active`. `variable` gives the byte that
    /// a lower-case letter stands for.
    pub fn messages(self, active: u8, parameter: u8, variable: impl Fn(u8) -> u8) -> Vec<Message> {
        let index = match (self, parameter) {
            (Self::Default, ..0x80) if active == 0 => return vec![Message::Cutoff(parameter)],
            (Self::Default, 0x80..0x90) => return vec![Message::Resonance(8 * (parameter & 15))],
            (_, ..0x80) => FIRST_PARAMETRIC + usize::from(active),
            _ => FIRST_FIXED + usize::from(parameter & 0x7F),
        };
        let Self::Embedded(table) = self else { return Vec::new() };
        messages(&bytes(table.part(index * MACRO_BYTES, MACRO_BYTES).0, variable))
    }
}

/// Pairs of hexadecimal digits make bytes, as does a digit that has no partner.
fn bytes(text: &[u8], variable: impl Fn(u8) -> u8) -> Vec<u8> {
    let (mut bytes, mut digit) = (Vec::new(), None);
    for &letter in text.iter().take_while(|&&letter| letter != 0) {
        let value = match letter {
            b'0'..=b'9' => letter - b'0',
            b'A'..=b'F' => letter - b'A' + 10,
            // The MIDI channel.
            b'c' => 0,
            b'a'..=b'z' => {
                bytes.extend(digit.take().into_iter().chain([variable(letter)]));
                continue;
            }
            _ => continue,
        };
        match digit.take() {
            Some(high) => bytes.push(high << 4 | value),
            None => digit = Some(value),
        }
    }
    bytes.extend(digit);
    bytes
}

fn messages(mut bytes: &[u8]) -> Vec<Message> {
    let mut messages = Vec::new();
    loop {
        let length = match *bytes {
            [] => return messages,
            [0xF0, 0xF0, kind, value, ..] => {
                messages.extend(match (kind, value) {
                    (0, ..0x80) => Some(Message::Cutoff(value)),
                    (1, ..0x80) => Some(Message::Resonance(value)),
                    (2, ..0x20) => Some(Message::HighPass(value >= 0x10)),
                    _ => None,
                });
                4
            }
            [0xF0, 0xF1, _, _, ..] => 4,
            // A system-exclusive message for a device.
            [0xF0, ..] => bytes.iter().position(|&byte| byte == 0xF7).unwrap_or(bytes.len()),
            [0xFA | 0xFC | 0xFF, ..] => {
                messages.push(Message::Reset);
                1
            }
            _ => 1,
        };
        bytes = &bytes[length..];
    }
}
