//! Settles how loud a song plays, by listening for its peak.

use std::fmt;
use std::str::FromStr;

use tinpan::mixer::UNITY_GAIN;
use tinpan::sample::{Depth, SILENCE_8, Sample};
use tinpan::tracker::format::{MAX_GAIN, shared_gain};
use tinpan::tracker::{Command, MAX_CHANNELS, Player, Repeat, Voices};
use tinpan::{Pan, Song, Volume};

use super::bank::samples;
use super::error::Limit;
use super::openmpt::MixLevels;

/// A full-volume voice of a four-channel MOD has this much of full scale.
const MOD_GAIN: f64 = 0.5;
/// MODs are panned hard, which makes them 2 dB louder than libopenmpt plays them. The other
/// formats get as much.
const HARD_PAN_GAIN: f64 = 1.265;
/// Every tick is sampled at so many points. Those that then seem loudest are sampled closely.
const COARSE_POINTS: usize = 16;
const CLOSE_POINTS: usize = 512;
const CLOSE_TICKS: usize = 300;
/// Where voices meet at their highest depends on the mixer's rounding, so the very loudest ticks
/// are chance. One in so many may clip, by this factor at most.
const TICKS_PER_CLIP: usize = 1000;
const MOST_CLIP: f64 = 1.19;
/// The peak of a song that is turned down or normalised, which leaves the mixer room to round.
const CEILING: f64 = 0.98;

/// How loud a song is to be. It is written as in `include_song!`, and parses from that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// `tracker`: as its pre-amp and master volume ask, turned down only as far as it would clip.
    #[default]
    Tracker,
    /// Such as `6` or `-3`: so many decibels above that. A song that is turned up may clip.
    Decibels(i8),
    /// `normalised`: its peak is at full scale.
    Normalised,
    /// `shared`: its channels share the range by their number, whatever the file asks.
    Shared,
    /// `maxmod`: each voice at full volume has all of full scale, whatever the file asks. Most songs
    /// then clip unless the program turns them down, as they do in Maxmod.
    Maxmod,
}

impl Level {
    const MAX_DECIBELS: u8 = 24;
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tracker => "tracker",
            Self::Decibels(decibels) => return decibels.fmt(f),
            Self::Normalised => "normalised",
            Self::Shared => "shared",
            Self::Maxmod => "maxmod",
        })
    }
}

/// Text that names no [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownLevel;

impl fmt::Display for UnknownLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let most = Level::MAX_DECIBELS;
        write!(
            f,
            "a level is tracker, normalised, shared, maxmod, or whole decibels from -{most} to {most}"
        )
    }
}

impl std::error::Error for UnknownLevel {}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        match (text, text.parse::<i8>()) {
            ("tracker", _) => Ok(Self::Tracker),
            ("normalised" | "normalized", _) => Ok(Self::Normalised),
            ("shared", _) => Ok(Self::Shared),
            ("maxmod", _) => Ok(Self::Maxmod),
            (_, Ok(decibels)) if decibels.unsigned_abs() <= Self::MAX_DECIBELS => {
                Ok(Self::Decibels(decibels))
            }
            _ => Err(UnknownLevel),
        }
    }
}

/// What a song's file asks for. Gains are the part of full scale that a full-volume voice has.
#[derive(Clone, Copy)]
pub struct Wanted {
    gain: f64,
    /// The gain at which it is no quieter than in libopenmpt.
    reference_gain: f64,
    /// The tracker's, up to the last that sounds.
    channels: usize,
}

impl Wanted {
    /// `gain` is relative to a four-channel MOD's.
    pub fn of_module(gain: f64, channels: usize) -> Self {
        Self { gain: MOD_GAIN * gain * HARD_PAN_GAIN, reference_gain: MOD_GAIN * gain, channels }
    }

    /// The most that the song's gain can come to at `level`.
    pub fn most(self, level: Level) -> f64 {
        match level {
            Level::Tracker => self.gain,
            Level::Decibels(decibels) => self.gain * 10f64.powf(f64::from(decibels) / 20.0),
            Level::Shared => MOD_GAIN,
            Level::Maxmod => 1.0,
            Level::Normalised => f64::from(u16::MAX),
        }
    }

    pub fn of_mod(channels: usize) -> Self {
        let gain = MOD_GAIN * MixLevels::Compatible.gain((256 / channels).clamp(32, 128), channels);
        Self { gain, reference_gain: gain, channels }
    }
}

