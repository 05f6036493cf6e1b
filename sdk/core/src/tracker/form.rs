//! The records of a prepared song.
//!
//! In order: the [`Header`], the [`Run`]s, the [`Instrument`]s, the [`Tuning`]s, for each order
//! the index of its first run, the packed rows, and the samples. Numbers are little-endian and
//! aligned, so one blob serves every machine and a field costs one load.
//!
//! A row is its cells that are not empty, then [`END_OF_ROW`]. A cell is a lead byte with the
//! channel, then a note and an instrument if it has [`HAS_NOTE`], then an effect and a parameter
//! if it has [`HAS_EFFECT`].
//! A recorded song has its [tracks](super::track) before its rows.

use crate::sample::{Aligned, Depth, Sample, Shape};

/// The most channels that a song can have.
pub const MAX_CHANNELS: usize = 32;

pub const MAGIC: [u8; 4] = *b"TPsg";
pub const VERSION: u8 = 1;

pub const END_OF_ROW: u8 = 0;
pub const CHANNEL_BITS: u8 = 0x1F;
pub const HAS_NOTE: u8 = 0x20;
pub const HAS_EFFECT: u8 = 0x40;

/// A packed cell, and whatever follows it up to the longest that one can be. The last row is
/// padded to allow for that.
pub type Cell = [u8; 5];

/// The bytes of the cell that starts with `lead`.
#[inline]
pub const fn cell_bytes(lead: u8) -> usize {
    1 + 2 * ((lead / HAS_NOTE) & 1) as usize + 2 * ((lead / HAS_EFFECT) & 1) as usize
}

/// The volume at which a sample plays as recorded.
pub const FULL_VOLUME: u8 = 64;
pub const MIN_TEMPO: u8 = 32;

/// A record that can be read from, and written as, plain bytes.
///
/// # Safety
/// The type has no padding, is aligned to four bytes at most, and any bytes are a valid value.
pub unsafe trait Record: Sized {
    fn bytes(&self) -> &[u8] {
        // SAFETY: there is no padding, so every byte is initialised.
        unsafe { core::slice::from_raw_parts(core::ptr::from_ref(self).cast(), size_of::<Self>()) }
    }
}

/// The `count` records at the start of `bytes`, and the bytes after them. No records if they do
/// not fit.
pub fn split_records<R: Record>(bytes: &[u8], count: Le16) -> (&[R], &[u8]) {
    let count = usize::from(count.get());
    match bytes.split_at_checked(count * size_of::<R>()) {
        Some((records, rest)) if records.as_ptr().cast::<R>().is_aligned() => {
            // SAFETY: size and alignment were just checked, and any bytes are a valid `R`.
            (unsafe { core::slice::from_raw_parts(records.as_ptr().cast(), count) }, rest)
        }
        _ => (&[], &[]),
    }
}

macro_rules! little_endian {
    ($name:ident, $integer:ty) => {
        #[derive(Clone, Copy, Debug, Default)]
        #[repr(transparent)]
        pub struct $name($integer);

        impl $name {
            pub const fn new(value: $integer) -> Self {
                Self(value.to_le())
            }

            #[inline]
            pub const fn get(self) -> $integer {
                <$integer>::from_le(self.0)
            }
        }
    };
}

little_endian!(Le16, u16);
little_endian!(Le32, u32);

/// Where trackers disagree, which way the song goes.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Quirks(pub u8);

impl Quirks {
    /// ProTracker's late tempo changes, stacking offsets, and vibrato that rests on tick 0.
    pub const PROTRACKER: u8 = 1;
    /// An instrument number that starts no note swaps the sample when its loop ends.
    pub const SAMPLE_SWAP: u8 = 2;
    /// The channels follow [tracks](super::track).
    pub const RECORDED: u8 = 4;
    /// Some samples have 16 bits, low byte first.
    pub const SIXTEEN_BIT: u8 = 8;
    /// It is [recorded music](crate::recorded::format), which decodes to 16 bits if it has those.
    pub const ADPCM: u8 = 16;
    /// It has a [command stream](super::stream).
    pub const STREAM: u8 = 64;
    /// All samples are halved.
    pub const SEVEN_BIT: u8 = 128;

    #[inline]
    pub const fn has(self, quirk: u8) -> bool {
        self.0 & quirk != 0
    }
}

#[repr(C)]
pub struct Header {
    pub magic: [u8; 4],
    pub version: u8,
    pub channels: u8,
    pub quirks: Quirks,
    pub title_bytes: u8,
    /// Of the whole song, in bytes.
    pub size: Le32,
    pub duration_ms: Le32,
    pub runs: Le16,
    pub instruments: Le16,
    pub tunings: Le16,
    pub orders: Le16,
    /// From 0 (left) to 255 (right).
    pub pans: [u8; MAX_CHANNELS],
    /// UTF-8.
    pub title: [u8; 40],
}

