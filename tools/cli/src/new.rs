//! `tinpan new`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use tinpan_build::source::{LOCK_FILE, Source};
use tinpan_build::{RUST_VERSION, Target, files, process, progress, setup};

const CARGO_CONFIG: &str = r#"[env]
# The least level of the logs that `cargo run` and `cargo test` print.
DEFMT_LOG = "info"
"#;

/// The files that are the same in every project.
const TEMPLATE: [(&str, &[u8]); 7] = [
    ("src/main.rs", include_bytes!("../template/src/main.rs")),
    ("assets/song.mod", include_bytes!("../template/assets/song.mod")),
    ("assets/jump.wav", include_bytes!("../template/assets/jump.wav")),
    ("assets/ring.obj", include_bytes!("../template/assets/ring.obj")),
    (".cargo/config.toml", CARGO_CONFIG.as_bytes()),
    (".gitignore", b"/target\n"),
    ("Cargo.lock", LOCK_FILE.as_bytes()),
];

#[derive(Args)]
pub struct Options {
    /// The project's folder, which must be new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The machine that `build` and `run` use unless told another
    #[arg(long, value_parser = Target::named)]
    target: &'static Target,
    /// Take the SDK from this git repository, instead of from where this command came
    #[arg(long, value_name = "URL")]
    git: Option<String>,
}

pub fn run(Options { folder, target, git }: &Options) -> Result<()> {
    let source = git.as_ref().map_or(Source::own(), |url| Source::Git { url, revision: None });
    let name = create(folder, target, source)
        .with_context(|| format!("cannot make a project in {}", folder.display()))?;
    if let Err(error) = resolve(folder) {
        eprintln!("warning: {error:#}; the first build will try to fetch the SDK again");
    }
    let (folder, target) = (folder.display(), target.name);
    crate::print(format_args!(
        "Made {name} for {target} in {folder}; `tinpan run` there starts it, and `cargo run` on this computer"
    ))
}

/// Writes the files, and gives the package's name.
fn create(folder: &Path, target: &Target, source: Source) -> Result<String> {
    if let Source::Git { url, .. } = source {
        ensure!(
            url.contains("://"),
            "`{url}` is no URL: it needs a start like https:// or file://"
        );
    }
    let is_new = fs::symlink_metadata(folder).is_err();
    ensure!(is_new || fs::read_dir(folder)?.next().is_none(), "the folder is not empty");
    fs::create_dir_all(folder)?;
    let name =
        package_name(&folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy());
    let manifest = manifest(&name, target, source);
    let toolchain = format!("[toolchain]\nchannel = \"{RUST_VERSION}\"\nprofile = \"minimal\"\n");
    let own = [("Cargo.toml", manifest.as_bytes()), ("rust-toolchain.toml", toolchain.as_bytes())];

    // Written aside first, so that a full disk leaves no part of a project.
    let write = || {
        let staging = tempfile::tempdir_in(folder)?;
        for (file, content) in own.into_iter().chain(TEMPLATE) {
            let path = staging.path().join(file);
            files::create_folder(path.parent().unwrap_or(&path))?;
            files::write(&path, content)?;
        }
        for entry in fs::read_dir(&staging)?.collect::<Result<Vec<_>, _>>()? {
            fs::rename(entry.path(), folder.join(entry.file_name()))?;
        }
        Ok(name)
    };
    write().inspect_err(|_| _ = is_new.then(|| fs::remove_dir(folder)))
}

/// Cuts the SDK's lock file down to the project's own.
fn resolve(folder: &Path) -> Result<()> {
    setup::toolchain()?;
    let mut cargo = process::rust_tool("cargo");
    cargo.current_dir(folder).args(["update", "--workspace", "--quiet"]);
    progress::remind("Fetching the SDK", || process::run(&mut cargo))
}

fn manifest(name: &str, target: &Target, source: Source) -> String {
    let (sdk, target) = (source.dependency("tinpan-game", "sdk/game", &["desktop"]), target.name);
    format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "2024"

[package.metadata.tinpan]
# What `tinpan build` and `tinpan run` use without `--target`.
target = "{target}"

[dependencies]
defmt = "1"
{sdk}

# So that `cargo run` draws and mixes at full speed. The game's own code stays easy to debug.
[profile.dev.package]
tinpan.opt-level = 2
tinpan-desktop.opt-level = 2

[workspace]
"#
    )
}

/// A name that cargo takes for a program, and that none of its dependencies has.
fn package_name(folder: &str) -> String {
    const CARGOS_OWN: [&str; 4] = ["build", "deps", "examples", "incremental"];
    let words = folder.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
    let is_taken =
        CARGOS_OWN.contains(&&*name) || LOCK_FILE.contains(&format!("name = \"{name}\""));
    match name.chars().next() {
        None => "game".into(),
        Some(first) if is_taken || !first.is_ascii_alphabetic() => format!("game-{name}"),
        Some(_) => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_folder_gives_a_name_that_cargo_takes() {
        for (folder, name) in [
            ("My Game", "my-game"),
            ("café \"2\"", "caf-2"),
            ("ゲーム", "game"),
            ("2048", "game-2048"),
            ("build", "game-build"),
            ("tinpan", "game-tinpan"),
        ] {
            assert_eq!(package_name(folder), name);
        }
    }
}
