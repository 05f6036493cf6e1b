//! The Dreamcast in MAME, timed by the SH-4 model. `watch.lua` is the other end.

mod capture;
mod keys;
mod timing;

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tinpan_build::elf::Elf;
use tinpan_build::{Image, files, process};

use super::child::{Output, Supervised};
use super::stack::Stack;
use super::watchdog::Watchdog;
use super::{Capture, Captured, Clock, Job, Run, Runner, console, mame};
use crate::decoder::Strings;
use crate::keys::{Binding, Schedule};
use crate::transcript::{Ending, Transcript, report};
use timing::Timing;

/// One in so many of a stopwatch's calls is traced. In a window, a trace is a hiccup.
const TRACE_EVERY: u64 = 32;
const TRACE_EVERY_IN_A_WINDOW: u64 = 3600;
/// How long a run goes on after its time is up, for what was mixed or drawn to come out.
const DRAIN_SECONDS: f64 = 0.12;
const BOOT_SECONDS: f64 = 5.0;
const DAY_SECONDS: f64 = 86_400.0;

pub(super) struct Dreamcast {
    version: String,
}

impl Dreamcast {
    pub(super) fn new() -> Result<Self> {
        let mame = process::find("mame").context("MAME is not installed")?;
        let version = process::output(Command::new(mame).arg("-version"))?;
        Ok(Self { version: version.split(' ').next().unwrap_or_default().to_owned() })
    }
}

impl Runner for Dreamcast {
    fn name(&self) -> String {
        format!("mame {}", self.version)
    }

    fn clock(&self) -> Clock {
        Clock::Modelled
    }

    fn keys(&self) -> &'static [Binding] {
        keys::KEYS
    }

    fn run(&self, job: &Job) -> Result<Run> {
        let folder = tempfile::tempdir()?;
        let mut mame = command(&job.image, folder.path(), job.limit_seconds, job.capture)?;
        if job.capture.sound {
            mame.args(["-samplerate", "44100", "-wavwrite", capture::SOUND_FILE]);
        }
        let mut session = Session::new(job, Timing::new(TRACE_EVERY, job.capture.profile))?;
        let transcript = session.follow(&mut mame, console::wall_limit(job.limit_seconds))?;
        let mut captured = Captured {
            profile: session.timing.profile.take(),
            stack_bytes: session.stack.as_ref().map(Stack::bytes),
            ..Captured::default()
        };
        let (folder, Session { key_on, has_voices, .. }) = (folder.path(), session);
        let screen = job.capture.screen.then(|| capture::screen(folder)).transpose();
        if transcript.ending.check().is_ok() {
            captured.sound = job
                .capture
                .sound
                .then(|| capture::sound(folder, key_on, has_voices))
                .transpose()?;
            captured.screen = screen?;
        } else {
            captured.screen = screen.unwrap_or_default();
        }
        Ok(Run { transcript, captured })
    }

    fn show(&self, image: &Image, seconds: Option<f64>) -> Result<Transcript> {
        let folder = tempfile::tempdir()?;
        // Unless a run is under five minutes, MAME first warns of our boot ROM's checksum.
        let limit_seconds = seconds.map_or(DAY_SECONDS, |seconds| seconds + BOOT_SECONDS);
        let mut mame = command(image, folder.path(), limit_seconds, Capture::default())?;
        for name in ["SDL_VIDEODRIVER", "HOME"] {
            match std::env::var_os(name) {
                Some(value) => mame.env(name, value),
                None => mame.env_remove(name),
            };
        }
        mame.args("-video auto -sound auto -throttle -window -nomaximize".split(' '));
        let job = Job {
            image: image.clone(),
            limit_seconds,
            stop_seconds: seconds,
            capture: Default::default(),
            presses: Vec::new(),
        };
        let mut session = Session::new(&job, Timing::new(TRACE_EVERY_IN_A_WINDOW, false))?;
        session.is_in_window = true;
        session.follow(&mut mame, Duration::MAX)
    }
}

fn command(image: &Image, folder: &Path, limit_seconds: f64, capture: Capture) -> Result<Command> {
    let elf = files::read(&image.elf)?;
    let elf = Elf::parse(&elf)?;
    let has_voices = elf.code_symbols().iter().any(|(_, name)| name.contains("AicaVoices"));
    let mut script = format!("RECORDS, MAY_USE_VOICES = {}, {has_voices}\n", capture.sound);
    if let Some(Stack { limit, top, .. }) = Stack::of(&elf).filter(|_| capture.faults) {
        script += &format!("STACK_LIMIT, STACK_TOP = {limit}, {top}\n");
    }
    let symbols = [
        ("STOPWATCH", "TINPAN_STOPWATCH"),
        ("TEXT_START", "tinpan_start"),
        ("TEXT_END", "__text_end"),
    ];
    for (name, symbol) in symbols {
        let address =
            elf.address_of(symbol).with_context(|| format!("the image has no {symbol}"))?;
        script += &format!("{name} = {}\n", address & 0x1FFF_FFFF);
    }
    files::write(&folder.join("operands.bin"), timing::operand_table())?;
    script += &keys::lua_table();
    script += include_str!("watch.lua");
    mame::command(image, folder, limit_seconds + 1.0, &script)
}

/// One boot.
struct Session<'a> {
    job: &'a Job,
    timing: Timing,
    keys: Schedule,
    watchdog: Option<Watchdog>,
    stack: Option<Stack>,
    is_in_window: bool,
    lines: Vec<String>,
    ending: Option<Ending>,
    /// The machine's seconds now, and at the first `@frame`.
    seconds: f64,
    first_frame: Option<f64>,
    /// The recording's frame at which the AICA first started.
    key_on: Option<usize>,
    has_voices: bool,
}

