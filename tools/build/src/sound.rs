//! The sound that a machine puts out, computed on the host.

use std::path::Path;

use anyhow::{Result, ensure};
use tinpan::mixer::{Arithmetic, Frame, Interpolation, Kernel, Nearest, Portable, Wide};
use tinpan::recorded::Codec;
use tinpan::sample::Depth;
use tinpan::tracker::{MAX_CHANNELS, Repeat};
use tinpan::{Audio, Hertz, Song};
use tinpan_assets::{MAX_PREPARED_RATE_HZ, MusicOptions, SongFile, SongOptions};
use tinpan_atari_st_reference::{Paired, PortablePairs, RingBuffer};
use tinpan_pico_reference as pwm;

/// A multiple of every arithmetic's grid.
const BLOCK_FRAMES: usize = 1024;

/// The rate at which the STE's fast mixer plays sounds.
const FAST_STORED_RATE_HZ: u32 = 12_517;

/// Takes each block of a render in turn.
type Sink<'s> = &'s mut dyn FnMut(&[i16]) -> Result<()>;

/// A mixer's arithmetic, frame type, interpolation and rate.
#[derive(Clone, Copy, Debug)]
pub struct SoundFormat {
    /// Frames per second.
    pub rate: Hertz,
    /// 1 or 2.
    pub channels: usize,
    /// Whether it interpolates between sample frames.
    pub is_linear: bool,
    /// The deepest that its songs store their samples: no deeper than its output.
    pub depth: Depth,
    /// Whether recorded music keeps two channels by default.
    pub has_stereo_music: bool,
    /// The rate that its songs are resampled for, if its kernel gains by that.
    pub song_rate_hz: Option<u32>,
    music_codec: Codec,
    has_fast_songs: bool,
    render: fn(&Song, Hertz, usize, usize, Sink) -> Result<()>,
}

impl SoundFormat {
    /// The sound of any kernel that `Portable<A, F, I>` specifies.
    pub const fn new<A: Arithmetic, F: Frame, I: Interpolation>(rate: Hertz) -> Self {
        let depth = if size_of::<F>() == F::CHANNELS { Depth::Eight } else { Depth::Sixteen };
        Self {
            rate,
            channels: F::CHANNELS,
            is_linear: I::LINEAR,
            depth,
            has_stereo_music: size_of::<F>() == size_of::<[i16; 2]>(),
            song_rate_hz: if A::UNIT_STEP_SNAP == 0 { None } else { Some(rate.round()) },
            music_codec: Codec::Tinpan,
            has_fast_songs: false,
            render: render::<A, F, I>,
        }
    }

    /// The sound of the STE's fast mixer, with blocks of so many frames.
    pub const fn of_pairs<const BLOCK: usize>() -> Self {
        Self {
            has_fast_songs: true,
            render: render_pairs::<BLOCK>,
            ..Self::new::<Paired<BLOCK>, [i8; 2], Nearest>(Paired::<BLOCK>::RATE)
        }
    }

    /// The sound of the Pico, whose PWM has fewer levels than a sample has.
    pub const fn of_pwm() -> Self {
        Self { render: render_pwm, ..Self::new::<Wide, [i16; 2], Nearest>(pwm::RATE) }
    }

    /// The same, for a machine with too little room or time for recorded music in stereo.
    #[must_use]
    pub const fn with_mono_music(self) -> Self {
        Self { has_stereo_music: false, ..self }
    }

    /// The same, for a machine whose sound chip decodes recorded music.
    #[must_use]
    pub const fn with_music_codec(self, music_codec: Codec) -> Self {
        Self { music_codec, ..self }
    }

    /// The highest rate at which the machine stores a sound by default.
    pub fn stored_rate_hz(&self) -> u32 {
        let highest = if self.has_fast_songs { FAST_STORED_RATE_HZ } else { MAX_PREPARED_RATE_HZ };
        self.rate.round().min(highest)
    }

    /// How the machine stores recorded music by default.
    pub fn music(&self) -> MusicOptions {
        MusicOptions {
            rate_hz: Some(self.stored_rate_hz()),
            is_stereo: self.has_stereo_music,
            codec: self.music_codec,
        }
    }

