//! `tinpan pack`. [`tinpan_capi::pack`] describes the format.

pub mod bank;
pub mod c;
pub mod writer;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use tinpan::sample::Depth;
use tinpan_assets::{Asset, Level, MeshOptions, MusicOptions, PackKind, SongFile, SongOptions};
use tinpan_build::bridge::Cpu;
use tinpan_build::{Target, files};
use tinpan_capi::pack::Kind;
use writer::Writer;

use crate::{output, stored};

/// A longer sound is probably music.
const LONG_EFFECT_S: f64 = 10.0;

#[derive(Args)]
pub struct Options {
    /// A song, a sound or a mesh; or several songs and sounds, which make a bank
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The machine
    #[arg(long, value_parser = Target::machine)]
    target: &'static Target,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write C source, which defines the array NAME and its length NAME_size
    #[arg(long, value_name = "NAME", value_parser = c::identifier)]
    c_array: Option<String>,
    /// Make a bank, and write a C header here with a number for each of its files
    #[arg(long, value_name = "FILE")]
    header: Option<PathBuf>,
    /// Store samples no deeper than this, instead of as suits the machine; 7 is for the STE's fast mixer
    #[arg(long, value_parser = ["7", "8", "16"])]
    bits: Option<String>,
    /// How loud a module is to be: tracker, normalised, shared, maxmod, or decibels above the first
    #[arg(long, default_value = "tracker", allow_negative_numbers = true)]
    level: Level,
    /// The most voices that an XM, S3M or IT may take; quiet notes make way
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u8).range(1..=64))]
    voices: u8,
    /// Store a sound as recorded music, which is loaded as a song
    #[arg(long, conflicts_with = "bits")]
    music: bool,
    /// Store a sound at this rate, instead of for the machine's usual one
    #[arg(long, value_name = "HZ")]
    rate: Option<u32>,
    /// Store recorded music with up to so many channels, instead of as suits the machine
    #[arg(long, value_parser = ["1", "2"], requires = "music")]
    channels: Option<String>,
    /// Keep a mesh's origin and multiply it by this, instead of fitting it to a radius of 1
    #[arg(long, value_name = "FACTOR")]
    scale: Option<f64>,
    /// Keep a mesh's texture coordinates
    #[arg(long)]
    uvs: bool,
    /// Repeat a mesh's vertices for each strip, so that its indices are 0, 1, 2 and so on
    #[arg(long)]
    strip_order: bool,
}

/// One file, ready for the machine.
enum Prepared {
    Song(SongFile),
    /// As a whole pack.
    Sound(Vec<u8>),
    /// Likewise.
    Mesh(Vec<u8>),
}

pub fn run(options: &Options) -> Result<()> {
    let (pack, header) = match (&options.files[..], &options.header) {
        ([file], None) => (single(file, options)?, String::new()),
        _ => bank(options)?,
    };
    for output in [&options.output].into_iter().chain(&options.header) {
        options.files.iter().try_for_each(|file| output::check_path(output, file))?;
    }
    ensure!(options.header.as_ref() != Some(&options.output), "--header and -o name one file");
    match &options.c_array {
        Some(name) => files::write(&options.output, c::array(name, &pack))?,
        None => files::write(&options.output, pack)?,
    }
    options.header.iter().try_for_each(|path| files::update(path, &header))
}

fn failure(file: &Path) -> String {
    format!("cannot pack {}", file.display())
}

fn single(file: &Path, options: &Options) -> Result<Vec<u8>> {
    if let Some(bytes) = stored::mesh_or_bank(file)? {
        return repack(&stored::open(&bytes), options).with_context(|| failure(file));
    }
    let asset = Asset::load(file)?;
    let prepared = check_options(&[&asset], options).and_then(|()| prepare(&asset, file, options));
    match prepared.with_context(|| failure(file))? {
        Prepared::Song(file) => {
            let data = file.song().as_bytes().to_vec();
            Writer { data, ..writer(options.target) }.finish(Kind::Song, false, &[])
        }
        Prepared::Sound(pack) | Prepared::Mesh(pack) => Ok(pack),
    }
}

/// The pack of all the files, and its C header if one is wanted.
fn bank(options: &Options) -> Result<(Vec<u8>, String)> {
    let assets = options.files.iter().map(Asset::load).collect::<Result<Vec<_>, _>>()?;
    check_options(&assets.iter().collect::<Vec<_>>(), options)?;
    let (mut songs, mut sounds) = (Vec::new(), Vec::new());
    for (asset, file) in assets.iter().zip(&options.files) {
        match prepare(asset, file, options).with_context(|| failure(file))? {
            Prepared::Song(song) => songs.push((file.as_path(), song)),
            Prepared::Sound(pack) => sounds.push((file.as_path(), pack)),
            Prepared::Mesh(_) => bail!("{}: a bank holds no meshes", failure(file)),
        }
    }
    let (song_files, songs): (Vec<_>, Vec<_>) =
        songs.iter().map(|(file, song)| (*file, song.song())).unzip();
    let (sound_files, sounds): (Vec<_>, Vec<_>) = sounds.into_iter().unzip();
    let mut header = "/* Made by `tinpan pack`. */\n".to_owned();
    if options.header.is_some() {
        header += &c::numbers("SONG_", &song_files)?;
        header += &c::numbers("SOUND_", &sound_files)?;
    }
    Ok((bank::write(&songs, &sounds)?, header))
}

