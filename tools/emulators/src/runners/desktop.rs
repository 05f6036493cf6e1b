//! A program for this computer, which needs no emulator. `host/headless.rs` of `tinpan-desktop` is
//! the other end.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use tinpan_build::{Image, files};

use super::child::{Output, Supervised};
use super::{Captured, Clock, Job, Picture, Run, Runner};
use crate::keys::{self, Binding, Schedule, bind};
use crate::transcript::{Ending, Transcript, report};

const VARIABLE: &str = "TINPAN_RUNNER";

/// The real time that one frame may take.
const PATIENCE: Duration = Duration::from_secs(20);

/// In the order of the game's own bits. The game prints its window's keys itself.
const KEYS: [Binding; keys::NAMES.len()] = {
    let (mut bindings, mut index) = ([bind("", "", ""); _], 0);
    while index < keys::NAMES.len() {
        bindings[index].key = keys::NAMES[index];
        index += 1;
    }
    bindings
};

pub(super) struct Desktop;

impl Runner for Desktop {
    fn name(&self) -> String {
        "the desktop".into()
    }

    fn clock(&self) -> Clock {
        Clock::Host
    }

    fn keys(&self) -> &'static [Binding] {
        &KEYS
    }

    fn run(&self, job: &Job) -> Result<Run> {
        ensure!(!job.capture.profile, "the desktop has no --profile; use this system's profiler");
        let (folder, mut keys) = (tempfile::tempdir()?, Schedule::new(&job.presses, &KEYS)?);
        let mut command = Command::new(&job.image.file);
        command.env(VARIABLE, folder.path());
        let (mut game, mut input) = Supervised::start_in_dialogue(&mut command, PATIENCE)?;
        let (mut lines, mut ending) = (Vec::new(), None);
        let (mut seconds, mut first_frame) = (0.0, None);
        let ending = loop {
            let line = match game.next()? {
                Output::Line(line) => line,
                Output::Exit(status) => break ending.unwrap_or_else(|| exit(status)),
                Output::Overdue => break Ending::Hang(format!("{PATIENCE:?} of real time")),
            };
            let Some(now) = line.strip_prefix("!frame ") else {
                if report(&line).is_some_and(|(word, _)| word == "frame") {
                    first_frame.get_or_insert(seconds);
                }
                ending = ending.or(Ending::announced_by(&line));
                lines.push(line);
                continue;
            };
            seconds = now.parse()?;
            let played = first_frame.map(|start| seconds - start);
            if played.zip(job.stop_seconds).is_some_and(|(played, stop)| played >= stop) {
                ending.get_or_insert(Ending::Stopped);
            } else if seconds > job.limit_seconds {
                let limit = format!("{} s of the game's time", job.limit_seconds);
                ending.get_or_insert(Ending::Hang(limit));
            }
            let held = played.map_or(0, |played| keys.held_at(played));
            let answer = if ending.is_some() { "stop\n".into() } else { format!("{held}\n") };
            // If the game has gone, its output ends too.
            _ = input.write_all(answer.as_bytes());
            game.renew();
        };
        let captured = Captured {
            sound: job.capture.sound.then(|| sound(folder.path())).flatten(),
            screen: job.capture.screen.then(|| screen(folder.path())).flatten(),
            ..Captured::default()
        };
        Ok(Run { transcript: Transcript { lines, ending }, captured })
    }

    fn show(&self, image: &Image, seconds: Option<f64>) -> Result<Transcript> {
        let limit = seconds.map_or(Duration::MAX, Duration::from_secs_f64);
        let mut command = Command::new(&image.file);
        let mut game = Supervised::start_with_errors(command.env(VARIABLE, "window"), limit)?;
        let mut lines = Vec::new();
        let ending = loop {
            let line = match game.next()? {
                Output::Line(line) => line,
                Output::Exit(status) => break exit(status),
                Output::Overdue => break Ending::Stopped,
            };
            if let Some(cause) = line.strip_prefix("error: ") {
                bail!("{cause}");
            } else if report(&line).is_none() {
                eprintln!("{line}");
            }
            let ending = Ending::announced_by(&line);
            lines.push(line);
            if let Some(ending) = ending {
                break ending;
            }
        };
        Ok(Transcript { lines, ending })
    }
}

fn exit(status: std::process::ExitStatus) -> Ending {
    if status.success() {
        return Ending::Stopped;
    }
    Ending::Crash(format!("the program died ({status}), as by a bad address or a stack overflow"))
}

fn sound(folder: &Path) -> Option<Vec<i16>> {
    let bytes = files::read(&folder.join("sound")).ok()?;
    Some(bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect())
}

fn screen(folder: &Path) -> Option<Picture> {
    let bytes = files::read(&folder.join("screen")).ok()?;
    let (&width, pixels) = bytes.as_chunks().0.split_first()?;
    let width = u32::from_le_bytes(width);
    let rgb = pixels.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]).collect();
    Some(Picture { width, height: (pixels.len() as u32).checked_div(width)?, rgb })
}
