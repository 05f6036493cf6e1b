//! A whole game and three seeded rooms as cases, whose last pictures must match a ray caster's.

mod compare;
pub mod ray_caster;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tinpan::vertex::Scalar;
use tinpan_assets::picture;
use tinpan_assets::{MeshFile, MeshOptions, StoredMesh};
use tinpan_build::elf::Elf;
use tinpan_build::{Build, Image, Programs, Target, files};
use tinpan_emulators::media;
use tinpan_emulators::playback::Playback;
use tinpan_emulators::runners::{Capture, Job, Picture, Runner};
use tinpan_hil_scenes::{Model, canyon, room};

use crate::results::Figures;
use compare::{Screen, compare};
use ray_caster::RayCaster;

/// A case's name, and the seed of its room, which is 0 for the game.
pub type Case = (&'static str, u8);

/// The cases.
pub const CASES: [Case; 4] = [
    ("game", 0),
    ("check/room", 1),
    ("check/room/fog", 2),
    ("check/room/textured", room::TEXTURED as u8 + 1),
];

/// The machines that run them.
pub const TARGETS: [&str; 6] =
    ["gba", "atari-st", "atari-ste", "dreamcast", "symbian", "cortex-m4"];

/// Whether `target` runs a case. The PowerVR filters texels, which the ray caster does not.
pub fn runs(target: &str, (_, seed): Case) -> bool {
    TARGETS.contains(&target) && (target != "dreamcast" || u32::from(seed) < room::TEXTURED)
}

/// The name of their image.
pub const IMAGE: &str = "scenes";

/// The machine's seconds allowed for starting and winding down.
const SPARE_SECONDS: f64 = 20.0;

/// The image of all cases, whose one feature is the target's name.
pub fn build(target: &Target) -> Build<'_> {
    let features = std::slice::from_ref(&target.name);
    Build::in_workspace(target, "tinpan-hil-scenes", Programs::Binaries, features)
}

/// Runs a case of the `shared` image in `folder`, where its last picture is left too.
pub fn run(
    (name, seed): Case,
    (target, runner): (&Target, &dyn Runner),
    shared: &Image,
    (folder, profile): (&Path, bool),
    log: &mut Vec<String>,
) -> Result<Figures> {
    let has_few_colors = target.name.starts_with("atari");
    let elf = files::read(&shared.elf)?;
    let elf = Elf::parse(&elf)?.with_static("TINPAN_ROOM", &[seed, colors(has_few_colors)])?;
    let image = Image::write(target, &elf, folder, &name.replace('/', "_"))?;
    // The last picture has to be on the screen, and the 68000 takes long over each.
    let flight = if seed == 0 { f64::from(canyon::MILLISECONDS) / 1000.0 } else { 0.0 };
    let seconds = flight + if has_few_colors { 2.0 } else { 0.25 };
    let job = Job {
        image,
        limit_seconds: seconds + SPARE_SECONDS,
        stop_seconds: Some(seconds),
        capture: Capture { screen: true, profile, ..Capture::default() },
        presses: Vec::new(),
    };
    let run = runner.run(&job)?;
    log.clone_from(&run.transcript.lines);
    if let Some(profile) = &run.captured.profile {
        println!("{} {name}\n{}", target.name, profile.report(&job.image)?);
    }
    let playback = Playback::of(&job.image, runner.clock(), &run.transcript)?;
    let picture = run.captured.screen.context("picture: none was captured")?;
    files::write(&job.image.elf.with_extension("png"), media::png(&picture)?)?;
    ensure!(run.transcript.reports("lost")?.is_empty(), "picture: faces were left out");
    // MAME's PowerVR draws back faces.
    check(&picture, seed.into(), has_few_colors, target.name == "dreamcast")?;
    if seed != 0 {
        return Ok(Figures::default());
    }
    ensure!(playback.underruns == 0, "sound: it ran out");
    Ok(Figures::of(&playback))
}

/// How many a room has.
fn colors(has_few: bool) -> u8 {
    if has_few { 10 } else { 32 }
}

/// With its `uvs`, for the ray caster, or as a game has it.
fn mesh<S: Scalar>(name: &str, uvs: bool) -> Result<StoredMesh<S>> {
    let file = MeshFile::load(files::sdk_root().join(format!("hil/scenes/assets/{name}.obj")))?;
    let options = MeshOptions { scale: Some(1.0), uvs, ..MeshOptions::default() };
    Ok(StoredMesh::new(file.prepare(&options)?))
}

fn meshes<S: Scalar>(uvs: bool) -> Result<Vec<StoredMesh<S>>> {
    Model::FILES.into_iter().map(|name| mesh(name, uvs)).collect()
}

fn texture(name: &str) -> Result<picture::Picture> {
    let path = files::sdk_root().join(format!("hil/scenes/assets/{name}.png"));
    Ok(picture::Picture::decode(&files::read(&path)?)?)
}

/// Compares a picture of the game, or of the room of a `seed` above 0, with the ray caster's.
fn check(picture: &Picture, seed: u32, has_few_colors: bool, has_back_faces: bool) -> Result<f64> {
    let stored = meshes(true)?;
    let meshes = &std::array::from_fn(|index| stored[index].mesh());
    let mut caster = RayCaster::new(picture.width as f32 / picture.height as f32, has_back_faces);
    for model in [Model::Paving, Model::Fence].map(|model| model as usize) {
        caster.wrap(&meshes[model], texture(Model::FILES[model])?);
    }
    if seed == 0 {
        canyon::start(&mut caster);
        canyon::draw(&mut caster, meshes, canyon::MILLISECONDS);
    } else {
        room::draw(&mut caster, meshes, seed, colors(has_few_colors).into());
    }
    let has_fog = seed != 0 && seed.is_multiple_of(2);
    let screen = Screen {
        zoom: if has_few_colors { picture.width as usize / 160 } else { 1 },
        // Fog comes in eighths in a large palette, and in halves in a checkerboard.
        tolerance: match (has_few_colors, has_fog) {
            (false, false) => 24.0,
            (false, true) | (true, false) => 64.0,
            (true, true) => 96.0,
        },
        dithers: has_few_colors,
        overlay: if seed == 0 { [45, 9] } else { [0, 0] },
    };
    compare(picture, &caster, screen)
}