fn writer(target: &Target) -> Writer {
    Writer { is_big_endian: target.triple == Cpu::M68000.name(), data: Vec::new() }
}

/// The layouts of a mesh and of a bank have not changed since each was first released.
fn repack(pack: &tinpan_assets::Pack, options: &Options) -> Result<Vec<u8>> {
    let is_for = |cpu: Cpu| options.target.triple == cpu.name();
    let kind = if pack.kind == PackKind::Mesh { Kind::Mesh } else { Kind::Bank };
    ensure!(
        kind == Kind::Bank
            || (pack.is_big_endian, pack.is_wide) == (is_for(Cpu::M68000), is_for(Cpu::Sh4)),
        "this mesh was packed for another kind of machine; pack its own file instead"
    );
    check_options(&[], options).context("a pack keeps its options; pack its own files instead")?;
    let writer = Writer { is_big_endian: pack.is_big_endian, data: pack.data.to_vec() };
    writer.finish(kind, pack.is_wide, &pack.fields)
}

/// Refuses an option that none of the assets would heed.
fn check_options(assets: &[&Asset], options: &Options) -> Result<()> {
    let has_song = assets.iter().any(|asset| matches!(asset, Asset::Song(_)));
    let has_sound = assets.iter().any(|asset| matches!(asset, Asset::Sound(_)));
    let has_mesh = assets.iter().any(|asset| matches!(asset, Asset::Mesh(_)));
    ensure!(has_song || has_sound || options.bits.is_none(), "--bits is for songs and sounds");
    ensure!(
        has_mesh || (options.scale.is_none() && !options.uvs && !options.strip_order),
        "--scale, --uvs and --strip-order are for meshes, and there is none"
    );
    ensure!(
        has_song || (options.level, options.voices) == (Level::default(), 64),
        "--level and --voices are for songs, and there is none"
    );
    ensure!(
        has_sound || !(options.music || options.rate.is_some()),
        "--music and --rate are for sounds, and there is none"
    );
    Ok(())
}

fn prepare(asset: &Asset, path: &Path, options: &Options) -> Result<Prepared> {
    let &Options { target, scale, uvs, strip_order, ref bits, .. } = options;
    let depth = match bits.as_deref() {
        Some("7" | "8") => Depth::Eight,
        Some(_) => Depth::Sixteen,
        None => target.sound.depth,
    };
    Ok(match asset {
        Asset::Song(_) => {
            let file = SongFile::load_with(
                path,
                SongOptions {
                    depth,
                    level: options.level,
                    voices: options.voices.into(),
                    output_hz: target.sound.song_rate_hz,
                    ..Default::default()
                },
            )?;
            crate::info::warn_of_omissions(&file, path);
            Prepared::Song(if bits.as_deref() == Some("7") { file.for_fast_mixer() } else { file })
        }
        Asset::Sound(file) if options.music => {
            let usual = target.sound.music();
            let music = MusicOptions {
                rate_hz: options.rate.or(usual.rate_hz),
                is_stereo: options.channels.as_ref().map_or(usual.is_stereo, |count| count == "2"),
                // The C library mixes in software on every machine.
                ..MusicOptions::default()
            };
            let options = SongOptions { depth, music, ..Default::default() };
            Prepared::Song(SongFile::from_sound(file, options)?)
        }
        Asset::Sound(file) => {
            if file.duration_s() > LONG_EFFECT_S {
                let name = path.display();
                eprintln!(
                    "note: {name} is packed as an effect; --music makes a smaller song of it"
                );
            }
            let depth = if depth == Depth::Eight { depth } else { file.depth() };
            Prepared::Sound(writer(target).sound(match options.rate {
                Some(rate_hz) => file.resampled(rate_hz)?.prepare(depth),
                // A pack loses nothing by being packed again.
                None if file.format() == tinpan_assets::Format::Pack => file.prepare(depth),
                None => file.prepare_for(depth, target.sound.stored_rate_hz())?,
            })?)
        }
        Asset::Picture(_) => anyhow::bail!("this is a picture, and the C API draws none"),
        Asset::Mesh(file) => {
            crate::view::warn_of_materials(file, path);
            if file.clips().next().is_some() {
                eprintln!(
                    "warning: {}: a pack holds the mesh at rest, and no clips",
                    path.display()
                );
            }
            // A pack has no textures, so faces take their colours from them.
            let options =
                MeshOptions { scale, uvs, strip_order, textured: false, ..Default::default() };
            let mesh = file.prepare(&options)?;
            Prepared::Mesh(writer(target).mesh(mesh, target.triple == Cpu::Sh4.name())?)
        }
    })
}
