//! Arm machines in QEMU, timed by the plugin in `tools/cycles`. A new one is one more [`Board`].
//!
//! QEMU runs in a folder of its own, where the image uses semihosting to append its defmt stream to
//! `log` and its 16-bit sound to `sound`, to keep its last picture in `screen`, and to read
//! `cycles`. After each message it prints an
//! empty line, and after its last it exits. The static `TINPAN_HOSTED` tells it that it may.

pub(super) mod cortex_m;
mod keys;
mod plugin;
pub(super) mod versatile;

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use tinpan_build::elf::Elf;
use tinpan_build::{Image, files, process};

use super::child::{Output, Supervised};
use super::stack::Stack;
use super::watchdog::Watchdog;
use super::{Captured, Clock, Job, Picture, Run, Runner};
use crate::decoder::Strings;
use crate::transcript::{Ending, Transcript, fields, report};
use keys::Typist;

const PROGRAM: &str = "qemu-system-arm";
const HOSTED_SYMBOL: &str = "TINPAN_HOSTED";

/// From one look at a watched game to the next. No frame is a multiple of it.
const SAMPLE_SECONDS: f64 = 0.0137;

/// One of QEMU's machines, and the CPU that it stands in for.
pub(super) struct Board {
    /// What `-machine` takes.
    machine: &'static str,
    /// QEMU's other arguments.
    arguments: &'static [&'static str],
    /// The plugin's timing model.
    model: &'static str,
    /// The modelled cycles in one of the machine's seconds.
    clock_hz: f64,
}

pub(super) struct Qemu {
    board: Board,
    program: PathBuf,
    version: String,
    plugin: PathBuf,
}

impl Qemu {
    pub(super) fn new(board: Board) -> Result<Self> {
        let program = process::find(PROGRAM).with_context(|| format!("{PROGRAM} is missing"))?;
        let banner = process::output(Command::new(&program).arg("--version"))?;
        let version = banner.split_whitespace().nth(3).unwrap_or_default().to_owned();
        Ok(Self { board, program, plugin: plugin::build(&version)?, version })
    }

    /// Puts what the run needs in `folder`, where no name needs quoting for QEMU.
    fn command(&self, job: &Job, folder: &Path) -> Result<Command> {
        let elf = files::read(&job.image.elf)?;
        let elf = Elf::parse(&elf)?;
        fs::write(folder.join("image"), elf.with_static(HOSTED_SYMBOL, &[1])?)?;
        fs::write(folder.join("plugin"), files::read(&self.plugin)?)?;
        let Board { machine, arguments, model, clock_hz } = self.board;
        let limit = (job.limit_seconds * clock_hz) as u64;
        let mut qemu = Command::new(&self.program);
        qemu.current_dir(folder).args(["-machine", machine, "-kernel", "image"]).args(arguments);
        qemu.args(["-display", "none", "-monitor", "none", "-serial", "none", "-no-reboot"]);
        qemu.args(["-semihosting-config", "enable=on,target=native"]);
        let pause = if job.presses.is_empty() { "" } else { ",pause=on" };
        let mut plugin = format!("./plugin,model={model},limit={limit}{pause}");
        if let Some(Stack { limit, top, others, .. }) =
            Stack::of(&elf).filter(|_| job.capture.faults)
        {
            plugin += &format!(",watch={}:{limit}:{top}", (SAMPLE_SECONDS * clock_hz) as u32);
            others.iter().for_each(|other| plugin += &format!(":{}:{}", other.start, other.end));
        }
        qemu.args(["-plugin", &plugin]);
        Ok(qemu)
    }

