//! Running other programs, with errors that name them.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use anyhow::{Context, Result, ensure};

use crate::RUST_VERSION;

/// Starts a command of the pinned toolchain.
pub fn rust_tool(name: &str) -> Command {
    let mut command = Command::new(name);
    command.env("RUSTUP_TOOLCHAIN", RUST_VERSION);
    command
}

/// Runs a command to its end. All that it prints goes to standard error, since standard output
/// is kept for results.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.stdout(std::io::stderr()).status();
    check(command, status)
}

/// Runs a command to its end and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let text = output.as_ref().map(|output| String::from_utf8_lossy(&output.stdout).into_owned());
    let text = text.unwrap_or_default();
    check(command, output.map(|output| output.status))?;
    Ok(text)
}

/// Runs a command to its end, and gives `on_line` each line of its standard output as it comes.
pub fn lines(command: &mut Command, mut on_line: impl FnMut(&str)) -> Result<()> {
    let status = command.stdout(Stdio::piped()).spawn().and_then(|mut child| {
        let output = child.stdout.take().into_iter().flat_map(|it| BufReader::new(it).split(b'\n'));
        output.map_while(Result::ok).for_each(|line| on_line(&String::from_utf8_lossy(&line)));
        child.wait()
    });
    check(command, status)
}

/// Finds a program on the `PATH`, or where Debian keeps emulators and system tools.
pub fn find(program: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path)
        .chain(["/usr/games", "/usr/sbin", "/sbin"].map(PathBuf::from))
        .map(|folder| folder.join(format!("{program}{}", std::env::consts::EXE_SUFFIX)))
        .find(|candidate| candidate.is_file())
}

/// Ends this program: an error is printed with its causes on one line.
pub fn exit_code(outcome: Result<()>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn check(command: &Command, status: std::io::Result<ExitStatus>) -> Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args().take(1));
    let name = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let status = status.with_context(|| format!("cannot start `{name}`"))?;
    ensure!(status.success(), "`{name}` failed ({status})");
    Ok(())
}
