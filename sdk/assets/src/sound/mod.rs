//! A sound, as its file has it, and as an effect or as recorded music.

mod bridge;
mod codecs;
#[cfg(feature = "compressed")]
mod compressed;
mod detect;
mod error;
mod music;
mod recording;
mod resample;
mod wav;
mod yamaha;

#[cfg(not(feature = "compressed"))]
mod compressed {
    pub fn read(format: crate::Format, _: &[u8]) -> Result<super::Source, super::SoundError> {
        Err(super::SoundError::NoDecoder(format))
    }
}

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use tinpan::sample::{Depth, SILENCE_8};
use tinpan::{Hertz, LoopDirection, ModError, Song, SoundLayout};

pub use error::{MAX_RATE_HZ, SoundError};
pub use music::MusicOptions;

use crate::{Cause, Error, Foreign, Format, file, stored};
use recording::{MAX_FRAMES, Recording};
use resample::{Plan, resample};

/// Sounds above this rate are brought down to it or below when they are prepared.
pub const MAX_PREPARED_RATE_HZ: u32 = 48_000;

/// The rates that [`SoundFile::resampled`] takes.
pub const RESAMPLED_RATES_HZ: RangeInclusive<u32> = 1000..=MAX_PREPARED_RATE_HZ;

/// What a reader gives.
#[derive(Clone, Debug)]
struct Source {
    recording: Recording,
    bits: u16,
    title: String,
}

impl Source {
    fn new(channels: Vec<Vec<f32>>, rate_hz: u32, bits: u16) -> Result<Self, SoundError> {
        if channels.first().is_none_or(Vec::is_empty) {
            return Err(SoundError::NoFrames);
        }
        if !(1..=MAX_RATE_HZ).contains(&rate_hz) {
            return Err(SoundError::Rate(rate_hz));
        }
        Ok(Self { recording: Recording::new(channels, rate_hz), bits, title: String::new() })
    }
}

/// A sound, read and decoded.
#[derive(Clone, Debug)]
pub struct SoundFile {
    source: Source,
    format: Format,
}

/// Frames in the mixer's form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Frames {
    /// For [`tinpan::Sound::eight_bit`].
    Eight(Vec<u8>),
    /// For [`tinpan::Sound::sixteen_bit`].
    Sixteen(Vec<i16>),
}

/// All that a [`tinpan::Sound`] is made of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PreparedSound {
    /// Laid out by [`PreparedSound::layout`].
    pub data: Frames,
    /// The recording's length.
    pub frames: u32,
    /// Empty if the file gives none.
    pub loop_range: Range<u32>,
    /// Which way the loop is played.
    pub direction: LoopDirection,
    /// The rate that plays it at its own pitch.
    pub rate: Hertz,
}

impl PreparedSound {
    /// How its data is laid out.
    pub fn layout(&self) -> SoundLayout {
        SoundLayout::with_direction(self.frames, self.loop_range.clone(), self.direction)
    }
}

/// What a sound comes to as recorded music.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MusicCost {
    /// The size of the prepared song.
    pub bytes: usize,
    /// The voices that it takes.
    pub voices: usize,
    /// The music against the noise that encoding and decoding add, over four seconds that are
    /// spread through it. There is none for silence.
    pub snr_db: Option<f64>,
}

