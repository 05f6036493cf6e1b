//! Images that play one song or show one mesh or picture.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Context, Result};

use crate::source::{Source, tools_folder, write_crate};
use crate::{Build, Image, Programs, Target, files};

const PACKAGE: &str = "jukebox";

/// Builds an image called `name` that plays the content of a song file, with the machine's fast
/// mixer if `is_fast`.
pub fn jukebox(target: &Target, song: &[u8], name: &str, is_fast: bool) -> Result<Image> {
    const PROGRAM: &str = r#"
const SONG: Song = include_song!("song.mod");

#[entry]
fn main(machine: Machine) -> ! {
    tinpan_jukebox::play(machine, &SONG, |sound| audio!(sound, voices: SONG.channels()))
}
"#;
    build(target, PROGRAM, is_fast.then_some("fast-mixer"), &[("song.mod", song)], name)
}

/// Builds an image called `name` that spins the mesh at `path`, and plays its `clip`. Each of
/// `settings` is a field of the viewer's `Settings`, as Rust source.
pub fn viewer(
    target: &Target,
    path: &Path,
    clip: Option<&str>,
    name: &str,
    settings: &[String],
) -> Result<Image> {
    // It is read where it is, beside the files that it names.
    let path = std::path::absolute(path)?;
    let path = path.to_str().context("the compiler takes only paths that are valid Unicode")?;
    let (clips, settings) = (clip.as_slice(), settings.join(", "));
    let program = format!(
        r#"
use tinpan_viewer::{{Settings, room, view}};

const MESH: Mesh = include_mesh!({path:?}, clips = {clips:?});

#[entry]
fn main(machine: Machine) -> ! {{
    let graphics = graphics!(machine.screen, triangles: room(&MESH));
    view(machine.frames, graphics, &MESH, Settings {{ {settings} }})
}}
"#
    );
    build(target, &program, Some("meter"), &[], name)
}

/// Builds an image called `name` that shows the content of a PNG file.
pub fn picture_viewer(target: &Target, png: &[u8], name: &str, dither: bool) -> Result<Image> {
    let program = format!(
        r#"
static PICTURE: Image = include_image!("picture.png", fit = inside, dither = {dither});

#[entry]
fn main(machine: Machine) -> ! {{
    tinpan_viewer::view_picture(machine.frames, graphics!(machine.screen, triangles: 0), &PICTURE)
}}
"#
    );
    build(target, &program, Some("meter"), &[("picture.png", png)], name)
}

/// Builds a crate that is one `program` over `tinpan-game`, with one more `feature` of that,
/// beside some named files.
///
/// The crate is generated among the tools, where all files share one build of the SDK. The user's
/// text goes into its source only as escaped string literals.
fn build(
    target: &Target,
    program: &str,
    feature: Option<&str>,
    inputs: &[(&str, &[u8])],
    name: &str,
) -> Result<Image> {
    let root = tools_folder()?;
    let folder = root.join("jukebox").join(target.name);
    let _lock = files::lock_folder(&folder)?;
    let crates = ["game", "jukebox", "viewer"];
    let line =
        |name| Source::own().dependency(&format!("tinpan-{name}"), &format!("sdk/{name}"), &[]);
    let dependencies = crates.map(line).join("\n");
    write_crate(&folder, PACKAGE, &dependencies)?;
    let source = format!("#![no_std]\n#![no_main]\n\nuse tinpan_game::prelude::*;\n{program}");
    files::update(&folder.join("src/main.rs"), source)?;
    let features = [target.name, "report"].into_iter().chain(feature);
    let features: Vec<_> = features.map(|feature| format!("tinpan-game/{feature}")).collect();
    for (file, content) in inputs {
        files::update(&folder.join(file), content)?;
    }
    let build = Build {
        target,
        manifest: folder.join("Cargo.toml"),
        package: PACKAGE,
        programs: Programs::Binaries,
        features: &features.iter().map(String::as_str).collect::<Vec<_>>(),
        work_folder: root.join("cross"),
    };
    let elf = files::read(build.link(&[])?.first().context("cargo built no program")?)?;
    // A folder for each file, so that the next build leaves a running image alone.
    let mut hasher = DefaultHasher::new();
    elf.hash(&mut hasher);
    Image::write(target, &elf, &folder.join(format!("images/{:016x}", hasher.finish())), name)
}