/// Rows that play one after another. Jumps, breaks and pattern loops lie between runs.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Run {
    /// Of the first row, from the start of the song.
    pub offset: Le32,
    pub next: Le16,
    pub order: u8,
    pub first_row: u8,
    pub last_row: u8,
    /// Ticks a row on entry, the first time through.
    pub speed: u8,
    /// Beats a minute on entry, the first time through.
    pub tempo: u8,
    pub flags: u8,
}

impl Run {
    /// These rows have been heard before: a song played once ends here.
    pub const REPEATS: u8 = 1;
    /// The song starts over, at this run's speed and tempo.
    pub const RESTARTS: u8 = 2;
    /// The song or one of its subsongs starts here.
    pub const OPENS: u8 = 4;
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Instrument {
    /// Of the frames, from the start of the song; [`Instrument::EMPTY`] if there are none.
    pub offset: Le32,
    pub first_end: Le32,
    pub loop_start: Le32,
    pub loop_frames: Le32,
    pub unrolled_frames: Le32,
    pub volume: u8,
    pub tuning: u8,
    /// A [`Depth`]. Only a recorded song has 16 bits.
    pub depth: u8,
    pub reserved: u8,
}

impl Instrument {
    pub const EMPTY: u32 = u32::MAX;

    /// An 8-bit sample, with no volume or tuning.
    pub fn new(offset: u32, shape: Shape) -> Self {
        Self {
            offset: Le32::new(offset),
            first_end: Le32::new(shape.first_end),
            loop_start: Le32::new(shape.loop_start),
            loop_frames: Le32::new(shape.loop_frames),
            unrolled_frames: Le32::new(shape.unrolled_frames),
            ..Self::default()
        }
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        Shape {
            first_end: self.first_end.get(),
            loop_start: self.loop_start.get(),
            loop_frames: self.loop_frames.get(),
            unrolled_frames: self.unrolled_frames.get(),
        }
    }

    #[inline]
    pub fn sample<'a>(&self, song: &'a Aligned<[u8]>) -> Option<Sample<'a>> {
        Sample::eight_bit(song, self.offset.get() as usize, self.shape())
    }

    /// As [`Instrument::sample`], but of either depth.
    #[inline]
    pub fn deep_sample<'a>(&self, song: &'a Aligned<[u8]>) -> Option<Sample<'a>> {
        let depth = if self.depth & 1 == 0 { Depth::Eight } else { Depth::Sixteen };
        Sample::in_bytes(song, self.offset.get() as usize, self.shape(), depth)
    }
}

/// The notes of one finetune, as periods in quarters of the Amiga's unit.
#[repr(C)]
pub struct Tuning {
    /// Where upward slides stop.
    pub min_period: Le16,
    /// Where downward slides stop.
    pub max_period: Le16,
    /// The notes of the scale. Further periods are what an arpeggio finds above its top.
    pub notes: Le16,
    /// Note 1 comes first.
    pub periods: [Le16; Tuning::PERIODS],
}

impl Tuning {
    /// Seven octaves, and the widest arpeggio above them.
    pub const PERIODS: usize = 7 * 12 + 15;
}

impl Header {
    /// With no tables, and every pan in the centre. `title` is Latin-1, and ends at any zero.
    pub fn new(title: &[u8], channels: u8, quirks: Quirks) -> Self {
        let (mut utf8, mut length) = ([0; 40], 0);
        let text = title.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii();
        for letter in text.iter().map(|&byte| char::from(byte)) {
            let letter = if letter.is_control() { ' ' } else { letter };
            if length + letter.len_utf8() > utf8.len() {
                break;
            }
            length += letter.encode_utf8(&mut utf8[length..]).len();
        }
        let none = Le16::new(0);
        Self {
            magic: MAGIC,
            version: VERSION,
            channels,
            quirks,
            title_bytes: length as u8,
            size: Le32::new(0),
            duration_ms: Le32::new(0),
            runs: none,
            instruments: none,
            tunings: none,
            orders: none,
            pans: [128; MAX_CHANNELS],
            title: utf8,
        }
    }
}

// SAFETY: an integer.
unsafe impl Record for Le16 {}
// SAFETY: `repr(C)` integers; the size below is the sum of the fields.
unsafe impl Record for Header {}
// SAFETY: as for `Header`.
unsafe impl Record for Run {}
// SAFETY: as for `Header`.
unsafe impl Record for Instrument {}
// SAFETY: as for `Header`.
unsafe impl Record for Tuning {}

const _: () = {
    assert!(size_of::<Header>() == 96 && size_of::<Run>() == 12);
    assert!(size_of::<Instrument>() == 24 && size_of::<Tuning>() == 204);
};
