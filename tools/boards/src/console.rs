//! A board that a command loads, and that reports on a serial port.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serialport::{ClearBuffer, SerialPort};
use tinpan_build::Image;
use tinpan_emulators::decoder::Strings;
use tinpan_emulators::runners::Job;
use tinpan_emulators::transcript::Transcript;

use crate::Console;
use crate::listener::Listener;
use crate::session::{Link, lock};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub(crate) struct SerialLink {
    console: Console,
    port: Box<dyn SerialPort>,
    _lock: File,
}

impl SerialLink {
    pub(crate) fn open(console: &Console) -> Result<Self> {
        // Two entries may reach one device by different links.
        let device = std::fs::canonicalize(&console.serial);
        let _lock = lock(&device.unwrap_or(console.serial.clone().into()).to_string_lossy())?;
        Ok(Self { console: console.clone(), port: open_port(console)?, _lock })
    }

    /// Whether the load command talks on the port, so that we must not read while it runs.
    fn is_port_shared(&self) -> bool {
        let names_port = |word: &String| word.contains("{serial}") || *word == self.console.serial;
        self.console.load.iter().any(names_port)
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let lost = || format!("port lost: {} went away", self.console.serial);
        match self.port.read(buffer) {
            Ok(0) => bail!(lost()),
            Err(error) if [ErrorKind::TimedOut, ErrorKind::Interrupted].contains(&error.kind()) => {
                Ok(0)
            }
            other => other.with_context(lost),
        }
    }
}

impl Link for SerialLink {
    fn run(&mut self, job: &Job) -> Result<Transcript> {
        let strings = Strings::of(&job.image)?;
        let mut listener = Listener::after_noise(&strings, job);
        let Console { serial, load_seconds, .. } = self.console.clone();
        self.port.clear(ClearBuffer::Input).with_context(|| format!("port lost: {serial}"))?;
        let deadline = Instant::now() + Duration::from_secs(load_seconds.into());
        let mut loader = Loader::start(&self.console, &job.image)?;
        if self.is_port_shared() {
            while !loader.has_ended()? {
                let is_early = Instant::now() < deadline;
                ensure!(is_early, "load: `{}` did not end within {load_seconds} s", loader.name);
                std::thread::sleep(POLL_INTERVAL);
            }
            // The loader may have left its own settings.
            self.port = open_port(&self.console)?;
        }
        let (mut buffer, mut total) = ([0; 1024], 0);
        loop {
            let count = self.read(&mut buffer)?;
            total += count;
            if let Some(ending) = listener.hear(&buffer[..count]) {
                return Ok(listener.finish(ending));
            }
            if !listener.has_started() {
                let state = if loader.has_ended()? { "has ended" } else { "is still running" };
                ensure!(
                    Instant::now() < deadline,
                    "no start: the image did not report on {serial} within {load_seconds} s; \
                     {total} other bytes came, and `{}` {state}",
                    loader.name
                );
            }
        }
    }
}

fn open_port(console: &Console) -> Result<Box<dyn SerialPort>> {
    let port = serialport::new(&console.serial, console.baud).timeout(POLL_INTERVAL);
    // The load command may need it too.
    #[cfg(unix)]
    let port = port.exclusive(false);
    port.open().with_context(|| format!("no port: cannot open {}", console.serial))
}

/// The load command, which may stay for as long as the image runs. It is killed when this drops.
struct Loader {
    name: String,
    child: Child,
}

impl Loader {
    fn start(console: &Console, image: &Image) -> Result<Self> {
        let values = [
            ("{image}", image.file.as_os_str()),
            ("{elf}", image.elf.as_os_str()),
            ("{serial}", console.serial.as_ref()),
        ];
        let mut words = console.load.iter().map(|word| fill_in(word, &values));
        let program = words.next().context("`load` is empty")?;
        let name = program.display().to_string();
        // A bare name is looked up on the PATH.
        let is_path = Path::new(&program).components().count() > 1;
        let program = if is_path { console.folder.join(program).into() } else { program };
        let mut command = Command::new(program);
        command.args(words).current_dir(&console.folder);
        let child = command.stdin(Stdio::inherit()).stdout(std::io::stderr()).spawn();
        Ok(Self { child: child.with_context(|| format!("load: cannot start `{name}`"))?, name })
    }

    /// A failure is an error.
    fn has_ended(&mut self) -> Result<bool> {
        let Some(status) = self.child.try_wait()? else { return Ok(false) };
        ensure!(status.success(), "load: `{}` failed ({status})", self.name);
        Ok(true)
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        // Both fail only if it is gone already.
        _ = (self.child.kill(), self.child.wait());
    }
}

/// Replaces placeholders in one pass, so that a value is never taken for one.
fn fill_in(mut word: &str, values: &[(&str, &OsStr)]) -> OsString {
    let mut filled = OsString::new();
    let first =
        |word: &str| values.iter().filter_map(|pair| Some((word.find(pair.0)?, *pair))).min();
    while let Some((at, (placeholder, value))) = first(word) {
        filled.extend([word[..at].as_ref(), value]);
        word = &word[at + placeholder.len()..];
    }
    filled.push(word);
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_and_other_braces_stay_text() {
        let values = [("{image}", "a {elf}; $b".as_ref()), ("{elf}", "e".as_ref())];
        assert_eq!(fill_in("{elf}={image},{x}{elf}", &values), "e=a {elf}; $b,{x}e");
    }
}
