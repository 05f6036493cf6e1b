//! `tinpan mmutil`, which takes the command line of Maxmod's own tool and writes a bank pack.

use std::collections::HashSet;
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

/// Unless the game's rate is known, a sound is stored at no more than this. It has the treble for any
/// mixing rate, and from twice the usual one a voice takes much longer to mix.
const SOUND_RATE_HZ: u32 = 31_000;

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
    /// The game's mixing rate, at which songs and sounds are then quickest; `any` resamples nothing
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

/// Something prepared, with the name that it goes by and the file that it came from.
struct Entry<'a, T> {
    name: String,
    path: &'a Path,
    content: T,
}

#[derive(Default)]
struct Contents<'a> {
    songs: Vec<Entry<'a, SongFile>>,
    /// Each is a whole pack.
    sounds: Vec<Entry<'a, Vec<u8>>>,
    /// The samples of songs that are marked as sounds too.
    samples: Vec<Entry<'a, Vec<u8>>>,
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
    if options.is_one_song {
        let counts = [contents.songs.len(), contents.sounds.len()];
        ensure!(counts == [1, 0], "-m takes one song, and nothing else");
    } else {
        contents.adopt_samples();
    }
    let Contents { songs, sounds, .. } = &contents;
    let most = u16::MAX.into();
    ensure!(songs.len().max(sounds.len()) <= most, "a bank holds {most} songs and {most} sounds");
    let header = contents.header()?;
    let prepared: Vec<_> = songs.iter().map(|it| it.content.song()).collect();
    let packs: Vec<_> = sounds.iter().map(|it| it.content.clone()).collect();
    let bank = bank::write(&prepared, &packs)?;

    // Both are written even if they are unchanged, or make would run this again each time.
    options.header.iter().try_for_each(|path| files::write(path, &header))?;
    files::write(&output, &bank)?;
    if options.is_verbose {
        let songs = songs.iter().map(|it| (it.path, it.content.song().as_bytes().len()));
        let sounds = sounds.iter().map(|it| (it.path, it.content.len()));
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
        let name = c_name(path.file_name().unwrap_or_default().as_encoded_bytes());
        if SoundFile::is_sound(&bytes) {
            let content = options.sound_pack(&SoundFile::from_bytes(&bytes)?)?;
            self.sounds.push(Entry { name, path, content });
            return Ok(());
        }
        let content = SongFile::from_bytes_with(&bytes, options.for_songs())?;
        ensure!(!content.song().is_recorded(), "it is recorded music; give its own file instead");
        crate::info::warn_of_omissions(&content, path);
        for (name, sound) in content.marked_samples(&bytes)? {
            self.samples.push(Entry {
                name: c_name(&name),
                path,
                content: options.sound_pack(&sound)?,
            });
        }
        self.songs.push(Entry { name, path, content });
        Ok(())
    }

    /// Makes sounds of the marked samples. Songs often share one, so a name that is taken is passed over.
    fn adopt_samples(&mut self) {
        let mut taken: HashSet<_> = self.sounds.iter().map(|it| it.name.clone()).collect();
        self.sounds.extend(self.samples.drain(..).filter(|it| taken.insert(it.name.clone())));
    }

    /// It has nothing but `#define`s, since Butano reads every line as one.
    fn header(&self) -> Result<String> {
        let songs: Vec<_> = self.songs.iter().map(|it| (it.name.clone(), it.path)).collect();
        let sounds: Vec<_> = self.sounds.iter().map(|it| (it.name.clone(), it.path)).collect();
        let mut header = c::named_numbers("MOD_", &songs)? + &c::named_numbers("SFX_", &sounds)?;
        let (songs, sounds) = (songs.len(), sounds.len());
        for (name, count) in [("NSONGS", songs), ("NSAMPS", sounds), ("BANKSIZE", songs + sounds)] {
            header += &format!("#define MSL_{name} {count}\n");
        }
        Ok(header)
    }
}

/// As Maxmod's tool has it: up to the first dot, with an underscore for each other byte.
fn c_name(name: &[u8]) -> String {
    let plain =
        |&byte: &u8| if byte.is_ascii_alphanumeric() { byte.to_ascii_uppercase() } else { b'_' };
    name.iter().take_while(|&&byte| byte != b'.').map(plain).map(char::from).collect()
}

impl Options {
    fn sound_pack(&self, file: &SoundFile) -> Result<Vec<u8>> {
        let sound = match self.rate {
            Some(Rate::Hertz(hertz)) => file.prepare_for(Depth::Eight, hertz)?,
            Some(Rate::Any) => file.prepare(Depth::Eight),
            None => file.prepare_for(Depth::Eight, SOUND_RATE_HZ)?,
        };
        Writer { is_big_endian: false, data: Vec::new() }.sound(sound)
    }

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
