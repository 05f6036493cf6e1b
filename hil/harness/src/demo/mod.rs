//! The demo as a case: a short run for the dashboard, and a long one for endurance.

mod output;
mod tempo;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use tinpan_assets::{SongFile, SongOptions};
use tinpan_build::{Build, Image, Programs, Target, files};

use crate::results::{Figures, Showcase};
use tinpan_emulators::keys::Press;
use tinpan_emulators::media;
use tinpan_emulators::playback::{Playback, field};
use tinpan_emulators::runners::{Capture, Job, Run, Runner};
use tinpan_emulators::transcript::Fields;

/// The name of the short run's case.
pub const CASE: &str = "demo";

const PACKAGE: &str = "tinpan-demo";

/// The machines that run it.
pub const TARGETS: [&str; 8] =
    ["gba", "atari-st", "atari-ste", "dreamcast", "symbian", "cortex-m4", "cortex-m0", "pico"];

/// The machine's seconds allowed for painting the backdrop and winding down.
const SPARE_SECONDS: f64 = 20.0;

/// The parts that a frame reports, besides the sound as a whole.
const PARTS: [&str; 4] = ["sequencer", "vertices", "raster", "c2p"];

/// The demo, built to report its frames. `features` are those of [`features`].
pub fn build<'a>(target: &'a Target, features: &'a [&'a str; 2]) -> Build<'a> {
    Build::in_workspace(target, PACKAGE, Programs::Binaries, features)
}

/// What [`build`] takes.
pub fn features(target: &Target) -> [&'static str; 2] {
    [target.name, "tinpan-game/report"]
}

/// Builds the demo into `folder`.
pub fn image(target: &Target, folder: &Path) -> Result<Image> {
    build(target, &features(target)).run(folder)?.pop().context("no image")
}

/// The demo, ready to run on one machine.
pub struct Demo<'a> {
    /// With its fast mixer, if it has one.
    target: Target,
    runner: &'a dyn Runner,
    image: Image,
    song: SongFile,
}

impl<'a> Demo<'a> {
    /// Takes what [`image`] built.
    pub fn new(target: &Target, runner: &'a dyn Runner, image: Image) -> Result<Self> {
        let target = target.with_mixer(target.fast_sound.is_some())?;
        let song =
            target.sound.load(&files::sdk_root().join("assets/4ch.mod"), SongOptions::default())?;
        Ok(Self { target, runner, image, song })
    }

    /// Runs it for a few seconds, and checks what it showed and played. The last picture and the
    /// sound are also written beside the image.
    pub fn show(&self, profile: bool, log: &mut Vec<String>) -> Result<(Figures, Showcase)> {
        // MAME and rp2040js take several seconds over each of the machine's.
        let seconds = if matches!(self.target.name, "dreamcast" | "pico") { 2.5 } else { 7.5 };
        let capture = Capture {
            sound: true,
            screen: self.target.mesh_limit.is_some(),
            profile,
            faults: false,
        };
        let (run, figures, frames) =
            self.run(self.image.clone(), Vec::new(), seconds, capture, log)?;
        if let Some(profile) = &run.captured.profile {
            println!("{} {CASE}\n{}", self.target.name, profile.report(&self.image)?);
        }
        ensure!(figures.underruns == Some(0), "sound: it ran out");
        let keep = |extension: &str, content: Vec<u8>| {
            files::write(&self.image.elf.with_extension(extension), &content)?;
            anyhow::Ok(BASE64_STANDARD.encode(content))
        };
        let screen = run.captured.screen.as_ref();
        let sound = run.captured.sound.as_deref().context("sound: none was captured")?;
        let size = self.image.size(&self.target)?;
        let showcase = Showcase {
            screenshot_png: screen.map(|screen| keep("png", media::png(screen)?)).transpose()?,
            sound_wav: Some(keep("wav", media::wav(&self.target.sound, sound)?)?),
            split_pct: split(&frames)?,
            sound_load_pct: frames.iter().map(sound_load).collect::<Result<_>>()?,
            rom_bytes: size.stored,
            ram_bytes: size.ram,
        };
        output::check_sound(&self.target, &self.song.song(), sound)?;
        if capture.screen {
            output::check_picture(screen.context("picture: none was captured")?)?;
        }
        Ok((figures, showcase))
    }

    /// Runs it for `seconds` with an effect fired in every frame. Gives the figures, and the
    /// milliseconds by which the song drifted from the machine's clock.
    pub fn endure(&self, seconds: f64) -> Result<(Figures, f64)> {
        let (image, presses) = if self.runner.keys().is_empty() {
            let features = [&features(&self.target)[..], &["soak"]].concat();
            let build = Build::in_workspace(&self.target, PACKAGE, Programs::Binaries, &features);
            let image = build.run(&self.image.elf.with_file_name("soak"))?.pop();
            (image.context("no image")?, Vec::new())
        } else {
            (self.image.clone(), vec![Press { key: "B".into(), at: 0.0, held: seconds }])
        };
        let (run, figures, frames) =
            self.run(image, presses, seconds, Capture::default(), &mut Vec::new())?;
        let clock_hz = field(&run.transcript.reports("start")?[0], "clock_hz")?;
        Ok((figures, tempo::drift_ms(&self.song.song(), &frames, clock_hz as f64)?))
    }

    /// Also gives each frame's report.
    fn run(
        &self,
        image: Image,
        presses: Vec<Press>,
        seconds: f64,
        capture: Capture,
        log: &mut Vec<String>,
    ) -> Result<(Run, Figures, Vec<Fields>)> {
        let limit_seconds = seconds + SPARE_SECONDS;
        let job = Job { image, limit_seconds, stop_seconds: Some(seconds), capture, presses };
        let run = self.runner.run(&job)?;
        log.clone_from(&run.transcript.lines);
        files::write(&job.image.elf.with_extension("log"), log.join("\n") + "\n")?;
        let playback = Playback::of(&job.image, self.runner.clock(), &run.transcript)?;
        let frames = run.transcript.reports("frame")?;
        // Where cycles are modelled, the emulator keeps another time, and could hide a late frame.
        for (number, frame) in frames.iter().enumerate().skip(2) {
            let work = ["busy", "vertices", "raster", "c2p"].map(|key| field(frame, key));
            let (work, period) =
                (work.into_iter().sum::<Result<u64>>()?, field(frame, "period_cycles")?);
            ensure!(
                work <= period + period / 100,
                "late: frame {number} lasts {period} cycles, and its work takes {work}"
            );
        }
        Ok((run, Figures::of(&playback), frames))
    }
}

fn sound_load(frame: &Fields) -> Result<f64> {
    Ok(100.0 * field(frame, "busy")? as f64 / field(frame, "period_cycles")? as f64)
}

fn split(frames: &[Fields]) -> Result<Vec<(String, f64)>> {
    let total = |key| frames.iter().map(|frame| field(frame, key)).sum::<Result<u64>>();
    let share = |key| anyhow::Ok(100.0 * total(key)? as f64 / total("period_cycles")? as f64);
    let mixer = Ok(("mixer".to_owned(), share("busy")? - share("sequencer")?));
    [mixer].into_iter().chain(PARTS.map(|part| Ok((part.to_owned(), share(part)?)))).collect()
}
