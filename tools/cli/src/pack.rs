//! `tinpan pack`. [`tinpan_capi::pack`] describes the format.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use tinpan::fixed::Fixed;
use tinpan::sample::Depth;
use tinpan::vertex::Stored;
use tinpan_assets::{
    Asset, Frames, Level, MeshOptions, MusicOptions, PreparedMesh, PreparedSound, SongFile,
    SongOptions, StoredMesh,
};
use tinpan_build::bridge::Cpu;
use tinpan_build::{Target, files};
use tinpan_capi::pack::{ARRAY_ALIGNMENT, BIG_ENDIAN, Kind, WIDE, header};

use crate::{output, stored};

/// A longer sound is probably music.
const LONG_EFFECT_S: f64 = 10.0;

#[derive(Args)]
pub struct Options {
    /// A song, a sound or a mesh
    file: PathBuf,
    /// The machine
    #[arg(long, value_parser = Target::machine)]
    target: &'static Target,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write C source, which defines the array NAME and its length NAME_size
    #[arg(long, value_name = "NAME", value_parser = identifier)]
    c_array: Option<String>,
    /// Store samples no deeper than this, instead of as suits the machine
    #[arg(long, value_parser = ["8", "16"])]
    bits: Option<String>,
    /// How loud a module is to be: tracker, normalised, shared, or decibels above the first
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

fn identifier(text: &str) -> Result<String> {
    let starts_well = text.starts_with(|first: char| !first.is_ascii_digit());
    let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    ensure!(starts_well && is_plain, "it must be a C identifier");
    Ok(text.into())
}

pub fn run(options: &Options) -> Result<()> {
    let pack = match stored::mesh_pack(&options.file)? {
        Some(bytes) => repack_mesh(&stored::open(&bytes), options),
        None => {
            let asset = Asset::load(&options.file)?;
            if let Asset::Mesh(mesh) = &asset {
                crate::view::warn_of_materials(mesh, &options.file);
            }
            pack(&asset, options)
        }
    };
    output::check_path(&options.output, &options.file)?;
    let pack = pack.with_context(|| format!("cannot pack {}", options.file.display()))?;
    match &options.c_array {
        Some(name) => files::write(&options.output, c_source(name, &pack)),
        None => files::write(&options.output, pack),
    }
}

/// A mesh's layout has not changed since it was first released.
fn repack_mesh(pack: &tinpan_assets::Pack, options: &Options) -> Result<Vec<u8>> {
    let is_for = |cpu: Cpu| options.target.triple == cpu.name();
    ensure!(
        (pack.is_big_endian, pack.is_wide) == (is_for(Cpu::M68000), is_for(Cpu::Sh4)),
        "this mesh was packed for another kind of machine; pack its own file instead"
    );
    ensure!(
        options.scale.is_none() && !options.uvs && !options.strip_order && options.bits.is_none(),
        "a packed mesh keeps its options; pack its own file instead"
    );
    let writer = Writer { is_big_endian: pack.is_big_endian, data: pack.data.to_vec() };
    writer.finish(Kind::Mesh, pack.is_wide, &pack.fields)
}

fn pack(asset: &Asset, options: &Options) -> Result<Vec<u8>> {
    let &Options { target, scale, uvs, strip_order, ref bits, .. } = options;
    if matches!(asset, Asset::Mesh(_)) {
        ensure!(bits.is_none(), "--bits is for songs and sounds, and this is a mesh");
    } else {
        let is_plain = scale.is_none() && !uvs && !strip_order;
        ensure!(is_plain, "--scale, --uvs and --strip-order are for meshes, and this is none");
    }
    let is_song = matches!(asset, Asset::Song(_));
    ensure!(
        is_song || (options.level, options.voices) == (Level::default(), 64),
        "--level and --voices are for songs, and this is none"
    );
    let is_for_sounds = options.music || options.rate.is_some();
    ensure!(
        !is_for_sounds || matches!(asset, Asset::Sound(_)),
        "--music and --rate are for sounds, and this is none"
    );
    let depth = match bits.as_deref() {
        Some("8") => Depth::Eight,
        Some(_) => Depth::Sixteen,
        None => target.sound.depth,
    };
    let mut writer =
        Writer { is_big_endian: target.triple == Cpu::M68000.name(), data: Vec::new() };
    match asset {
        Asset::Song(_) => {
            let file = SongFile::load_with(
                &options.file,
                SongOptions {
                    depth,
                    level: options.level,
                    voices: options.voices.into(),
                    output_hz: target.sound.song_rate_hz,
                    ..Default::default()
                },
            )?;
            crate::info::warn_of_omissions(&file, &options.file);
            writer.data.extend(file.song().as_bytes());
            writer.finish(Kind::Song, false, &[])
        }
        Asset::Sound(file) if options.music => {
            let usual = target.sound.music();
            let music = MusicOptions {
                rate_hz: options.rate.or(usual.rate_hz),
                is_stereo: options.channels.as_ref().map_or(usual.is_stereo, |count| count == "2"),
            };
            let file =
                SongFile::from_sound(file, SongOptions { depth, music, ..Default::default() })?;
            writer.data.extend(file.song().as_bytes());
            writer.finish(Kind::Song, false, &[])
        }
        Asset::Sound(file) => {
            if file.duration_s() > LONG_EFFECT_S {
                eprintln!("note: this is packed as an effect; --music packs it as a smaller song");
            }
            let depth = if depth == Depth::Eight { depth } else { file.depth() };
            writer.sound(match options.rate {
                Some(rate_hz) => file.resampled(rate_hz)?.prepare(depth),
                // A pack loses nothing by being packed again.
                None if file.format() == tinpan_assets::Format::Pack => file.prepare(depth),
                None => file.prepare_for(depth, target.sound.stored_rate_hz())?,
            })
        }
        Asset::Mesh(file) => {
            let mesh =
                file.prepare(&MeshOptions { scale, uvs, strip_order, ..Default::default() })?;
            writer.mesh(mesh, target.triple == Cpu::Sh4.name())
        }
    }
}

struct Writer {
    is_big_endian: bool,
    data: Vec<u8>,
}

impl Writer {
    /// Appends numbers that are given with their low byte first.
    fn numbers<const N: usize>(&mut self, numbers: impl IntoIterator<Item = [u8; N]>) {
        for mut number in numbers {
            if self.is_big_endian {
                number.reverse();
            }
            self.data.extend(number);
        }
    }

