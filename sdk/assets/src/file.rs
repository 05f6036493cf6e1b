//! Reads a file of bounded size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Cause, Error};

/// The longest file that is read.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// Reads and parses a file, and puts its name in any error.
pub fn load<T>(path: &Path, parse: impl Fn(&[u8]) -> Result<T, Cause>) -> Result<T, Error> {
    read(path).and_then(|bytes| parse(&bytes)).map_err(|cause| Error { path: path.into(), cause })
}

/// Reads a file of up to [`MAX_FILE_BYTES`].
pub fn read(path: &Path) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(Cause::Io)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(Cause::TooLarge) } else { Ok(bytes) }
}
