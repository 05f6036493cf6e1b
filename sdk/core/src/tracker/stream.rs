//! A MOD's *command stream*: the commands that its rows lead to, worked out when it is prepared.
//!
//! It lies between the song's orders and its rows, and a player that does not read it plays the
//! rows. It opens with the place of each run's ticks, in four bytes from its own start. Numbers are
//! big-endian and on even addresses.
//!
//! A tick is a list of entries, each of two bytes and then its operands. The first byte has the
//! channel in its low five bits, and flags for a note's commands above them.
//!
//! | Flags | Second byte | Operands |
//! |---|---|---|
//! | Any of [`START`], [`PITCH`], [`VOLUME`] | The volume, from 0 to 64 | For a start the instrument, a spare byte and two of offset in 256 frames; then four of pitch |
//! | None | [`END`] or another of the words below | Two bytes, of which the second is the value |
//!
//! The value of `END` is the next tick's number in its row, and its first byte is a [`NEXT_ROW`],
//! a [`NEXT_RUN`] or 0.

pub const START: u8 = 0x20;
pub const PITCH: u8 = 0x40;
pub const VOLUME: u8 = 0x80;

pub const END: u8 = 0;
pub const TEMPO: u8 = 1;
pub const MARKER: u8 = 2;
pub const STOP: u8 = 3;
/// The value is the instrument, or 0.
pub const SWAP: u8 = 4;
/// The value is the place from the left, where 255 is the right edge.
pub const PAN: u8 = 5;

pub const NEXT_ROW: u8 = 1;
pub const NEXT_RUN: u8 = 2;

/// So many bytes can be read from the start of any entry.
pub const ENTRY_BYTES: usize = 10;
