//! `tinpan build`.

use anyhow::{Context, Result, ensure};
use clap::Args;
use tinpan_build::{Size, Target, files, setup};

use crate::project::{Features, Project};

#[derive(Args)]
pub struct Options {
    /// The machine, if not the one in Cargo.toml; may be repeated
    #[arg(long = "target", value_name = "TARGET", value_parser = Target::named)]
    targets: Vec<&'static Target>,
    #[command(flatten)]
    features: Features,
}

pub fn run(Options { mut targets, features }: Options) -> Result<()> {
    let project = Project::find(features)?;
    if targets.is_empty() {
        targets.push(project.usual_target()?);
    }
    Target::chosen_or_all(&targets).into_iter().try_for_each(|target| {
        build(&project, target)
            .with_context(|| format!("cannot build {} for {}", project.name(), target.name))
    })
}

fn build(project: &Project, target: &Target) -> Result<()> {
    setup::compiler(target)?;
    let folder = project.image_folder(target);
    let mut images = project.with_build(target, &[], |build| build.run(&folder))?;
    ensure!(!images.is_empty(), "the package has no program");
    // Where a disc wants one name, a project's only program can have it.
    if let ([image], true) = (&mut images[..], target.format.extension.contains('.')) {
        let file = folder.join(target.format.extension);
        files::update(&file, files::read(&image.file)?)?;
        image.file = file;
    }
    images.iter().try_for_each(|image| {
        if target.is_desktop() {
            return crate::print(format_args!("image  {}", image.file.display()));
        }
        let Size { stored, ram } = image.size(target)?;
        crate::print(format_args!(
            "image  {}\nROM    {stored} bytes\nRAM    {ram} bytes, and the stack",
            image.file.display()
        ))
    })
}
