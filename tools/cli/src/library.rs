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
    /// The folder to write the library and its header to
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
    /// Build lib/libmm.a and its headers instead, for a GBA game that was written for Maxmod
    #[arg(long, conflicts_with_all = ["voices", "speakers", "interpolation", "fast"])]
    maxmod: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Speakers {
    Mono = 1,
    Stereo = 2,
}

pub fn run(
    &Options { target, ref output, voices, speakers, interpolation, fast, maxmod }: &Options,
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
        if maxmod {
            return crate::maxmod::write_library(target, output);
        }
        let exports = Exports { is_function: header::is_function, is_fact: header::is_fact };
        let library = library::build(target, settings, exports)?;
        let header = header::generate(&library.symbols)?;
        files::create_folder(output)?;
        files::update(&archive_file, library.archive)?;
        files::update(&header_file, header)?;
        Ok(vec![archive_file, header_file])
    };
    let written = make().with_context(|| format!("cannot make the library for {}", target.name))?;
    written.iter().try_for_each(|path| crate::print(path.display()))
}