/// Gives the prepared song in `words` its gain.
pub fn set(words: &mut [u32], level: Level, wanted: Wanted) {
    let song = super::as_song(words);
    let (mut gain, widest) = match level {
        Level::Shared => (f64::from(shared_gain(wanted.channels)) / f64::from(UNITY_GAIN), 0.0),
        Level::Maxmod => (wanted.most(level), 0.0),
        Level::Normalised => unclipped(&song, f64::INFINITY, 0.0),
        Level::Tracker | Level::Decibels(_) => unclipped(&song, wanted.gain, wanted.reference_gain),
    };
    if let Level::Decibels(decibels) = level {
        gain *= 10f64.powf(f64::from(decibels) / 20.0);
    }
    // A voice cannot be louder on one speaker than its sample is, but quiet samples can be raised.
    let excess = (gain * widest).max(gain * f64::from(UNITY_GAIN) / f64::from(MAX_GAIN));
    if excess > 1.0 && widest != 0.0 {
        gain /= f64::from(amplify(words, excess.ceil() as i32));
    }
    if !matches!(level, Level::Decibels(1..)) {
        gain = gain.min(1.0 / widest);
    }
    let gain = if gain.is_finite() { gain } else { wanted.gain };
    Song::set_gain(super::as_buffer(words), (gain * f64::from(UNITY_GAIN)) as u16)
        .expect("it is prepared");
}

/// The highest gain up to `most` at which the song does not clip, and the most that any voice has
/// on one speaker at a gain of 1. Subsongs may be mere scraps, so they do not take it below `least`.
fn unclipped(song: &Song, most: f64, least: f64) -> (f64, f64) {
    let (voices, ticks_left) = (Vec::new(), Limit::TICKS.most());
    let (mut gain, mut meter) =
        (most, Meter { song: song.as_bytes(), voices, widest: 0.0, ticks_left });
    for (index, order) in song.subsongs().enumerate() {
        let peak = meter.peak(song, order, 1.0 / gain);
        let highest = if peak * gain > 1.0 { CEILING / peak } else { gain };
        gain = gain.min(if index == 0 { highest } else { highest.max(least) });
    }
    (gain, meter.widest)
}

/// Multiplies every sample by up to `most`, as far as none clips, and gives the factor.
fn amplify(words: &mut [u32], most: i32) -> i32 {
    let song = super::as_song(words);
    let mut parts: Vec<_> = samples(&song).map(|(_, bytes, depth)| (bytes, depth)).collect();
    parts.sort_by_key(|(range, _)| range.start);
    parts.dedup();
    let bytes = &mut super::as_buffer(words).0;
    let frames = parts
        .iter()
        .flat_map(|(range, depth)| range.clone().step_by(1 << *depth as u8).map(|at| (at, *depth)));
    let peak = frames.clone().map(|(at, depth)| frame(bytes, at, depth).abs()).max().unwrap_or(0);
    let factor = most.min(i32::from(i16::MAX) / peak.max(1)).max(1);
    for (at, depth) in frames {
        let [low, high, ..] = (frame(bytes, at, depth) * factor).to_le_bytes();
        match depth {
            Depth::Eight => bytes[at] = high ^ SILENCE_8,
            Depth::Sixteen => bytes[at..at + 2].copy_from_slice(&[low, high]),
        }
    }
    factor
}

/// On a 16-bit scale.
fn frame(bytes: &[u8], at: usize, depth: Depth) -> i32 {
    match depth {
        Depth::Eight => ((bytes[at] ^ SILENCE_8) as i8 as i32) << 8,
        Depth::Sixteen => (bytes[at + 1] as i8 as i32) << 8 | bytes[at] as i32,
    }
}

/// A sample's place in the song, and its loop, whose end is the sample's.
#[derive(Clone, Copy)]
struct Source {
    at: usize,
    depth: Depth,
    end: f64,
    loop_frames: f64,
}

#[derive(Clone, Copy, Default)]
struct Voice {
    source: Option<Source>,
    position: f64,
    rate_hz: f64,
    volume: f64,
    pan: f64,
}

impl Voice {
    fn gains(&self) -> [f64; 2] {
        [self.volume * (1.0 - self.pan), self.volume * self.pan]
    }

    /// Where it will be in so many seconds, unless it has ended by then.
    fn position_after(&self, source: &Source, seconds: f64) -> Option<f64> {
        let position = self.position + self.rate_hz * seconds;
        match position - source.end {
            ..0.0 => Some(position),
            _ if source.loop_frames == 0.0 => None,
            past => Some(source.end - source.loop_frames + past % source.loop_frames),
        }
    }
}

/// Voices that mix only as much as it takes to find their peak. A whole mix would slow every build.
struct Meter<'a> {
    song: &'a [u8],
    voices: Vec<Voice>,
    widest: f64,
    /// A MOD's loops can make it last for days.
    ticks_left: usize,
}

