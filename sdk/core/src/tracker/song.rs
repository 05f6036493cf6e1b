//! A view of one prepared song.

use core::fmt;

use super::format::{
    Header, Instrument, Le16, MAGIC, MAX_CHANNELS, MAX_GAIN, Quirks, Run, Tuning, VERSION,
    shared_gain, split_records,
};
use crate::recorded::{Codec, Driver};
use crate::sample::{Aligned, Depth, Sample};

/// A prepared song, played where it lies. It comes from `include_song!`, or at run time from
/// [`Song::from_mod`].
#[derive(Clone, Copy)]
pub struct Song<'a> {
    /// At least a header long, and it holds the sample of each instrument that has one.
    data: &'a Aligned<[u8]>,
    /// The code that plays it, if it is recorded music.
    pub(crate) recording: Option<&'static Driver>,
}

/// Why bytes are not a prepared song.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum SongError {
    /// They do not start as one.
    NotPrepared,
    /// A later version of Tinpan prepared them.
    OtherVersion,
    /// They stop before the song's end.
    Truncated,
    /// They have 16-bit samples, which a big-endian machine cannot play in place.
    SixteenBit,
    /// They are recorded music in the codec of another machine's sound chip.
    Codec,
}

impl fmt::Display for SongError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotPrepared => "not a prepared song",
            Self::OtherVersion => "the song was prepared by another version of Tinpan",
            Self::Truncated => "the prepared song is truncated",
            Self::SixteenBit => "on this machine a song has to be prepared with 8-bit samples",
            Self::Codec => "the music was prepared for another machine's sound chip",
        })
    }
}

impl core::error::Error for SongError {}

impl<'a> Song<'a> {
    /// The song in bytes that [`Song::as_bytes`] gave, on this machine or any other.
    ///
    /// Only the header and the places of the samples are checked. Other damage can sound wrong, but
    /// is safe to play.
    pub const fn from_prepared(data: &'a Aligned<[u8]>) -> Result<Self, SongError> {
        Self::with_driver(data, crate::recorded::yamaha::IS_PLAYED)
    }

    #[inline(always)]
    const fn with_driver(data: &'a Aligned<[u8]>, has_yamaha: bool) -> Result<Self, SongError> {
        match Self::sequenced(data) {
            Ok(song) if song.header().quirks.has(Quirks::ADPCM) && song.header().codec != 0 => {
                if has_yamaha && song.header().codec == Codec::Yamaha as u8 {
                    Ok(Self { recording: Some(&Driver::YAMAHA), ..song })
                } else {
                    Err(SongError::Codec)
                }
            }
            Ok(song) if song.header().quirks.has(Quirks::ADPCM) => {
                let is_deep = song.header().quirks.has(Quirks::SIXTEEN_BIT);
                let depth = if is_deep { Depth::Sixteen } else { Depth::Eight };
                Ok(Self { recording: Some(Driver::of(depth)), ..song })
            }
            other => other,
        }
    }

    /// As [`Song::from_prepared`], for a program that plays only modules and so needs no decoder.
    /// Recorded music is [`SongError::NotPrepared`]. It checks only the header, and so is quick
    /// however many samples the song has.
    ///
    /// # Safety
    /// If the header is a song's, the rest is as it was prepared.
    pub const unsafe fn from_trusted_module(data: &'a Aligned<[u8]>) -> Result<Self, SongError> {
        match Self::by_header(data) {
            Ok(song) if song.header().quirks.has(Quirks::ADPCM) => Err(SongError::NotPrepared),
            other => other,
        }
    }

    /// As [`Song::from_prepared`] for a song that is not recorded music, and links no decoder.
    pub(super) const fn sequenced(data: &'a Aligned<[u8]>) -> Result<Self, SongError> {
        match Self::by_header(data) {
            Ok(song) if !song.holds_its_samples() => Err(SongError::Truncated),
            other => other,
        }
    }

