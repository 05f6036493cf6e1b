//! Key presses for the phone, which reach its PS/2 keyboard through QMP, QEMU's control socket.
//!
//! QEMU takes no input while it is stopped. So the plugin holds the CPU at an interrupt, prints
//! `paused`, and reads from standard input how many interrupts are to pass before it does so again.

use std::io::{BufRead, BufReader, PipeWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use crate::keys::{Binding, Press, Schedule, bind};

/// The codes are QEMU's `QKeyCode`s.
pub(super) const KEYS: &[Binding] = &[
    bind("A", "ret", "Return"),
    bind("B", "f2", "F2"),
    bind("Start", "f1", "F1"),
    bind("Up", "up", "Up"),
    bind("Down", "down", "Down"),
    bind("Left", "left", "Left"),
    bind("Right", "right", "Right"),
    bind("Select", "minus", "-"),
    bind("L", "7", "7"),
    bind("R", "9", "9"),
    bind("X", "1", "1"),
    bind("Y", "3", "3"),
];

/// The arguments with which QEMU listens.
pub(super) const ARGUMENTS: [&str; 2] = ["-qmp", "unix:keys,server=on,wait=off"];

/// The board's own counter, `SYS_24MHZ`, which keeps the machine's time.
const COUNTER: &str = "0x1000005c";
const COUNTER_HZ: f64 = 24e6;

/// The phone has at least so many interrupts in a second.
const TICK_HZ: f64 = 500.0;

trait Socket: Read + Write {}
impl<T: Read + Write> Socket for T {}

pub(super) struct Typist {
    schedule: Schedule,
    plugin: PipeWriter,
    address: PathBuf,
    qmp: Option<BufReader<Box<dyn Socket>>>,
    /// The counter at the last pause, and the seconds from the first `@frame` to then.
    clock: Option<(u32, f64)>,
}

impl Typist {
    pub(super) fn new(presses: &[Press], plugin: PipeWriter, folder: &Path) -> Result<Self> {
        let (schedule, address) = (Schedule::new(presses, KEYS)?, folder.join("keys"));
        Ok(Self { schedule, plugin, address, qmp: None, clock: None })
    }

    /// Sends the keys that are due, and lets the CPU go on.
    pub(super) fn on_pause(&mut self, has_first_frame: bool) -> Result<()> {
        let interrupts = if has_first_frame { self.type_keys()? } else { 1 };
        Ok(writeln!(self.plugin, "{interrupts}")?)
    }

    fn type_keys(&mut self) -> Result<u64> {
        let now = self.seconds()?;
        for change in self.schedule.take_due(now) {
            let key =
                json!({ "down": change.is_down, "key": { "type": "qcode", "data": change.code } });
            self.call("input-send-event", json!({ "events": [{ "type": "key", "data": key }] }))?;
        }
        // The counter wraps in three minutes, so it is read more often than that.
        let ticks = |next: f64| ((next - now).min(60.0) * TICK_HZ).max(1.0) as u64;
        Ok(self.schedule.next_seconds().map_or(u64::MAX, ticks))
    }

    fn seconds(&mut self) -> Result<f64> {
        let read = json!({ "command-line": format!("xp /1wu {COUNTER}") });
        let line = self.call("human-monitor-command", read)?;
        let count = line.as_str().and_then(|it| it.split_whitespace().last()?.parse::<u32>().ok());
        let count = count.with_context(|| format!("QEMU gave {line} for the time"))?;
        let (before, seconds) = self.clock.unwrap_or((count, 0.0));
        let seconds = seconds + f64::from(count.wrapping_sub(before)) / COUNTER_HZ;
        self.clock = Some((count, seconds));
        Ok(seconds)
    }

    fn call(&mut self, command: &str, arguments: Value) -> Result<Value> {
        let Some(qmp) = &mut self.qmp else {
            self.qmp = Some(BufReader::new(connect(&self.address).context("cannot reach QEMU")?));
            self.call("qmp_capabilities", json!({}))?;
            return self.call(command, arguments);
        };
        let request = json!({ "execute": command, "arguments": arguments });
        qmp.get_mut().write_all(request.to_string().as_bytes())?;
        // Its greeting and its events come among the answers.
        for line in qmp.lines() {
            let answer: Value = serde_json::from_str(&line?)?;
            match (answer.get("return"), answer.get("error")) {
                (Some(value), _) => return Ok(value.clone()),
                (_, Some(error)) => bail!("QEMU refused {command}: {error}"),
                _ => {}
            }
        }
        bail!("QEMU did not answer {command}")
    }
}

#[cfg(unix)]
fn connect(address: &Path) -> std::io::Result<Box<dyn Socket>> {
    let socket = std::os::unix::net::UnixStream::connect(address)?;
    socket.set_read_timeout(Some(std::time::Duration::from_secs(60)))?;
    Ok(Box::new(socket))
}

#[cfg(not(unix))]
fn connect(_: &Path) -> std::io::Result<Box<dyn Socket>> {
    Err(std::io::ErrorKind::Unsupported.into())
}