impl<'a> Session<'a> {
    fn new(job: &'a Job, timing: Timing) -> Result<Self> {
        Ok(Self {
            job,
            timing,
            keys: Schedule::new(&job.presses, keys::KEYS)?,
            watchdog: Watchdog::of(job),
            stack: Stack::of(&Elf::parse(&files::read(&job.image.elf)?)?)
                .filter(|_| job.capture.faults),
            is_in_window: false,
            lines: Vec::new(),
            ending: None,
            seconds: 0.0,
            first_frame: None,
            key_on: None,
            has_voices: false,
        })
    }

    fn follow(&mut self, mame: &mut Command, wall_limit: Duration) -> Result<Transcript> {
        let strings = Strings::of(&self.job.image)?;
        let mut decoder = strings.decoder();
        let (mut process, mut input) = Supervised::start_in_dialogue(mame, wall_limit)?;
        let mut last_message = String::new();
        // MAME often crashes on its way out, so its exit status says nothing.
        let ending = loop {
            let line = match process.next()? {
                Output::Line(line) => line,
                Output::Overdue => break Ending::Hang(format!("{wall_limit:.0?} of real time")),
                Output::Exit(status) => match self.ending.take() {
                    Some(ending) => break ending,
                    None if self.seconds == 0.0 => bail!("MAME did not start: {last_message}"),
                    None if self.is_in_window => break Ending::Stopped,
                    None => {
                        break Ending::Crash(format!(
                            "the emulator died ({status}): {last_message}"
                        ));
                    }
                },
            };
            match line.strip_prefix('!').map(|line| line.split_once(' ').unwrap_or((line, ""))) {
                Some(("log", digits)) => {
                    decoder
                        .lines(&hex::decode(digits)?)?
                        .into_iter()
                        .for_each(|line| self.log(line));
                }
                Some((word, rest)) => {
                    if let Some(answer) = self.answer(word, rest)? {
                        // If MAME has gone, its output ends too.
                        let _ = input.write_all(format!("{answer}\n").as_bytes());
                    }
                }
                None if line.starts_with("[LUA ERROR]") => bail!("MAME's script failed: {line}"),
                None if line.trim().is_empty() => {}
                None => last_message = line,
            }
        };
        Ok(Transcript { lines: std::mem::take(&mut self.lines), ending })
    }

    fn answer(&mut self, word: &str, rest: &str) -> Result<Option<u64>> {
        match (word, rest.split_once(' ')) {
            ("start", Some((site, signal))) => {
                return Ok(Some(self.timing.start(site.parse()?, signal.parse()?).into()));
            }
            ("stop", _) => return Ok(Some(self.timing.stop(rest.parse()?))),
            ("resume", _) => return Ok(Some(self.timing.is_tracing().into())),
            ("frame", Some((seconds, address))) => {
                return Ok(Some(self.goes_on(seconds.parse()?, address.parse()?).into()));
            }
            ("stack", _) => {
                let numbers = rest.split(' ').map(str::parse).collect::<Result<Vec<u32>, _>>()?;
                if let (Some(stack), &[pointer, address, link]) = (&mut self.stack, &numbers[..])
                    && stack.reaches(pointer)
                {
                    self.ending.get_or_insert(stack.overflow(address, Some(link)));
                }
            }
            ("keys", _) => {
                let held = self.first_frame.map(|start| self.keys.held_at(self.seconds - start));
                return Ok(Some(held.unwrap_or(0).into()));
            }
            ("trace", _) => self.timing.follow(rest)?,
            ("ccr", _) => self.timing.set_ccr(rest.parse()?),
            ("qacr", _) => self.timing.set_qacr(rest.parse()?),
            ("restart", _) => self.timing.restart(),
            ("sound", _) => self.key_on = self.key_on.or(Some(rest.parse()?)),
            ("voices", _) => self.has_voices = true,
            _ => bail!("MAME's script said `{word}`"),
        }
        Ok(None)
    }

    fn log(&mut self, line: String) {
        if let Some(("frame", _)) = report(&line) {
            self.watchdog.iter_mut().for_each(Watchdog::frame);
        }
        match report(&line) {
            Some(("frame", _)) if self.is_past_stop(0.0) => return,
            Some(("frame", _)) => self.first_frame = self.first_frame.or(Some(self.seconds)),
            None if self.is_in_window => eprintln!("{line}"),
            _ => {}
        }
        if self.ending.is_none() {
            self.ending = Ending::announced_by(&line);
            self.lines.push(line);
        }
    }

    fn is_past_stop(&self, margin: f64) -> bool {
        let limits = self.first_frame.zip(self.job.stop_seconds);
        limits.is_some_and(|(start, length)| self.seconds > start + length + margin)
    }

    fn goes_on(&mut self, seconds: f64, address: u32) -> bool {
        self.seconds = seconds;
        if let Some(stall) = self.watchdog.as_mut().and_then(|it| it.sample(seconds, address)) {
            self.ending.get_or_insert(stall);
        } else if self.is_past_stop(DRAIN_SECONDS)
            && self.watchdog.as_ref().is_none_or(Watchdog::may_stop)
        {
            self.ending.get_or_insert(Ending::Stopped);
        } else if seconds > self.job.limit_seconds {
            let limit = format!("{} emulated seconds", self.job.limit_seconds);
            self.ending.get_or_insert(Ending::Hang(limit));
        }
        self.ending.is_none()
    }
}
