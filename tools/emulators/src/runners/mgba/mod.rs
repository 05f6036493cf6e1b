//! The Game Boy Advance in mGBA: its library in a worker process, or its own window.

mod block_load;
mod keys;
mod late_timer;
mod library;
mod link_port;
mod sound;
mod stack;
mod worker;

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tinpan_build::{Image, process};

use super::child::{Output, Supervised};
use super::{Captured, Clock, Job, Run, Runner};
use crate::decoder::Strings;
use crate::keys::Binding;
use crate::transcript::{Ending, Transcript, report};
pub use link_port::gba_link_port;
use worker::Event;
pub(super) use worker::serve_if_worker;

/// Cycles in a second.
const CLOCK_HZ: u32 = 1 << 24;

pub(super) struct Mgba {
    version: String,
}

impl Mgba {
    pub(super) fn new() -> Result<Self> {
        Ok(Self { version: library::version()? })
    }
}

impl Runner for Mgba {
    fn name(&self) -> String {
        format!("mgba {}", self.version)
    }

    fn clock(&self) -> Clock {
        Clock::Emulated
    }

    fn keys(&self) -> &'static [Binding] {
        keys::KEYS
    }

    fn run(&self, job: &Job) -> Result<Run> {
        // The worker keeps to the emulated limit; this one is for an emulator that is stuck.
        let slowdown = if job.capture.profile { 50.0 } else { 5.0 };
        let patience = Duration::from_secs_f64(60.0 + slowdown * job.limit_seconds);
        let mut worker = Supervised::start(&mut worker::command(job)?, patience)?;
        let mut lines = Vec::new();
        let (ending, captured) = loop {
            let ending = match worker.next()? {
                Output::Line(event) => match serde_json::from_str(&event)? {
                    Event::Line(line) => {
                        lines.push(line);
                        continue;
                    }
                    Event::Ended(ending, captured) => break (ending, captured),
                    Event::Failed(error) => bail!(error),
                },
                Output::Exit(status) => Ending::Crash(format!("the emulator died ({status})")),
                Output::Overdue => Ending::Hang(format!("{} s of real time", patience.as_secs())),
            };
            break (ending, Captured::default());
        };
        Ok(Run { transcript: Transcript { lines, ending }, captured })
    }

    fn show(&self, image: &Image, seconds: Option<f64>) -> Result<Transcript> {
        let strings = Strings::of(image)?;
        let mut decoder = strings.decoder();
        // Through a pipe, mGBA's log would otherwise arrive only when its buffer fills.
        let mut command = Command::new("stdbuf");
        command.arg("-oL").arg(process::find("mgba").context("mgba is not installed")?);
        command.args(["-3", "--log-level", "15", "-C", "logToStdout=1", "-C", "useBios=0"]);
        let limit = seconds.map_or(Duration::MAX, Duration::from_secs_f64);
        let mut window = Supervised::start(command.arg(&image.file), limit)?;
        let mut lines = Vec::new();
        let mut last_message = String::new();
        let ending = 'run: loop {
            let message = match window.next()? {
                Output::Line(message) => message,
                Output::Overdue => break Ending::Stopped,
                Output::Exit(status) => {
                    ensure!(status.success(), "mgba failed ({status}): {last_message}");
                    break Ending::Stopped;
                }
            };
            let Some(digits) = message.strip_prefix("GBA Debug: ") else {
                // After saying this, mGBA neither runs nor ends.
                let is_mute = message.starts_with("Could not initialize audio");
                ensure!(!is_mute, "mGBA's window found no sound device; try --headless");
                last_message = message;
                continue;
            };
            for line in decoder.lines(&debug_port_bytes(digits)?)? {
                if report(&line).is_none() {
                    eprintln!("{line}");
                }
                let ending = Ending::announced_by(&line);
                lines.push(line);
                if let Some(ending) = ending {
                    break 'run ending;
                }
            }
        };
        Ok(Transcript { lines, ending })
    }
}

/// The debug port carries C strings, so the defmt stream crosses it as hexadecimal text.
fn debug_port_bytes(text: &str) -> Result<Vec<u8>> {
    hex::decode(text.trim_end()).with_context(|| format!("{text:?} on the debug port is not hex"))
}
