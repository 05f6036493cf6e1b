//! The figures of a program that reports frame by frame, as the jukebox does.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tinpan_build::Image;

use crate::diagnosis;
use crate::losses::Losses;
use crate::runners::Clock;
use crate::transcript::{Fields, Transcript};

/// What `--json` prints.
#[derive(Debug, PartialEq, Serialize)]
pub struct Playback {
    /// The file that ran.
    pub image: PathBuf,
    /// The machine's output rate, or 0 if the program makes no sound.
    pub rate_hz: u64,
    /// Where the cycle counts come from.
    pub clock: Clock,
    /// The frames or buffers that were measured.
    pub frames: usize,
    /// The mean share of the CPU.
    pub load_mean_pct: f64,
    /// The share of the CPU in the worst frame.
    pub load_peak_pct: f64,
    /// Buffers that were not ready in time.
    pub underruns: u64,
    /// Pictures in each of the machine's seconds, if the program draws.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fps: Option<f64>,
    /// Faces, meshes and rectangles that were left out for lack of room.
    pub dropped: u64,
    /// Voices that the mixer gave up to keep the game running.
    pub dropped_voices: u64,
    /// The most stack that was in use, if the runner measured it.
    pub stack_bytes: Option<u32>,
    #[serde(skip)]
    faults: Vec<String>,
}

impl Playback {
    /// Sums up `@start` and each `@frame`. A run that ended badly is an error.
    pub fn of(image: &Image, clock: Clock, transcript: &Transcript) -> Result<Self> {
        diagnosis::check(image, transcript)?;
        let (starts, frames) = (transcript.reports("start")?, transcript.reports("frame")?);
        let (start, last) =
            starts.first().zip(frames.last()).context("the run ended before its first frame")?;
        let (mut all_busy, mut all_cycles, mut peak) = (0.0, 0.0, 0.0_f64);
        for frame in &frames {
            let (busy, cycles) =
                (field(frame, "busy")? as f64, field(frame, "period_cycles")? as f64);
            ensure!(cycles > 0.0, "bad report: period_cycles is 0");
            all_busy += busy;
            all_cycles += cycles;
            peak = peak.max(busy / cycles);
        }
        // A game starts its sound in a frame before its first picture.
        let drawing = frames.iter().skip_while(|frame| frame.get("pictures") == Some(&0));
        let total = |key| drawing.clone().filter_map(|frame| frame.get(key)).sum::<u64>() as f64;
        let pictures_in_a_cycle = total("pictures") / total("period_cycles").max(1.0);
        let Losses { dropped, dropped_voices, faults } = Losses::of(transcript)?;
        Ok(Self {
            dropped,
            dropped_voices,
            stack_bytes: None,
            faults,
            fps: start
                .get("clock_hz")
                .map(|&hz| pictures_in_a_cycle * hz as f64)
                .filter(|&fps| fps > 0.0),
            image: image.file.clone(),
            rate_hz: field(start, "rate_hz")?,
            clock,
            frames: frames.len(),
            load_mean_pct: 100.0 * all_busy / all_cycles,
            load_peak_pct: 100.0 * peak,
            underruns: field(last, "underruns")?,
        })
    }

    /// Fails if the game lost something that it drew or played, and says what would cure that.
    pub fn check(&self) -> Result<()> {
        ensure!(self.faults.is_empty(), "{}", self.faults.join("\n"));
        Ok(())
    }
}

impl std::fmt::Display for Playback {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self {
            image,
            rate_hz,
            clock,
            frames,
            load_mean_pct,
            load_peak_pct,
            underruns,
            fps,
            ..
        } = self;
        writeln!(formatter, "image      {}", image.display())?;
        if let Some(fps) = fps {
            writeln!(formatter, "fps        {fps:.1}")?;
        }
        if *rate_hz > 0 {
            writeln!(formatter, "rate       {rate_hz} Hz")?;
        }
        writeln!(
            formatter,
            "load       {load_mean_pct:.2}% mean, {load_peak_pct:.2}% peak ({clock}, {frames} frames)"
        )?;
        if let Some(bytes) = self.stack_bytes {
            writeln!(formatter, "stack      {bytes} bytes")?;
        }
        if self.dropped > 0 {
            writeln!(formatter, "dropped    {}", self.dropped)?;
        }
        if self.dropped_voices > 0 {
            writeln!(formatter, "overload   {} voices dropped", self.dropped_voices)?;
        }
        write!(formatter, "underruns  {underruns}")
    }
}

/// The value of `key`, which a report must have.
pub fn field(fields: &Fields, key: &str) -> Result<u64> {
    fields.get(key).copied().with_context(|| format!("bad report: {key} is missing"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transcript::Ending;

    fn playback(lines: &[&str], ending: Ending) -> Result<Playback> {
        let image = Image { name: "a".into(), file: "a.gba".into(), elf: "a.elf".into() };
        let lines = lines.iter().map(|&line| line.into()).collect();
        Playback::of(&image, Clock::Emulated, &Transcript { lines, ending })
    }

    const LINES: [&str; 3] = [
        "@start rate_hz=18157",
        "@frame busy=250 period_cycles=1000 underruns=1",
        "@frame busy=50 period_cycles=1000 underruns=2",
    ];

    #[test]
    fn loads_are_shares_of_the_period_and_underruns_are_a_running_total() {
        let figures = playback(&LINES, Ending::Stopped).unwrap();
        assert_eq!((figures.load_mean_pct, figures.load_peak_pct), (15.0, 25.0));
        assert_eq!((figures.rate_hz, figures.frames, figures.underruns), (18157, 2, 2));
    }

    #[test]
    fn pictures_are_counted_against_the_machines_own_clock() {
        let frame =
            |pictures| format!("@frame busy=1 period_cycles=50 underruns=0 pictures={pictures}");
        let lines = ["@start rate_hz=0 clock_hz=3000", &frame(0), &frame(1), &frame(0)];
        assert_eq!(playback(&lines, Ending::Stopped).unwrap().fps, Some(30.0));
        assert_eq!(playback(&LINES, Ending::Stopped).unwrap().fps, None);
    }

    #[test]
    fn a_run_that_failed_or_measured_nothing_has_no_figures() {
        assert!(playback(&LINES, Ending::Panic("oh".into())).is_err());
        assert!(playback(&LINES[..1], Ending::Done).is_err());
        assert!(playback(&["@boot", LINES[0], LINES[1], "@boot"], Ending::Stopped).is_err());
    }

    #[test]
    fn a_crash_keeps_its_cause_when_there_are_no_symbols() {
        let error = playback(&LINES, Ending::Crash("a fault at 0x10".into())).unwrap_err();
        assert_eq!(error.to_string(), "crash: a fault at 0x10");
    }
}
