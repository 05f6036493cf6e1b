//! Cross builds. Every setting is passed to cargo here, so that it holds for any crate.

use std::ffi::OsStr;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow};
use serde::Deserialize;

use crate::overflow::{self, Excess};
use crate::{Image, Target, bridge, files, process, progress, setup, stale};

const RELEASE_PROFILE: [(&str, &str); 5] = [
    ("OPT_LEVEL", "3"),
    ("LTO", "fat"),
    ("CODEGEN_UNITS", "1"),
    ("PANIC", "abort"),
    // For debuggers and profiles; it stays in the ELF.
    ("DEBUG", "line-tables-only"),
];

/// Which of a package's programs to build.
#[derive(Clone, Copy, Debug)]
pub enum Programs<'a> {
    /// All its binaries.
    Binaries,
    /// These binaries.
    Named(&'a [&'a str]),
    /// All its examples.
    Examples,
    /// Only its library.
    Library,
}

/// One package to build for one machine.
#[derive(Debug)]
pub struct Build<'a> {
    /// The machine.
    pub target: &'a Target,
    /// The `Cargo.toml` of the package or of its workspace, as an absolute path.
    pub manifest: PathBuf,
    /// The package.
    pub package: &'a str,
    /// Its programs.
    pub programs: Programs<'a>,
    /// Its features.
    pub features: &'a [&'a str],
    /// Cargo's target folder, as an absolute path.
    pub work_folder: PathBuf,
}

/// The parts of cargo's JSON messages that tell of a linked program, or carry rustc's words.
#[derive(Deserialize)]
struct Message {
    executable: Option<PathBuf>,
    message: Option<Diagnostic>,
    target: Option<Crate>,
}

#[derive(Deserialize)]
struct Diagnostic {
    rendered: String,
}

#[derive(Deserialize)]
struct Crate {
    name: String,
    kind: Vec<String>,
}

/// The programs that cargo's JSON messages tell of, in order of name.
pub fn executables(messages: &str) -> Vec<PathBuf> {
    let mut programs: Vec<_> = (messages.lines())
        .filter_map(|line| serde_json::from_str::<Message>(line).ok()?.executable)
        .collect();
    programs.sort();
    programs
}

/// Runs a build, shows what rustc says, and gives the programs. The linker's complaint about a
/// binary that does not fit is not shown, but left in `too_big` with the binary's name.
fn compile(
    mut cargo: Command,
    too_big: &mut Option<(String, Vec<Excess>)>,
) -> Result<Vec<PathBuf>> {
    let has_colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    cargo.args([
        "--message-format",
        if has_colour { "json-diagnostic-rendered-ansi" } else { "json" },
    ]);
    let mut programs = Vec::new();
    process::lines(&mut cargo, |line| {
        let Ok(Message { executable, message, target }) = serde_json::from_str(line) else {
            return;
        };
        programs.extend(executable);
        let Some(Diagnostic { rendered }) = message else { return };
        let excesses = overflow::excesses(&rendered);
        match target.filter(|it| !excesses.is_empty() && it.kind == ["bin"]) {
            Some(binary) => *too_big = Some((binary.name, excesses)),
            None => eprint!("{rendered}"),
        }
    })?;
    programs.sort();
    Ok(programs)
}

