//! The project that the working folder is in.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde::Deserialize;
use serde_json::Value;
use tinpan_build::{Build, Programs, Target, process, setup};

const FACADE: &str = "tinpan-game";

/// The part of `cargo metadata` that is used.
#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
    features: BTreeMap<String, Value>,
    metadata: Value,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    rename: Option<String>,
}

/// The features that the user asks for.
#[derive(Args)]
pub struct Features {
    /// Features to turn on, parted by commas or spaces, as for cargo; may be repeated
    #[arg(long, short = 'F', value_name = "LIST")]
    features: Vec<String>,
}

pub struct Project {
    package: Package,
    features: Vec<String>,
    /// Cargo's folder for what is built.
    target_folder: PathBuf,
}

impl Project {
    pub fn find(Features { features }: Features) -> Result<Self> {
        let here = std::env::current_dir()?;
        let mut manifests = here.ancestors().map(|folder| folder.join("Cargo.toml"));
        let manifest = manifests.find(|manifest| manifest.is_file()).with_context(|| {
            format!("there is no Cargo.toml in or above {}; try `tinpan new`", here.display())
        })?;
        setup::toolchain()?;
        let mut cargo = process::rust_tool("cargo");
        cargo.args(["metadata", "--no-deps", "--format-version=1"]);
        let metadata = process::output(&mut cargo)
            .with_context(|| format!("cannot read {}", manifest.display()))?;
        let Workspace { packages, target_directory } = serde_json::from_str(&metadata)?;
        let package = packages.into_iter().find(|package| package.manifest_path == manifest);
        let package = package.with_context(|| {
            format!("{} has no package; go to the game's own folder", manifest.display())
        })?;
        Ok(Self { package, features, target_folder: target_directory })
    }

    pub fn name(&self) -> &str {
        &self.package.name
    }

    pub fn manifest(&self) -> &PathBuf {
        &self.package.manifest_path
    }

    /// The one that `Cargo.toml` names.
    pub fn usual_target(&self) -> Result<&'static Target> {
        let name = self.package.metadata["tinpan"]["target"].as_str();
        name.context("give --target, or a `target` under [package.metadata.tinpan]")
            .and_then(Target::named)
            .with_context(|| format!("{} names no machine", self.manifest().display()))
    }

    /// Turns on the project's own `feature`, if it has one of that name.
    pub fn turn_on_if_declared(&mut self, feature: &str) {
        if self.package.features.contains_key(feature) {
            self.features.push(feature.to_owned());
        }
    }

    /// Where the images for `target` go.
    pub fn image_folder(&self, target: &Target) -> PathBuf {
        self.target_folder.join("tinpan").join(target.name)
    }

    /// Gives `work` the build for `target`, with more of the facade's features.
    pub fn with_build<R>(
        &self,
        target: &Target,
        more: &[&str],
        work: impl FnOnce(Build) -> Result<R>,
    ) -> Result<R> {
        let Package { dependencies, features: own, .. } = &self.package;
        let mut features = self.features.clone();
        if let Some(facade) = dependencies.iter().find(|dependency| dependency.name == FACADE) {
            let facade = facade.rename.as_deref().unwrap_or(FACADE);
            features.extend([target.name].iter().chain(more).map(|it| format!("{facade}/{it}")));
        }
        if own.contains_key(target.name) {
            features.push(target.name.to_owned());
        }
        work(Build {
            target,
            manifest: self.manifest().clone(),
            package: self.name(),
            programs: Programs::Binaries,
            features: &features.iter().map(String::as_str).collect::<Vec<_>>(),
            work_folder: self.target_folder.join("cross"),
        })
    }
}
