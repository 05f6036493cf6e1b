//! Building and calling `tinpan-probe`. In a process of its own, probe-rs costs other builds
//! nothing, and a USB call that never returns can be ended.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use tinpan_build::{process, progress, source};
use tinpan_emulators::runners::child::{Output, Supervised};

use super::protocol::{Event, Request};

/// The longest silence from a probe that works. Erasing a large sector takes a few seconds.
const PATIENCE: Duration = Duration::from_secs(30);

/// The one way in which cargo is asked for the program. Any other choice of packages or features
/// would compile probe-rs again.
fn cargo_build() -> Result<Command> {
    let mut cargo = source::build_tool("tinpan-boards", "tools/boards", &["probe"])?;
    cargo.arg("--bin=tinpan-probe");
    Ok(cargo)
}

/// Runs clippy over the program. `cargo clippy` would go through all of probe-rs a second time.
pub fn lint() -> Result<()> {
    let mut cargo = cargo_build()?;
    cargo.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "-Dwarnings");
    // The SDK's crates are compiled anew under clippy, and nothing runs this build.
    for package in
        ["tinpan", "tinpan-bridge", "tinpan-build", "tinpan-emulators", "tinpan-sh4-model"]
    {
        cargo.arg(format!("--config=profile.dev.package.{package}.opt-level=0"));
    }
    progress::step("Linting tinpan-probe", || process::run(&mut cargo))
}

/// The program, up to date.
pub struct Program(PathBuf);

impl Program {
    /// Builds it if need be.
    pub fn build() -> Result<Self> {
        let mut cargo = cargo_build()?;
        cargo.args(["--quiet", "--message-format=json-render-diagnostics"]);
        let what = "Building tinpan-probe, which takes minutes the first time";
        let messages = progress::remind(what, || process::output(&mut cargo))?;
        let path = tinpan_build::executables(&messages).pop();
        Ok(Self(path.context("cargo did not say where tinpan-probe is")?))
    }

    /// Has it do one task.
    pub fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        let mut command = Command::new(&self.0);
        command.arg(serde_json::to_string(request)?);
        answer(Supervised::start(&mut command, PATIENCE)?)
    }
}

fn answer<T: DeserializeOwned>(mut program: Supervised) -> Result<T> {
    loop {
        match program.next()? {
            Output::Line(line) => match serde_json::from_str(&line)? {
                Event::Alive => program.renew(),
                Event::Answer(answer) => return Ok(answer),
                Event::Failed(cause) => bail!(cause),
            },
            Output::Exit(status) => bail!("probe lost: tinpan-probe died ({status})"),
            Output::Overdue => bail!("probe lost: no answer for {} s", PATIENCE.as_secs()),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_is_stuck_or_dies_is_a_lost_probe() {
        for (seconds, limit, cause) in
            [("1000", Duration::from_millis(20), "no answer"), ("0", Duration::MAX, "died")]
        {
            let program = Supervised::start(Command::new("sleep").arg(seconds), limit).unwrap();
            let error = answer::<()>(program).unwrap_err().to_string();
            assert!(error.starts_with("probe lost") && error.contains(cause), "{error}");
        }
    }
}
