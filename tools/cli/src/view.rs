//! `tinpan view`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use tinpan::fixed::{Angle, Fixed};
use tinpan_assets::{MeshError, MeshFile, MeshOptions, Picture};
use tinpan_build::{Target, generated};

use crate::run;

/// How long a run without a window lasts, unless `--seconds` says.
const HEADLESS_SECONDS: f64 = 3.0;

/// A run takes at least three frames, each of which can last seconds on a 68000.
const SLOWEST_FRAMES_SECONDS: f64 = 20.0;

#[derive(Args)]
pub struct Options {
    /// A mesh as an OBJ, glTF or GLB file, or a picture as a PNG
    #[arg(value_name = "FILE")]
    mesh: PathBuf,
    /// The machine
    #[arg(long, value_parser = Target::named)]
    target: &'static Target,
    /// Play the clip of this name over and over; `tinpan info` lists them
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// From the eye to the mesh's middle, in its own radii
    #[arg(long, value_name = "RADII", default_value = "3", value_parser = distance)]
    distance: Fixed,
    /// Hold the mesh still, turned by this much
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    angle: Option<i32>,
    /// Shade it so, instead of as suits the machine
    #[arg(long, value_parser = ["flat", "gouraud"])]
    shading: Option<String>,
    /// Dither a picture whose colours the machine lacks
    #[arg(long)]
    dither: bool,
    #[command(flatten)]
    run: run::Options,
}

fn distance(text: &str) -> Result<Fixed> {
    let radii = text.parse()?;
    ensure!((0.0..=100.0).contains(&radii), "it must be from 0 to 100");
    Ok(Fixed::new(radii))
}

/// Says why faces of the mesh at `path` lack their colours or textures, if any do.
pub fn warn_of_materials(mesh: &MeshFile, path: &Path) {
    for warning in mesh.warnings() {
        eprintln!("warning: {}: {warning}", path.display());
    }
}

pub fn run(mut options: Options) -> Result<()> {
    let content = tinpan_assets::read_file(&options.mesh).unwrap_or_default();
    if Picture::is_png(&content) {
        return view_picture(options, &content);
    }
    let (path, target, run) = (&options.mesh, options.target, &mut options.run);
    let file = MeshFile::load(path)?;
    let settings = [
        format!("is_painted: {}", file.is_painted()),
        format!("distance: {}", options.distance.to_bits()),
        format!("angle: {:?}", options.angle.map(|degrees| Angle::degrees(degrees).0)),
        format!("smooth: {:?}", options.shading.map(|shading| shading == "gouraud")),
    ];
    warn_of_materials(&file, path);
    let seconds = run.stop_recording_after(HEADLESS_SECONDS);
    run.check_outputs(target, path, seconds)?;
    let view = || {
        ensure!(!run.saves_sound(), "the viewer makes no sound for --wav to save");
        let limit = target.mesh_limit.context("this machine has no graphics")?;
        file.prepare(&MeshOptions { limit, ..MeshOptions::default() })?;
        let known: Vec<_> = file.clips().map(|(name, _)| name.to_owned()).collect();
        if let Some(name) = options.animation.clone().filter(|name| !known.contains(name)) {
            return Err(MeshError::Missing { kind: "clip", name, known }.into());
        }
        run.set_up(target)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let image =
            generated::viewer(target, path, options.animation.as_deref(), &name, &settings)?;
        run.run(target, &image, seconds + SLOWEST_FRAMES_SECONDS, || Ok(0))
    };
    view().with_context(|| format!("cannot view {} on {}", path.display(), target.name))
}

fn view_picture(mut options: Options, png: &[u8]) -> Result<()> {
    let (path, target, run) = (&options.mesh, options.target, &mut options.run);
    let seconds = run.stop_recording_after(HEADLESS_SECONDS);
    run.check_outputs(target, path, seconds)?;
    let view = || {
        Picture::decode(png)?;
        ensure!(!run.saves_sound(), "the viewer makes no sound for --wav to save");
        target.mesh_limit.context("this machine has no graphics")?;
        run.set_up(target)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let image = generated::picture_viewer(target, png, &name, options.dither)?;
        run.run(target, &image, seconds + SLOWEST_FRAMES_SECONDS, || Ok(0))
    };
    view().with_context(|| format!("cannot view {} on {}", path.display(), target.name))
}
