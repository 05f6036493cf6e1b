//! Where things are kept, and writing that never leaves half a file.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::progress;

/// The checkout that these tools were built from, for `xtask` and tests. An installed `tinpan` has
/// none, and uses [`Source`](crate::source::Source).
pub fn sdk_root() -> &'static Path {
    let manifest_folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest_folder.ancestors().nth(2).expect("this crate is two folders deep in the SDK")
}

/// The folder for tools and builds that outlive `cargo clean`: `$TINPAN_CACHE`, or `tinpan` in
/// the user's cache folder.
pub fn cache() -> Result<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let folder = variable("TINPAN_CACHE")
        .map(PathBuf::from)
        .or_else(|| Some(Path::new(&variable("XDG_CACHE_HOME")?).join("tinpan")))
        .or_else(|| Some(std::env::home_dir()?.join(".cache/tinpan")))
        .context("there is no home folder to keep tools in; set TINPAN_CACHE")?;
    create_folder(&folder)?;
    Ok(std::path::absolute(folder)?)
}

/// Creates a folder and its parents.
pub fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}

/// Reads a whole file. The error names it.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Replaces a file in one step, so that a failure leaves the old one as it was.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref()).with_context(|| format!("cannot write {}", path.display()))
}

/// Like [`write()`], for content that is too long to hold in memory. `fill` writes it to a file with
/// no name, so even a command that is killed meanwhile leaves nothing behind.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let failure = || format!("cannot write {}", path.display());
    let beside =
        std::path::absolute(path)?.parent().filter(|_| !is_special(path)).map(PathBuf::from);
    let folder = beside.unwrap_or_else(std::env::temp_dir);
    let mut content = tempfile::tempfile_in(folder).with_context(failure)?;
    fill(&mut content).with_context(failure)?;
    content.rewind().and_then(|()| replace(path, content)).with_context(failure)
}

/// A pipe or a device must be written to, not replaced.
fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file())
}

fn replace(path: &Path, mut content: impl Read) -> io::Result<()> {
    if is_special(path) {
        return io::copy(&mut content, &mut File::create(path)?).map(drop);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // `File::create_new` gives the usual permissions; a plain temporary file is private.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    io::copy(&mut content, file.as_file_mut())?;
    file.persist(&path)?;
    Ok(())
}

/// Like [`write()`], but leaves an equal file and its time stamp alone.
pub fn update(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == content.as_ref()) {
        return Ok(());
    }
    write(path, content)
}

/// Waits until no other Tinpan command holds the lock `name`, and holds it until the file drops.
pub fn lock(name: &str) -> Result<File> {
    lock_file(&cache()?.join(format!("{name}.lock")), name)
}

/// As [`lock`], for the builds in one folder, which is created.
pub fn lock_folder(folder: &Path) -> Result<File> {
    create_folder(folder)?;
    lock_file(&folder.join(".lock"), "build")
}

fn lock_file(path: &Path, name: &str) -> Result<File> {
    let acquire = || -> std::io::Result<File> {
        let file = File::create(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                progress::step(&format!("Waiting for another command's {name}"), || file.lock())?;
            }
            other => other?,
        }
        Ok(file)
    };
    acquire().with_context(|| format!("cannot lock {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_replaces_the_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("song.wav");
        write(&path, "old").unwrap();
        write(&path, "new").unwrap();
        assert_eq!(read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn long_content_is_nowhere_to_be_seen_until_it_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("song.wav");
        write(&path, "old").unwrap();
        let fill = |file: &mut File| {
            io::Write::write_all(file, b"new")?;
            assert_eq!(fs::read_dir(folder.path())?.count(), 1);
            Ok(())
        };
        write_with(&path, |file| fill(file).and(Err(anyhow::anyhow!("full")))).unwrap_err();
        assert_eq!(read(&path).unwrap(), b"old");
        write_with(&path, fill).unwrap();
        assert_eq!(read(&path).unwrap(), b"new");
    }

    #[test]
    fn a_failure_names_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let error = write(&folder.path().join("absent/song.wav"), "").unwrap_err();
        assert!(error.to_string().ends_with("absent/song.wav"), "{error}");
    }
}
