//! `tinpan play`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use tinpan_assets::SongOptions;
use tinpan_build::{Target, files, generated};

use crate::run;

#[derive(Args)]
pub struct Options {
    /// The song, or a sound to play as recorded music
    song: PathBuf,
    /// The machine
    #[arg(long, value_parser = Target::named)]
    target: &'static Target,
    /// Use the machine's fast mixer
    #[arg(long)]
    fast: bool,
    #[command(flatten)]
    run: run::Options,
}

pub fn run(Options { song: path, target, fast, run }: &Options) -> Result<()> {
    let target = &target.with_mixer(*fast)?;
    let file = target.sound.load(path, SongOptions::default())?;
    crate::info::warn_of_omissions(&file, path);
    let song = file.song();
    let seconds = file.duration_s().min(run.seconds.unwrap_or(f64::MAX));
    run.check_outputs(target, path, seconds)?;
    let play = || {
        run.set_up(target)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let image = generated::jukebox(target, &files::read(path)?, &name, *fast)?;
        // The jukebox runs on for a moment after the song, which the recording is not to hold.
        let song_samples = || target.sound.rendered_samples(&song, run.seconds);
        run.run(target, &image, seconds, song_samples)
    };
    play().with_context(|| format!("cannot play {} on {}", path.display(), target.name))
}
