//! An XM file, built in memory.

use std::ops::Range;

use crate::module::{ROWS, put_padded};

/// The note that plays a sample at 8363 Hz.
pub const MIDDLE_C: u8 = 49;
/// The note that releases a note.
pub const KEY_OFF: u8 = 97;

/// One channel of one row. Zero is none in each field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// From 1, in semitones.
    pub note: u8,
    /// From 1.
    pub instrument: u8,
    /// The volume column's byte: `0x30` sets volume 32.
    pub volume: u8,
    /// 10 for `A`, and so on.
    pub effect: u8,
    /// The effect's.
    pub parameter: u8,
}

impl Cell {
    /// A note with no effect.
    pub const fn note(note: u8, instrument: u8) -> Self {
        Self { note, instrument, volume: 0, effect: 0, parameter: 0 }
    }

    /// With an effect as a tracker shows it, such as `"A0F"`.
    pub fn with(self, effect: &str) -> Self {
        let (letter, parameter) = effect.split_at(1);
        let effect = u8::from_str_radix(letter, 36).expect("an effect's letter");
        Self { effect, parameter: u8::from_str_radix(parameter, 16).expect("hex"), ..self }
    }

    /// With a byte in the volume column.
    pub const fn column(self, volume: u8) -> Self {
        Self { volume, ..self }
    }

    fn packed(self) -> Vec<u8> {
        let fields = [self.note, self.instrument, self.volume, self.effect, self.parameter];
        let flags = (0..5).map(|field| u8::from(fields[field] != 0) << field).sum::<u8>();
        let lead = (flags != 0x1F).then_some(0x80 | flags);
        lead.into_iter().chain(fields.into_iter().filter(|&field| field != 0)).collect()
    }
}

/// With no points it is off.
#[derive(Clone, Debug, Default)]
pub struct Envelope {
    /// Ticks, with values from 0 to 64.
    pub points: Vec<(u16, u16)>,
    /// The point at which a note holds until its release.
    pub sustain: Option<u8>,
    /// The first and last points of a loop.
    pub repeat: Option<(u8, u8)>,
}

/// An instrument with one sample.
#[derive(Clone, Debug, Default)]
pub struct Instrument {
    /// The recording. Without `sixteen_bit`, only each frame's top byte is stored.
    pub frames: Vec<i16>,
    /// How the frames are stored.
    pub sixteen_bit: bool,
    /// The loop; empty for none.
    pub repeat: Range<usize>,
    /// The loop runs there and back.
    pub ping_pong: bool,
    /// From 0 to 64.
    pub volume: u8,
    /// 0 is the centre.
    pub pan: i8,
    /// Semitones.
    pub transpose: i8,
    /// 128ths of a semitone.
    pub finetune: i8,
    /// For volume, then pan.
    pub envelopes: [Envelope; 2],
    /// Shape, sweep, depth and speed.
    pub vibrato: [u8; 4],
    /// 32768ths a tick.
    pub fade_out: u16,
}

impl Instrument {
    fn write(&self, file: &mut Vec<u8>) {
        let mut header = [263u32.to_le_bytes().as_slice(), &[0; 23], &[1, 0, 40, 0, 0, 0]].concat();
        header.resize(129, 0);
        for envelope in &self.envelopes {
            let points = envelope.points.iter().flat_map(|&(tick, value)| [tick, value]);
            put_padded(&mut header, &points.flat_map(u16::to_le_bytes).collect::<Vec<_>>(), 48);
        }
        header.extend(self.envelopes.iter().map(|it| it.points.len() as u8));
        for envelope in &self.envelopes {
            let (start, end) = envelope.repeat.unwrap_or_default();
            header.extend([envelope.sustain.unwrap_or(0), start, end]);
        }
        header.extend(self.envelopes.iter().map(|it| {
            let flags = [!it.points.is_empty(), it.sustain.is_some(), it.repeat.is_some()];
            (0..3).map(|bit| u8::from(flags[bit]) << bit).sum::<u8>()
        }));
        header.extend(self.vibrato.into_iter().chain(self.fade_out.to_le_bytes()));
        put_padded(file, &header, 263);

        let width = 1 + usize::from(self.sixteen_bit);
        for frames in [self.frames.len(), self.repeat.start, self.repeat.len()] {
            file.extend(((frames * width) as u32).to_le_bytes());
        }
        let looping = if self.repeat.is_empty() { 0 } else { 1 + u8::from(self.ping_pong) };
        let flags = looping | u8::from(self.sixteen_bit) << 4;
        let (pan, transpose) = (self.pan.cast_unsigned() ^ 0x80, self.transpose.cast_unsigned());
        put_padded(file, &[self.volume, self.finetune.cast_unsigned(), flags, pan, transpose], 28);
        let mut last = 0;
        for frame in self.frames.iter().map(|it| if self.sixteen_bit { *it } else { it >> 8 }) {
            file.extend(&frame.wrapping_sub(last).to_le_bytes()[..width]);
            last = frame;
        }
    }
}

/// A whole song, at speed 6 and 125 beats a minute.
#[derive(Clone, Debug)]
pub struct Xm {
    /// Up to 20 letters.
    pub title: &'static str,
    /// Linear periods rather than the Amiga's.
    pub linear: bool,
    /// Numbered from 1.
    pub instruments: Vec<Instrument>,
    /// The patterns to play, in turn.
    pub orders: Vec<u8>,
    /// The order that follows the last.
    pub restart: u16,
    channels: usize,
    cells: Vec<Cell>,
}

impl Xm {
    /// A song that plays each of `patterns` empty patterns of 64 rows once.
    pub fn new(title: &'static str, channels: usize, patterns: u8) -> Self {
        let cells = vec![Cell::default(); usize::from(patterns) * ROWS * channels];
        let orders = (0..patterns).collect();
        Self { title, linear: true, instruments: Vec::new(), orders, restart: 0, channels, cells }
    }

    /// Adds an instrument and gives its number.
    pub fn add(&mut self, instrument: Instrument) -> u8 {
        self.instruments.push(instrument);
        self.instruments.len() as u8
    }

    /// Rows count on from one pattern into the next.
    pub fn cell(&mut self, row: usize, channel: usize) -> &mut Cell {
        &mut self.cells[row * self.channels + channel]
    }

    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = b"Extended Module: ".to_vec();
        put_padded(&mut file, self.title.as_bytes(), 20);
        file.extend(b"\x1ATinpan              \x04\x01\x14\x01\0\0");
        let patterns = self.cells.chunks(ROWS * self.channels);
        let (orders, instruments) = (self.orders.len(), self.instruments.len());
        let counts = [orders, self.restart.into(), self.channels, patterns.len(), instruments];
        for word in counts.into_iter().chain([self.linear.into(), 6, 125]) {
            file.extend((word as u16).to_le_bytes());
        }
        put_padded(&mut file, &self.orders, 256);
        for pattern in patterns {
            let packed: Vec<u8> = pattern.iter().flat_map(|cell| cell.packed()).collect();
            file.extend([9, 0, 0, 0, 0, ROWS as u8, 0]);
            file.extend((packed.len() as u16).to_le_bytes().into_iter().chain(packed));
        }
        self.instruments.iter().for_each(|instrument| instrument.write(&mut file));
        file
    }
}