impl<'a> Build<'a> {
    /// A build of one of the SDK's own packages.
    pub fn in_workspace(
        target: &'a Target,
        package: &'a str,
        programs: Programs<'a>,
        features: &'a [&'a str],
    ) -> Self {
        let root = files::sdk_root();
        // Apart from host builds, whose release profile differs.
        let work_folder = root.join("target/cross");
        Self { target, manifest: root.join("Cargo.toml"), package, programs, features, work_folder }
    }

    /// Builds the programs, and writes each one's image and ELF into `folder`.
    pub fn run(&self, folder: &Path) -> Result<Vec<Image>> {
        self.run_with(folder, &[])
    }

    /// Like [`Build::run`], with environment variables for the build scripts.
    pub fn run_with(&self, folder: &Path, variables: &[(&str, &OsStr)]) -> Result<Vec<Image>> {
        let image = |program: PathBuf| {
            let name = program.file_stem().unwrap_or_default().to_string_lossy();
            Image::write(self.target, &files::read(&program)?, folder, &name)
        };
        self.link(variables)?.into_iter().map(image).collect()
    }

    /// Builds the programs, and returns where cargo left their ELF files.
    pub(crate) fn link(&self, variables: &[(&str, &OsStr)]) -> Result<Vec<PathBuf>> {
        let mut cargo = self.cargo("build")?;
        cargo.envs(variables.iter().copied());
        let what = format!("Building {} for {}", self.package, self.target.name);
        let machine = if self.target.is_desktop() { "" } else { self.target.triple };
        let deps = self.work_folder.join(machine).join("release/deps");
        let mut too_big = None;
        let built = stale::guard(&deps, || progress::step(&what, || compile(cargo, &mut too_big)))?;
        if let Some((name, excesses)) = too_big {
            return Err(self.explain_overflow(&name, &excesses, variables)?);
        }
        let programs = built?;
        let Some(cpu) = bridge::cpu_of(self.target.triple) else { return Ok(programs) };
        let linked = bridge::link(cpu, &programs)?;
        for program in &programs {
            if bridge::may_pass_odd_structs(cpu, program)? {
                self.build_with_types(program, variables)?;
                bridge::check_callbacks(cpu, program)?;
            }
        }
        Ok(linked)
    }

    /// Builds `program` again, with full debug information for all but Rust's own library.
    fn build_with_types(&self, program: &Path, variables: &[(&str, &OsStr)]) -> Result<()> {
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let programs = match self.programs {
            Programs::Examples => Programs::Examples,
            _ => Programs::Named(&[&name]),
        };
        let (manifest, work_folder) = (self.manifest.clone(), self.work_folder.clone());
        let mut cargo = Build { programs, manifest, work_folder, ..*self }.cargo("build")?;
        cargo
            .arg("--quiet")
            .env("CARGO_PROFILE_RELEASE_DEBUG", "full")
            .envs(variables.iter().copied());
        for name in ["core", "alloc", "compiler_builtins"] {
            cargo.arg(format!("--config=profile.release.package.{name}.debug='line-tables-only'"));
        }
        progress::remind("Checking the structs that pass to C", || process::run(&mut cargo))
    }

    /// Links the binary `name` once more with a map, to see what takes the room.
    fn explain_overflow(
        &self,
        name: &str,
        excesses: &[Excess],
        variables: &[(&str, &OsStr)],
    ) -> Result<anyhow::Error> {
        let alone = Build {
            programs: Programs::Named(&[name]),
            manifest: self.manifest.clone(),
            work_folder: self.work_folder.clone(),
            ..*self
        };
        let mut cargo = alone.cargo("rustc")?;
        let folder = tempfile::tempdir()?;
        let map = folder.path().join("map");
        cargo.args(["--", &format!("-Clink-arg=-Map={}", map.display())]);
        cargo.envs(variables.iter().copied());
        // It fails again, but leaves the map.
        progress::step("Finding what does not fit", || cargo.output())?;
        let map = String::from_utf8_lossy(&files::read(&map)?).into_owned();
        let errors = excesses.iter().map(|excess| excess.explain(&map));
        Ok(anyhow!(errors.collect::<Result<Vec<_>>>()?.join("\n")))
    }

    /// Runs clippy over the same code, with warnings denied.
    pub fn clippy(&self) -> Result<()> {
        // Checks share little with builds, and in their folder would have to wait for them.
        let work_folder = self.work_folder.with_file_name("lint");
        let mut cargo =
            Build { manifest: self.manifest.clone(), work_folder, ..*self }.cargo("clippy")?;
        let what = format!("Linting {} for {}", self.package, self.target.name);
        progress::step(&what, || process::run(cargo.args(["--", "-Dwarnings"])))
    }

    pub(crate) fn cargo(&self, subcommand: &str) -> Result<Command> {
        let mut cargo = process::rust_tool("cargo");
        cargo.args([subcommand, "--release"]);
        cargo.args((!self.target.is_desktop()).then_some("-Zbuild-std=core,alloc"));
        cargo.arg("--manifest-path").arg(&self.manifest).args(["--package", self.package]);
        cargo.arg("--target-dir").arg(&self.work_folder);
        cargo.arg("--features").arg(self.features.join(","));
        match self.programs {
            Programs::Binaries => cargo.arg("--bins"),
            Programs::Named(names) => cargo.args(names.iter().flat_map(|name| ["--bin", name])),
            Programs::Examples => cargo.arg("--examples"),
            Programs::Library => cargo.arg("--lib"),
        };
        cargo.env("RUSTC_BOOTSTRAP", "1");
        for (key, value) in RELEASE_PROFILE {
            cargo.env(format!("CARGO_PROFILE_RELEASE_{key}"), value);
        }
        let Target { triple, rustflags, .. } = self.target;
        match bridge::cpu_of(triple) {
            Some(cpu) => bridge::configure(&mut cargo, cpu, rustflags, &self.work_folder)?,
            None if self.target.is_desktop() => {}
            None => {
                cargo.args(["--target", triple]);
                cargo.env("CARGO_ENCODED_RUSTFLAGS", rustflags.join("\x1f"));
            }
        }
        if std::env::var_os("DEFMT_LOG").is_none() {
            cargo.env("DEFMT_LOG", "info");
        }
        setup::point_at_rust_source(&mut cargo)?;
        Ok(cargo)
    }
}
