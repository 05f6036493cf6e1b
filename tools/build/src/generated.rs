//! Images that play one song or show one mesh.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Context, Result};
use tinpan_assets::MeshFile;

use crate::source::{Source, tools_folder, write_crate};
use crate::{Build, Image, Programs, Target, files};

const PACKAGE: &str = "jukebox";

/// Builds an image called `name` that plays the content of a song file, with the machine's fast
/// mixer if `is_fast`.
pub fn jukebox(target: &Target, song: &[u8], name: &str, is_fast: bool) -> Result<Image> {
    let mixer = if is_fast { ", mixer: Fast" } else { "" };
    build(target, &format!("jukebox!(\"song.mod\"{mixer})"), &[("song.mod", song)], name)
}

/// Builds an image called `name` that spins `mesh`, whose file has this `content`. Each of
/// `settings` is a field of the viewer's `Settings`, as Rust source.
pub fn viewer(
    target: &Target,
    (mesh, content): (&MeshFile, &[u8]),
    name: &str,
    settings: &[String],
) -> Result<Image> {
    let settings: String = settings.iter().map(|setting| format!(", {setting}")).collect();
    let [obj, mtl] = mesh.relocated(content, "mesh.mtl");
    let inputs = [("mesh.obj", obj.as_bytes()), ("mesh.mtl", mtl.as_bytes())];
    build(target, &format!("viewer!(\"mesh.obj\"{settings})"), &inputs, name)
}

/// Builds a crate that is one `call` of a macro of the target's crate, beside some named files.
///
/// The crate is generated among the tools, where all files share one build of the SDK. Nothing of
/// the user's goes into its source.
fn build(target: &Target, call: &str, inputs: &[(&str, &[u8])], name: &str) -> Result<Image> {
    let root = tools_folder()?;
    let folder = root.join("jukebox").join(target.name);
    let _lock = files::lock_folder(&folder)?;
    let dependency = Source::own().dependency(target.package, target.folder, &["rt", "jukebox"]);
    write_crate(&folder, PACKAGE, &dependency)?;
    files::update(&folder.join("src/main.rs"), source(target, call))?;
    for (file, content) in inputs {
        files::update(&folder.join(file), content)?;
    }
    let build = Build {
        target,
        manifest: folder.join("Cargo.toml"),
        package: PACKAGE,
        programs: Programs::Binaries,
        features: &[],
        work_folder: root.join("cross"),
    };
    let elf = files::read(build.link(&[])?.first().context("cargo built no program")?)?;
    // A folder for each file, so that the next build leaves a running image alone.
    let mut hasher = DefaultHasher::new();
    (dependency, call, inputs).hash(&mut hasher);
    Image::write(target, &elf, &folder.join(format!("images/{:016x}", hasher.finish())), name)
}

fn source(target: &Target, call: &str) -> String {
    let library = target.package.replace('-', "_");
    format!("#![no_std]\n#![no_main]\n\n{library}::{call};\n")
}
