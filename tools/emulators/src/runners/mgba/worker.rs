//! The process in which libmgba runs. It takes a job, and prints events as lines of JSON.

use std::io::Write;
use std::process::Command;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tinpan_build::elf::Elf;
use tinpan_build::files;

use super::keys::KEYS;
use super::library::{Console, Message, Step};
use super::sound::Recorder;
use super::{CLOCK_HZ, debug_port_bytes, stack};
use crate::decoder::{Decoder, Strings};
use crate::keys::Schedule;
use crate::profile::Profile;
use crate::runners::stack::Stack;
use crate::runners::watchdog::Watchdog;
use crate::runners::{Captured, Job};
use crate::transcript::{Ending, fields, report};

const WORKER_ARGUMENT: &str = "--mgba-worker";

#[derive(Serialize, Deserialize)]
pub(super) enum Event {
    Line(String),
    Ended(Ending, Captured),
    Failed(String),
}

/// The command that starts a worker.
pub(super) fn command(job: &Job) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(WORKER_ARGUMENT).arg(serde_json::to_string(job)?);
    Ok(command)
}

pub(in crate::runners) fn serve_if_worker() {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_none_or(|first| first != WORKER_ARGUMENT) {
        return;
    }
    let job = arguments.next().unwrap_or_default();
    let last = serde_json::from_slice(job.as_encoded_bytes())
        .context("the worker's job is unreadable")
        .and_then(|job| serve(&job))
        .unwrap_or_else(|error| Event::Failed(format!("{error:#}")));
    std::process::exit(send(&last).is_err().into());
}

fn send(event: &Event) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string(event)?)?)
}

fn serve(job: &Job) -> Result<Event> {
    let strings = Strings::if_any(&job.image)?;
    let mut console = Console::boot(&job.image.file)?;
    let elf = files::read(&job.image.elf)?;
    let elf = Elf::parse(&elf)?;
    // The SDK's own start-up code is held to the worst state that an emulator or a loader leaves.
    if elf.address_of("tinpan_main").is_some() {
        console.mask_interrupts();
    }
    if let Some(stack) = Stack::of(&elf).filter(|_| job.capture.faults) {
        console.watch_stack(stack);
    }
    let mut session = Session {
        job,
        console,
        watchdog: Watchdog::of(job),
        decoder: strings.as_ref().map(Strings::decoder),
        keys: Schedule::new(&job.presses, KEYS)?,
        rate_hz: None,
        first_frame: None,
        recorder: job.capture.sound.then(Recorder::default),
        profile: job.capture.profile.then(Profile::default),
    };
    let ending = loop {
        if let Some(ending) = session.run_frame()? {
            break ending;
        }
    };
    let captured = Captured {
        sound: session.recorder.map(Recorder::finish),
        screen: job.capture.screen.then(|| session.console.screen()),
        profile: session.profile,
        stack_bytes: stack::bytes(),
    };
    Ok(Event::Ended(ending, captured))
}

struct Session<'a> {
    job: &'a Job,
    console: Console,
    watchdog: Option<Watchdog>,
    /// None for a program without defmt, which prints plain text.
    decoder: Option<Decoder<'a>>,
    keys: Schedule,
    /// From `@start`.
    rate_hz: Option<u64>,
    /// The cycle of the vertical blank that followed the first `@frame`.
    first_frame: Option<u64>,
    recorder: Option<Recorder>,
    profile: Option<Profile>,
}

impl Session<'_> {
    fn run_frame(&mut self) -> Result<Option<Ending>> {
        if let Some(start) = self.first_frame {
            let seconds = (self.console.cycle() - start) as f64 / f64::from(CLOCK_HZ);
            self.console.set_keys(self.keys.held_at(seconds));
        }
        match &mut self.profile {
            Some(profile) => profile_frame(&mut self.console, profile),
            None => self.console.run_frame(),
        }
        let (now, address) =
            (self.console.cycle() as f64 / f64::from(CLOCK_HZ), self.console.address());
        let stall = self.watchdog.as_mut().and_then(|watchdog| watchdog.sample(now, address));
        let ending = self.forward_messages()?.or(stall);
        let levels = self.console.take_levels();
        if let (Some(recorder), Some(start)) = (&mut self.recorder, self.first_frame) {
            let rate_hz = self.rate_hz.context("the image reported no `@start rate_hz`")?;
            recorder.record(&mut self.console, levels, start, rate_hz);
        }
        Ok(ending.or_else(|| self.out_of_time()))
    }

    fn forward_messages(&mut self) -> Result<Option<Ending>> {
        for message in self.console.take_messages() {
            let text = match message {
                Message::DebugPort(text) => text,
                Message::Fault(ending) => return Ok(Some(ending)),
            };
            let lines = match &mut self.decoder {
                Some(decoder) => debug_port_bytes(&text).and_then(|bytes| decoder.lines(&bytes)),
                None => Ok(vec![text]),
            };
            let lines = match lines {
                Ok(lines) => lines,
                Err(error) => return Ok(Some(Ending::Crash(error.to_string()))),
            };
            for line in lines {
                match report(&line) {
                    Some(("start", pairs)) => self.rate_hz = fields(pairs)?.remove("rate_hz"),
                    Some(("frame", _)) => {
                        self.first_frame.get_or_insert(self.console.cycle());
                        self.watchdog.iter_mut().for_each(Watchdog::frame);
                    }
                    _ => {}
                }
                let ending = Ending::announced_by(&line);
                send(&Event::Line(line))?;
                if ending.is_some() {
                    return Ok(ending);
                }
            }
        }
        Ok(None)
    }

    fn out_of_time(&mut self) -> Option<Ending> {
        /// Long enough for the last sample asked for to leave the FIFO.
        const DRAIN_SECONDS: f64 = 0.02;
        let now = self.console.cycle();
        let seconds_since = |cycle: u64| (now - cycle) as f64 / f64::from(CLOCK_HZ);
        if let (Some(start), Some(seconds)) = (self.first_frame, self.job.stop_seconds)
            && seconds_since(start) >= seconds + DRAIN_SECONDS
            && self.watchdog.as_ref().is_none_or(Watchdog::may_stop)
        {
            return Some(Ending::Stopped);
        }
        let limit = self.job.limit_seconds;
        (seconds_since(0) >= limit).then(|| Ending::Hang(format!("{limit:.0} s of emulated time")))
    }
}

fn profile_frame(console: &mut Console, profile: &mut Profile) {
    let frame = console.frame();
    let mut before = console.cycle();
    while console.frame() == frame {
        let step = console.step();
        let after = console.cycle();
        match step {
            Step::Instruction(address) => profile.add(address, after - before),
            Step::Halted => profile.halted += after - before,
            Step::Stalled => profile.stalled += after - before,
        }
        before = after;
    }
}
