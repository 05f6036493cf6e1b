//! `tinpan mmutil`, which takes the command line of Maxmod's own tool and writes a bank pack.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgAction, Args, value_parser};
use tinpan::sample::Depth;
use tinpan::tracker::Timing;
use tinpan_assets::{Level, RESAMPLED_RATES_HZ, SongFile, SongOptions, SoundFile};
use tinpan_build::files;

use crate::output;
use crate::pack::writer::Writer;
use crate::pack::{bank, c};

/// The rate of `mmInitDefault`, and of Butano.
const USUAL_RATE_HZ: u32 = 15_768;

/// Of the library's 32 voices, a song leaves four for a jingle or effects.
const SONG_VOICES: usize = 28;

#[derive(Args)]
#[command(disable_help_flag = true, args_override_self = true)]
pub struct Options {
    /// Songs, which become MOD_NAME, and sounds, which become SFX_NAME
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The soundbank to write
    #[arg(short = 'o', value_name = "BANK", required_unless_present_any = ["is_one_song", "is_for_ds", "is_test_rom"])]
    output: Option<PathBuf>,
    /// The C header to write, with a number for each file
    #[arg(short = 'h', value_name = "HEADER")]
    header: Option<PathBuf>,
    /// Write one song for mmPlayMAS; by default to its own name with .mas
    #[arg(short = 'm')]
    is_one_song: bool,
    /// How far apart a MOD's or an S3M's channels start, from 0 to 9; by default half way
    #[arg(short = 'p', value_name = "N", value_parser = value_parser!(u8).range(0..=9))]
    separation: Option<u8>,
    /// List the files, with the size of each
    #[arg(short = 'v')]
    is_verbose: bool,
    /// Accepted, and changes nothing: flags in the names of samples are for the DS
    #[arg(short = 'i')]
    _ignores_flags: bool,
    #[arg(short = 'd', hide = true)]
    is_for_ds: bool,
    #[arg(short = 'b', hide = true)]
    is_test_rom: bool,
    /// The game's mixing rate, at which songs and sounds are then quickest; `any` takes least ROM
    #[arg(long, value_name = "HZ", value_parser = rate)]
    rate: Option<Rate>,
    /// How loud songs are: maxmod, tracker, normalised, shared, or decibels above tracker
    #[arg(long, default_value = "maxmod", allow_negative_numbers = true)]
    level: Level,
    /// Print help
    #[arg(long, action = ArgAction::Help)]
    help: Option<bool>,
}

#[derive(Clone, Copy)]
enum Rate {
    Any,
    Hertz(u32),
}

fn rate(text: &str) -> Result<Rate> {
    let (least, most) = RESAMPLED_RATES_HZ.into_inner();
    match (text, text.parse()) {
        ("any", _) => Ok(Rate::Any),
        (_, Ok(hertz)) if (least..=most).contains(&hertz) => Ok(Rate::Hertz(hertz)),
        _ => bail!("it is `any`, or hertz from {least} to {most}"),
    }
}

