//! `tinpan info`.

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde_json::{Map, Value, json};
use tinpan::LoopDirection;
use tinpan::sample::Depth;
use tinpan_assets::{Asset, Format, MeshOptions, MusicCost, SongFile, SongOptions, SoundFile};
use tinpan_build::Target;

use crate::stored;

#[derive(Args)]
pub struct Options {
    /// A song, a sound, a mesh or a picture
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let (facts, needs) = match stored::mesh_or_bank(&options.file)? {
        Some(bytes) => (stored::facts(&stored::open(&bytes)), Vec::new()),
        None => {
            let asset = Asset::load(&options.file)?;
            if let Asset::Mesh(mesh) = &asset {
                crate::view::warn_of_materials(mesh, &options.file);
            }
            (facts(&asset), needs(&asset, &options.file)?)
        }
    };
    if options.json {
        let mut object: Map<_, _> = facts.into_iter().map(|(key, it)| (key.into(), it)).collect();
        let entry = |Need { target, rom_bytes, ram_bytes, voices, music }| {
            let mut need =
                json!({"rom_bytes": rom_bytes, "ram_bytes": ram_bytes, "voices": voices});
            if let Some(MusicCost { bytes, voices, snr_db }) = music {
                need["music"] =
                    json!({"rom_bytes": bytes, "voices": voices, "snr_db": tenths(snr_db)});
            }
            (target.to_owned(), need)
        };
        if !needs.is_empty() {
            object.insert("targets".into(), needs.into_iter().map(entry).collect());
        }
        return crate::print(Value::Object(object));
    }
    for (key, value) in facts {
        let text = match value {
            // A title must not be able to send commands to the terminal.
            Value::String(text) => text.replace(char::is_control, " "),
            Value::Array(omissions) if key == "left_out" => match &omissions[..] {
                [] => "nothing".into(),
                some => some.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("; "),
            },
            Value::Null => "none".into(),
            other => other.to_string(),
        };
        crate::print(format_args!("{key:<15} {text}"))?;
    }
    if let Some(Need { music, .. }) = needs.first() {
        let more = if music.is_some() { "  as music: ROM bytes  voices  SNR, dB" } else { "" };
        crate::print(format_args!("\ntarget          ROM bytes  RAM bytes  voices{more}"))?;
    }
    needs.into_iter().try_for_each(|Need { target, rom_bytes, ram_bytes, voices, music }| {
        let more = music.map_or_else(String::new, |MusicCost { bytes, voices, snr_db }| {
            let snr = snr_db.map_or("none".into(), |snr| format!("{snr:.1}"));
            format!("  {bytes:>19}  {voices:>6}  {snr:>7}")
        });
        crate::print(format_args!("{target:<15} {rom_bytes:>9}  {ram_bytes:>9}  {voices:>6}{more}"))
    })
}

/// Says what the song at `path` leaves out.
pub fn warn_of_omissions(song: &SongFile, path: &Path) {
    for omission in song.omissions() {
        eprintln!("warning: {}: {omission}", path.display());
    }
}

fn tenths(value: Option<f64>) -> Option<f64> {
    value.map(|value| (value * 10.0).round() / 10.0)
}

/// What a machine needs to play a file.
struct Need {
    target: &'static str,
    rom_bytes: usize,
    ram_bytes: usize,
    voices: usize,
    /// For a sound, the same as recorded music.
    music: Option<MusicCost>,
}

fn sound_need(sound: &SoundFile, target: &Target) -> Need {
    let (depth, rate_hz) = (target.sound.depth, target.sound.stored_rate_hz());
    Need {
        target: target.name,
        rom_bytes: sound.stored_frames(rate_hz) << (depth as u8).min(sound.depth() as u8),
        ram_bytes: target.audio_ram_bytes(1),
        voices: 1,
        music: sound.music_cost(depth, target.sound.music()).ok(),
    }
}

fn needs(asset: &Asset, path: &Path) -> Result<Vec<Need>> {
    let targets = Target::chosen_or_all(&[]).into_iter();
    let deep = match asset {
        Asset::Song(deep) => deep,
        Asset::Sound(sound) => return Ok(targets.map(|it| sound_need(sound, it)).collect()),
        Asset::Mesh(_) | Asset::Picture(_) => return Ok(Vec::new()),
    };
    // Machines that store a song alike share one preparation.
    let mut sizes = HashMap::from([((Depth::Sixteen, None), deep.song().as_bytes().len())]);
    let voices = deep.song().channels();
    let need = |target: &Target| {
        let is_mod = deep.format() == Format::Mod;
        let (depth, output_hz) = if is_mod {
            (Depth::Sixteen, None)
        } else {
            (target.sound.depth, target.sound.song_rate_hz)
        };
        let rom_bytes = match sizes.entry((depth, output_hz)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let options = SongOptions { depth, output_hz, ..SongOptions::default() };
                *new.insert(SongFile::load_with(path, options)?.song().as_bytes().len())
            }
        };
        let ram_bytes = target.audio_ram_bytes(voices);
        Ok(Need { target: target.name, rom_bytes, ram_bytes, voices, music: None })
    };
    targets.map(need).collect()
}

fn facts(asset: &Asset) -> Vec<(&'static str, Value)> {
    let mut facts = vec![("format", json!(asset.format().name()))];
    match asset {
        Asset::Song(file) => {
            let song = file.song();
            facts.extend([
                ("title", json!(song.title())),
                ("channels", json!(file.channels())),
                ("voices", json!(song.channels())),
                ("orders", json!(song.orders())),
                ("subsongs", json!(song.subsongs().collect::<Vec<_>>())),
                ("duration_s", json!(file.duration_s())),
                ("prepared_bytes", json!(song.as_bytes().len())),
                ("left_out", file.omissions().iter().map(ToString::to_string).collect()),
            ]);
        }
        Asset::Sound(sound) => facts.extend([
            ("rate_hz", json!(sound.rate_hz())),
            ("frames", json!(sound.frames())),
            ("loop", json!(sound.loop_range().map(|frames| [frames.start, frames.end]))),
            (
                "loop_direction",
                json!(sound.loop_range().map(|_| match sound.loop_direction() {
                    LoopDirection::Forward => "forward",
                    LoopDirection::PingPong => "ping-pong",
                    LoopDirection::Backward => "backward",
                })),
            ),
            ("channels", json!(sound.channels())),
            ("duration_s", json!(sound.duration_s())),
        ]),
        Asset::Picture(picture) => facts.extend([
            ("width", json!(picture.width)),
            ("height", json!(picture.height)),
            ("colors", json!(picture.colors())),
            ("transparent", json!(picture.has_transparency())),
        ]),
        Asset::Mesh(file) => {
            let prepared = file.prepare(&MeshOptions::default()).ok();
            facts.extend([
                ("vertices", json!(file.vertices())),
                ("triangles", json!(file.triangles())),
                ("materials", json!(file.materials())),
                ("textures", file.textures().map(|size| json!(size)).collect()),
                ("animations", file.clips().map(|(name, _)| json!(name)).collect()),
                (
                    "animation_seconds",
                    file.clips().map(|(_, seconds)| json!((seconds * 1e3).round() / 1e3)).collect(),
                ),
                ("drawn_vertices", json!(prepared.as_ref().map(|mesh| mesh.positions.len()))),
                ("strips", json!(prepared.as_ref().map(|mesh| mesh.lengths.len()))),
            ]);
        }
    }
    facts
}
