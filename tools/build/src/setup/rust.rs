//! The Rust side of set-up: the toolchain, the source of `core`, and cargo-make.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{RUST_VERSION, files, process, progress};

const LIBRARY: &str = "lib/rustlib/src/rust/library";
const CARGO_MAKE_VERSION: &str = "0.37.24";

fn has_source(prefix: &Path) -> bool {
    prefix.join(LIBRARY).join("Cargo.lock").is_file()
}

fn toolchain_has_source() -> Result<bool> {
    let sysroot = process::output(process::rust_tool("rustc").args(["--print", "sysroot"]))?;
    Ok(has_source(Path::new(sysroot.trim_end())))
}

fn rust_version() -> Result<String> {
    let banner = process::output(process::rust_tool("rustc").arg("--version"))?;
    Ok(banner.split_whitespace().nth(1).context("rustc did not tell its version")?.to_owned())
}

/// Where the source is kept when rustup cannot add it to the toolchain.
fn cached_source() -> Result<PathBuf> {
    Ok(files::cache()?.join(format!("rust-src-{}", rust_version()?)))
}

/// Provides the pinned toolchain.
pub fn toolchain() -> Result<()> {
    let mut rustc = process::rust_tool("rustc");
    let probe = rustc.env("RUSTUP_AUTO_INSTALL", "0").arg("--version").output();
    if probe.is_ok_and(|probe| probe.status.success()) {
        return Ok(());
    }
    let _lock = files::lock("set-up")?;
    let mut rustup = Command::new("rustup");
    rustup.args(["toolchain", "install", RUST_VERSION, "--profile=minimal", "--no-self-update"]);
    progress::step(&format!("Installing Rust {RUST_VERSION}"), || process::run(&mut rustup))
}

/// Provides the source of `core`, which is compiled for each machine.
pub(super) fn source() -> Result<()> {
    let is_present = || anyhow::Ok(toolchain_has_source()? || has_source(&cached_source()?));
    if is_present()? {
        return Ok(());
    }
    let _lock = files::lock("set-up")?;
    if is_present()? {
        return Ok(());
    }
    progress::step("Installing the Rust component rust-src", || {
        process::run(process::rust_tool("rustup").args(["component", "add", "rust-src"]))
    })
    .or_else(|error| match process::find("micromamba") {
        Some(micromamba) => source_from_conda_forge(&micromamba),
        None => Err(error),
    })
    .context("the Rust component rust-src is missing")
}

fn source_from_conda_forge(micromamba: &Path) -> Result<()> {
    let prefix = cached_source()?;
    // Unpacked aside and then moved, so that an interrupted install does not look complete.
    let staging = tempfile::tempdir_in(files::cache()?)?;
    let staged = staging.path().join("prefix");
    let mut create = Command::new(micromamba);
    create.args(["create", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix"]);
    create.arg(&staged).arg(format!("rust-src={}", rust_version()?));
    let what = format!("Installing rust-src from conda-forge into {}", prefix.display());
    progress::step(&what, || process::run(&mut create))?;
    std::fs::rename(staged, &prefix).with_context(|| format!("cannot create {}", prefix.display()))
}

/// Tells cargo where the source of `core` is, if not in the toolchain.
pub fn point_at_rust_source(cargo: &mut Command) -> Result<()> {
    if !toolchain_has_source()? {
        // Cargo has no other setting for this, and the toolchain is pinned.
        cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", cached_source()?.join(LIBRARY));
    }
    Ok(())
}

/// Provides `cargo make`.
pub fn cargo_make() -> Result<()> {
    let _lock = files::lock("cargo-make set-up")?;
    let probe = process::rust_tool("cargo").args(["make", "--version"]).output();
    if probe.is_ok_and(|probe| probe.status.success()) {
        return Ok(());
    }
    let mut install = process::rust_tool("cargo");
    install.args(["install", "cargo-make", "--version", CARGO_MAKE_VERSION, "--bin", "cargo-make"]);
    // A debug build without TLS compiles several times sooner, and only starts other commands.
    install.args(["--locked", "--debug", "--no-default-features"]);
    install.env("CARGO_PROFILE_DEV_DEBUG", "false");
    progress::step("Installing cargo-make with `cargo install`", || process::run(&mut install))
}
