//! Instruments, their envelopes, and what a sample's header says of how it plays.

use super::{RIGHT, TOP_NOTE};
use crate::song::fields::Fields;
use crate::song::module::FULL_VOLUME;
use crate::song::wave::{ordered_ticks, value_at};

pub const UNFADED: i32 = 1024;
const MAX_POINTS: usize = 25;
const KEYBOARD_AT: usize = 0x40;

/// What becomes of a note when another starts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Cut,
    Continue,
    Release,
    Fade,
}

impl Action {
    /// As new-note actions are numbered.
    pub fn numbered(number: u8) -> Self {
        [Self::Cut, Self::Continue, Self::Release, Self::Fade][usize::from(number & 3)]
    }

    /// As the actions on duplicates and past notes are numbered.
    pub fn ending(number: u8) -> Self {
        Self::numbered(if number == 0 { 0 } else { number.min(2) + 1 })
    }
}

/// What a note of the same instrument must share with a new one to be its duplicate.
#[derive(Clone, Copy, Default)]
pub enum DuplicateCheck {
    #[default]
    Off,
    Key,
    Sample,
    Instrument,
}

#[derive(Default)]
pub struct Instrument {
    /// For each key, a sample's number, where 0 is none, and the note to play it at.
    pub keyboard: Vec<(usize, u8)>,
    /// For volume, pan, and pitch or filter.
    pub envelopes: [Envelope; 3],
    /// The third envelope moves the filter's cutoff.
    pub has_filter_envelope: bool,
    pub new_note_action: Action,
    pub duplicate_check: DuplicateCheck,
    pub duplicate_action: Action,
    /// What a tick takes from [`UNFADED`].
    pub fade_out: i32,
    /// From 0 to 64.
    pub global_volume: i32,
    pub pan: Option<i32>,
    /// Twice the pan that each semitone above `pan_centre_key` adds.
    pub pan_separation: i32,
    pub pan_centre_key: i32,
    /// The most by which chance moves a note: in per cent of its volume, and in pan.
    pub volume_swing: i32,
    pub pan_swing: i32,
    pub cutoff: Option<u8>,
    pub resonance: Option<u8>,
    /// It also plays on a MIDI device or a plug-in.
    pub sends_midi: bool,
}

impl Instrument {
    pub fn read(header: Fields) -> Self {
        let set = |at| (header.byte(at) >= 0x80).then_some(header.byte(at) & 0x7F);
        Self {
            keyboard: keyboard(header),
            envelopes: [(0x130, 0), (0x182, 32), (0x1D4, 32)]
                .map(|(at, centre)| Envelope::read(header.part(at, 82), centre)),
            has_filter_envelope: header.byte(0x1D4) & 0x80 != 0,
            new_note_action: Action::numbered(header.byte(0x11)),
            duplicate_check: duplicate_check(header.byte(0x12)),
            duplicate_action: Action::ending(header.byte(0x13)),
            fade_out: header.word(0x14) as i32,
            pan_separation: header.byte(0x16).cast_signed().into(),
            pan_centre_key: i32::from(header.byte(0x17)) + 1,
            global_volume: i32::from(header.byte(0x18) / 2).min(FULL_VOLUME),
            pan: match header.byte(0x19) {
                pan @ ..=64 => Some(4 * i32::from(pan)),
                0x80.. => None,
                _ => Some(RIGHT / 2),
            },
            volume_swing: header.byte(0x1A).min(100).into(),
            pan_swing: 4 * i32::from(header.byte(0x1B).min(64)),
            cutoff: set(0x3A),
            resonance: set(0x3B),
            sends_midi: (1..=17).contains(&header.byte(0x3C)),
        }
    }

    /// As it was before Impulse Tracker 2.
    pub fn read_old(header: Fields) -> Self {
        let points = header.part(0x1F8, 2 * MAX_POINTS).0.as_chunks().0.iter();
        let points = points.take_while(|[tick, _]| *tick != 0xFF);
        let points = points.map(|&[tick, value]| (tick.into(), value.min(64)));
        let volume = Envelope::new(header.byte(0x11) & 7, header.part(0x12, 4), points);
        Self {
            keyboard: keyboard(header),
            envelopes: [volume, Envelope::default(), Envelope::default()],
            fade_out: 2 * header.word(0x18) as i32,
            new_note_action: Action::numbered(header.byte(0x1A)),
            duplicate_check: duplicate_check(header.byte(0x1B)),
            global_volume: FULL_VOLUME,
            ..Self::default()
        }
    }
}

fn duplicate_check(number: u8) -> DuplicateCheck {
    match number {
        1 => DuplicateCheck::Key,
        2 => DuplicateCheck::Sample,
        3 => DuplicateCheck::Instrument,
        _ => DuplicateCheck::Off,
    }
}

