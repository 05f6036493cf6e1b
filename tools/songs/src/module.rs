//! A MOD file, built in memory.

use std::ops::Range;

/// Rows in a pattern.
pub const ROWS: usize = 64;

/// The periods of ProTracker's three octaves, from C-1.
pub const PERIODS: [u16; 36] = [
    856, 808, 762, 720, 678, 640, 604, 570, 538, 508, 480, 453, //
    428, 404, 381, 360, 339, 320, 302, 285, 269, 254, 240, 226, //
    214, 202, 190, 180, 170, 160, 151, 143, 135, 127, 120, 113,
];

/// One channel of one row. Zero is none in each field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// The note, as an Amiga period.
    pub period: u16,
    /// The sample, counting from 1.
    pub instrument: u8,
    /// As a tracker shows it: `0xC20` sets volume 32.
    pub effect: u16,
}

impl Cell {
    /// A cell with all three columns.
    pub const fn new(period: u16, instrument: u8, effect: u16) -> Self {
        Self { period, instrument, effect }
    }

    /// A cell with only an effect.
    pub const fn effect(effect: u16) -> Self {
        Self::new(0, 0, effect)
    }

    fn to_bytes(self) -> [u8; 4] {
        let ([high, low], [effect, parameter]) =
            (self.period.to_be_bytes(), self.effect.to_be_bytes());
        [self.instrument & 0x10 | high, low, self.instrument << 4 | effect, parameter]
    }
}

/// An instrument. Its length and its loop's ends are even.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// Up to 22 letters.
    pub name: &'static str,
    /// The recording.
    pub frames: Vec<i8>,
    /// From 0 to 64.
    pub volume: u8,
    /// Eighths of a semitone, from -8 to 7.
    pub finetune: i8,
    /// The loop; empty for none.
    pub repeat: Range<usize>,
}

/// A whole song.
#[derive(Clone, Debug)]
pub struct Module {
    /// Up to 20 letters.
    pub title: &'static str,
    /// Up to 31 instruments.
    pub samples: Vec<Sample>,
    /// The patterns to play, in turn.
    pub orders: Vec<u8>,
    /// The order that follows the last.
    pub restart: u8,
    channels: usize,
    cells: Vec<Cell>,
}

impl Module {
    /// A song that plays each of `patterns` empty patterns once.
    pub fn new(title: &'static str, channels: usize, patterns: u8) -> Self {
        let cells = vec![Cell::default(); usize::from(patterns) * ROWS * channels];
        let orders = (0..patterns).collect();
        Self { title, samples: Vec::new(), orders, restart: 0, channels, cells }
    }

    /// Adds an instrument and gives its number.
    pub fn add(&mut self, sample: Sample) -> u8 {
        self.samples.push(sample);
        self.samples.len() as u8
    }

    /// Rows count on from one pattern into the next.
    pub fn cell(&mut self, row: usize, channel: usize) -> &mut Cell {
        &mut self.cells[row * self.channels + channel]
    }

    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Vec::new();
        put_padded(&mut file, self.title.as_bytes(), 20);
        let empty = Sample::default();
        for sample in self.samples.iter().chain(std::iter::repeat(&empty)).take(31) {
            let words = |frames: usize| ((frames / 2) as u16).to_be_bytes();
            put_padded(&mut file, sample.name.as_bytes(), 22);
            file.extend(words(sample.frames.len()));
            file.extend([sample.finetune.cast_unsigned() & 15, sample.volume]);
            file.extend(words(sample.repeat.start));
            file.extend(words(sample.repeat.len().max(2)));
        }
        file.extend([self.orders.len() as u8, self.restart]);
        put_padded(&mut file, &self.orders, 128);
        file.extend(
            match self.channels {
                4 => "M.K.".to_owned(),
                channels @ ..10 => format!("{channels}CHN"),
                channels => format!("{channels}CH"),
            }
            .bytes(),
        );
        file.extend(self.cells.iter().flat_map(|cell| cell.to_bytes()));
        file.extend(self.samples.iter().flat_map(|it| &it.frames).map(|it| it.cast_unsigned()));
        file
    }
}

pub(crate) fn put_padded(file: &mut Vec<u8>, bytes: &[u8], width: usize) {
    file.extend(bytes.iter().copied().chain(std::iter::repeat(0)).take(width));
}