    #[inline]
    const fn by_header(data: &'a Aligned<[u8]>) -> Result<Self, SongError> {
        match data.0.first_chunk() {
            Some(&MAGIC) if data.0.len() >= size_of::<Header>() => {}
            Some(&MAGIC) => return Err(SongError::Truncated),
            _ => return Err(SongError::NotPrepared),
        }
        let song = Self { data, recording: None };
        if !matches!(song.header().version, 1..=VERSION) {
            Err(SongError::OtherVersion)
        } else if song.channels() == 0 || song.channels() > MAX_CHANNELS {
            Err(SongError::NotPrepared)
        } else if song.header().size.get() as usize > data.0.len() {
            Err(SongError::Truncated)
        } else if cfg!(target_endian = "big")
            && song.header().quirks.has(Quirks::SIXTEEN_BIT)
            && !song.header().quirks.has(Quirks::ADPCM)
        {
            Err(SongError::SixteenBit)
        } else {
            Ok(song)
        }
    }

    /// This is checked once, so that no note has to.
    const fn holds_its_samples(&self) -> bool {
        let mut at = size_of::<Header>() + self.header().runs.get() as usize * size_of::<Run>();
        let end = at + self.header().instruments.get() as usize * size_of::<Instrument>();
        if end > self.data.0.len() {
            return false;
        }
        while at < end {
            // SAFETY: the record is in the data and on a word boundary, and `Instrument` is `Pod`.
            let instrument: &Instrument = unsafe { &*self.data.0.as_ptr().add(at).cast() };
            if instrument.offset.get() != Instrument::EMPTY
                && instrument.deep_sample(self.data).is_none()
            {
                return false;
            }
            at += size_of::<Instrument>();
        }
        true
    }

    /// What `include_song!` expands to: the song at `start` in data that it prepared. A failure
    /// is a compile error.
    #[doc(hidden)]
    pub const fn included(data: &'a Aligned<[u8]>, start: usize) -> Self {
        let rest = data.0.split_at(start).1;
        assert!(start.is_multiple_of(4) && rest.len().is_multiple_of(4));
        // SAFETY: `Aligned` is `repr(C)` round the slice, which is whole words on a word boundary.
        let data = unsafe { &*(core::ptr::from_ref(rest) as *const Aligned<[u8]>) };
        match Self::with_driver(data, true) {
            Ok(song) => song,
            Err(SongError::SixteenBit) => panic!("on this machine a song needs `bits = 8`"),
            Err(_) => panic!("tinpan and tinpan-macros differ in version"),
        }
    }

