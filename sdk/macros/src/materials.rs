//! What the compiler must be told of a mesh's material libraries.

use std::path::{Path, PathBuf};

use proc_macro::Literal;
use tinpan_assets::{MeshFile, MeshWarning};

/// Statements that show the warnings of the mesh at `path`, and have its crate compiled again when
/// a library changes or a missing one may have come.
pub fn notices(mesh: &MeshFile, path: &str) -> String {
    let warn = |warning| crate::warning("MESH_COLORS", path, warning);
    let depend = |path: &PathBuf| {
        let path = Literal::string(path.to_str()?);
        Some(format!("const _: &[u8] = ::core::include_bytes!({path});"))
    };
    let is_missing = mesh.warnings().iter().any(|it| matches!(it, MeshWarning::MissingLibrary(_)));
    let marker = is_missing.then(fresh_file).flatten();
    let readable = mesh.libraries().iter().filter(|path| std::fs::File::open(path).is_ok());
    let dependencies = readable.chain(&marker).filter_map(depend);
    dependencies.chain(mesh.warnings().iter().map(warn)).collect()
}

/// A file in rustc's output folder that is newer than this build. Cargo cannot watch for a file
/// that is missing, but it repeats a build that read this one.
fn fresh_file() -> Option<PathBuf> {
    let folder = std::env::args_os().skip_while(|argument| argument != "--out-dir").nth(1)?;
    let path = std::path::absolute(Path::new(&folder).join("tinpan-missing-library")).ok()?;
    std::fs::write(&path, "\n").ok().map(|()| path)
}
