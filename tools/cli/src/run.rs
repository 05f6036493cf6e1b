//! The options of every command that runs an image, and the run itself.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use tinpan_build::atari::Fittings;
use tinpan_build::{Image, Target, files, progress, setup};
use tinpan_emulators::keys::{self, Press, Schedule};
use tinpan_emulators::playback::Playback;
use tinpan_emulators::runners::{self, Capture, Job, Runner, STALL_SECONDS};
use tinpan_emulators::{diagnosis, media};

use crate::output;

/// The machine's seconds allowed for booting and winding down.
const SPARE_SECONDS: f64 = 10.0;

#[derive(Args)]
#[group(id = "run")]
pub struct Options {
    /// Open no window, and run as fast as possible
    #[arg(long)]
    headless: bool,
    /// Stop after this long, if the program has not ended
    #[arg(long, value_name = "N", value_parser = crate::seconds)]
    pub seconds: Option<f64>,
    /// Save what the machine's sound hardware played
    #[arg(long, value_name = "OUT.wav")]
    wav: Option<PathBuf>,
    /// Save the last picture
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
    /// Print where the cycles went, by symbol, on standard error
    #[arg(long)]
    profile: bool,
    /// The keys that `tinpan run` presses.
    #[arg(skip)]
    presses: Vec<Press>,
    /// Whether a hang, a stack overflow or anything lost fails the run, as it does a game's.
    #[arg(skip)]
    pub is_strict: bool,
    /// Atari: boot this ROM, instead of none
    #[arg(long, value_name = "FILE")]
    tos: Option<PathBuf>,
    /// Atari: the machine's RAM, which the program must fit [default: 1024]
    #[arg(long, value_name = "KB")]
    ram: Option<u32>,
}

impl Options {
    /// Refuses files that could not be written after a run of `seconds`.
    pub fn check_outputs(&self, target: &Target, input: &Path, seconds: f64) -> Result<()> {
        for path in [&self.wav, &self.screenshot].into_iter().flatten() {
            output::check_path(path, input)?;
        }
        if let Some(wav) = &self.wav {
            let is_shared = self.screenshot.as_ref() == Some(wav);
            ensure!(!is_shared, "{} cannot hold both the sound and the picture", wav.display());
            output::check_wav_length(wav, &target.sound, seconds)?;
        }
        Ok(())
    }

    /// For a program that never ends: unless `--seconds` says otherwise, a run that records or has
    /// no window stops after `seconds`. Gives the longest that a recording lasts.
    pub fn stop_recording_after(&mut self, seconds: f64) -> f64 {
        if self.is_recorded() {
            self.seconds.get_or_insert(seconds);
        }
        self.seconds.unwrap_or(seconds)
    }

    /// Has the run press these keys, which takes one without a window. Gives when the last comes up.
    pub fn press(&mut self, presses: Vec<Press>) -> Result<f64> {
        for Press { key, at, .. } in &presses {
            let is_in_time = self.seconds.is_none_or(|seconds| *at < seconds);
            ensure!(is_in_time, "the run is over before {key}@{at}; raise --seconds");
        }
        self.headless |= !presses.is_empty();
        self.presses = presses;
        Ok(self.presses.iter().map(|press| press.at + press.held).fold(0.0, f64::max))
    }

    /// Whether `--wav` was given.
    pub fn saves_sound(&self) -> bool {
        self.wav.is_some()
    }

    fn is_recorded(&self) -> bool {
        self.headless || self.wav.is_some() || self.screenshot.is_some() || self.profile
    }

    /// Installs what this run needs.
    pub fn set_up(&self, target: &Target) -> Result<()> {
        let is_fitted = self.tos.is_some() || self.ram.is_some();
        ensure!(
            !is_fitted || target.name.starts_with("atari"),
            "--tos and --ram are for the Atari"
        );
        Fittings::choose(self.ram, self.tos.as_deref())?;
        let has_display = !cfg!(target_os = "linux")
            || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
        let opens_window = !self.headless && target.has_window;
        ensure!(!opens_window || has_display, "there is no display for a window; try --headless");
        setup::headless(target)?;
        if opens_window { setup::window(target) } else { Ok(()) }
    }

