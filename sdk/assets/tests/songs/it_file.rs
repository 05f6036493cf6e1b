//! Writes IT files.

use std::ops::Range;

use crate::fixture::patched;

// The song's flags.
pub const LINEAR: u8 = 0x08;
pub const OLD_EFFECTS: u8 = 0x10;
pub const COMPATIBLE_GXX: u8 = 0x20;

// A sample's flags.
pub const SIXTEEN_BIT: u8 = 0x02;
pub const COMPRESSED: u8 = 0x08;
pub const PING_PONG: u8 = 0x40;

// Where an instrument's fields lie. The duplicate check and its action follow the first.
pub const NEW_NOTE_ACTION: usize = 0x11;
pub const FADE_OUT: usize = 0x14;
pub const PAN: usize = 0x19;
pub const CUTOFF: usize = 0x3A;
pub const KEYBOARD: usize = 0x40;
pub const VOLUME_ENVELOPE: usize = 0x130;
pub const PAN_ENVELOPE: usize = 0x182;
pub const PITCH_ENVELOPE: usize = 0x1D4;

/// An instrument that plays the first sample on every key, with these bytes at these places.
pub fn instrument(fields: &[(usize, &[u8])]) -> Vec<u8> {
    let keyboard: Vec<_> = (0..120).flat_map(|key| [key, 1]).collect();
    let plain = [(0, &b"IMPI"[..]), (0x18, &[128, 0x80]), (KEYBOARD, &keyboard)];
    plain.iter().chain(fields).fold(vec![0; 554], |header, (at, bytes)| patched(header, *at, bytes))
}

/// At volume 32.
#[derive(Clone)]
pub struct ItSample {
    pub frames: Vec<i16>,
    pub repeat: Range<usize>,
    pub sustain: Range<usize>,
    pub flags: u8,
    /// Compressed as by Impulse Tracker 2.15.
    pub is_delta: bool,
    pub rate_hz: u32,
    /// Speed, depth, sweep and shape.
    pub vibrato: [u8; 4],
}

impl Default for ItSample {
    fn default() -> Self {
        let frames = (0..1024).map(|frame| frame * 32).collect();
        Self {
            frames,
            repeat: 0..1024,
            sustain: 0..0,
            flags: 0,
            is_delta: false,
            rate_hz: 8363,
            vibrato: [0; 4],
        }
    }
}

impl ItSample {
    fn header(&self, data_at: usize) -> Vec<u8> {
        let loops =
            u8::from(!self.repeat.is_empty()) << 4 | u8::from(!self.sustain.is_empty()) << 5;
        let mut header = patched(vec![0; 0x30], 0, b"IMPS");
        header = patched(header, 0x11, &[64, 1 | self.flags | loops, 32]);
        header[0x2E] = 1 | u8::from(self.is_delta) << 2;
        let Self { repeat, sustain, .. } = self;
        let numbers = [
            self.frames.len(),
            repeat.start,
            repeat.end,
            self.rate_hz as usize,
            sustain.start,
            sustain.end,
            data_at,
        ];
        header.extend(
            numbers.into_iter().flat_map(|it| (it as u32).to_le_bytes()).chain(self.vibrato),
        );
        header
    }

    fn data(&self) -> Vec<u8> {
        let bits = if self.flags & SIXTEEN_BIT != 0 { 16 } else { 8 };
        if self.flags & COMPRESSED == 0 {
            return self
                .frames
                .iter()
                .flat_map(|it| it.to_le_bytes().into_iter().skip(2 - bits / 8))
                .collect();
        }
        self.frames
            .chunks(0x8000 * 8 / bits)
            .flat_map(|block| compressed(block, bits, self.is_delta))
            .collect()
    }
}

/// Each difference is written as narrowly as it can be, so that every change of width is used.
fn compressed(frames: &[i16], bits: usize, is_delta: bool) -> Vec<u8> {
    let differences = |values: &[i16]| -> Vec<i16> {
        values
            .iter()
            .zip([0].iter().chain(values))
            .map(|(value, last)| value.wrapping_sub(*last))
            .collect()
    };
    let frames: Vec<_> = frames.iter().map(|frame| frame >> (16 - bits) << (16 - bits)).collect();
    let values = if is_delta { differences(&differences(&frames)) } else { differences(&frames) };
    let (mut stream, mut width) = (Vec::new(), bits + 1);
    let mut put =
        |code: usize, width: usize| stream.extend((0..width).map(|bit| (code >> bit & 1) as u8));
    for value in values.into_iter().map(|it| i32::from(it) >> (16 - bits)) {
        let reserved = |width| if width <= 6 { 0 } else { bits as i32 / 2 };
        let narrowest =
            (1..=bits).find(|&it| value.abs() < (1 << (it - 1)) - reserved(it)).unwrap_or(bits + 1);
        let (sign, number) = (1 << (width - 1), narrowest - 1 - usize::from(narrowest > width));
        match width {
            _ if narrowest == width => {}
            ..=6 => put(sign | number << width, width + bits.ilog2() as usize),
            _ if width <= bits => put(sign - bits / 2 + number, width),
            _ => put(sign + narrowest - 1, width),
        }
        width = narrowest;
        put(value as usize & ((1 << bits) - 1), width);
    }
    let bytes = stream.chunks(8).map(|byte| byte.iter().rev().fold(0, |all, bit| all << 1 | bit));
    (bytes.len() as u16).to_le_bytes().into_iter().chain(bytes).collect()
}