    /// Reads a song, and prepares it as the machine stores it, whatever depth, rate and music
    /// `options` has.
    pub fn load(&self, path: &Path, options: SongOptions) -> Result<SongFile> {
        let file = SongFile::load_with(
            path,
            SongOptions {
                depth: self.depth,
                music: self.music(),
                output_hz: self.song_rate_hz,
                ..options
            },
        )?;
        Ok(if self.has_fast_songs { file.for_fast_mixer() } else { file })
    }

    /// The frames in `seconds`, at the whole-number rate that a WAV file states.
    pub fn frames_in(&self, seconds: f64) -> usize {
        (seconds * f64::from(self.rate.round())).round() as usize
    }

    /// Plays a song once, or its first `seconds`. Channels are interleaved and scaled to 16 bits.
    pub fn render(&self, song: &Song, seconds: Option<f64>) -> Result<Vec<i16>> {
        let mut samples = Vec::new();
        self.stream(song, 0, seconds, &mut |block| {
            samples.extend_from_slice(block);
            Ok(())
        })?;
        Ok(samples)
    }

    /// The number of samples that [`SoundFormat::render`] gives.
    pub fn rendered_samples(&self, song: &Song, seconds: Option<f64>) -> Result<usize> {
        let mut samples = 0;
        self.stream(song, 0, seconds, &mut |block| {
            samples += block.len();
            Ok(())
        })?;
        Ok(samples)
    }

    /// As [`SoundFormat::render`], from an entry of the order list, and a block at a time.
    pub fn stream(
        &self,
        song: &Song,
        order: usize,
        seconds: Option<f64>,
        sink: Sink,
    ) -> Result<()> {
        let frames = seconds.map_or(usize::MAX, |limit| self.frames_in(limit));
        (self.render)(song, self.rate, order, frames, sink)
    }
}

fn render<A: Arithmetic, F: Frame, I: Interpolation>(
    song: &Song,
    rate: Hertz,
    order: usize,
    mut frames_left: usize,
    sink: Sink,
) -> Result<()> {
    let mut audio = cued(Portable::<A, F, I>::new(), song, rate, order)?;
    let mut samples = Vec::new();
    let mut block = [F::default(); BLOCK_FRAMES];
    while frames_left > 0 && audio.is_song_playing() {
        let frames = audio.render(&mut block).min(frames_left);
        frames_left -= frames;
        samples.clear();
        for frame in &block[..frames] {
            samples.extend_from_slice(&frame.levels()[..F::CHANNELS]);
        }
        sink(&samples)?;
    }
    Ok(())
}

fn render_pwm(song: &Song, rate: Hertz, order: usize, frames: usize, sink: Sink) -> Result<()> {
    render::<Wide, [i16; 2], Nearest>(song, rate, order, frames, &mut |block| {
        sink(&Vec::from_iter(block.iter().map(|&sample| pwm::sample(pwm::level(sample)))))
    })
}

fn render_pairs<const BLOCK: usize>(
    song: &Song,
    rate: Hertz,
    order: usize,
    mut frames_left: usize,
    sink: Sink,
) -> Result<()> {
    let mut audio = cued(PortablePairs::<BLOCK>::new(), song, rate, order)?;
    let (mut memory, mut frames) = (Box::new_uninit(), Vec::new());
    let ring = RingBuffer::new(&mut memory);
    while frames_left > 0 {
        frames.clear();
        ring.hear(&mut audio, |frame| frames.push(frame));
        // A song ends on a tick, and so as one of these turns starts.
        if !audio.is_song_playing() {
            break;
        }
        frames.truncate(frames_left);
        frames_left -= frames.len();
        sink(frames.as_flattened())?;
    }
    Ok(())
}

/// An engine that is about to play `song` once, from `order`.
fn cued<'a, K: Kernel>(
    kernel: K,
    song: &Song<'a>,
    rate: Hertz,
    order: usize,
) -> Result<Audio<'a, K, MAX_CHANNELS>> {
    let mut audio = Audio::new(kernel, rate);
    audio.set_song_repeat(Repeat::Once);
    audio.try_play_song(song)?;
    ensure!(order == 0 || audio.seek_song(order), "the song has no order {order}");
    Ok(audio)
}
