//! A song that owns its prepared data.
//!
//! The core crate prepares a MOD. The other formats are read into a `module`, whose order list is
//! followed (`traversal`) and played by its tracker's rules (`perform`). The notes are then given
//! voices (`allocation`) and packed into tracks (`writer`).

mod allocation;
mod bank;
mod compression;
mod error;
mod fields;
mod filter;
mod it;
mod job;
mod letters;
mod level;
mod module;
mod named;
mod omission;
mod openmpt;
mod perform;
mod playhead;
mod record;
mod resample;
mod s3m;
mod sample;
mod steps;
mod traversal;
mod upgrade;
mod wave;
mod writer;
mod xm;

use std::fmt;
use std::path::Path;

use tinpan::Song;
use tinpan::mixer::{MAX_RATE, MIN_RATE, UNITY_GAIN};
use tinpan::sample::{Aligned, Depth};
use tinpan::tracker::{Conventions, MAX_CHANNELS, Timing};

pub use bank::SongBank;
pub use error::ModuleError;
use level::Wanted;
pub use level::{Level, UnknownLevel};
pub use omission::Omission;
use perform::Performance;

use crate::{Cause, Error, Foreign, Format, MusicOptions, SoundFile, StoredError, file};

const MOD_TAG: std::ops::Range<usize> = 1080..1084;

/// How to prepare a song.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SongOptions {
    /// No sample is stored deeper than this. By default each keeps its own depth.
    pub depth: Depth,
    /// For a MOD; the other formats have only one.
    pub timing: Timing,
    /// In a MOD or an XM, `EFx` is the only marker, as it is for Maxmod.
    pub efx_marks: bool,
    /// How far from its speaker each channel starts, where 128 is the centre. It is for a MOD, and an
    /// S3M that sets no pans of its own.
    pub narrowing: Option<u8>,
    /// How loud a module is to be.
    pub level: Level,
    /// The most voices that an XM, S3M or IT may take, from 1 to 64. Quiet notes make way.
    pub voices: usize,
    /// For a sound, which becomes recorded music.
    pub music: MusicOptions,
    /// The rate, from 4000 to 192,000, of a slow machine with 8-bit output. The notes of an XM, S3M
    /// or IT that play longest are then resampled to it, which takes up to as many bytes again as
    /// its samples, but from 96 to 512 KB. What 8 bits cannot carry is left out.
    pub output_hz: Option<u32>,
}

impl Default for SongOptions {
    fn default() -> Self {
        Self {
            depth: Depth::Sixteen,
            timing: Timing::Detect,
            efx_marks: false,
            narrowing: None,
            level: Level::Tracker,
            voices: MAX_CHANNELS,
            music: MusicOptions::default(),
            output_hz: None,
        }
    }
}

/// A song, read and prepared.
#[derive(Clone)]
pub struct SongFile {
    /// Words, so that the bytes are aligned.
    prepared: Box<[u32]>,
    format: Format,
    channels: usize,
    omissions: Vec<Omission>,
}

/// An XM, S3M or IT, packed.
struct Prepared {
    bytes: Vec<u8>,
    channels: usize,
    wanted: Wanted,
    omissions: Vec<Omission>,
}

impl Prepared {
    fn new(mut performance: Performance, options: SongOptions) -> Result<Self, ModuleError> {
        if let Some(hertz) = options.output_hz {
            let hertz = hertz.clamp(MIN_RATE.round(), MAX_RATE.round());
            let gain = Wanted::of_module(performance.module.gain, 1).most(options.level);
            resample::for_output(&mut performance, hertz.into(), gain);
        }
        let bytes = writer::prepare(&performance, options.depth)?;
        let Performance { module, tracks, omissions, .. } = performance;
        let sounding = tracks.iter().flatten().flatten().map(|note| usize::from(note.channel) + 1);
        let wanted = Wanted::of_module(module.gain, sounding.max().unwrap_or(1));
        Ok(Self { bytes, channels: module.channels, wanted, omissions })
    }
}