impl SoundFile {
    /// Reads a WAV, Ogg, FLAC or MP3.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        file::load(path.as_ref(), Self::from_bytes)
    }

    /// As [`SoundFile::load`], from memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Cause> {
        if stored::is_sound(bytes) {
            let sound = Self::from_bytes(&stored::sound(bytes).map_err(Cause::Stored)?)?;
            return Ok(Self { format: Format::Pack, ..sound });
        }
        let (format, bytes) = detect::detect(bytes).ok_or_else(|| foreign(bytes))?;
        let source =
            if format == Format::Wav { wav::read(bytes) } else { compressed::read(format, bytes) };
        Ok(Self { source: source.map_err(Cause::Sound)?, format })
    }

    /// A sample from a module of this format. It loops unless `repeat` is empty.
    pub(crate) fn from_sample(
        frames: &[i16],
        rate_hz: u32,
        repeat: Range<usize>,
        format: Format,
    ) -> Result<Self, SoundError> {
        let levels = frames.iter().map(|&frame| f32::from(frame) / 32768.0).collect();
        let source = Source::new(vec![levels], rate_hz, 16)?;
        let repeat = repeat.start as u32..repeat.end as u32;
        let recording = source.recording.looping(repeat, LoopDirection::Forward);
        Ok(Self { source: Source { recording, ..source }, format })
    }

    /// Whether a file's bytes start as a sound's do.
    pub fn is_sound(bytes: &[u8]) -> bool {
        stored::is_sound(bytes) || stored::song(bytes).is_none() && detect::detect(bytes).is_some()
    }

    /// Whether reading these bytes needs the feature `compressed`.
    pub fn is_compressed(bytes: &[u8]) -> bool {
        detect::detect(bytes).is_some_and(|(it, bytes)| it != Format::Wav || wav::holds_mp3(bytes))
    }

    /// What kind of file it was.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The file's rate.
    pub fn rate_hz(&self) -> u32 {
        self.source.recording.rate.round()
    }

    /// The file's length.
    pub fn frames(&self) -> u32 {
        self.source.recording.frames()
    }

    /// The file's length in seconds.
    pub fn duration_s(&self) -> f64 {
        f64::from(self.frames()) / f64::from(self.rate_hz())
    }

    /// 2 if the file has a left and a right that differ, and otherwise 1.
    pub fn channels(&self) -> usize {
        self.source.recording.channels.len()
    }

    /// The frames of the file's first loop. The end is the first frame after it.
    pub fn loop_range(&self) -> Option<Range<u32>> {
        self.source.recording.loop_range.clone()
    }

    /// Which way the loop is played.
    pub fn loop_direction(&self) -> LoopDirection {
        self.source.recording.direction
    }

    /// The depth that loses the least of the file and wastes nothing.
    pub fn depth(&self) -> Depth {
        if self.source.bits <= 8 { Depth::Eight } else { Depth::Sixteen }
    }

    /// The sound at another rate, with all above half the lower of the two filtered out. At the
    /// mixer's own rate it then plays with no aliasing, even on a machine that does not interpolate.
    ///
    /// With a short loop the rate is slightly less, so that the loop is whole frames and keeps its
    /// pitch.
    pub fn resampled(&self, rate_hz: u32) -> Result<Self, Cause> {
        let recording = at_rate(Cow::Borrowed(&self.source.recording), rate_hz)?;
        let source = Source { recording, bits: self.source.bits, title: self.source.title.clone() };
        Ok(Self { source, format: self.format })
    }

    /// The sound as an effect: in mono, at no more than [`MAX_PREPARED_RATE_HZ`].
    pub fn prepare(&self, depth: Depth) -> PreparedSound {
        let (mono, factor) =
            (self.source.recording.to_mono(), self.rate_hz().div_ceil(MAX_PREPARED_RATE_HZ));
        quantised(&if factor > 1 { resample(&mono, factor.into()) } else { mono }, depth)
    }

    /// The sound as an effect for a mixer that runs at `rate_hz`. If it has a higher rate it is
    /// [resampled](SoundFile::resampled) to that one.
    pub fn prepare_for(&self, depth: Depth, rate_hz: u32) -> Result<PreparedSound, Cause> {
        if self.rate_hz() <= rate_hz || rate_hz > MAX_PREPARED_RATE_HZ {
            return Ok(self.prepare(depth));
        }
        Ok(quantised(&at_rate(Cow::Owned(self.source.recording.to_mono()), rate_hz)?, depth))
    }

    /// The bytes of the sound as a song, for a mixer that reads frames of `depth`.
    pub(crate) fn to_music(&self, depth: Depth, options: MusicOptions) -> Result<Vec<u8>, Cause> {
        let source = &self.source.recording;
        let source =
            if options.is_stereo { Cow::Borrowed(source) } else { Cow::Owned(source.to_mono()) };
        let recording = music::unfolded(at_rate(source, self.music_rate_hz(options))?);
        if recording.frames().div_ceil(recording.rate.round()) > u16::MAX.into() {
            return Err(Cause::Sound(SoundError::TooLong));
        }
        Ok(music::write(&recording, &self.source.title, depth, options.codec))
    }

    /// Its size and its noise as recorded music, without encoding all of it.
    pub fn music_cost(&self, depth: Depth, options: MusicOptions) -> Result<MusicCost, Cause> {
        const EXCERPTS: usize = 16;
        let (source, rate_hz) = (&self.source.recording, self.music_rate_hz(options));
        checked_step(source, rate_hz)?;
        let (frames, voices) =
            (self.frames() as usize, if options.is_stereo { self.channels() } else { 1 });
        let (stride, length) = (frames.div_ceil(EXCERPTS), self.rate_hz().div_ceil(4) as usize);
        let excerpts = |levels: &Vec<f32>| {
            levels.chunks(stride).flat_map(|part| part.iter().take(length).copied()).collect()
        };
        let sample = Recording::new(source.channels.iter().map(excerpts).collect(), self.rate_hz());
        let sample =
            at_rate(Cow::Owned(if voices == 1 { sample.to_mono() } else { sample }), rate_hz)?;
        let powers = sample
            .channels
            .iter()
            .map(|levels| music::powers(levels, rate_hz, depth, options.codec));
        let [signal, noise] = powers.fold([0.0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);

        let (frames, turn) = self.shape_at(rate_hz);
        let stored = match source.direction {
            LoopDirection::Forward => frames,
            direction => turn.end + direction.turn_frames(turn.len() as u32),
        };
        let snr_db = Some(10.0 * (signal / noise).log10()).filter(|snr| snr.is_finite());
        Ok(MusicCost { bytes: music::size(stored, rate_hz, voices, options.codec), voices, snr_db })
    }

    /// The frames that [`SoundFile::prepare_for`] stores, at a rate that it can resample to.
    pub fn stored_frames(&self, rate_hz: u32) -> usize {
        let (frames, loop_range) = self.shape_at(rate_hz.min(self.rate_hz()));
        SoundLayout::with_direction(frames, loop_range, self.loop_direction()).stored_frames()
    }

    /// Its length and its loop once it is resampled.
    fn shape_at(&self, rate_hz: u32) -> (u32, Range<u32>) {
        if rate_hz == self.rate_hz() {
            return (self.frames(), self.loop_range().unwrap_or_default());
        }
        let plan = Plan::new(&self.source.recording, step_to(&self.source.recording, rate_hz));
        (plan.frames, self.loop_range().map_or(0..0, |_| plan.new_loop))
    }

    fn music_rate_hz(&self, options: MusicOptions) -> u32 {
        let (lowest, highest) = RESAMPLED_RATES_HZ.into_inner();
        options.rate_hz.unwrap_or(self.rate_hz().clamp(lowest, highest))
    }
}

