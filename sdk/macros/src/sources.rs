//! What the compiler must be told of the files that a mesh names.

use std::path::{Path, PathBuf};

use proc_macro::Literal;

/// Statements that have a crate compiled again when one of `sources` changes, or a missing one may
/// have come.
pub fn dependencies(sources: &[PathBuf]) -> String {
    let depend = |path: &PathBuf| {
        let path = Literal::string(path.to_str()?);
        Some(format!("const _: &[u8] = ::core::include_bytes!({path});"))
    };
    let is_readable = |path: &&PathBuf| path.is_file() && std::fs::File::open(path).is_ok();
    let (readable, missing): (Vec<_>, Vec<_>) = sources.iter().partition(is_readable);
    let marker = missing.first().and_then(|_| fresh_file());
    readable.into_iter().chain(&marker).filter_map(depend).collect()
}

/// A file in rustc's output folder that is newer than this build. Cargo cannot watch for a file
/// that is missing, but it repeats a build that read this one.
fn fresh_file() -> Option<PathBuf> {
    let folder = std::env::args_os().skip_while(|argument| argument != "--out-dir").nth(1)?;
    let path = std::path::absolute(Path::new(&folder).join("tinpan-missing-file")).ok()?;
    std::fs::write(&path, "\n").ok().map(|()| path)
}
