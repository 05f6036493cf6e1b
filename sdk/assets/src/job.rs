//! Preparing a sound as a job that one program can hand to another.
//!
//! The macros are compiled without optimisation and without the decoders for compressed sound, so
//! that no project waits for those. They hand long or compressed files to a program that has both:
//! `PROGRAM prepare WORDS...` reads the file on its input, and writes the result on its output.

use std::io::{Read, Write};
use std::process::ExitCode;

use tinpan::sample::Depth;
use tinpan::tracker::format::VERSION;
use tinpan::{Hertz, LoopDirection};

use crate::{Cause, Frames, MusicOptions, PreparedSound, SoundFile};

/// The variable that names such a program. The `tinpan` command sets it to itself.
pub const PROGRAM_VARIABLE: &str = "TINPAN_PREPARER";

/// The exit status that means a bad file, whose cause is on the standard error. After any other
/// failure, another program may still do the job.
pub const REFUSED: u8 = 3;

/// This crate's source, from which such a program can be built.
pub const CRATE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// What to make of a sound's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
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

impl Job {
    /// Does it here.
    pub fn run(self, file: &[u8]) -> Result<Vec<u8>, Cause> {
        let sound = SoundFile::from_bytes(file)?;
        match self {
            Self::Music(depth, options) => sound.to_music(depth, options),
            Self::Effect { depth, may_be_shallower, rate_hz, may_be_slower } => {
                let is_shallow = may_be_shallower && sound.depth() == Depth::Eight;
                let depth = if is_shallow { Depth::Eight } else { depth };
                Ok(write_sound(if may_be_slower {
                    sound.prepare_for(depth, rate_hz)?
                } else {
                    sound.resampled(rate_hz)?.prepare(depth)
                }))
            }
        }
    }

    /// The words that follow `prepare`. The first names the formats of the results.
    pub fn words(self) -> Vec<String> {
        let numbers = match self {
            Self::Music(depth, MusicOptions { rate_hz, is_stereo }) => {
                [0, depth as u32, rate_hz.unwrap_or(0), rate_hz.is_some().into(), is_stereo.into()]
            }
            Self::Effect { depth, may_be_shallower, rate_hz, may_be_slower } => {
                [1, depth as u32, rate_hz, may_be_shallower.into(), may_be_slower.into()]
            }
        };
        let version = format!("{}-{VERSION}", env!("CARGO_PKG_VERSION"));
        [version].into_iter().chain(numbers.map(|number| number.to_string())).collect()
    }

    fn from_words(words: &[String]) -> Option<Self> {
        let numbers: Vec<u32> = words.iter().skip(1).filter_map(|word| word.parse().ok()).collect();
        let [kind, depth, rate_hz, first, second] = numbers[..] else { return None };
        let depth = if depth == 0 { Depth::Eight } else { Depth::Sixteen };
        let (first, second) = (first != 0, second != 0);
        let job = match kind {
            0 => Self::Music(
                depth,
                MusicOptions { rate_hz: first.then_some(rate_hz), is_stereo: second },
            ),
            _ => Self::Effect { depth, may_be_shallower: first, rate_hz, may_be_slower: second },
        };
        (job.words() == words).then_some(job)
    }
}

/// The whole of a program that does the job in `words`.
pub fn serve(words: &[String]) -> ExitCode {
    let mut file = Vec::new();
    let (Some(job), Ok(_)) = (Job::from_words(words), std::io::stdin().read_to_end(&mut file))
    else {
        eprintln!("this job is for another version of Tinpan");
        return ExitCode::FAILURE;
    };
    match job
        .run(&file)
        .map(|result| std::io::stdout().write_all(&result).and(std::io::stdout().flush()))
    {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(_)) => ExitCode::FAILURE,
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
