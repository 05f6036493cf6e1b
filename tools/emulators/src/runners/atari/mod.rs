//! The Atari ST and STE in Hatari.

mod debugger;
mod keys;
mod recorder;
mod session;
mod watch;

use std::io::PipeWriter;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use tinpan_build::atari::{Fittings, TOS_BYTES};
use tinpan_build::elf::Elf;
use tinpan_build::{Image, files, prg, process};

use super::child::Supervised;
use super::{Clock, Job, Run, Runner};
use crate::decoder::Strings;
use crate::keys::Binding;
use crate::transcript::{Ending, Transcript, report};
use debugger::Debugger;
use keys::Typist;
use recorder::Recorder;
use session::{Event, Session};
use watch::Watch;

const CLOCK_HZ: f64 = 8_021_247.0;
const FRAMES_PER_SECOND: f64 = CLOCK_HZ / (313.0 * 512.0);
const NTSC_FRAMES_PER_SECOND: f64 = CLOCK_HZ / (263.0 * 508.0);

/// The machine's seconds that a real TOS may take to reach the program.
const BOOT_SECONDS: f64 = 30.0;

/// The program's static that makes it stop in the debugger after each message.
const LOCKSTEP_SYMBOL: &str = "TINPAN_LOCKSTEP";

/// Where Hatari reads commands as it runs, in its working folder.
const COMMAND_FIFO: &str = "commands";

const ALWAYS: &str = "--cpu-exact on --compatible on --timer-d off --natfeats on \
    --bios-intercept on --statusbar off --drive-led off --confirm-quit off --log-level error \
    --alert-level fatal --monitor rgb --frameskips 0";
const HEADLESS: &str =
    "--fast-forward on --sound off --borders off --max-width 320 --max-height 200";

pub(super) struct Atari {
    /// What Hatari's `--machine` calls it.
    machine: &'static str,
    version: String,
}

impl Atari {
    pub(super) fn new(machine: &'static str) -> Result<Self> {
        // Hatari's exit status after `--version` is not 0.
        let banner = hatari()?.arg("--version").output().context("cannot start hatari")?.stdout;
        let banner = String::from_utf8_lossy(&banner);
        let version = banner.split_whitespace().find_map(|word| word.strip_prefix('v'));
        Ok(Self { machine, version: version.context("Hatari has no version")?.to_owned() })
    }

    /// Boots `program`, with the empty `folder` as Hatari's home and drive C:.
    fn command(&self, program: &[u8], folder: &Path) -> Result<Command> {
        let fittings = Fittings::chosen();
        let mut hatari = hatari()?;
        hatari.current_dir(folder).args(ALWAYS.split_whitespace());
        hatari.args(["--machine", self.machine, "--memsize", &fittings.ram_kb().to_string()]);
        let file = folder.join("IMAGE.PRG");
        if let Some(rom) = fittings.tos() {
            hatari.arg("--tos").arg(rom).args(["--fast-boot", "on"]);
            files::write(&file, program)?;
        } else {
            // Hatari's stand-in for TOS keeps its stacks in the first 128 KB, so the program goes
            // above them. It also keeps the last 32 KB, for which a program that fills the machine
            // needs more RAM than under TOS.
            const LOADED_AT: u32 = 0x1100;
            const SCREEN_BYTES: u32 = 0x8000;
            if TOS_BYTES + prg::memory_bytes(program)? + SCREEN_BYTES > 1024 * fittings.ram_kb() {
                hatari.args(["--memsize", if fittings.ram_kb() < 4096 { "4" } else { "8" }]);
            }
            hatari.args(["--tos", "none"]);
            files::write(&file, prg::with_gap(program, TOS_BYTES - LOADED_AT)?)?;
        }
        Ok(hatari)
    }
}

fn hatari() -> Result<Command> {
    Ok(Command::new(process::find("hatari").context("Hatari is not installed")?))
}

impl Runner for Atari {
    fn name(&self) -> String {
        format!("hatari {}", self.version)
    }

    fn clock(&self) -> Clock {
        Clock::Emulated
    }