fn step_to(recording: &Recording, rate_hz: u32) -> f64 {
    f64::from(recording.rate.to_bits()) / 256.0 / f64::from(rate_hz)
}

fn checked_step(recording: &Recording, rate_hz: u32) -> Result<f64, Cause> {
    if !RESAMPLED_RATES_HZ.contains(&rate_hz) {
        return Err(Cause::Rate(rate_hz));
    }
    let step = step_to(recording, rate_hz);
    let fits = f64::from(recording.frames()) / step <= MAX_FRAMES as f64;
    if fits { Ok(step) } else { Err(Cause::Sound(SoundError::TooLong)) }
}

fn at_rate(recording: Cow<Recording>, rate_hz: u32) -> Result<Recording, Cause> {
    let step = checked_step(&recording, rate_hz)?;
    let is_there = rate_hz == recording.rate.round();
    Ok(if is_there { recording.into_owned() } else { resample(&recording, step) })
}

fn quantised(mono: &Recording, depth: Depth) -> PreparedSound {
    let (frames, rate, direction) = (mono.frames(), mono.rate, mono.direction);
    let loop_range = mono.loop_range.clone().unwrap_or_default();
    let levels = SoundLayout::with_direction(frames, loop_range.clone(), direction)
        .sources()
        .map(|at| at.map_or(0.0, |at| mono.channels[0][at]));
    // The casts saturate.
    let data = match depth {
        Depth::Eight => Frames::Eight(
            levels.map(|it| ((it * 128.0).round() as i8).cast_unsigned() ^ SILENCE_8).collect(),
        ),
        Depth::Sixteen => Frames::Sixteen(levels.map(|it| (it * 32768.0).round() as i16).collect()),
    };
    PreparedSound { data, frames, loop_range, direction, rate }
}

/// Why bytes that are no sound do not load.
fn foreign(file: &[u8]) -> Cause {
    if let Some(foreign) = Foreign::of(file) {
        return Cause::Foreign(foreign);
    }
    Cause::Sound(match Song::prepared_size(file) {
        Err(ModError::Empty) => SoundError::Empty,
        _ if file.starts_with(b"RIFX") => SoundError::Foreign(Some("a big-endian sound")),
        Err(ModError::Foreign(kind)) => SoundError::Foreign(Some(kind)),
        Err(_) => SoundError::Foreign(None),
        Ok(_) => SoundError::Foreign(Some("a MOD song")),
    })
}