/// One pattern, played once at speed 6 and 125 beats a minute, with every channel in the centre.
pub struct It {
    /// Such as `"C-5 01 v20 D04 | ==="`. Channels are parted by `|`, and each has a note, a number,
    /// a volume or `c` and a volume column's byte, an effect, or any of them. Numbers are in hex.
    pub rows: Vec<String>,
    pub flags: u8,
    /// With none, the song is in sample mode.
    pub instruments: Vec<Vec<u8>>,
    pub samples: Vec<ItSample>,
    /// The first of the macros that `SFx` chooses among.
    pub first_macro: Option<&'static str>,
}

impl It {
    /// With linear slides and one looped sample.
    pub fn new(rows: &[&str]) -> Self {
        let rows = rows.iter().map(|&row| row.into()).collect();
        Self {
            rows,
            flags: LINEAR,
            instruments: Vec::new(),
            samples: vec![ItSample::default()],
            first_macro: None,
        }
    }

    pub fn with_instrument(mut self, fields: &[(usize, &[u8])]) -> Self {
        self.instruments.push(instrument(fields));
        self
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let flags = self.flags | u8::from(!self.instruments.is_empty()) << 2;
        let special = u16::from(self.first_macro.is_some()) << 3;
        let counts = [1, self.instruments.len() as u16, self.samples.len() as u16, 1];
        let mut file = patched(vec![0; 0x20], 0, b"IMPMTest");
        file.extend(
            counts
                .into_iter()
                .chain([0x214, 0x214, flags.into(), special])
                .flat_map(u16::to_le_bytes),
        );
        file.extend(patched(vec![0; 16], 0, &[128, 48, 6, 125, 128]));
        file.extend([32; 64].into_iter().chain([64; 64]).chain([0]));
        let macros = self
            .first_macro
            .map(|text| patched(vec![0; 153 * 32], 9 * 32, text.as_bytes()))
            .unwrap_or_default();

        let parts = |mut data_at: usize| {
            let mut parts = self.instruments.clone();
            for sample in &self.samples {
                parts.push(sample.header(data_at));
                data_at += sample.data().len();
            }
            parts.push(self.pattern());
            parts
        };
        let mut at = file.len() + 4 * parts(0).len() + macros.len();
        let parts = parts(at + parts(0).concat().len());
        for part in &parts {
            file.extend((at as u32).to_le_bytes());
            at += part.len();
        }
        file.extend(
            macros
                .into_iter()
                .chain(parts.concat())
                .chain(self.samples.iter().flat_map(ItSample::data)),
        );
        file
    }

    fn pattern(&self) -> Vec<u8> {
        let (rows, mut packed) = (self.rows.len().max(64), Vec::new());
        for row in self.rows.iter().map(String::as_str).chain(std::iter::repeat("")).take(rows) {
            for (channel, cell) in (0x81..).zip(row.split('|')) {
                let fields: Vec<_> = cell.split_whitespace().map(field).collect();
                if !fields.is_empty() {
                    packed.extend([channel, fields.iter().map(|(flag, _)| flag).sum()]);
                    packed.extend(fields.into_iter().flat_map(|(_, bytes)| bytes));
                }
            }
            packed.push(0);
        }
        [packed.len() as u16, rows as u16, 0, 0]
            .into_iter()
            .flat_map(u16::to_le_bytes)
            .chain(packed)
            .collect()
    }
}

/// Its flag and its bytes.
fn field(word: &str) -> (u8, Vec<u8>) {
    let hex = |text| u8::from_str_radix(text, 16).unwrap();
    match *word.as_bytes() {
        [b'=', ..] => (1, vec![255]),
        [b'^', ..] => (1, vec![254]),
        [b'~', ..] => (1, vec![200]),
        [letter, sign @ (b'-' | b'#'), octave] => {
            let semitone =
                [9, 11, 0, 2, 4, 5, 7][usize::from(letter - b'A')] + u8::from(sign == b'#');
            (1, vec![12 * (octave - b'0') + semitone])
        }
        [_, _] => (2, vec![hex(word)]),
        [b'v' | b'c', ..] => (4, vec![hex(&word[1..])]),
        _ => (8, vec![word.as_bytes()[0] - b'@', hex(&word[1..])]),
    }
}
