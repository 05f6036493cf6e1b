//! Tools that are kept in the cache.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

/// Creates a folder of the cache unless it exists. `make` gets an empty work folder and returns
/// the result within it, which is moved into place last: an interrupted run leaves nothing that
/// looks complete.
pub(super) fn cached(name: &str, make: fn(&Path) -> Result<PathBuf>) -> Result<()> {
    let folder = files::cache()?.join(name);
    if folder.is_dir() {
        return Ok(());
    }
    let _lock = files::lock(&format!("{name} set-up"))?;
    if folder.is_dir() {
        return Ok(());
    }
    let work = folder.with_extension("work");
    let clear =
        || fs::remove_dir_all(&work).with_context(|| format!("cannot remove {}", work.display()));
    if work.exists() {
        clear()?;
    }
    files::create_folder(&work)?;
    fs::rename(make(&work)?, &folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    clear()
}
