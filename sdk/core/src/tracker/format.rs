//! The binary format of a prepared song.
//!
//! In order: the [`Header`], the [`Run`]s, the [`Instrument`]s, the [`Tuning`]s, for each order
//! the index of its first run, the packed rows, and the samples. Numbers are little-endian and
//! aligned, so one blob serves every machine and a field costs one load.
//!
//! A row is its cells that are not empty, then [`END_OF_ROW`]. A cell is a lead byte with the
//! channel, then a note and an instrument if it has [`HAS_NOTE`], then an effect and a parameter
//! if it has [`HAS_EFFECT`].
//! A recorded song has its [tracks](super::track) before its rows.
//!
//! Version 1 is played as it is. It has none of the header's fields from [`Header::gain`] to the
//! title, and leaves unset the bits that later versions use.

use bytemuck::{Pod, Zeroable};

use crate::sample::{Aligned, Depth, Sample, Shape};

/// The most voices that a song can need.
pub const MAX_CHANNELS: usize = 64;
/// The most channels that a MOD can have.
pub const MOD_CHANNELS: usize = 32;
/// The most channels that a song's tracker can have.
pub const TRACKER_CHANNELS: usize = 128;
/// The highest [`Header::gain`].
pub const MAX_GAIN: u16 = (1 << 14) - 1;

pub const MAGIC: [u8; 4] = *b"TPsg";
pub const VERSION: u8 = 2;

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

/// The `count` records at the start of `bytes`, and the bytes after them. No records if they do
/// not fit.
pub fn split_records<R: Pod>(bytes: &[u8], count: Le16) -> (&[R], &[u8]) {
    let parts = bytes.split_at_checked(usize::from(count.get()) * size_of::<R>());
    let cast = |(records, rest)| Some((bytemuck::try_cast_slice(records).ok()?, rest));
    parts.and_then(cast).unwrap_or_default()
}

/// The gain of a song that has none of its own, by its voices. Two fill a speaker; more seldom
/// peak together, so they share by the square root.
pub const fn shared_gain(voices: usize) -> u16 {
    const FULL: usize = crate::mixer::UNITY_GAIN as usize;
    const SHARES: [u16; MOD_CHANNELS + 1] = {
        let (mut shares, mut voices) = ([FULL as u16 / 2; _], 5);
        while voices < shares.len() {
            shares[voices] = (FULL * FULL / voices).isqrt() as u16;
            voices += 1;
        }
        shares
    };
    SHARES[if voices < MOD_CHANNELS { voices } else { MOD_CHANNELS }]
}

macro_rules! little_endian {
    ($name:ident, $integer:ty) => {
        #[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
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
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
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
    /// Its steps have the long form of [`START`](super::track::START).
    pub const LONG_STARTS: u8 = 32;
    // 64 is taken: a stored song may have it, for bytes before its rows that nothing reads.
    /// All samples are halved.
    pub const SEVEN_BIT: u8 = 128;

    #[inline]
    pub const fn has(self, quirk: u8) -> bool {
        self.0 & quirk != 0
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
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
    /// As [`Song::gain`](super::Song::gain).
    pub gain: Le16,
    /// The channels that the tracker shows. `channels` counts voices.
    pub tracker_channels: u8,
    /// As [`Conventions::narrowing`](super::Conventions::narrowing).
    pub narrowing: u8,
    /// For recorded music, its [`Codec`](crate::recorded::Codec).
    pub codec: u8,
    pub reserved: [u8; 27],
    /// UTF-8.
    pub title: [u8; 40],
}

/// Rows that play one after another. Jumps, breaks and pattern loops lie between runs.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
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
    /// Beats a minute on entry, the first time through. A recorded run's first row sets its own.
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
    /// The flags' bits from here up are the high byte of its rows, so no run crosses a multiple
    /// of 256.
    pub const ROW_PAGE_SHIFT: u32 = 4;
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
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
    pub const fn shape(&self) -> Shape {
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
    pub const fn deep_sample<'a>(&self, song: &'a Aligned<[u8]>) -> Option<Sample<'a>> {
        Sample::in_bytes(song, self.offset.get() as usize, self.shape(), self.stored_depth())
    }

    #[inline]
    pub(super) const fn stored_depth(&self) -> Depth {
        if self.depth & 1 == 0 { Depth::Eight } else { Depth::Sixteen }
    }
}

/// The notes of one finetune, as periods in quarters of the Amiga's unit.
#[derive(Clone, Copy, Pod, Zeroable)]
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
    /// With no tables, and the [shared gain](shared_gain). `title` is Latin-1, and ends at any zero.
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
            gain: Le16::new(shared_gain(channels.into())),
            tracker_channels: channels,
            narrowing: 0,
            codec: 0,
            reserved: [0; _],
            title: utf8,
        }
    }
}

const _: () = {
    assert!(size_of::<Header>() == 96 && size_of::<Run>() == 12);
    assert!(size_of::<Instrument>() == 24 && size_of::<Tuning>() == 204);
};