    fn array<const N: usize>(&mut self, numbers: impl IntoIterator<Item = [u8; N]>) {
        self.numbers(numbers);
        self.data.resize(self.data.len().next_multiple_of(ARRAY_ALIGNMENT), 0);
    }

    fn finish(self, kind: Kind, is_wide: bool, fields: &[u32]) -> Result<Vec<u8>> {
        let flags = (u32::from(self.is_big_endian) * BIG_ENDIAN) | (u32::from(is_wide) * WIDE);
        Ok([&header(kind, flags, self.data.len().try_into()?, fields), &self.data[..]].concat())
    }

    fn sound(mut self, sound: PreparedSound) -> Result<Vec<u8>> {
        let PreparedSound { data, frames, loop_range, direction, rate } = sound;
        match &data {
            Frames::Eight(frames) => self.data.extend(frames),
            Frames::Sixteen(frames) => self.numbers(frames.iter().map(|it| it.to_le_bytes())),
        }
        let fields = [rate.to_bits(), frames, loop_range.start, loop_range.end, direction as u32];
        self.finish(Kind::Sound, matches!(data, Frames::Sixteen(_)), &fields)
    }

    fn mesh(mut self, mesh: PreparedMesh, is_float: bool) -> Result<Vec<u8>> {
        if is_float {
            let stored = StoredMesh::<f32>::new(mesh.clone());
            let with = |[x, y, z]: [f32; 3], w| [x, y, z, w].map(f32::to_le_bytes);
            self.array(stored.mesh().positions.iter().flat_map(|it| with(it.load().parts(), 1.0)));
            self.array(stored.mesh().normals.iter().flat_map(|it| with(it.load().parts(), 0.0)));
        } else {
            let stored = StoredMesh::<Fixed>::new(mesh.clone());
            let padded = |[x, y, z]: [i16; 3]| [x, y, z, 0].map(i16::to_le_bytes);
            self.array(stored.mesh().positions.iter().flat_map(|it| padded(it.parts())));
            self.array(stored.mesh().normals.iter().flat_map(|it| it.0.map(i8::to_le_bytes)));
        }
        let PreparedMesh { positions, normals, colors, uvs, indices, lengths, bounds, .. } = mesh;
        self.array(colors.iter().map(|color| color.0.to_le_bytes()));
        self.array(uvs.as_flattened().iter().map(|it| it.to_le_bytes()));
        self.array(indices.iter().map(|it| it.to_le_bytes()));
        self.array(lengths.iter().map(|it| it.to_le_bytes()));

        let counts =
            [positions.len(), normals.len(), colors.len(), uvs.len(), indices.len(), lengths.len()];
        let [x, y, z] = bounds.center.parts();
        let bounds = [x, y, z, bounds.half_edge, bounds.radius].map(|it| it.to_bits() as u32);
        self.finish(Kind::Mesh, is_float, &[&counts.map(|it| it as u32)[..], &bounds].concat())
    }
}

fn c_source(name: &str, pack: &[u8]) -> String {
    let line =
        |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte},")).collect::<String>() + "\n";
    let (size, lines) = (pack.len(), pack.chunks(24).map(line).collect::<String>());
    format!(
        "/* Made by `tinpan pack`. */\n#include <stdint.h>\n\n\
         extern const uint32_t {name}_size;\n\
         extern const uint8_t {name}[];\n\n\
         const uint32_t {name}_size = {size};\n\
         const uint8_t {name}[] __attribute__((aligned({ARRAY_ALIGNMENT}))) = {{\n{lines}}};\n"
    )
}