    /// Runs an image that should last `seconds`, and put out `samples` if it keeps up.
    pub fn run(
        &self,
        target: &Target,
        image: &Image,
        seconds: f64,
        samples: impl FnOnce() -> Result<usize>,
    ) -> Result<()> {
        let runner = runners::for_target(target)?;
        Schedule::new(&self.presses, runner.keys())?;
        let capture = Capture {
            sound: self.wav.is_some(),
            screen: self.screenshot.is_some(),
            profile: self.profile,
            faults: self.is_strict,
        };
        let job = Job {
            image: image.clone(),
            // An image that misses every other frame takes twice as long.
            limit_seconds: 2.0 * seconds + SPARE_SECONDS + STALL_SECONDS,
            stop_seconds: self.seconds,
            capture,
            presses: self.presses.clone(),
        };
        // A window cannot record, so recording takes a run of its own.
        let is_watched = !target.has_window && self.seconds.is_some();
        let recorded = (self.is_recorded() || is_watched)
            .then(|| self.record(target, &*runner, &job, samples));
        let playback = match recorded.transpose()? {
            Some(playback) if self.headless || !target.has_window => playback,
            recorded => {
                eprintln!("Opening {} in {}", image.file.display(), runner.name());
                if let Some(key_map) = keys::key_map(runner.keys()) {
                    eprintln!("{key_map}");
                }
                let transcript = runner.show(image, self.seconds)?;
                diagnosis::check(image, &transcript)?;
                if !self.json && transcript.reports("frame")?.is_empty() {
                    return Ok(());
                }
                recorded.map_or_else(|| Playback::of(image, runner.clock(), &transcript), Ok)?
            }
        };
        self.print(&playback)
    }

    /// Prints a run's figures, which are true even if the run then fails for what it lost.
    pub fn print(&self, playback: &Playback) -> Result<()> {
        if self.json {
            crate::print(serde_json::to_string(playback)?)?;
        } else {
            crate::print(playback)?;
        }
        if self.is_strict { playback.check() } else { Ok(()) }
    }

    fn record(
        &self,
        target: &Target,
        runner: &dyn Runner,
        job: &Job,
        samples: impl FnOnce() -> Result<usize>,
    ) -> Result<Playback> {
        let run = progress::step(&format!("Running in {}", runner.name()), || runner.run(job))?;
        run.transcript.logs().for_each(|line| eprintln!("{line}"));
        let playback = Playback::of(&job.image, runner.clock(), &run.transcript);
        // The last picture often shows what led to a crash.
        if let (Err(_), Some(path), Some(picture)) =
            (&playback, &self.screenshot, &run.captured.screen)
        {
            files::write(path, media::png(picture)?)?;
        }
        let mut playback = playback?;
        playback.stack_bytes = run.captured.stack_bytes;
        if let Some(profile) = &run.captured.profile {
            eprint!("{}", profile.report(&job.image)?);
        }
        let mut outputs = Vec::new();
        if let Some(path) = &self.wav {
            let mut sound = run.captured.sound.context("this machine's sound cannot be saved")?;
            if playback.underruns == 0 {
                sound.truncate(samples()?);
            } else if let Some(seconds) = self.seconds {
                sound.truncate(target.sound.frames_in(seconds) * target.sound.channels);
            }
            outputs.push((path, media::wav(&target.sound, &sound)?));
        }
        if let Some(path) = &self.screenshot {
            let picture = run.captured.screen.context("this machine has no screen")?;
            outputs.push((path, media::png(&picture)?));
        }
        outputs.into_iter().try_for_each(|(path, content)| files::write(path, content))?;
        Ok(playback)
    }
}
