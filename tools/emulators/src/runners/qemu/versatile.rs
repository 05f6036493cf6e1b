//! The Versatile PB, which stands in for an ARM9 phone. Its sound and picture are QEMU's own
//! recordings of the PL041 and the PL110.
//!
//! The image reports its first sample with `@sound`. Once the file `halt` exists it lets its sound
//! out, prints `halted`, and sleeps.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail};
use tinpan_build::{Image, files};

use super::keys::{self, Typist};
use super::{Board, Qemu, patience, plugin};
use crate::keys::Binding;
use crate::runners::child::{Output, Supervised};
use crate::runners::{Capture, Clock, DAY_SECONDS, Job, Picture, Run, Runner};
use crate::transcript::{Ending, Fields, Transcript};

pub(in crate::runners) const ARM926: Board = Board {
    machine: "versatilepb",
    arguments: &["-cpu", "arm926"],
    model: "arm926",
    clock_hz: 104e6,
};

pub(in crate::runners) const ARM925: Board =
    Board { arguments: &["-cpu", "ti925t"], model: "arm9tdmi", ..ARM926 };

/// An instruction of 16 ns passes for 1.7 cycles.
const INSTRUCTION_TIME: &str = "shift=4";

const USUAL_RATE_HZ: u64 = 16_000;

pub(in crate::runners) struct Phone(Qemu);

impl Phone {
    pub(in crate::runners) fn new(board: Board) -> Result<Self> {
        Qemu::new(board).map(Self)
    }

    /// Runs the image until it is done or stopped, with `audio` as QEMU's `-audiodev`.
    fn boot(
        &self,
        job: &Job,
        folder: &Path,
        audio: &str,
        more: &[&str],
    ) -> Result<(Supervised, Run)> {
        let log = File::create_new(folder.join("log"))?;
        let mut command = self.0.command(job, folder)?;
        // Unless its timer is this fine, QEMU empties the FIFO in bursts as no codec would.
        command.args(["-audiodev", &format!("{audio},id=speaker,timer-period=2000")]);
        command.args(["-global", "pl041.audiodev=speaker", "-nic", "none"]).args(more);
        let (mut qemu, typist) = if job.presses.is_empty() {
            (Supervised::start(&mut command, patience(job))?, None)
        } else {
            let command = command.args(keys::ARGUMENTS);
            let (qemu, plugin) = Supervised::start_in_dialogue(command, patience(job))?;
            (qemu, Some(Typist::new(&job.presses, plugin, folder)?))
        };
        let run = self.0.follow(job, &mut qemu, log, typist)?;
        Ok((qemu, run))
    }

    /// `rate_hz` is that of the recording, which QEMU must know beforehand.
    fn record(&self, job: &Job, rate_hz: u64) -> Result<Run> {
        let folder = tempfile::tempdir().context("cannot make a folder for QEMU")?;
        let folder = folder.path();
        let Capture { sound, screen, profile, .. } = job.capture;
        let audio = format!("wav,path=sound,out.frequency={rate_hz}");
        let time = format!("{INSTRUCTION_TIME},sleep=off");
        let more = ["-icount", &time, "-monitor", "unix:monitor,server=on,wait=off"];
        let (mut qemu, Run { transcript, mut captured }) = self.boot(job, folder, &audio, &more)?;
        let has_failed = transcript.ending.check().is_err();
        // The image cannot be asked to halt then, and the plugin may be holding its CPU.
        if has_failed && screen && tell_monitor(folder, "screendump screen\n").is_ok() {
            captured.screen = files::read(&folder.join("screen")).ok().and_then(|it| picture(&it));
        }
        if has_failed || !(sound || screen || profile) {
            return Ok(Run { transcript, captured });
        }
        let first_sample = transcript.reports("sound")?.into_iter().next().filter(|_| sound);
        if let Some(&actual) = first_sample.as_ref().and_then(|it| it.get("rate_hz"))
            && actual != rate_hz
        {
            drop(qemu);
            return self.record(job, actual);
        }
        shut_down(&mut qemu, folder)?;
        if let Some(first_sample) = first_sample {
            let samples = samples(&files::read(&folder.join("sound"))?, &first_sample);
            captured.sound = Some(samples.context("QEMU's recording is cut short")?);
        }
        if screen {
            captured.screen = picture(&files::read(&folder.join("screen"))?);
        }
        if profile {
            captured.profile = Some(plugin::profile(folder)?);
        }
        Ok(Run { transcript, captured })
    }
}

