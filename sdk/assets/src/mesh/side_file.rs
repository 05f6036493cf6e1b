//! Finds the files that a mesh's file names.

use std::fs;
use std::path::{Path, PathBuf};

/// Whether `name` is a web address, or a path that Windows would open on another computer.
pub fn is_remote(name: &str) -> bool {
    let name = name.trim_matches('"').replace('\\', "/");
    name.contains("://") || name.starts_with("//") || name.starts_with("/??/")
}

/// `name` without its folders.
pub fn last_part(name: &str) -> &str {
    name.trim_matches('"').rsplit(['/', '\\']).next().unwrap_or_default()
}

/// The file that `name` means, though it was written on a system with other folders, separators
/// or rules of letter case. A remote name is looked for by its last part alone.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let (last, name) = (last_part(name), name.trim_matches('"').replace('\\', "/"));
    let name = if is_remote(&name) { last } else { &name };
    let step = |folder: PathBuf, part: &str| {
        if folder.join(part).exists() {
            return Some(folder.join(part));
        }
        let entries = fs::read_dir(folder.join(".")).ok()?.flatten().map(|it| it.file_name());
        let part = part.to_lowercase();
        let alike = entries.filter(|entry| entry.to_string_lossy().to_lowercase() == part);
        Some(folder.join(alike.min()?))
    };
    let file = |path: Option<PathBuf>| path.filter(|path| path.is_file());
    file(Some(folder.join(name)))
        .or_else(|| file(name.split('/').try_fold(folder.to_owned(), step)))
        .or_else(|| file(step(folder.to_owned(), last)))
}
