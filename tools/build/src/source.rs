//! Where the SDK's crates come from.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{files, process};

/// The versions of other crates that the SDK was tested with. Cargo drops those that a crate does
/// not use.
pub const LOCK_FILE: &str = include_str!("../sdk.lock");

/// A place that cargo can take the SDK from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source<'a> {
    /// A working copy in this folder.
    Checkout(&'a Path),
    /// A git repository.
    Git {
        /// Its address.
        url: &'a str,
        /// A commit, if not the newest.
        revision: Option<&'a str>,
    },
    /// The package registry, at this crate's version.
    Registry,
}

impl Source<'_> {
    /// The one that this program was built from.
    pub fn own() -> Self {
        match (option_env!("TINPAN_IS_PACKAGED"), option_env!("TINPAN_GIT_URL")) {
            (Some(_), _) => Self::Registry,
            (_, Some(url)) => Self::Git { url, revision: option_env!("TINPAN_GIT_REVISION") },
            _ => Self::Checkout(files::sdk_root()),
        }
    }

    /// The line of a `Cargo.toml` that depends on `package`, which is in the SDK's `folder`.
    pub fn dependency(&self, package: &str, folder: &str, features: &[&str]) -> String {
        // JSON's strings and lists are also TOML's.
        let text = |text: &str| serde_json::Value::from(text);
        let mut keys = match *self {
            Self::Checkout(root) => {
                format!("path = {}", text(&root.join(folder).to_string_lossy()))
            }
            Self::Git { url, revision: None } => format!("git = {}", text(url)),
            Self::Git { url, revision: Some(revision) } => {
                format!("git = {}, rev = {}", text(url), text(revision))
            }
            Self::Registry => format!("version = \"={}\"", env!("CARGO_PKG_VERSION")),
        };
        if !features.is_empty() {
            keys += &format!(", features = {}", serde_json::Value::from(features));
        }
        format!("{package} = {{ {keys} }}")
    }
}

/// Keeps in `folder` a crate called `name` that has one `dependency`. The caller adds its source.
pub fn write_crate(folder: &Path, name: &str, dependency: &str) -> Result<()> {
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[dependencies]\n{dependency}\n\n[workspace]\n"
    );
    files::create_folder(&folder.join("src"))?;
    // Cargo's own lock file is kept while it can be, since a new one means going to the network.
    let (stamp_file, stamp) = (folder.join("made-from"), manifest.clone() + LOCK_FILE);
    if !files::read(&stamp_file).is_ok_and(|old| old == stamp.as_bytes()) {
        files::write(&folder.join("Cargo.toml"), manifest)?;
        files::write(&folder.join("Cargo.lock"), LOCK_FILE)?;
        files::write(&stamp_file, stamp)?;
    }
    Ok(())
}

/// A `cargo build` for this computer of the SDK's `package`, which is in its `folder`.
pub fn build_tool(package: &str, folder: &str, features: &[&str]) -> Result<Command> {
    let mut cargo = process::rust_tool("cargo");
    cargo.args(["build", "--package", package]);
    let root = match Source::own() {
        Source::Checkout(root) => {
            cargo.arg("--features").arg(features.join(","));
            root.to_owned()
        }
        source => {
            let (root, _lock) = (tools_folder()?.join(package), files::lock("tool build")?);
            write_crate(&root, "tool", &source.dependency(package, folder, features))?;
            files::update(&root.join("src/lib.rs"), "")?;
            root
        }
    };
    cargo.arg("--manifest-path").arg(root.join("Cargo.toml"));
    Ok(cargo)
}

/// Where builds of tools belong: a checkout's `target` folder, or else the cache.
pub fn tools_folder() -> Result<PathBuf> {
    match Source::own() {
        Source::Checkout(root) => Ok(root.join("target")),
        _ => Ok(files::cache()?.join("tools")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_url_stays_text() {
        let source = Source::Git { url: "file:///é \"x\"\\", revision: Some("abc") };
        assert_eq!(
            source.dependency("p", "sdk/p", &["a", "b"]),
            r#"p = { git = "file:///é \"x\"\\", rev = "abc", features = ["a","b"] }"#
        );
    }
}
