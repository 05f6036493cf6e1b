//! `tinpan render`.

use std::io::BufWriter;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use tinpan::mixer::{Linear, MAX_RATE, MIN_RATE, Nearest, Wide};
use tinpan::tracker::{Command, MAX_CHANNELS, Player, Repeat, Voices};
use tinpan::{Hertz, Song};
use tinpan_assets::{Level, SongOptions};
use tinpan_build::{SoundFormat, Target, files, progress};
use tinpan_emulators::media;

use crate::output;

#[derive(Args)]
pub struct Options {
    /// The song, or a sound to play as recorded music
    song: PathBuf,
    /// The WAV file to write
    #[arg(short, long, value_name = "OUT.wav")]
    output: PathBuf,
    /// Frames per second
    #[arg(long, value_name = "HZ", default_value_t = 44_100)]
    #[arg(value_parser = value_parser!(u32).range(rates()))]
    rate: u32,
    /// Stop after this long, if the song has not ended
    #[arg(long, value_name = "N", value_parser = crate::seconds)]
    seconds: Option<f64>,
    /// Start at this entry of the order list, such as one of the subsongs that `info` lists. The
    /// entries of recorded music are its seconds
    #[arg(long, value_name = "N", default_value_t = 0)]
    order: usize,
    /// What a MOD means by an Fxx of 20 or more: a tempo (cia) or a speed (vblank)
    #[arg(long, value_enum)]
    timing: Option<Timing>,
    /// How loud a module is to be: tracker, normalised, shared, maxmod, or decibels above the first
    #[arg(long, default_value = "tracker", allow_negative_numbers = true)]
    level: Level,
    /// The most voices that an XM, S3M or IT may take; quiet notes make way
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u8).range(1..=64))]
    voices: u8,
    /// How samples are read between their frames
    #[arg(long, value_enum, default_value_t = Interpolation::Linear)]
    interpolation: Interpolation,
    /// Give the very samples that this machine puts out, at its own rate
    #[arg(long, value_parser = Target::named, conflicts_with_all = ["rate", "interpolation"])]
    target: Option<&'static Target>,
    /// Give those of the machine's fast mixer
    #[arg(long, requires = "target")]
    fast: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Interpolation {
    Nearest,
    Linear,
}

#[derive(Clone, Copy, ValueEnum)]
enum Timing {
    Cia,
    Vblank,
}

/// How long the song plays from an entry of its order list.
fn seconds_from(song: &Song, order: usize) -> f64 {
    struct Unheard;
    impl Voices<'_> for Unheard {
        fn command(&mut self, _: usize, _: Command) {}
    }
    let mut player = Player::<MAX_CHANNELS>::new();
    player.set_repeat(Repeat::Once);
    if order == 0 || song.is_recorded() || player.start(song).is_err() || !player.seek(order) {
        return f64::from(song.duration_ms()) / 1000.0 - order as f64;
    }
    std::iter::from_fn(|| player.tick(&mut Unheard)).map(|tempo| 2.5 / f64::from(tempo)).sum()
}

fn rates() -> std::ops::RangeInclusive<i64> {
    MIN_RATE.round().into()..=MAX_RATE.round().into()
}

pub fn run(options: &Options) -> Result<()> {
    let rate = Hertz::new(options.rate);
    let format = match (options.target, options.interpolation) {
        (Some(target), _) => target.with_mixer(options.fast)?.sound,
        (None, Interpolation::Nearest) => SoundFormat::new::<Wide, [i16; 2], Nearest>(rate),
        (None, Interpolation::Linear) => SoundFormat::new::<Wide, [i16; 2], Linear>(rate),
    };
    let timing = match options.timing {
        None => tinpan::tracker::Timing::Detect,
        Some(Timing::Cia) => tinpan::tracker::Timing::Cia,
        Some(Timing::Vblank) => tinpan::tracker::Timing::VBlank,
    };
    let file = format.load(
        &options.song,
        SongOptions {
            timing,
            level: options.level,
            voices: options.voices.into(),
            ..SongOptions::default()
        },
    )?;
    crate::info::warn_of_omissions(&file, &options.song);
    let song = file.song();
    output::check_path(&options.output, &options.song)?;
    ensure!(options.order < song.orders().max(1), "the song has no order {}", options.order);
    let seconds = seconds_from(&song, options.order).min(options.seconds.unwrap_or(f64::MAX));
    output::check_wav_length(&options.output, &format, seconds)?;
    let source = |sink: &mut dyn FnMut(&[i16]) -> _| {
        format.stream(&song, options.order, options.seconds, sink)
    };
    progress::remind("Rendering", || {
        files::write_with(&options.output, |file| {
            media::stream_wav(&format, BufWriter::new(file), source)
        })
    })
}
