//! `tinpan lib`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use tinpan::mixer::MAX_VOICES;
use tinpan_build::library::{self, Exports, Settings};
use tinpan_build::{Target, files};

use crate::header;
use crate::render::Interpolation;

#[derive(Args)]
pub struct Options {
    /// The machine
    #[arg(long, value_parser = Target::machine)]
    target: &'static Target,
    /// The folder to write both files to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The mixer's voices, which songs and effects share
    #[arg(long, value_name = "N", default_value_t = 8)]
    #[arg(value_parser = value_parser!(u8).range(1..=MAX_VOICES as i64))]
    voices: u8,
    /// Mix for these, instead of as suits the machine
    #[arg(long, value_enum)]
    speakers: Option<Speakers>,
    /// Read samples so, instead of as suits the machine
    #[arg(long, value_enum)]
    interpolation: Option<Interpolation>,
    /// Use the machine's fast mixer
    #[arg(long)]
    fast: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Speakers {
    Mono = 1,
    Stereo = 2,
}

pub fn run(
    &Options { target, ref output, voices, speakers, interpolation, fast }: &Options,
) -> Result<()> {
    let settings = Settings {
        voices: voices.into(),
        channels: speakers.map_or(target.sound.channels, |speakers| speakers as usize),
        is_linear: interpolation
            .map_or(target.sound.is_linear, |chosen| matches!(chosen, Interpolation::Linear)),
        is_fast: fast,
    };
    let [archive_file, header_file] = ["libtinpan.a", "tinpan.h"].map(|name| output.join(name));
    let make = || {
        ensure!(output.is_dir() || !output.exists(), "{} is not a folder", output.display());
        let exports = Exports { is_function: header::is_function, is_fact: header::is_fact };
        let library = library::build(target, settings, exports)?;
        let header = header::generate(&library.symbols)?;
        files::create_folder(output)?;
        files::update(&archive_file, library.archive)?;
        files::update(&header_file, header)
    };
    make().with_context(|| format!("cannot make the library for {}", target.name))?;
    crate::print(format_args!("{}\n{}", archive_file.display(), header_file.display()))
}