/// Has the image halt, and QEMU save the picture and close its files.
fn shut_down(qemu: &mut Supervised, folder: &Path) -> Result<()> {
    File::create(folder.join("halt"))?;
    loop {
        match qemu.next()? {
            Output::Line(line) if line == "halted" => break,
            Output::Line(_) => {}
            other => bail!("the image did not halt: {other:?}"),
        }
    }
    tell_monitor(folder, "screendump screen\nquit\n").context("cannot reach QEMU")?;
    while let Output::Line(_) = qemu.next()? {}
    Ok(())
}

#[cfg(unix)]
fn tell_monitor(folder: &Path, commands: &str) -> std::io::Result<()> {
    use std::io::{Read, Write};
    let mut monitor = std::os::unix::net::UnixStream::connect(folder.join("monitor"))?;
    monitor.write_all(commands.as_bytes())?;
    // It hangs up once it has done all that came before this end.
    monitor.shutdown(std::net::Shutdown::Write)?;
    monitor.set_read_timeout(Some(std::time::Duration::from_secs(60)))?;
    // It echoes as it reads, and would wait if nobody listened. It may hang up abruptly.
    _ = monitor.read_to_end(&mut Vec::new());
    Ok(())
}

#[cfg(not(unix))]
fn tell_monitor(_: &Path, _: &str) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}

/// The stream's part of QEMU's WAV file, which is always stereo.
fn samples(wav: &[u8], first_sample: &Fields) -> Option<Vec<i16>> {
    const HEADER_BYTES: usize = 44;
    let field = |key| first_sample.get(key).map(|&value| value as usize);
    let frames = wav.get(HEADER_BYTES..)?.as_chunks::<4>().0.get(field("lead_frames")?..)?;
    let channels = field("channels")?;
    let sides = frames.iter().flat_map(|frame| frame.as_chunks().0.iter().take(channels));
    Some(sides.map(|&pair| i16::from_le_bytes(pair)).collect())
}

/// Reads QEMU's PPM file. `None` if the image never switched its screen on.
fn picture(ppm: &[u8]) -> Option<Picture> {
    const SIZE: (u32, u32) = (176, 208);
    let (width, height) = SIZE;
    let rgb = ppm.strip_prefix(format!("P6\n{width} {height}\n255\n").as_bytes())?;
    Some(Picture { width, height, rgb: rgb.to_vec() })
}

impl Runner for Phone {
    fn name(&self) -> String {
        self.0.name()
    }

    fn clock(&self) -> Clock {
        Clock::Modelled
    }

    fn keys(&self) -> &'static [Binding] {
        keys::KEYS
    }

    fn run(&self, job: &Job) -> Result<Run> {
        self.record(job, USUAL_RATE_HZ)
    }

    fn show(&self, image: &Image, seconds: Option<f64>) -> Result<Transcript> {
        let folder = tempfile::tempdir().context("cannot make a folder for QEMU")?;
        let job = Job {
            image: image.clone(),
            limit_seconds: DAY_SECONDS,
            stop_seconds: seconds,
            capture: Capture::default(),
            presses: Vec::new(),
        };
        let (audio, display) =
            if cfg!(target_os = "macos") { ("coreaudio", "cocoa") } else { ("sdl", "sdl") };
        let more = ["-icount", INSTRUCTION_TIME, "-display", display];
        let (mut qemu, Run { mut transcript, .. }) =
            self.boot(&job, folder.path(), audio, &more)?;
        let has_exited = matches!(transcript.ending, Ending::Crash(_)) && !qemu.is_running();
        if has_exited && matches!(qemu.next()?, Output::Exit(status) if status.success()) {
            // The window was closed.
            transcript.ending = Ending::Stopped;
        }
        transcript.logs().for_each(|line| eprintln!("{line}"));
        Ok(transcript)
    }
}
