//! The Raspberry Pi Pico in rp2040js, under Node.
//!
//! `board.mjs` boots the very `.uf2` that a board takes, wires a display, speakers and buttons to
//! the chip's pins, and reads the log from RAM as a debug probe would. It runs a millisecond each
//! time that it is asked to, and this side decides when to press keys and when to stop.

use std::io::{PipeWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};
use tinpan_build::elf::Elf;
use tinpan_build::{Image, files, setup};
use tinpan_pico_reference::{CLOCK_HZ, sample};

use super::child::{Output, Supervised};
use super::stack::Stack;
use super::watchdog::Watchdog;
use super::{Captured, Clock, Job, Picture, Run, Runner};
use crate::decoder::Strings;
use crate::keys::{Binding, NAMES, Schedule, bind};
use crate::profile::{Cost, Profile};
use crate::transcript::{Ending, Transcript, fields, report};

const SCRIPTS: [(&str, &str); 3] = [
    ("board.mjs", include_str!("board.mjs")),
    ("cpu.mjs", include_str!("cpu.mjs")),
    ("st7789.mjs", include_str!("st7789.mjs")),
];

/// The real time that one answer may take.
const PATIENCE: Duration = Duration::from_secs(60);

const SCREEN_SIDE: u32 = 240;

/// Any key can be given a pin, in this order. One that has none is refused when the image starts.
const KEYS: [Binding; NAMES.len()] = {
    let (mut keys, mut index) = ([bind("", "", ""); _], 0);
    while index < NAMES.len() {
        keys[index].key = NAMES[index];
        index += 1;
    }
    keys
};

pub(super) struct Pico {
    package: PathBuf,
}

/// What the board says after each step.
#[derive(Deserialize)]
struct Step {
    seconds: f64,
    pc: u32,
    /// The new bytes of the defmt stream, in hexadecimal.
    log: String,
    /// The lowest stack pointer so far, and the program counter and link register then.
    deepest: [u32; 3],
    /// What would have been a HardFault.
    fault: Option<String>,
}

/// What the board says once it has saved its files.
#[derive(Deserialize)]
struct Summary {
    /// The address, cycles and runs of each instruction.
    instructions: Vec<(u32, u64, u64)>,
    halted: u64,
}

/// The running emulator.
struct Board {
    node: Supervised,
    requests: PipeWriter,
}

impl Board {
    fn ask<T: for<'a> Deserialize<'a>>(&mut self, request: Value) -> Result<T> {
        // If it has died, its last words say more than the broken pipe.
        let _ = self.requests.write_all(format!("{request}\n").as_bytes());
        self.node.renew();
        let mut words = String::new();
        loop {
            match self.node.next()? {
                Output::Line(line) if line.starts_with('{') => {
                    return Ok(serde_json::from_str(&line)?);
                }
                Output::Line(line) => words += &format!("\n{line}"),
                Output::Exit(status) => bail!("rp2040js ended ({status}){words}"),
                Output::Overdue => bail!("rp2040js does not answer{words}"),
            }
        }
    }
}

impl Pico {
    pub(super) fn new() -> Result<Self> {
        Ok(Self { package: setup::rp2040js()? })
    }

    fn start(&self, job: &Job, elf: &Elf, folder: &Path) -> Result<Board> {
        SCRIPTS.iter().try_for_each(|(name, text)| files::write(&folder.join(name), text))?;
        let settings = json!({
            "package": self.package,
            "image": std::path::absolute(&job.image.file)?,
            "wiring": elf.address_of("TINPAN_WIRING"),
            "rtt": elf.address_of("_SEGGER_RTT"),
            "stackLimit": Stack::of(elf).filter(|_| job.capture.faults).map_or(0, |it| it.limit),
            "profile": job.capture.profile,
        });
        let mut node = Command::new("node");
        node.current_dir(folder).arg("board.mjs").arg(settings.to_string());
        let (node, requests) = Supervised::start_in_dialogue(&mut node, PATIENCE)?;
        let mut board = Board { node, requests };
        let is_wired: Value = board.ask(json!({ "ask": "keys" }))?;
        for press in &job.presses {
            let index = NAMES.iter().position(|&name| name == press.key).unwrap_or_default();
            if is_wired["keys"][index] != true {
                bail!("the game's wiring has no pin for the key {}", press.key);
            }
        }
        Ok(board)
    }
}

