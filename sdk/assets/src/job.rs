//! Preparing a file as a job that one program can hand to another.
//!
//! The macros are compiled without optimisation and without decoders, so that no project waits for
//! those. They hand long or encoded files to a program that has both. `PROGRAM prepare WORDS... PATH`
//! reads the file on its input, and writes the [result](Prepared::to_bytes) on its output.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use tinpan::recorded::Codec;
use tinpan::sample::Depth;
use tinpan::{Hertz, LoopDirection};

use crate::picture::{ImageOptions, Picture};
use crate::{Cause, Frames, MeshRequest, MusicOptions, PreparedSound};
use crate::{SongFile, SongOptions, SoundFile};

/// The variable that names such a program. The `tinpan` command sets it to itself.
pub const PROGRAM_VARIABLE: &str = "TINPAN_PREPARER";

/// The exit status that means a bad file, whose cause is on the standard error. After any other
/// failure, another program may still do the job.
pub const REFUSED: u8 = 3;

/// This crate's source, from which such a program can be built.
pub const CRATE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// Tells this code from any other that might be asked to do a job.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-", env!("TINPAN_ASSETS_SOURCE"));

/// What to make of a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    /// A [`PreparedImage`](crate::picture::PreparedImage), as bytes.
    Image(ImageOptions),
    /// A mesh's warnings, each with a zero after it, and then its Rust source.
    Mesh(MeshRequest),
    /// What [`SongFile::from_job_result`] takes.
    Module(SongOptions),
    /// A prepared song.
    Music(Depth, MusicOptions),
    /// A [`PreparedSound`], which [`read_sound`] reads back.
    Effect {
        /// The depth to store.
        depth: Depth,
        /// A file of eight bits is stored with those, whatever `depth` is.
        may_be_shallower: bool,
        /// The rate to store.
        rate_hz: u32,
        /// A file of a lower rate keeps it.
        may_be_slower: bool,
    },
}

/// The result of a job.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prepared {
    /// What each kind of [`Job`] says.
    pub bytes: Vec<u8>,
    /// The other files that it depends on.
    pub sources: Vec<PathBuf>,
}

impl From<Vec<u8>> for Prepared {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, sources: Vec::new() }
    }
}

impl Prepared {
    /// Each source's path with a zero after it, one more zero, and then the bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let paths: String = self.sources.iter().map(|it| format!("{}\0", it.display())).collect();
        [paths.as_bytes(), &[0], &self.bytes].concat()
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(mut rest: &[u8]) -> Option<Self> {
        let mut sources = Vec::new();
        loop {
            let path = std::ffi::CStr::from_bytes_until_nul(rest).ok()?.to_str().ok()?;
            rest = &rest[path.len() + 1..];
            if path.is_empty() {
                return Some(Self { bytes: rest.to_vec(), sources });
            }
            sources.push(path.into());
        }
    }
}

impl Job {
    /// Whether `file` is known to take a decoder that the macros lack. A job that finds so only as it
    /// runs fails with [`Cause::NeedsDecoder`].
    pub fn needs_decoder(&self, file: &[u8]) -> bool {
        match self {
            Self::Image(_) => true,
            Self::Mesh(_) => crate::mesh::is_gltf(file),
            Self::Module(_) => false,
            Self::Music(..) | Self::Effect { .. } => SoundFile::is_compressed(file),
        }
    }

    /// Does it here, for a `file` that was read from `path`.
    pub fn run(&self, file: &[u8], path: &Path) -> Result<Prepared, Cause> {
        match *self {
            Self::Image(ref options) => {
                Ok(Picture::decode(file)?.prepare(options)?.to_bytes().into())
            }
            Self::Mesh(ref request) => request.run(file, path),
            Self::Module(options) => {
                Ok(SongFile::from_bytes_with(file, options)?.to_job_result().into())
            }
            Self::Music(depth, options) => {
                Ok(SoundFile::from_bytes(file)?.to_music(depth, options)?.into())
            }
            Self::Effect { depth, may_be_shallower, rate_hz, may_be_slower } => {
                let sound = SoundFile::from_bytes(file)?;
                let is_shallow = may_be_shallower && sound.depth() == Depth::Eight;
                let depth = if is_shallow { Depth::Eight } else { depth };
                let sound = if may_be_slower {
                    sound.prepare_for(depth, rate_hz)?
                } else {
                    sound.resampled(rate_hz)?.prepare(depth)
                };
                Ok(write_sound(sound).into())
            }
        }
    }

