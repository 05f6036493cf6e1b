//! `cargo xtask`: the repository's own commands.

mod boards;
mod checks;
mod fuzz;
mod hil;
mod images;
mod report;
mod soak;
mod test_programs;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};
use tinpan_build::{Target, setup};

/// Builds, measures and checks Tinpan. Each command installs the tools that it lacks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Run the cases on each machine, check them and print the load table
    Hil(hil::Options),
    /// Run the demo for minutes with an effect in every frame, and check its sound and tempo
    Soak(soak::Options),
    /// Feed the parsers of songs, sounds, meshes and packs with damaged files
    Fuzz(fuzz::Options),
    /// Join the results of several hosts into one page
    Merge(report::Merge),
    /// Fail if a case is over 1% slower or bigger than in hil/baseline.json
    Gate(report::ResultsFile),
    /// Make the last results the baseline, and write docs/performance.md and the README's figures
    Accept(report::ResultsFile),
    /// List the boards that `hil --board` knows
    Boards(boards::BoardsFile),
    /// List the debug probes that are attached
    Probes,
    /// Run the cases and the tests, on the host and on the emulators
    Test,
    /// Run the slow tests that `test` leaves out
    PreRelease,
    /// Build every image into target/images, and print their sizes
    BuildAll(Targets),
    /// Run rustfmt, clippy for the host and each machine, and rustdoc
    Lint(Targets),
    /// Install cargo-make, which runs Makefile.toml
    InstallCargoMake,
}

#[derive(Args, Default)]
struct Targets {
    /// Only this machine; may be repeated
    #[arg(long = "target", value_name = "TARGET", value_parser = Target::machine)]
    chosen: Vec<&'static Target>,
}

impl Targets {
    fn list(&self) -> Vec<&'static Target> {
        Target::chosen_or_all(&self.chosen)
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Hil(options) => hil::run(&options),
        Command::Soak(options) => soak::run(&options),
        Command::Fuzz(options) => fuzz::run(&options),
        Command::Merge(merge) => report::merge(&merge),
        Command::Gate(file) => report::gate(&file),
        Command::Accept(file) => report::accept(&file),
        Command::Boards(file) => boards::list_boards(&file),
        Command::Probes => boards::list_probes(),
        Command::Test => checks::test(),
        Command::PreRelease => checks::pre_release(),
        Command::BuildAll(targets) => images::build_all(&targets.chosen),
        Command::Lint(targets) => checks::lint(&targets.chosen),
        Command::InstallCargoMake => setup::cargo_make(),
    }
}

fn main() -> ExitCode {
    tinpan_emulators::runners::serve_if_worker();
    // SAFETY: there is no other thread yet.
    unsafe { tinpan_assets::job::serve_or_offer() }
        .unwrap_or_else(|| tinpan_build::process::exit_code(run(Command::parse())))
}
