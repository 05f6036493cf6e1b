//! Runs the workspace's test programs, three at a time.
//!
//! `cargo test` runs one after another. Many of them wait for cargo's lock or for one emulator,
//! which leaves a core idle.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Result, ensure};
use serde_json::Value;
use tinpan_build::{process, progress};

use crate::checks::cargo;

pub struct TestProgram {
    path: PathBuf,
    /// That of its package.
    folder: PathBuf,
    label: String,
}

impl TestProgram {
    /// The one that a line of cargo's JSON messages tells of.
    fn of(message: &str) -> Option<Self> {
        let message: Value = serde_json::from_str(message).ok()?;
        let path = message["executable"].as_str().filter(|_| message["profile"]["test"] == true)?;
        Some(Self {
            path: path.into(),
            folder: Path::new(message["manifest_path"].as_str()?).parent()?.into(),
            label: message["target"]["src_path"].as_str()?.into(),
        })
    }

    /// Runs it, and prints its output in one piece.
    fn passes(&self, arguments: &[String]) -> bool {
        let mut program = Command::new(&self.path);
        program.args(arguments).current_dir(&self.folder).env("CARGO_MANIFEST_DIR", &self.folder);
        let output = progress::remind(&format!("Running {}", self.label), || program.output());
        let output = output.expect("cargo has just built it");
        let heading = format!("Tests of {}\n", self.label).into_bytes();
        _ = std::io::stdout().write_all(&[heading, output.stderr, output.stdout].concat());
        output.status.success()
    }
}

pub fn build() -> Result<Vec<TestProgram>> {
    let mut build = cargo("test --workspace --no-run --message-format=json-render-diagnostics");
    let mut programs = Vec::new();
    let collect = |line: &str| programs.extend(TestProgram::of(line));
    progress::step("Building the tests", || process::lines(&mut build, collect))?;
    ensure!(!programs.is_empty(), "cargo named no test program");
    programs.sort_by(|a, b| a.label.cmp(&b.label));
    Ok(programs)
}

/// Runs each with `arguments`.
pub fn run(programs: &[TestProgram], arguments: &[String]) -> Result<()> {
    // Of each kind one runs at a time. The first two take longest, and share cargo's lock.
    let kind = |program: &TestProgram| match program.folder.file_name() {
        Some(name) if name == "cli" => usize::from(!program.label.contains("project")),
        _ => 2,
    };
    let failures = |wanted| {
        let chosen = programs.iter().filter(|program| kind(program) == wanted);
        Vec::from_iter(chosen.filter(|it| !it.passes(arguments)).map(|it| it.label.as_str()))
    };
    let failed = thread::scope(|scope| {
        let workers = [0, 1, 2].map(|kind| scope.spawn(move || failures(kind)));
        workers.map(|worker| worker.join().expect("running a program cannot panic")).concat()
    });
    ensure!(failed.is_empty(), "tests failed in {}", failed.join(", "));
    Ok(())
}
