//! An emulator's process, which can neither block its reader nor outlive it.

use std::io::{BufRead, BufReader, PipeReader, PipeWriter};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// What a process did next.
#[derive(Debug, PartialEq)]
pub enum Output {
    /// It printed this line on standard output.
    Line(String),
    /// It ended.
    Exit(ExitStatus),
    /// Its wall-clock time ran out.
    Overdue,
}

/// A running process, killed when this drops.
pub struct Supervised {
    child: Child,
    lines: Receiver<String>,
    start: Instant,
    limit: Duration,
}

impl Supervised {
    /// Starts a process that is overdue after `limit`.
    pub fn start(command: &mut Command, limit: Duration) -> Result<Self> {
        let (output, input) = std::io::pipe()?;
        Self::spawn(command.stdin(Stdio::null()).stdout(input), output, limit)
    }

    /// Like [`Self::start`], with standard error among the lines.
    pub fn start_with_errors(command: &mut Command, limit: Duration) -> Result<Self> {
        let (output, input) = std::io::pipe()?;
        command.stdin(Stdio::null());
        Self::spawn(command.stdout(input.try_clone()?).stderr(input), output, limit)
    }

    /// Like [`Self::start_with_errors`], and also gives its standard input.
    pub(crate) fn start_in_dialogue(
        command: &mut Command,
        limit: Duration,
    ) -> Result<(Self, PipeWriter)> {
        let ((output, input), (questions, asker)) = (std::io::pipe()?, std::io::pipe()?);
        command.stdin(questions).stdout(input.try_clone()?).stderr(input);
        Ok((Self::spawn(command, output, limit)?, asker))
    }

    fn spawn(command: &mut Command, output: PipeReader, limit: Duration) -> Result<Self> {
        let child = (command.spawn())
            .with_context(|| format!("cannot start {}", command.get_program().display()))?;
        // The pipe ends only once the command has let go of it too.
        command.stdout(Stdio::inherit()).stderr(Stdio::inherit());
        let output = BufReader::new(output);
        let (sender, lines) = sync_channel(1024);
        std::thread::spawn(move || {
            (output.split(b'\n').map_while(Result::ok))
                .try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Ok(Self { child, lines, start: Instant::now(), limit })
    }

    /// Whether the process has yet to end.
    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Gives the process its whole limit again, from now.
    pub fn renew(&mut self) {
        self.start = Instant::now();
    }

    /// Waits for the next thing that the process does.
    #[expect(clippy::should_implement_trait, reason = "there is always a next thing")]
    pub fn next(&mut self) -> Result<Output> {
        while let Some(left) = self.limit.checked_sub(self.start.elapsed()) {
            match self.lines.recv_timeout(left) {
                Ok(line) => return Ok(Output::Line(line)),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => match self.child.try_wait()? {
                    Some(status) => return Ok(Output::Exit(status)),
                    None => std::thread::sleep(Duration::from_millis(5)),
                },
            }
        }
        Ok(Output::Overdue)
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        // Both fail only if the process is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn lines_come_before_the_exit_status() {
        let mut command = Command::new("sh");
        command.args(["-c", "echo last words; exit 3"]);
        let mut process = Supervised::start(&mut command, Duration::MAX).unwrap();
        assert_eq!(process.next().unwrap(), Output::Line("last words".into()));
        assert!(
            matches!(process.next().unwrap(), Output::Exit(status) if status.code() == Some(3))
        );
    }

    #[test]
    fn silence_and_endless_chatter_both_run_out_of_time() {
        for program in ["sleep", "yes"] {
            let limit = Duration::from_millis(50);
            let mut process = Supervised::start(Command::new(program).arg("1000"), limit).unwrap();
            let mut outputs = std::iter::repeat_with(|| process.next().unwrap());
            let last = outputs.find(|output| !matches!(output, Output::Line(_)));
            assert_eq!(last, Some(Output::Overdue));
        }
    }
}
