//! The effects that S3M and IT have in common, by the letters that their trackers show.

use super::module::SongEffect;

const fn shown(letter: u8) -> u8 {
    letter - b'A' + 1
}

pub const SPEED: u8 = shown(b'A');
pub const JUMP: u8 = shown(b'B');
pub const BREAK: u8 = shown(b'C');
pub const VOLUME_SLIDE: u8 = shown(b'D');
pub const SLIDE_DOWN: u8 = shown(b'E');
pub const SLIDE_UP: u8 = shown(b'F');
pub const PORTAMENTO: u8 = shown(b'G');
pub const VIBRATO: u8 = shown(b'H');
pub const TREMOR: u8 = shown(b'I');
pub const ARPEGGIO: u8 = shown(b'J');
pub const VIBRATO_SLIDE: u8 = shown(b'K');
pub const PORTAMENTO_SLIDE: u8 = shown(b'L');
pub const CHANNEL_VOLUME: u8 = shown(b'M');
pub const CHANNEL_SLIDE: u8 = shown(b'N');
pub const OFFSET: u8 = shown(b'O');
pub const PAN_SLIDE: u8 = shown(b'P');
pub const RETRIGGER: u8 = shown(b'Q');
pub const TREMOLO: u8 = shown(b'R');
pub const SPECIAL: u8 = shown(b'S');
pub const TEMPO: u8 = shown(b'T');
pub const FINE_VIBRATO: u8 = shown(b'U');
pub const GLOBAL_VOLUME: u8 = shown(b'V');
pub const GLOBAL_SLIDE: u8 = shown(b'W');
pub const PAN: u8 = shown(b'X');
pub const PANBRELLO: u8 = shown(b'Y');
pub const MACRO: u8 = shown(b'Z');
/// OpenMPT's, which spreads its change over the row.
pub const SMOOTH_MACRO: u8 = shown(b'\\');

/// The rate of middle C at each of the Amiga's finetunes.
pub const FINETUNES: [u32; 16] = [
    7895, 7941, 7985, 8046, 8107, 8169, 8232, 8280, 8363, 8413, 8463, 8529, 8581, 8651, 8723, 8757,
];

/// What `Sxy` asks of the whole song.
pub fn special_song_effect(parameter: u8) -> Option<SongEffect> {
    Some(match (parameter >> 4, parameter & 15) {
        (0x6, ticks) => SongEffect::TickDelay(ticks),
        (0xB, 0) => SongEffect::LoopStart,
        (0xB, turns) => SongEffect::Loop(turns),
        (0xE, rows) => SongEffect::RowDelay(rows),
        (0xF, value) => SongEffect::Marker(value),
        _ => return None,
    })
}

/// From a nibble to 0 to 256.
pub fn coarse_pan(pan: u8) -> i32 {
    (i32::from(pan) * 256 + 8) / 15
}

/// Counts a tick of `Qxy`. Impulse Tracker counts down, so with no note before it the first
/// retrigger comes at once.
pub fn is_retrigger_due(ticks: &mut u8, parameter: u8, counts_down: bool, has_note: bool) -> bool {
    let interval = (parameter & 15).max(1);
    if counts_down {
        let is_due = *ticks <= 1 && !has_note;
        *ticks = if is_due || has_note { interval } else { *ticks - 1 };
        is_due
    } else {
        let is_due = *ticks >= interval;
        *ticks = if is_due { 1 } else { *ticks + 1 };
        is_due
    }
}
