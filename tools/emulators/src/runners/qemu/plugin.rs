//! Builds the plugin in `tools/cycles`, and reads its profile.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tinpan_build::{files, process, progress, source};

use crate::profile::Profile;

/// Builds the plugin for a version of QEMU, such as `7.2.22`.
pub(super) fn build(qemu_version: &str) -> Result<PathBuf> {
    let major = qemu_version.split('.').next().and_then(|major| major.parse::<u32>().ok());
    let major = major.with_context(|| format!("`{qemu_version}` is no version of QEMU"))?;
    let folder = source::tools_folder()?.join("plugin");
    let features: &[_] = if major >= 9 { &["qemu-9"] } else { &[] };
    let mut cargo = source::build_tool("tinpan-cycles", "tools/cycles", features)?;
    cargo.args(["--quiet", "--release", "--target-dir"]).arg(&folder);
    progress::remind("Building QEMU's cycle plugin", || process::run(&mut cargo))?;
    Ok(folder.join(format!("release/{DLL_PREFIX}tinpan_cycles{DLL_SUFFIX}")))
}

/// The profile that the plugin left in `folder`.
pub(super) fn profile(folder: &Path) -> Result<Profile> {
    let mut profile = Profile::default();
    for line in String::from_utf8(files::read(&folder.join("profile"))?)?.lines() {
        let numbers = line.split(' ').map(str::parse).collect::<Result<Vec<u64>, _>>()?;
        let &[address, cycles, runs] = numbers.first_chunk().context("the profile is cut short")?;
        let cost = profile.instructions.entry(address as u32).or_default();
        cost.cycles += cycles;
        cost.runs += runs;
    }
    Ok(profile)
}
