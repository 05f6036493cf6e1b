//! The sound that a machine puts out, computed on the host.

use std::path::Path;

use anyhow::{Result, ensure};
use tinpan::mixer::{Arithmetic, Frame, Interpolation, Nearest, Portable};
use tinpan::sample::Depth;
use tinpan::tracker::{MAX_CHANNELS, Repeat};
use tinpan::{Audio, Hertz, Song};
use tinpan_assets::{SongFile, SongOptions};

/// A multiple of every arithmetic's grid.
const BLOCK_FRAMES: usize = 1024;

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
    has_fast_songs: bool,
    render: fn(&Song, Hertz, usize, usize) -> Result<Vec<i16>>,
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
            has_fast_songs: false,
            render: render::<A, F, I>,
        }
    }

    /// The sound of a stereo kernel whose songs are included with `mixer = Fast`.
    pub const fn with_fast_songs<A: Arithmetic>(rate: Hertz) -> Self {
        Self {
            has_fast_songs: true,
            depth: Depth::Eight,
            ..Self::new::<A, [i16; 2], Nearest>(rate)
        }
    }

    /// Reads a song, and prepares it as the machine stores it, whatever depth `options` has.
    pub fn load(&self, path: &Path, options: SongOptions) -> Result<SongFile> {
        let file = SongFile::load_with(path, SongOptions { depth: self.depth, ..options })?;
        Ok(if self.has_fast_songs { file.for_fast_mixer() } else { file })
    }

    /// The frames in `seconds`, at the whole-number rate that a WAV file states.
    pub fn frames_in(&self, seconds: f64) -> usize {
        (seconds * f64::from(self.rate.round())).round() as usize
    }

    /// Plays a song once, or its first `seconds`. Channels are interleaved and scaled to 16 bits.
    pub fn render(&self, song: &Song, seconds: Option<f64>) -> Result<Vec<i16>> {
        self.render_from(song, 0, seconds)
    }

    /// As [`SoundFormat::render`], from an entry of the order list.
    pub fn render_from(&self, song: &Song, order: usize, seconds: Option<f64>) -> Result<Vec<i16>> {
        (self.render)(
            song,
            self.rate,
            order,
            seconds.map_or(usize::MAX, |limit| self.frames_in(limit)),
        )
    }
}

fn render<A: Arithmetic, F: Frame, I: Interpolation>(
    song: &Song,
    rate: Hertz,
    order: usize,
    mut frames_left: usize,
) -> Result<Vec<i16>> {
    let mut audio = Audio::<_, MAX_CHANNELS>::new(Portable::<A, F, I>::new(), rate);
    audio.set_song_repeat(Repeat::Once);
    audio.try_play_song(song)?;
    ensure!(order == 0 || audio.seek_song(order), "the song has no order {order}");
    let mut samples = Vec::new();
    let mut block = [F::default(); BLOCK_FRAMES];
    while frames_left > 0 && audio.is_song_playing() {
        let frames = audio.render(&mut block).min(frames_left);
        frames_left -= frames;
        for frame in &block[..frames] {
            samples.extend_from_slice(&frame.levels()[..F::CHANNELS]);
        }
    }
    Ok(samples)
}
