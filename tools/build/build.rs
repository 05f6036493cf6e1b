//! Finds out where cargo took this crate from, so that projects can take the SDK from there too.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    let root = folder.ancestors().nth(2).filter(|_| folder.ends_with("tools/build"));
    match root {
        None => println!("cargo::rustc-env=TINPAN_IS_PACKAGED=1"),
        Some(root) => {
            if let Some((url, revision)) = git_origin(root) {
                println!("cargo::rustc-env=TINPAN_GIT_URL={url}");
                println!("cargo::rustc-env=TINPAN_GIT_REVISION={revision}");
            }
        }
    }
}

/// Cargo checks a repository out in `git/checkouts/NAME/REVISION`, from its clone in `git/db/NAME`.
/// That has no remote, but each line of its `FETCH_HEAD` ends with the URL.
fn git_origin(root: &Path) -> Option<(String, &str)> {
    let (revision, repository) = (root.file_name()?.to_str()?, root.parent()?);
    let checkouts = repository.parent().filter(|folder| folder.ends_with("git/checkouts"))?;
    let clone = checkouts.with_file_name("db").join(repository.file_name()?);
    let fetched = fs::read_to_string(clone.join("FETCH_HEAD")).ok()?;
    Some((fetched.split_whitespace().last()?.to_owned(), revision))
}