impl<'a> Meter<'a> {
    /// The peak of the tune at `order` at a gain of 1. Ticks that cannot pass `floor` are not mixed.
    fn peak(&mut self, song: &Song<'a>, order: usize, floor: f64) -> f64 {
        let mut player = Player::<MAX_CHANNELS>::new();
        player.set_repeat(Repeat::Once);
        player.start(song).expect("it has as many voices as a song can");
        player.seek(order);
        self.voices = vec![Voice::default(); song.channels()];
        let (mut loudest, mut ticks) = (Vec::new(), 0);
        let keep_loudest = |ticks: &mut Vec<(f64, _, _)>| {
            ticks.sort_by(|a, b| b.0.total_cmp(&a.0));
            ticks.truncate(CLOSE_TICKS);
        };
        while self.ticks_left != 0
            && let Some(tempo) = player.tick(self)
        {
            (ticks, self.ticks_left) = (ticks + 1, self.ticks_left - 1);
            let seconds = 2.5 / f64::from(tempo);
            let (mut sounding, mut reach) = (Vec::new(), [0.0; 2]);
            for voice in &mut self.voices {
                let Some(source) = voice.source else { continue };
                let [left, right] = voice.gains();
                (reach, self.widest) =
                    ([reach[0] + left, reach[1] + right], self.widest.max(left).max(right));
                sounding.extend((voice.volume != 0.0).then_some(*voice));
                match voice.position_after(&source, seconds) {
                    Some(position) => voice.position = position,
                    None => voice.source = None,
                }
            }
            if reach[0].max(reach[1]) > floor {
                loudest.push((
                    self.tick_peak::<COARSE_POINTS>(&sounding, seconds),
                    sounding,
                    seconds,
                ));
            }
            if loudest.len() == 2 * CLOSE_TICKS {
                keep_loudest(&mut loudest);
            }
        }
        keep_loudest(&mut loudest);
        let closely = |(coarse, voices, seconds): &(f64, Vec<_>, _)| {
            coarse.max(self.tick_peak::<CLOSE_POINTS>(voices, *seconds))
        };
        let mut peaks: Vec<_> = loudest.iter().map(closely).collect();
        peaks.sort_by(|a, b| b.total_cmp(a));
        let peak = |rank: usize| peaks.get(rank).copied().unwrap_or(0.0);
        peak(ticks / TICKS_PER_CLIP).max(peak(0) / MOST_CLIP)
    }

    fn tick_peak<const POINTS: usize>(&self, voices: &[Voice], seconds: f64) -> f64 {
        let mut sums = [[0.0f64; 2]; POINTS];
        for voice in voices {
            let (Some(source), [left, right]) = (&voice.source, voice.gains()) else { continue };
            for (point, sum) in sums.iter_mut().enumerate() {
                let Some(position) =
                    voice.position_after(source, seconds * point as f64 / POINTS as f64)
                else {
                    break;
                };
                let at = source.at + ((position as usize) << source.depth as u8);
                let value = frame(self.song, at, source.depth) as f64;
                *sum = [sum[0] + value * left, sum[1] + value * right];
            }
        }
        sums.as_flattened().iter().fold(0.0, |peak, sum| sum.abs().max(peak)) / 32768.0
    }

    fn source(&self, sample: &Sample) -> Source {
        let shape = sample.shape();
        Source {
            at: sample.address(0).addr() - self.song.as_ptr().addr(),
            depth: sample.depth(),
            end: (shape.loop_start + shape.loop_frames).into(),
            loop_frames: shape.loop_frames.into(),
        }
    }
}

impl<'a> Voices<'a> for Meter<'a> {
    fn command(&mut self, index: usize, command: Command<'a>) {
        let mut voice = self.voices[index];
        match command {
            Command::Start { sample, offset } => {
                (voice.source, voice.position) = (Some(self.source(&sample)), offset.into())
            }
            // Early by a turn of the old loop at most, which does not matter to a peak.
            Command::Swap(sample) => {
                voice.source = sample.map(|it| self.source(&it));
                voice.position = voice.source.map_or(0.0, |it| it.end);
            }
            Command::Stop => voice.source = None,
            Command::Pitch(rate) => voice.rate_hz = f64::from(rate.to_bits()) / 256.0,
            Command::Volume(volume) => {
                voice.volume = f64::from(volume.level()) / f64::from(Volume::FULL.level())
            }
            Command::Pan(pan) => voice.pan = f64::from(pan.place() - Pan::LEFT.place()) / 256.0,
        }
        self.voices[index] = voice;
    }
}