    /// The words that follow `prepare`: the version of this code, the kind of job, and its options.
    pub fn words(&self) -> Vec<String> {
        let text = |numbers: &[u32]| numbers.iter().map(u32::to_string).collect::<Vec<_>>();
        let (kind, options) = match *self {
            Self::Image(ref options) => ("image", text(&options.to_numbers())),
            Self::Mesh(ref request) => ("mesh", request.words().to_vec()),
            Self::Module(options) => ("module", options.to_words()),
            Self::Music(depth, MusicOptions { rate_hz, is_stereo, codec }) => {
                let (rate_hz, has_rate) = (rate_hz.unwrap_or(0), rate_hz.is_some());
                (
                    "music",
                    text(&[depth as u32, rate_hz, has_rate.into(), is_stereo.into(), codec as u32]),
                )
            }
            Self::Effect { depth, may_be_shallower, rate_hz, may_be_slower } => (
                "effect",
                text(&[depth as u32, rate_hz, may_be_shallower.into(), may_be_slower.into()]),
            ),
        };
        [VERSION.into(), kind.into()].into_iter().chain(options).collect()
    }

    fn from_words(words: &[String]) -> Option<Self> {
        let [_, kind, options @ ..] = words else { return None };
        let numbers: Vec<u32> = options.iter().filter_map(|word| word.parse().ok()).collect();
        let depth = |number| if number == 0 { Depth::Eight } else { Depth::Sixteen };
        let job = match (kind.as_str(), &numbers[..]) {
            ("image", numbers) => Self::Image(ImageOptions::from_numbers(numbers.try_into().ok()?)),
            ("mesh", _) => {
                Self::Mesh(options.iter().try_fold(MeshRequest::default(), |all, it| all.with(it))?)
            }
            ("module", _) => Self::Module(SongOptions::from_words(options)?),
            ("music", &[deep, rate_hz, has_rate, stereo, codec]) => {
                let rate_hz = (has_rate != 0).then_some(rate_hz);
                let codec = if codec == 0 { Codec::Tinpan } else { Codec::Yamaha };
                Self::Music(depth(deep), MusicOptions { rate_hz, is_stereo: stereo != 0, codec })
            }
            ("effect", &[deep, rate_hz, shallower, slower]) => Self::Effect {
                depth: depth(deep),
                may_be_shallower: shallower != 0,
                rate_hz,
                may_be_slower: slower != 0,
            },
            _ => return None,
        };
        (job.words() == words).then_some(job)
    }
}

/// For a program that starts builds. Does a job if it was started for one, and gives its exit code.
/// Otherwise it has the macros of those builds come to it with theirs.
///
/// # Safety
/// The program has no other thread.
pub unsafe fn serve_or_offer() -> Option<ExitCode> {
    if std::env::args_os().nth(1).is_some_and(|command| command == "prepare") {
        return Some(serve(&std::env::args().skip(2).collect::<Vec<_>>()));
    }
    // SAFETY: the caller's promise.
    unsafe { std::env::set_var(PROGRAM_VARIABLE, std::env::current_exe().ok()?) };
    None
}

/// The whole of a program that does a job, whose `arguments` are its words and then its file's path.
pub fn serve(arguments: &[String]) -> ExitCode {
    let mut file = Vec::new();
    let job =
        arguments.split_last().and_then(|(path, words)| Some((Job::from_words(words)?, path)));
    let (Some((job, path)), Ok(_)) = (job, std::io::stdin().read_to_end(&mut file)) else {
        eprintln!("this job is for another version of Tinpan");
        return ExitCode::FAILURE;
    };
    let write = |result: Prepared| {
        std::io::stdout().write_all(&result.to_bytes()).and(std::io::stdout().flush())
    };
    match job.run(&file, Path::new(path)).map(write) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(_)) | Err(Cause::NeedsDecoder) => ExitCode::FAILURE,
        Err(cause) => {
            eprint!("{cause}");
            REFUSED.into()
        }
    }
}

fn write_sound(sound: PreparedSound) -> Vec<u8> {
    let PreparedSound { data, frames, loop_range, direction, rate } = sound;
    let (is_deep, data) = match data {
        Frames::Eight(data) => (0, data),
        Frames::Sixteen(data) => (1, data.into_iter().flat_map(i16::to_le_bytes).collect()),
    };
    let fields =
        [is_deep, frames, loop_range.start, loop_range.end, direction as u32, rate.to_bits()];
    [fields.map(u32::to_le_bytes).as_flattened(), &data].concat()
}

/// The result of a [`Job::Effect`].
pub fn read_sound(result: &[u8]) -> Option<PreparedSound> {
    let (fields, data) = result.split_first_chunk::<24>()?;
    let [is_deep, frames, start, end, direction, rate] =
        std::array::from_fn(|field| u32::from_le_bytes(fields.as_chunks().0[field]));
    let data = match is_deep {
        0 => Frames::Eight(data.to_vec()),
        _ => Frames::Sixteen(data.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()),
    };
    let direction = LoopDirection::from_number(direction)?;
    Some(PreparedSound {
        data,
        frames,
        loop_range: start..end,
        direction,
        rate: Hertz::from_bits(rate),
    })
}