/// The files, prepared, each under its path.
#[derive(Default)]
struct Contents<'a> {
    songs: Vec<(&'a Path, SongFile)>,
    /// Each is a whole pack.
    sounds: Vec<(&'a Path, Vec<u8>)>,
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(!options.is_for_ds, "-d is for the Nintendo DS, and Tinpan's Maxmod is for the GBA");
    ensure!(
        !options.is_test_rom,
        "-b is not supported; `tinpan play SONG --target gba` makes a test ROM"
    );
    let output = options.output.clone().unwrap_or_else(|| options.files[0].with_extension("mas"));
    for path in [&output].into_iter().chain(&options.header) {
        options.files.iter().try_for_each(|file| output::check_path(path, file))?;
    }
    ensure!(options.header.as_ref() != Some(&output), "-o and -h name one file");

    let mut contents = Contents::default();
    for path in &options.files {
        contents.add(path, options).with_context(|| format!("cannot use {}", path.display()))?;
    }
    let counts = [contents.songs.len(), contents.sounds.len()];
    ensure!(!options.is_one_song || counts == [1, 0], "-m takes one song, and nothing else");
    let header = contents.header()?;
    let songs: Vec<_> = contents.songs.iter().map(|(_, file)| file.song()).collect();
    let sounds: Vec<_> = contents.sounds.iter().map(|(_, pack)| pack.clone()).collect();
    let bank = bank::write(&songs, &sounds)?;

    // Both are written even if they are unchanged, or make would run this again each time.
    options.header.iter().try_for_each(|path| files::write(path, &header))?;
    files::write(&output, &bank)?;
    if options.is_verbose {
        let songs = contents.songs.iter().map(|(path, file)| (*path, file.song().as_bytes().len()));
        let sounds = contents.sounds.iter().map(|(path, pack)| (*path, pack.len()));
        for (path, bytes) in songs.chain(sounds).chain([(&*output, bank.len())]) {
            crate::print(format_args!("{bytes:>9} bytes  {}", path.display()))?;
        }
    }
    Ok(())
}

impl<'a> Contents<'a> {
    fn add(&mut self, path: &'a Path, options: &Options) -> Result<()> {
        let bytes = tinpan_assets::read_file(path)?;
        // Butano passes one for a game that has no sound.
        let is_text = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"));
        if is_text && bytes.trim_ascii().is_empty() {
            return Ok(());
        }
        if SoundFile::is_sound(&bytes) {
            let file = SoundFile::from_bytes(&bytes)?;
            // Unless the game's rate is known, a sound keeps its own, and so all its treble.
            let sound = match options.rate {
                Some(Rate::Hertz(hertz)) => file.prepare_for(Depth::Eight, hertz)?,
                _ => file.prepare(Depth::Eight),
            };
            self.sounds
                .push((path, Writer { is_big_endian: false, data: Vec::new() }.sound(sound)?));
        } else {
            let file = SongFile::from_bytes_with(&bytes, options.for_songs())?;
            ensure!(!file.song().is_recorded(), "it is recorded music; give its own file instead");
            crate::info::warn_of_omissions(&file, path);
            self.songs.push((path, file));
        }
        let most = u16::MAX.into();
        ensure!(self.songs.len().max(self.sounds.len()) <= most, "a bank holds {most} of a kind");
        Ok(())
    }

    /// It has nothing but `#define`s, since Butano reads every line as one.
    fn header(&self) -> Result<String> {
        let songs: Vec<_> = self.songs.iter().map(|&(path, _)| (name(path), path)).collect();
        let sounds: Vec<_> = self.sounds.iter().map(|&(path, _)| (name(path), path)).collect();
        let counts = [
            ("NSONGS", songs.len()),
            ("NSAMPS", sounds.len()),
            ("BANKSIZE", songs.len() + sounds.len()),
        ];
        let counts = counts.map(|(name, count)| format!("#define MSL_{name} {count}\n"));
        Ok(c::named_numbers("MOD_", &songs)?
            + &c::named_numbers("SFX_", &sounds)?
            + &counts.concat())
    }
}

/// As Maxmod's tool names a file: up to its first dot, with each byte outside ASCII apart.
fn name(path: &Path) -> String {
    let bytes = path.file_name().unwrap_or_default().as_encoded_bytes().iter();
    bytes.take_while(|&&byte| byte != b'.').map(|&byte| char::from(byte)).collect()
}

impl Options {
    fn for_songs(&self) -> SongOptions {
        let separation = self.separation.map_or(128, |ninths| u16::from(ninths) * 256 / 9);
        SongOptions {
            depth: Depth::Eight,
            timing: Timing::Cia,
            efx_marks: true,
            narrowing: Some(128 - (separation / 2) as u8),
            level: self.level,
            voices: SONG_VOICES,
            output_hz: match self.rate {
                None => Some(USUAL_RATE_HZ),
                Some(Rate::Hertz(hertz)) => Some(hertz),
                Some(Rate::Any) => None,
            },
            ..SongOptions::default()
        }
    }
}