    /// Reads the image's log until the run is over. Of what is captured, it gives the stack's depth.
    fn follow(
        &self,
        job: &Job,
        qemu: &mut Supervised,
        mut log: File,
        mut typist: Option<Typist>,
    ) -> Result<Run> {
        let mut watchdog = Watchdog::of(job);
        let mut stack =
            Stack::of(&Elf::parse(&files::read(&job.image.elf)?)?).filter(|_| job.capture.faults);
        let strings = Strings::of(&job.image)?;
        let (mut decoder, mut lines) = (strings.decoder(), Vec::new());
        let mut cycles_left = job.stop_seconds.unwrap_or(f64::INFINITY) * self.board.clock_hz;
        let (mut has_frame, mut unread) = (false, VecDeque::new());
        let ending = 'run: loop {
            let output = qemu.next()?;
            let mut bytes = Vec::new();
            log.read_to_end(&mut bytes)?;
            let Ok(new_lines) = decoder.lines(&bytes) else {
                break Ending::Crash("the image's log is corrupt".into());
            };
            // The file runs ahead of QEMU's output, where an empty line keeps each message's place.
            unread.extend(new_lines);
            let due = match &output {
                Output::Line(line) if line != "limit" => unread.len().min(line.is_empty().into()),
                _ => unread.len(),
            };
            for line in unread.drain(..due) {
                if let Some(("frame", pairs)) = report(&line) {
                    has_frame = true;
                    watchdog.iter_mut().for_each(Watchdog::frame);
                    // A buffer has been played once the next one is reported.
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
            match output {
                Output::Line(line) if line == "limit" => {
                    break Ending::Hang(format!("{} s of modelled time", job.limit_seconds));
                }
                Output::Line(line) if line == "paused" => {
                    typist.iter_mut().try_for_each(|typist| typist.on_pause(has_frame))?;
                }
                Output::Line(line) => {
                    let (word, numbers) = line.split_once(' ').unwrap_or_default();
                    let numbers: Vec<u64> = numbers.split(' ').flat_map(str::parse).collect();
                    let ending = match (word, &numbers[..], &mut watchdog, &mut stack) {
                        ("sample", &[cycles, address], Some(watchdog), _) => {
                            watchdog.sample(cycles as f64 / self.board.clock_hz, address as u32)
                        }
                        ("stack", &[pointer, address, link], _, Some(stack)) => (stack
                            .reaches(pointer as u32))
                        .then(|| stack.overflow(address as u32, Some(link as u32))),
                        _ => None,
                    };
                    if let Some(ending) = ending {
                        break ending;
                    }
                }
                Output::Exit(status) => {
                    break Ending::Crash(format!("the emulator died ({status})"));
                }
                Output::Overdue => {
                    break Ending::Hang(format!("{} s of real time", patience(job).as_secs()));
                }
            }
        };
        let captured =
            Captured { stack_bytes: stack.as_ref().map(Stack::bytes), ..Captured::default() };
        Ok(Run { transcript: Transcript { lines, ending }, captured })
    }
}

/// The plugin keeps to the modelled limit; this one is for a CPU that sleeps for ever.
fn patience(job: &Job) -> Duration {
    Duration::from_secs_f64(60.0 + 5.0 * job.limit_seconds)
}

/// Reads a `screen` file: the width and 256 ARGB colours as words, then a byte for each pixel.
fn picture(file: &[u8]) -> Option<Picture> {
    let (header, indices) = file.split_at_checked(4 * 257)?;
    let (&width, palette) = header.as_chunks::<4>().0.split_first()?;
    let width = u32::from_le_bytes(width);
    let colors = indices.iter().map(|&index| palette[usize::from(index)]);
    let rgb = colors.flat_map(|[blue, green, red, _]| [red, green, blue]).collect();
    Some(Picture { width, height: (indices.len() as u32).checked_div(width)?, rgb })
}

impl Runner for Qemu {
    fn name(&self) -> String {
        format!("qemu {} {}", self.version, self.board.machine)
    }

    fn clock(&self) -> Clock {
        Clock::Modelled
    }

    fn run(&self, job: &Job) -> Result<Run> {
        let folder = tempfile::tempdir().context("cannot make a folder for QEMU")?;
        let folder = folder.path();
        let log = File::create_new(folder.join("log"))?;
        let mut qemu = Supervised::start(&mut self.command(job, folder)?, patience(job))?;
        let Run { transcript, mut captured } = self.follow(job, &mut qemu, log, None)?;
        if transcript.ending.check().is_ok() {
            if job.capture.profile || job.capture.screen {
                File::create(folder.join("stop"))?;
                while let Output::Line(_) = qemu.next()? {}
            }
            if job.capture.profile {
                captured.profile = Some(plugin::profile(folder)?);
            }
            if job.capture.sound {
                let bytes = files::read(&folder.join("sound"))?;
                let samples = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
                captured.sound = Some(samples.collect());
            }
        }
        if job.capture.screen {
            captured.screen = fs::read(folder.join("screen")).ok().and_then(|it| picture(&it));
        }
        Ok(Run { transcript, captured })
    }

    fn show(&self, image: &Image, seconds: Option<f64>) -> Result<Transcript> {
        super::show_log(self, image, seconds)
    }
}