/// Steps the board until the run is over.
fn follow(job: &Job, board: &mut Board, stack: &mut Option<Stack>) -> Result<Transcript> {
    let mut keys = Schedule::new(&job.presses, &KEYS)?;
    let mut watchdog = Watchdog::of(job);
    let strings = Strings::of(&job.image)?;
    let (mut decoder, mut lines) = (strings.decoder(), Vec::new());
    let mut cycles_left = job.stop_seconds.unwrap_or(f64::INFINITY) * f64::from(CLOCK_HZ);
    let (mut first_frame, mut held) = (None, 0);
    let ending = 'run: loop {
        let Step { seconds, pc, log, deepest: [pointer, address, link], fault } =
            board.ask(json!({ "ask": "step", "held": held }))?;
        let Ok(new_lines) = decoder.lines(&hex::decode(log)?) else {
            break Ending::Crash("the image's log is corrupt".into());
        };
        if let Some(ending) = watchdog.as_mut().and_then(|it| it.sample(seconds, pc)) {
            break ending;
        }
        for line in new_lines {
            if let Some(("frame", pairs)) = report(&line) {
                first_frame.get_or_insert(seconds);
                watchdog.iter_mut().for_each(Watchdog::frame);
                // One frame more, so that the sound lasts as long as the frames.
                if cycles_left <= 0.0 {
                    break 'run Ending::Stopped;
                }
                cycles_left -= fields(pairs)?.get("period_cycles").map_or(0.0, |&it| it as f64);
            }
            let ending = Ending::announced_by(&line);
            lines.push(line);
            if let Some(ending) = ending {
                break 'run ending;
            }
        }
        if let Some(stack) = stack
            && stack.reaches(pointer)
        {
            break stack.overflow(address, Some(link));
        }
        if let Some(fault) = fault {
            break Ending::Crash(fault);
        }
        if seconds > job.limit_seconds {
            break Ending::Hang(format!("{} s of emulated time", job.limit_seconds));
        }
        held = first_frame.map_or(0, |first| keys.held_at(seconds - first));
    };
    Ok(Transcript { lines, ending })
}

impl Runner for Pico {
    fn name(&self) -> String {
        format!("rp2040js {}", setup::RP2040JS_VERSION)
    }

    fn clock(&self) -> Clock {
        Clock::Emulated
    }

    fn keys(&self) -> &'static [Binding] {
        &KEYS
    }

    fn run(&self, job: &Job) -> Result<Run> {
        let folder = tempfile::tempdir().context("cannot make a folder for rp2040js")?;
        let (folder, elf) = (folder.path(), files::read(&job.image.elf)?);
        let elf = Elf::parse(&elf)?;
        let mut stack = Stack::of(&elf).filter(|_| job.capture.faults);
        let mut board = self.start(job, &elf, folder)?;
        let transcript = follow(job, &mut board, &mut stack)?;
        let Summary { instructions, halted } = board.ask(json!({ "ask": "save" }))?;
        let mut captured =
            Captured { stack_bytes: stack.as_ref().map(Stack::bytes), ..Captured::default() };
        if job.capture.sound {
            let levels = files::read(&folder.join("sound"))?;
            let levels = levels.as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair));
            captured.sound = Some(levels.map(sample).collect());
        }
        if job.capture.screen {
            let rgb = files::read(&folder.join("screen"))?;
            captured.screen = Some(Picture { width: SCREEN_SIDE, height: SCREEN_SIDE, rgb });
        }
        if job.capture.profile {
            let cost = |(address, cycles, runs)| (address, Cost { cycles, runs });
            let instructions = instructions.into_iter().map(cost).collect();
            captured.profile = Some(Profile { instructions, halted, stalled: 0 });
        }
        Ok(Run { transcript, captured })
    }

    fn show(&self, image: &Image, seconds: Option<f64>) -> Result<Transcript> {
        super::show_log(self, image, seconds)
    }
}
