//! `cargo xtask test`, `pre-release` and `lint`.

use std::process::Command;
use std::thread;

use anyhow::Result;
use tinpan_build::{Build, Programs, Target, files, process, progress, setup};
use tinpan_hil::{demo, lamplighter, scenes};

use crate::{hil, images, report, test_programs};

/// Parts of the names of the tests that would take `test` past 35 minutes on two cores.
const BEFORE_A_RELEASE: [&str; 14] = [
    "installed::",
    "each_machine_",
    "the_68000_agrees",
    "the_sh4_agrees",
    "ordinary::ordinary_",
    "strain::",
    "desktop::cargo_checks_",
    "desktop::the_desktop_",
    "faults::the_atari_",
    "faults::the_dreamcast_",
    "faults::the_phone_",
    "a_cortex_m33_",
    "probe::a",
    "probe::each_",
];

pub fn cargo(arguments: &str) -> Command {
    let mut cargo = process::rust_tool("cargo");
    cargo.current_dir(files::sdk_root()).args(arguments.split(' '));
    cargo
}

fn step(what: &str, command: &mut Command) -> Result<()> {
    progress::step(what, || process::run(command))
}

pub fn test() -> Result<()> {
    hil::run(&hil::Options::default())?;
    report::gate(&report::ResultsFile::default())?;
    // Last, since building them may replace this program's file, from which the runners start workers.
    thread::scope(|scope| {
        let images = scope.spawn(|| images::build_all(&[]));
        let programs = test_programs::build()?;
        let doctests = scope.spawn(|| {
            step("Running the doctests", &mut cargo("test --workspace --no-fail-fast --doc"))
        });
        // The ignored tests are those that need an emulator.
        let mut arguments = vec!["--include-ignored".to_owned()];
        arguments.extend(BEFORE_A_RELEASE.map(|name| format!("--skip={name}")));
        let tests = test_programs::run(&programs, &arguments);
        [images, doctests].into_iter().try_for_each(|it| it.join().expect("it panicked"))?;
        tests
    })
}

pub fn pre_release() -> Result<()> {
    let mut tests = cargo("test --workspace --no-fail-fast --tests -- --include-ignored");
    step("Running the tests for a release", tests.args(BEFORE_A_RELEASE))
}

/// With `chosen` machines, only the code that is built for those.
pub fn lint(chosen: &[&Target]) -> Result<()> {
    if chosen.is_empty() {
        lint_host()?;
    }
    for target in images::machines(chosen) {
        setup::compiler(target)?;
        images::builds(target).iter().try_for_each(|build| build.clippy())?;
        if target.hil_package.is_empty() {
            continue;
        }
        // The demo has the meter on, so this also covers the library with it.
        demo::build(target, &demo::features(target)).clippy()?;
        if scenes::TARGETS.contains(&target.name) {
            scenes::build(target).clippy()?;
        }
        if lamplighter::TARGETS.contains(&target.name) {
            lamplighter::build(target, &demo::features(target)).clippy()?;
        }
        let features = [target.name, "report"];
        Build::in_workspace(target, "tinpan-game", Programs::Library, &features).clippy()?;
        Build::in_workspace(target, "tinpan-capi", Programs::Library, &[target.package])
            .clippy()?;
        if target.name == "gba" {
            Build::in_workspace(target, "tinpan-maxmod", Programs::Library, &[]).clippy()?;
        }
    }
    Ok(())
}

fn lint_host() -> Result<()> {
    step("Checking the format", &mut cargo("fmt --all --check"))?;
    step("Linting for the host", &mut cargo("clippy --workspace --all-targets -- -Dwarnings"))?;
    tinpan_boards::probe::lint()?;
    let mut rustdoc = cargo("doc --workspace --no-deps");
    step("Checking the documentation", rustdoc.env("RUSTDOCFLAGS", "-Dwarnings"))
}