    fn keys(&self) -> &'static [Binding] {
        keys::KEYS
    }

    fn run(&self, job: &Job) -> Result<Run> {
        let folder = tempfile::tempdir()?;
        let (strings, elf) = (Strings::of(&job.image)?, files::read(&job.image.elf)?);
        let is_commanded = job.capture.sound || job.capture.faults || !job.presses.is_empty();
        let is_lockstep = job.capture.screen || job.capture.profile || is_commanded;
        let program = if is_lockstep {
            let patched = Elf::parse(&elf)?.with_static(LOCKSTEP_SYMBOL, &[1])?;
            (prg::FORMAT.from_elf)(&patched, &job.image.name)?
        } else {
            files::read(&job.image.file)?
        };
        let boot = if Fittings::chosen().tos().is_some() { BOOT_SECONDS } else { 0.0 };
        let limit = job.limit_seconds + boot;
        let mut hatari = self.command(&program, folder.path())?;
        hatari.env("HOME", folder.path()).env_remove("XDG_CONFIG_HOME");
        hatari.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy");
        hatari.args(HEADLESS.split_whitespace()).args(["--run-vbls", &frames(limit).to_string()]);
        hatari.args(["--disable-video", if job.capture.screen { "off" } else { "on" }]);
        if job.capture.profile {
            hatari.arg("--parse").arg(debugger::profiling_script(folder.path())?);
        }
        if is_commanded {
            hatari.args(["--cmd-fifo", COMMAND_FIFO]);
        }
        let mut typist = Typist::new(&job.presses, folder.path())?;
        let recorder = job.capture.sound.then(|| Recorder::attach(&mut hatari, folder.path()));
        let mut recorder = recorder.transpose()?;
        let patience = Duration::from_secs_f64(60.0 + 20.0 * limit);
        let (mut session, input) = start(&mut hatari, &strings, patience, job.stop_seconds)?;
        let mut debugger = Debugger::new(input, job.capture, folder.path(), &elf)?;
        let mut watch = Watch::of(job, &Elf::parse(&elf)?, debugger.stop_offset, folder.path());

        let ending = loop {
            match session.next()? {
                Event::Message if is_lockstep => {
                    recorder.iter_mut().try_for_each(Recorder::start)?;
                    if let Some(watch) = &mut watch {
                        debugger.order(watch.commands()?)?;
                        let last = session.lines().last().and_then(|line| report(line));
                        if last.is_some_and(|(word, _)| word == "frame") {
                            watch.watchdog.frame();
                        }
                    }
                    if !typist.has_started() && session.frames_reported().is_some() {
                        debugger.order(typist.type_keys()?)?;
                    }
                    debugger.resume()?;
                }
                Event::Message => {}
                Event::Other(line) if typist.is_called_by(&line) => {
                    debugger.order(typist.type_keys()?)?;
                    debugger.resume_from_breakpoint()?;
                }
                Event::Other(line) => {
                    debugger.hear(&line);
                    if let Some(watch) = &mut watch
                        && let Some(ending) = watch.hear(&line, session.frames_per_second)?
                    {
                        // The profiler's addresses need a stop at a message.
                        debugger.drop_profile();
                        break ending;
                    }
                }
                Event::Ended(ending) => break ending,
                Event::Closed => {
                    break Ending::Hang(format!("{} s of the machine's time", job.limit_seconds));
                }
                Event::Overdue => {
                    break Ending::Hang(format!("{} s of real time", patience.as_secs()));
                }
            }
        };
        let is_paused = is_lockstep && session.is_alive();
        if is_paused {
            debugger.order(watch.as_ref().and_then(Watch::save_stack))?;
        }
        let (mut captured, frame_cycles) =
            if is_paused { debugger.finish(&mut session)? } else { Default::default() };
        captured.stack_bytes = watch.and_then(|watch| watch.stack_bytes());
        let seconds = session
            .frames_reported()
            .filter(|_| is_paused && ending.check().is_ok())
            .map(|whole| {
                f64::from(whole) / session.frames_per_second + f64::from(frame_cycles) / CLOCK_HZ
            });
        let transcript = Transcript { lines: session.into_lines(), ending };
        let rate_hz =
            transcript.reports("start")?.first().and_then(|start| start.get("rate_hz").copied());
        if let (Some(recorder), Some(seconds), Some(rate_hz)) = (recorder, seconds, rate_hz) {
            captured.sound =
                Some(recorder.finish(seconds, rate_hz as f64, self.machine == "ste")?);
        }
        Ok(Run { transcript, captured })
    }

    fn show(&self, image: &Image, seconds: Option<f64>) -> Result<Transcript> {
        let (folder, strings) = (tempfile::tempdir()?, Strings::of(image)?);
        let mut hatari = self.command(&files::read(&image.file)?, folder.path())?;
        // The window's own limit is for a program that reports no frames.
        let limit = seconds.map_or(Duration::MAX, |limit| Duration::from_secs_f64(limit + 5.0));
        let (mut session, _input) = start(&mut hatari, &strings, limit, seconds)?;
        let mut printed = 0;
        let ending = loop {
            let event = session.next()?;
            let logs = session.lines()[printed..].iter().filter(|line| report(line).is_none());
            logs.for_each(|line| eprintln!("{line}"));
            printed = session.lines().len();
            match event {
                Event::Message | Event::Other(_) => {}
                Event::Ended(ending) => break ending,
                Event::Closed | Event::Overdue => break Ending::Stopped,
            }
        };
        Ok(Transcript { lines: session.into_lines(), ending })
    }
}

/// Gives the run, and Hatari's standard input.
fn start<'a>(
    hatari: &mut Command,
    strings: &'a Strings,
    limit: Duration,
    stop_seconds: Option<f64>,
) -> Result<(Session<'a>, PipeWriter)> {
    let (process, input) = Supervised::start_in_dialogue(hatari.arg("IMAGE.PRG"), limit)?;
    Ok((Session::new(process, strings.decoder(), stop_seconds), input))
}

/// The most video frames that `seconds` can have.
fn frames(seconds: f64) -> u32 {
    (seconds * NTSC_FRAMES_PER_SECOND).ceil() as u32
}
