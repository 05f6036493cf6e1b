//! Boots a TOS program in Hatari, with no TOS and no window. The program prints through the
//! native feature `NF_STDERR`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use tinpan_build::setup::{Evidence, Tool};
use tinpan_build::{Image, files, prg, process};

use super::console;
use crate::transcript::Transcript;

/// The emulator, for the table of targets.
pub const TOOL: Tool = Tool { apt: "hatari", evidence: Evidence::Program("hatari") };

/// Hatari's stand-in for TOS loads at $1100 but keeps its stacks at $18000 and $20000.
const STACKS_END: u32 = 0x2_0000;
const FRAMES_PER_SECOND: f64 = 50.0;

/// Runs `image` on an ST with 4 MB for at most `limit_seconds` of the machine's time. `options`
/// are added to Hatari's, and override them.
pub fn boot(image: &Image, limit_seconds: f64, options: &[&str]) -> Result<Transcript> {
    let folder = tempfile::tempdir()?;
    let mut hatari = command(image, folder.path(), limit_seconds, options)?;
    console::transcribe(&mut hatari, image, limit_seconds, console::wall_limit(limit_seconds))
}

/// The command behind [`boot`]. The empty `folder` becomes its drive C: and its home.
pub fn command(
    image: &Image,
    folder: &Path,
    limit_seconds: f64,
    options: &[&str],
) -> Result<Command> {
    let program = folder.join("IMAGE.PRG");
    files::write(&program, prg::with_gap(&files::read(&image.file)?, STACKS_END)?)?;
    let mut hatari = Command::new(process::find("hatari").context("Hatari is not installed")?);
    hatari.current_dir(folder).env("HOME", folder).env_remove("XDG_CONFIG_HOME");
    hatari.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy");
    let fixed = "--tos none --machine st --memsize 4 --cpu-exact on --compatible on --natfeats on \
                 --fast-forward on --sound off --statusbar off --drive-led off --log-level error \
                 --alert-level fatal";
    hatari.args(fixed.split(' ')).arg("--run-vbls");
    hatari
        .arg((limit_seconds * FRAMES_PER_SECOND).ceil().max(1.0).to_string())
        .args(options)
        .arg(program);
    Ok(hatari)
}
