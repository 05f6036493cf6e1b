//! Sets `TINPAN_ASSETS_SOURCE` to a hash of the code that prepares files. A result that other code
//! prepared, in an earlier build or in an installed `tinpan`, is then never taken for this code's.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|content| hasher.write(&content));
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| add(path, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    // A packaged crate has no core beside it, but its version names that.
    for folder in ["src", "../core/src"].map(Path::new).into_iter().filter(|it| it.is_dir()) {
        println!("cargo::rerun-if-changed={}", folder.display());
        add(folder, &mut hasher)?;
    }
    println!("cargo::rustc-env=TINPAN_ASSETS_SOURCE={:016x}", hasher.finish());
    Ok(())
}
