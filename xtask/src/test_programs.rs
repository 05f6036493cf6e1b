//! Runs the workspace's test programs, two at a time.
//!
//! `cargo test` runs one after another. Many of them wait for cargo's lock or for one emulator,
//! which leaves a core idle.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::thread;

use anyhow::{Result, ensure};
use serde_json::Value;
use tinpan_build::{process, progress};

use crate::checks::cargo;

const AT_ONCE: usize = 2;

struct TestProgram {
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
    fn passes(&self, arguments: &[&str]) -> bool {
        let mut program = Command::new(&self.path);
        program.args(arguments).current_dir(&self.folder).env("CARGO_MANIFEST_DIR", &self.folder);
        let output = progress::remind(&format!("Running {}", self.label), || program.output());
        let output = output.expect("cargo has just built it");
        let heading = format!("Tests of {}\n", self.label).into_bytes();
        _ = std::io::stdout().write_all(&[heading, output.stderr, output.stdout].concat());
        output.status.success()
    }
}

/// Builds them, and runs each with `arguments`.
pub fn run(arguments: &[&str]) -> Result<()> {
    let mut build = cargo("test --workspace --no-run --message-format=json-render-diagnostics");
    let mut programs = Vec::new();
    let collect = |line: &str| programs.extend(TestProgram::of(line));
    progress::step("Building the tests", || process::lines(&mut build, collect))?;
    ensure!(!programs.is_empty(), "cargo named no test program");
    // The command's tests take longest, so they go first.
    programs.sort_by_key(|it| (!it.folder.ends_with("cli"), !it.label.contains("project")));

    let (queue, failed) = (Mutex::new(programs.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().expect("taking one cannot panic").next();
    let work = || {
        for program in std::iter::from_fn(next).filter(|program| !program.passes(arguments)) {
            failed.lock().expect("adding one cannot panic").push(program.label.as_str());
        }
    };
    thread::scope(|scope| (0..AT_ONCE).for_each(|_| _ = scope.spawn(work)));
    let failed = failed.into_inner().expect("adding one cannot panic");
    ensure!(failed.is_empty(), "tests failed in {}", failed.join(", "));
    Ok(())
}