fn keyboard(header: Fields) -> Vec<(usize, u8)> {
    // OpenMPT adds a high byte for each sample's number.
    let has_high_bytes = matches!(header.part(550, 4).0, b"MPTX" | b"XTPM");
    let high_bytes = header.part(554, if has_high_bytes { TOP_NOTE.into() } else { 0 });
    let entry = |key: u8| {
        let at = KEYBOARD_AT + 2 * usize::from(key);
        let sample = u16::from_le_bytes([header.byte(at + 1), high_bytes.byte(key.into())]);
        (sample.into(), 1 + if header.byte(at) < TOP_NOTE { header.byte(at) } else { key })
    };
    (0..TOP_NOTE).map(entry).collect()
}

#[derive(Default)]
pub struct Envelope {
    /// Ticks, with values from 0 to 64.
    points: Vec<(u32, u8)>,
    pub is_on: bool,
    /// A new note goes on from where the last had got to.
    pub carries: bool,
    /// The first and last ticks of each loop.
    pub repeat: Option<(u32, u32)>,
    sustain: Option<(u32, u32)>,
}

impl Envelope {
    /// `centre` is what a stored value of zero stands for.
    fn read(record: Fields, centre: i8) -> Self {
        let points = (0..usize::from(record.byte(1)).min(MAX_POINTS)).map(|index| {
            let value = record.byte(6 + 3 * index).cast_signed().saturating_add(centre);
            (record.word(7 + 3 * index) as u32, value.clamp(0, 64).cast_unsigned())
        });
        Self::new(record.byte(0), record.part(2, 4), points)
    }

    /// `loops` has the first and last points of the loop, then those of the sustain loop.
    fn new(flags: u8, loops: Fields, points: impl Iterator<Item = (u32, u8)>) -> Self {
        let mut points = ordered_ticks(points);
        let Some(last) = points.len().checked_sub(1) else { return Self::default() };
        points[0].0 = 0;
        let ticks = |at, flag: u8| {
            let [start, end] = [at, at + 1].map(|at| points[last.min(loops.byte(at).into())].0);
            (flags & flag != 0).then_some((start, end.max(start)))
        };
        let (repeat, sustain) = (ticks(0, 2), ticks(2, 4));
        Self { is_on: flags & 1 != 0, carries: flags & 8 != 0, repeat, sustain, points }
    }

    /// From 0 to 1, unless it does not apply. A paused envelope holds its value.
    pub fn value(&self, cursor: Cursor) -> Option<f64> {
        let applies = (self.is_on || cursor.is_running) && !self.points.is_empty();
        cursor.tick.filter(|_| applies).map(|tick| value_at(&self.points, tick))
    }

    /// Moves on a tick, and says whether that went past the last point.
    pub fn advance(&self, cursor: &mut Cursor, is_released: bool) -> bool {
        let Some(&(last, _)) = self.points.last().filter(|_| cursor.is_running) else {
            return false;
        };
        let next = cursor.tick.map_or(0, |tick| tick + 1);
        let looping = self.sustain.filter(|_| !is_released).or(self.repeat);
        let (start, end) = looping.unwrap_or((last, last));
        cursor.tick = Some(if next > end { start } else { next });
        looping.is_none() && next > last
    }
}

/// Where a note has got to in an envelope.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    /// The last that it played.
    pub tick: Option<u32>,
    pub is_running: bool,
}

#[derive(Clone, Copy)]
pub struct SampleSettings {
    /// Both from 0 to 64. The first is only a note's default.
    pub volume: i32,
    pub global_volume: i32,
    pub pan: Option<i32>,
    /// Of C-5.
    pub rate_hz: f64,
    pub has_sustain_loop: bool,
    pub vibrato: AutoVibrato,
}

#[derive(Clone, Copy)]
pub struct AutoVibrato {
    pub speed: u8,
    /// In 64ths of a semitone.
    pub depth: i32,
    /// The 256ths of that by which it grows each tick.
    pub sweep: i32,
    pub shape: u8,
}

impl SampleSettings {
    pub fn read(header: Fields, has_sustain_loop: bool) -> Self {
        let pan = header.byte(0x2F);
        Self {
            global_volume: i32::from(header.byte(0x11)).min(FULL_VOLUME),
            volume: i32::from(header.byte(0x13)).min(FULL_VOLUME),
            pan: (pan >= 0x80).then_some((4 * i32::from(pan & 0x7F)).min(RIGHT)),
            rate_hz: if header.long(0x3C) == 0 { 8363 } else { header.long(0x3C).max(256) } as f64,
            has_sustain_loop,
            vibrato: AutoVibrato {
                speed: header.byte(0x4C),
                depth: (header.byte(0x4D) & 0x7F).into(),
                sweep: header.byte(0x4E).into(),
                shape: header.byte(0x4F) & 3,
            },
        }
    }
}
