//! Reads the files that people have, and prepares them as data that Tinpan plays in place.
//!
//! ```
//! # let path = tinpan_songs::assets_dir().join("4ch.mod");
//! let file = tinpan_assets::SongFile::load(path)?;
//! println!("{} lasts {} s", file.song().title(), file.duration_s());
//! # Ok::<(), tinpan_assets::Error>(())
//! ```

mod error;
mod file;
mod foreign;
#[doc(hidden)]
pub mod job;
mod mesh;
pub mod picture;
pub mod powervr;
mod song;
mod sound;
mod stored;

use std::fmt;
use std::path::Path;

pub use error::{Cause, Error};
pub use file::{MAX_FILE_BYTES, read as read_file};
pub use foreign::Foreign;
pub use mesh::{
    ClipOptions, MAX_CORNERS, MAX_TRIANGLES, MeshError, MeshFile, MeshLimit, MeshOptions,
    MeshRequest, MeshScalar, MeshWarning, ObjError, ObjFault, PreparedGroup, PreparedMesh,
    PreparedShape, PreparedTexture, PreparedTexturedPart, StoredMesh,
};
#[cfg(feature = "models")]
pub use mesh::{PreparedModel, PreparedPiece};
pub use picture::Picture;
pub use song::{Level, ModuleError, Omission, SongBank, SongFile, SongOptions, UnknownLevel};
pub use sound::{
    Frames, MAX_PREPARED_RATE_HZ, MAX_RATE_HZ, MusicCost, MusicOptions, PreparedSound,
    RESAMPLED_RATES_HZ, SoundError, SoundFile,
};
pub use stored::{Pack, PackKind, StoredError};

/// A kind of file. It displays as its usual extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A ProTracker module, or one of its relatives.
    Mod,
    /// A FastTracker 2 module.
    Xm,
    /// A Scream Tracker 3 module.
    S3m,
    /// An Impulse Tracker module.
    It,
    /// A RIFF WAVE sound.
    Wav,
    /// An Ogg Vorbis sound.
    Ogg,
    /// A FLAC sound.
    Flac,
    /// An MP3 sound.
    Mp3,
    /// A Wavefront OBJ mesh.
    Obj,
    /// A glTF model, as JSON.
    Gltf,
    /// A glTF model, in its binary container.
    Glb,
    /// A PNG picture.
    Png,
    /// A pack, or a prepared song.
    Pack,
}

impl Format {
    /// The usual extension, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Mod => "mod",
            Self::Xm => "xm",
            Self::S3m => "s3m",
            Self::It => "it",
            Self::Wav => "wav",
            Self::Ogg => "ogg",
            Self::Flac => "flac",
            Self::Mp3 => "mp3",
            Self::Obj => "obj",
            Self::Gltf => "gltf",
            Self::Glb => "glb",
            Self::Png => "png",
            Self::Pack => "pack",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Any file that Tinpan reads.
#[derive(Clone, Debug)]
pub enum Asset {
    /// A song.
    Song(SongFile),
    /// A sound, which serves as an effect or as recorded music.
    Sound(SoundFile),
    /// A mesh.
    Mesh(MeshFile),
    /// A picture.
    Picture(Picture),
}

impl Asset {
    /// Reads a file, whose content and not its name says what it is.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        file::load(path.as_ref(), |bytes| Self::parse(bytes, Some(path.as_ref())))
    }

    /// As [`Asset::load`], from memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Cause> {
        Self::parse(bytes, None)
    }

    fn parse(bytes: &[u8], path: Option<&Path>) -> Result<Self, Cause> {
        if Picture::is_png(bytes) {
            Ok(Self::Picture(Picture::decode(bytes)?))
        } else if SoundFile::is_sound(bytes) {
            SoundFile::from_bytes(bytes).map(Self::Sound)
        } else if stored::song(bytes).is_none() && mesh::is_mesh(bytes) {
            MeshFile::parse(bytes, path).map(Self::Mesh)
        } else {
            SongFile::from_bytes(bytes).map(Self::Song)
        }
    }

    /// What kind of file it was.
    pub fn format(&self) -> Format {
        match self {
            Self::Song(song) => song.format(),
            Self::Sound(sound) => sound.format(),
            Self::Mesh(mesh) => mesh.format(),
            Self::Picture(_) => Format::Png,
        }
    }
}
