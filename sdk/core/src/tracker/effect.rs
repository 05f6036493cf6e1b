//! The effect codes of a prepared song. Each takes one parameter byte, already decoded.

/// Set in a code when the effect has work after the row's first tick.
pub const CONTINUES: u8 = 0x80;

pub const NONE: u8 = 0;
/// Semitones up on the second and third of every three ticks, a nibble each.
pub const ARPEGGIO: u8 = 1;
/// Amiga periods a tick.
pub const SLIDE_UP: u8 = 2;
pub const SLIDE_DOWN: u8 = 3;
/// A signed step a tick.
pub const VOLUME_SLIDE: u8 = 4;
/// The tick on which the volume falls to zero.
pub const NOTE_CUT: u8 = 5;

/// Effects before this code do nothing on the row's first tick.
pub const FIRST_ON_FIRST_TICK: u8 = 6;
/// Speed and depth, a nibble each; a zero nibble keeps the last.
pub const VIBRATO: u8 = 6;
pub const TREMOLO: u8 = 7;
/// As for [`VOLUME_SLIDE`].
pub const VIBRATO_VOLUME_SLIDE: u8 = 8;
/// Ticks between starts.
pub const RETRIGGER: u8 = 9;
/// Amiga periods, once a row.
pub const FINE_SLIDE_UP: u8 = 10;
pub const FINE_SLIDE_DOWN: u8 = 11;
/// A signed step, once a row.
pub const FINE_VOLUME_SLIDE: u8 = 12;
pub const VOLUME: u8 = 13;
/// From 0 (left) to 255 (right).
pub const PAN: u8 = 14;
pub const GLISSANDO: u8 = 15;
pub const VIBRATO_WAVE: u8 = 16;
pub const TREMOLO_WAVE: u8 = 17;
/// Ticks a row.
pub const SPEED: u8 = 18;
/// Beats a minute. In a recorded song the cell's channel is their high byte.
pub const TEMPO: u8 = 19;
/// How many more times the row's ticks run.
pub const ROW_DELAY: u8 = 20;
/// A value for the program.
pub const MARKER: u8 = 21;

/// Effects from this code on change how the note beside them starts.
pub const FIRST_ON_NOTE: u8 = 22;
/// Amiga periods a tick towards the note; zero keeps the last.
pub const PORTAMENTO: u8 = 22;
pub const PORTAMENTO_VOLUME_SLIDE: u8 = 23;
/// The tick on which the note starts.
pub const NOTE_DELAY: u8 = 24;
/// In units of 256 frames; zero keeps the last.
pub const OFFSET: u8 = 25;
/// The index of a tuning.
pub const TUNING: u8 = 26;
/// As [`NOTE_DELAY`], but the instrument's volume and tuning wait too.
pub const CELL_DELAY: u8 = 27;
/// The instrument that is the channel's own with another part of its loop inverted. It has no
/// note, and comes before the channel's cell.
pub const LOOP_STATE: u8 = 28;
/// With the note and instrument bytes before it, where the next voice's track lies, low byte first.
pub const TRACK: u8 = 29;
