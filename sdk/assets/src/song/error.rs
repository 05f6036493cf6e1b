//! Why an XM, S3M or IT cannot be prepared.

use std::fmt;

/// Why an XM, S3M or IT cannot be prepared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModuleError {
    /// The file ends inside the part named here.
    Truncated(&'static str),
    /// The file contradicts its format, as told here.
    Damaged(&'static str),
    /// The song uses something that Tinpan does not play, named here.
    Unsupported(&'static str),
    /// The song has too much of something.
    OverLimit {
        /// What is counted.
        what: &'static str,
        /// The most that a song may have.
        limit: usize,
    },
}

impl fmt::Display for ModuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated(part) => write!(f, "truncated: the file ends in its {part}"),
            Self::Damaged(fault) => f.write_str(fault),
            Self::Unsupported(what) => write!(f, "{what} are not supported"),
            Self::OverLimit { what, limit } => {
                write!(f, "the song is over the limit of {limit} {what}")
            }
        }
    }
}

impl std::error::Error for ModuleError {}

/// The most of something that a song may have.
#[derive(Clone, Copy)]
pub struct Limit(usize, &'static str);

impl Limit {
    pub const CHANNELS: Self = Self(127, "channels");
    pub const VOICES: Self = Self(tinpan::tracker::MAX_CHANNELS, "voices");
    pub const ORDERS: Self = Self(256, "orders");
    pub const ROWS: Self = Self(1024, "rows in a pattern");
    pub const SPEED: Self = Self(255, "ticks in a row");
    pub const TEMPO: Self = Self(1000, "beats a minute");
    pub const INSTRUMENTS: Self = Self(255, "instruments");
    pub const SAMPLES: Self = Self(65_535, "samples in use");
    pub const SAMPLE_HEADERS: Self = Self(4000, "samples");
    pub const VOICE_TICKS: Self = Self(40_000_000, "ticks of all its channels and voices together");
    pub const SAMPLE_BYTES: Self = Self(128 << 20, "bytes of samples");
    pub const TICKS: Self = Self(250_000, "ticks");
    pub const RUNS: Self = Self(4096, "orders, jumps and turns of pattern loops");
    pub const CHANGES: Self = Self(4_000_000, "changes of note, pitch, volume and pan");
    /// What three bytes can address.
    pub const TRACK_BYTES: Self = Self(1 << 24, "bytes of tracks");

    pub const fn most(self) -> usize {
        self.0
    }

    pub fn check(self, count: usize) -> Result<usize, ModuleError> {
        let Self(limit, what) = self;
        if count <= limit { Ok(count) } else { Err(ModuleError::OverLimit { what, limit }) }
    }
}
