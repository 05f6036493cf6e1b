//! Why a file does not load.

use std::path::PathBuf;
use std::{fmt, io};

use tinpan::ModError;

use crate::picture::PictureError;
use crate::{
    Foreign, MAX_FILE_BYTES, MeshError, ModuleError, ObjError, RESAMPLED_RATES_HZ, SoundError,
};

/// A file that did not load. It displays as `path: cause`.
#[derive(Debug)]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// What was wrong with it.
    pub cause: Cause,
}

/// What was wrong with a file.
#[derive(Debug)]
#[non_exhaustive]
pub enum Cause {
    /// It could not be read.
    Io(io::Error),
    /// It is longer than [`MAX_FILE_BYTES`].
    TooLarge,
    /// It is of a kind that Tinpan does not read.
    Foreign(Foreign),
    /// It is not a MOD that plays.
    Mod(ModError),
    /// It is an XM, S3M or IT that does not play.
    Module(ModuleError),
    /// It is not a sound that plays.
    Sound(SoundError),
    /// A sound cannot be resampled to this rate, which is outside [`RESAMPLED_RATES_HZ`].
    Rate(u32),
    /// It is not an OBJ that can be drawn.
    Obj(ObjError),
    /// It is not a glTF model that can be drawn, for this reason.
    Gltf(String),
    /// It is a mesh that cannot be prepared as asked.
    Mesh(MeshError),
    /// It is not a picture that can be drawn.
    Picture(PictureError),
    /// It needs a decoder that this program was built without.
    NeedsDecoder,
    /// It is a pack or a prepared song that cannot be read.
    Stored(crate::StoredError),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.cause)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::TooLarge => {
                write!(f, "the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20)
            }
            Self::Mod(ModError::Foreign(kind)) => write!(f, "this is {kind}, not a song"),
            Self::Mod(ModError::Unrecognised) => f.write_str("not a song: it has no signature of an XM, S3M or IT, no tag such as M.K. at byte 1080, and no Soundtracker header"),
            Self::Foreign(foreign) => foreign.fmt(f),
            Self::Mod(error) => error.fmt(f),
            Self::Module(error) => error.fmt(f),
            Self::Sound(error) => error.fmt(f),
            Self::Rate(rate) => {
                let (min, max) = RESAMPLED_RATES_HZ.into_inner();
                write!(f, "cannot resample to {rate} Hz: the limits are {min} and {max}")
            }
            Self::Obj(error) => error.fmt(f),
            Self::Gltf(reason) => f.write_str(reason),
            Self::Mesh(error) => error.fmt(f),
            Self::Picture(error) => error.fmt(f),
            Self::NeedsDecoder => f.write_str("this program was built without the decoder for it"),
            Self::Stored(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
impl std::error::Error for Cause {}

impl From<MeshError> for Cause {
    fn from(error: MeshError) -> Self {
        Self::Mesh(error)
    }
}

impl From<PictureError> for Cause {
    fn from(error: PictureError) -> Self {
        match error {
            PictureError::NoDecoder => Self::NeedsDecoder,
            error => Self::Picture(error),
        }
    }
}