impl SongFile {
    /// Reads and prepares a MOD, XM, S3M or IT, or a sound as recorded music. A pack or a
    /// prepared song of any released version is brought to today's.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(path, SongOptions::default())
    }

    /// As [`SongFile::load`], with options.
    pub fn load_with(path: impl AsRef<Path>, options: SongOptions) -> Result<Self, Error> {
        file::load(path.as_ref(), |bytes| Self::from_bytes_with(bytes, options))
    }

    /// As [`SongFile::load`], from memory.
    pub fn from_bytes(module: &[u8]) -> Result<Self, Cause> {
        Self::from_bytes_with(module, SongOptions::default())
    }

    /// As [`SongFile::load_with`], from memory.
    pub fn from_bytes_with(module: &[u8], options: SongOptions) -> Result<Self, Cause> {
        if SoundFile::is_sound(module) {
            return Self::from_sound(&SoundFile::from_bytes(module)?, options);
        }
        if let Some(song) = crate::stored::song(module) {
            return song.and_then(|song| Self::from_stored(song, options)).map_err(Cause::Stored);
        }
        let (format, recorded) = if xm::is_xm(module) {
            (Format::Xm, xm::prepare(module, options))
        } else if s3m::is_s3m(module) {
            (Format::S3m, s3m::prepare(module, options))
        } else if it::is_it(module) && Song::prepared_size(module).is_err() {
            // A MOD starts with its title, which may be these four letters too.
            (Format::It, it::prepare(module, options))
        } else {
            return Self::from_mod(module, options);
        };
        let Prepared { bytes, channels, wanted, omissions } = recorded.map_err(Cause::Module)?;
        let mut prepared = to_words(&bytes);
        level::set(&mut prepared, options.level, wanted);
        Ok(Self { prepared, format, channels, omissions })
    }

    fn from_stored(song: &[u8], options: SongOptions) -> Result<Self, StoredError> {
        let prepared = upgrade::upgrade(song, options.depth)?;
        let song = as_song(&prepared);
        if options.level != Level::default() || song.channels() > options.voices {
            return Err(StoredError::Settled);
        }
        let channels = song.tracker_channels();
        Ok(Self { prepared, format: Format::Pack, channels, omissions: Vec::new() })
    }

    /// Encodes a sound as recorded music.
    pub fn from_sound(sound: &SoundFile, options: SongOptions) -> Result<Self, Cause> {
        let song = sound.to_music(options.depth, options.music)?;
        Ok(Self::from_music(&song, sound.format(), sound.channels()))
    }

    /// Takes the result of a [`Job::Music`](crate::job::Job::Music).
    #[doc(hidden)]
    pub fn from_music(song: &[u8], format: Format, channels: usize) -> Self {
        Self { prepared: to_words(song), format, channels, omissions: Vec::new() }
    }

    fn from_mod(module: &[u8], options: SongOptions) -> Result<Self, Cause> {
        let SongOptions { timing, efx_marks, narrowing, .. } = options;
        let conventions = Conventions { timing, efx_marks, narrowing: narrowing.unwrap_or(0) };
        let size = Song::prepared_size_timed(module, conventions);
        // A tagged MOD's title can be anything. With no tag, the signature is the better sign.
        let is_tagged = module.get(MOD_TAG).is_some_and(|tag| tag.iter().all(u8::is_ascii_graphic));
        if let Some(foreign) = Foreign::of(module).filter(|_| size.is_err() || !is_tagged) {
            return Err(Cause::Foreign(foreign));
        }
        let mut prepared = vec![0u32; size.map_err(Cause::Mod)?.div_ceil(4)].into_boxed_slice();
        let song = Song::from_mod_timed(module, conventions, as_buffer(&mut prepared));
        let channels = song.map_err(Cause::Mod)?.tracker_channels();
        level::set(&mut prepared, options.level, Wanted::of_mod(channels));
        Ok(Self { prepared, format: Format::Mod, channels, omissions: Vec::new() })
    }

    /// The same with [seven-bit samples](Song::to_seven_bits).
    ///
    /// # Panics
    /// If it was loaded with 16-bit samples.
    #[must_use]
    pub fn with_seven_bits(mut self) -> Self {
        if !self.song().is_recorded() {
            Song::to_seven_bits(as_buffer(&mut self.prepared)).expect("its samples have 8 bits");
        }
        self
    }

    /// The same as `mixer = Fast` prepares it. A song of up to four voices gets seven-bit samples,
    /// unless it is so loud that they could not reach its level. The others gain nothing by them.
    ///
    /// # Panics
    /// If it was loaded with 16-bit samples.
    #[must_use]
    pub fn for_fast_mixer(self) -> Self {
        let song = self.song();
        if song.channels() <= 4 && song.gain() <= UNITY_GAIN / 2 {
            self.with_seven_bits()
        } else {
            self
        }
    }

    /// The song, to play or to store.
    pub fn song(&self) -> Song<'_> {
        as_song(&self.prepared)
    }

    /// What kind of file it was.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The file's channels. The song needs only as many voices as sound at once.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// What the file asks for that is not played as written.
    pub fn omissions(&self) -> &[Omission] {
        &self.omissions
    }

    /// Seconds from its start until it ends or repeats.
    pub fn duration_s(&self) -> f64 {
        f64::from(self.song().duration_ms()) / 1000.0
    }
}

fn to_words(bytes: &[u8]) -> Box<[u32]> {
    bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect()
}

fn as_song(words: &[u32]) -> Song<'_> {
    let data = Aligned::from_bytes(bytemuck::cast_slice(words)).expect("words are aligned");
    Song::from_prepared(data).expect("it was prepared on loading")
}

fn as_buffer(words: &mut [u32]) -> &mut Aligned<[u8]> {
    Aligned::from_bytes_mut(bytemuck::cast_slice_mut(words)).expect("words are aligned")
}

impl fmt::Debug for SongFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SongFile").field(&self.song()).finish()
    }
}