    /// Its name, which may be empty.
    pub fn title(&self) -> &'a str {
        let header = self.header();
        let title = header.title.get(..header.title_bytes.into()).unwrap_or_default();
        str::from_utf8(title).unwrap_or_default()
    }

    /// Whether it is [recorded music](crate::recorded). Its orders are then its seconds.
    pub const fn is_recorded(&self) -> bool {
        self.recording.is_some()
    }

    /// The voices it needs, from 1 to [`MAX_CHANNELS`].
    pub const fn channels(&self) -> usize {
        self.header().channels as usize
    }

    /// The channels that its tracker shows, by which mutes and meters go.
    pub const fn tracker_channels(&self) -> usize {
        match self.header() {
            Header { version: 1, channels, .. } => *channels as usize,
            header => header.tracker_channels as usize,
        }
    }

    /// How loud it plays. At 1024 a voice at full volume has all of full scale, shared between the
    /// speakers. No voice has more than full scale on one speaker.
    pub const fn gain(&self) -> u16 {
        match self.header() {
            Header { version: 1, channels, .. } => shared_gain(*channels as usize),
            header if header.gain.get() > MAX_GAIN => MAX_GAIN,
            header => header.gain.get(),
        }
    }

    const fn narrowing(&self) -> u8 {
        if self.header().version == 1 { 0 } else { self.header().narrowing }
    }

    /// Gives the prepared song in `data` a [gain](Song::gain), and so today's version.
    #[doc(hidden)]
    pub fn set_gain(data: &'a mut Aligned<[u8]>, gain: u16) -> Result<Self, SongError> {
        let song = Song::from_prepared(data)?;
        let (tracker_channels, narrowing) = (song.tracker_channels() as u8, song.narrowing());
        if let Some(Ok(header)) =
            data.0.get_mut(..size_of::<Header>()).map(bytemuck::try_from_bytes_mut::<Header>)
            && header.magic == MAGIC
        {
            let (version, gain) = (VERSION, Le16::new(gain.min(MAX_GAIN)));
            let (codec, reserved) = (if header.version == 1 { 0 } else { header.codec }, [0; _]);
            *header =
                Header { version, gain, tracker_channels, narrowing, codec, reserved, ..*header };
        }
        Self::from_prepared(data)
    }

    /// The length of its order list.
    pub const fn orders(&self) -> usize {
        self.header().orders.get() as usize
    }

    /// The order at which each of its tunes starts: the song itself, then each part of the order
    /// list that no earlier tune reaches. Seek there to play one.
    pub fn subsongs(&self) -> impl Iterator<Item = usize> + use<'a> {
        let runs = self.tables().runs.iter();
        runs.filter(|run| run.flags & Run::OPENS != 0).map(|run| run.order.into())
    }

    /// How long it plays from its start before it ends or repeats, in milliseconds.
    pub const fn duration_ms(&self) -> u32 {
        self.header().duration_ms.get()
    }

    /// The prepared bytes: always whole words, and the same on every machine.
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.data.0.split_at(self.header().size.get() as usize).0
    }

    /// Its samples. Recorded music has none.
    pub fn samples(&self) -> impl Iterator<Item = Sample<'a>> + use<'a> {
        let Tables { instruments, data, .. } = self.tables();
        instruments.iter().filter_map(move |instrument| instrument.deep_sample(data))
    }

    pub(super) const fn header(&self) -> &'a Header {
        // SAFETY: the data is word-aligned and at least a header long, and `Header` is `Pod`.
        // `bytemuck` has no such cast for a `const fn`.
        unsafe { &*self.data.0.as_ptr().cast() }
    }

    pub(super) fn tables(&self) -> Tables<'a> {
        let header = self.header();
        let rest = self.data.0.get(size_of::<Header>()..).unwrap_or_default();
        let (runs, rest) = split_records(rest, header.runs);
        let (instruments, rest) = split_records(rest, header.instruments);
        let (tunings, rest) = split_records(rest, header.tunings);
        let (orders, _) = split_records(rest, header.orders);
        Tables {
            quirks: header.quirks,
            narrowing: self.narrowing(),
            gain: self.gain(),
            data: self.data,
            instruments,
            tunings,
            runs,
            orders,
        }
    }
}

impl fmt::Debug for Song<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Song")
            .field("title", &self.title())
            .field("channels", &self.channels())
            .field("orders", &self.orders())
            .finish_non_exhaustive()
    }
}

/// The parts of a song, found once so that a tick only indexes them.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Tables<'a> {
    pub quirks: Quirks,
    pub narrowing: u8,
    pub gain: u16,
    pub data: &'a Aligned<[u8]>,
    /// Those of the [`Song`] in `data`, which has checked their samples.
    pub instruments: &'a [Instrument],
    pub tunings: &'a [Tuning],
    pub runs: &'a [Run],
    pub orders: &'a [Le16],
}

impl<'a> Tables<'a> {
    pub const EMPTY: Self = Self {
        quirks: Quirks(0),
        narrowing: 0,
        gain: 0,
        data: &Aligned([]),
        instruments: &[],
        tunings: &[],
        runs: &[],
        orders: &[],
    };

    /// Instruments count from 1.
    #[inline]
    pub fn instrument(&self, number: u8) -> Option<&'a Instrument> {
        self.instruments.get(usize::from(number).wrapping_sub(1))
    }

    /// An instrument's sample, of either depth.
    #[inline(always)]
    pub fn sample(&self, number: u16) -> Option<Sample<'a>> {
        self.sample_at_most(number, Depth::Sixteen)
    }

    /// The same in a MOD, whose samples all have 8 bits.
    #[inline(always)]
    pub fn mod_sample(&self, number: u8) -> Option<Sample<'a>> {
        self.sample_at_most(number.into(), Depth::Eight)
    }

    #[inline(always)]
    fn sample_at_most(&self, number: u16, most: Depth) -> Option<Sample<'a>> {
        let it = self.instruments.get(usize::from(number).wrapping_sub(1))?;
        let depth = if most == Depth::Eight { most } else { it.stored_depth() };
        // SAFETY: a song holds the sample of each instrument that is not empty.
        (it.offset.get() != Instrument::EMPTY).then(|| unsafe {
            Sample::in_bytes_unchecked(self.data, it.offset.get() as usize, it.shape(), depth)
        })
    }
}
