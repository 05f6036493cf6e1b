//! The sound that Hatari puts out, after its models of the machine's filters.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use tinpan_build::files;

use super::{COMMAND_FIFO, FRAMES_PER_SECOND};

/// The STE's highest rate, of which its others are whole parts.
const RECORDED_HZ: f64 = 50_066.0;

/// The driver plays a frame 5/3 video frames after mixing it.
const FIRST_SAMPLE_FRAMES: f64 = 5.0 / 3.0;

pub(super) struct Recorder {
    folder: PathBuf,
    is_started: bool,
}

impl Recorder {
    /// Hatari takes the file's name only from a configuration, and starts only by a shortcut.
    pub(super) fn attach(hatari: &mut Command, folder: &Path) -> Result<Self> {
        files::write(&folder.join("sound.cfg"), "[Sound]\nszYMCaptureFileName = sound.wav\n")?;
        hatari.args(["--configfile", "sound.cfg"]);
        hatari.args(["--sound", &RECORDED_HZ.to_string()]);
        Ok(Self { folder: folder.to_owned(), is_started: false })
    }

    /// Starts recording, the first time. Hatari gets to it within a video frame or so.
    pub(super) fn start(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.is_started, true) {
            files::write(&self.folder.join(COMMAND_FIFO), "hatari-shortcut recsound\n")?;
        }
        Ok(())
    }

    /// The recording at the program's own rate, from the song's first sample on. It ended
    /// `seconds` after the blank of the first `@frame`.
    pub(super) fn finish(self, seconds: f64, rate_hz: f64, is_ste: bool) -> Result<Vec<i16>> {
        let file = files::read(&self.folder.join("sound.wav"))?;
        let recorded: Vec<i16> =
            hound::WavReader::new(Cursor::new(file))?.samples().collect::<Result<_, _>>()?;
        let song_seconds = seconds - FIRST_SAMPLE_FRAMES / FRAMES_PER_SECOND;
        let first = (recorded.len() / 2) as f64 - song_seconds * RECORDED_HZ;
        ensure!(first >= 0.0, "Hatari's recording began after the song");
        let width = RECORDED_HZ / rate_hz;
        // What brings Hatari's levels to full scale; its DMA sound is also upside down.
        let (channels, gain) = if is_ste { (2, -8.0 / 3.0) } else { (1, 4.0) };

        let mut sound = Vec::new();
        let start = |frame: u32| 2 * (first + f64::from(frame) * width).round() as usize;
        for span in (0..).map_while(|frame| recorded.get(start(frame)..start(frame + 1))) {
            for channel in 0..channels {
                let sum: f64 =
                    span.iter().skip(channel).step_by(2).map(|&level| f64::from(level)).sum();
                sound.push((gain * sum / (span.len() / 2) as f64) as i16);
            }
        }
        Ok(sound)
    }
}
