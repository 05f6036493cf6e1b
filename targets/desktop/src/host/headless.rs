//! A run with no window, in step with the `tinpan` command.
//!
//! At the end of each frame the game prints `!frame SECONDS` and reads a line: the bits of the keys
//! that are now down, or `stop`. It keeps its sound in the file `sound`, as 16-bit frames of the
//! mixer's channels. When it stops it writes `screen`: the width, then each pixel, as 32-bit words.
//! Both are little-endian.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use tinpan::mixer::Frame as _;

use super::{Host, KEYS, fail, frames};
use crate::audio::Source;
use crate::model::{Frame, MODEL, WIDTH};

pub(super) struct Headless {
    folder: PathBuf,
    frames: u32,
    source: Option<Source>,
    /// The frames of sound that are due and not yet mixed, or below 0 those that are ahead.
    sound_due: f64,
}

impl Headless {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder, frames: 0, source: None, sound_due: 0.0 }
    }

    fn record(&mut self) -> io::Result<()> {
        let Some(source) = &mut self.source else { return Ok(()) };
        self.sound_due += f64::from(MODEL.rate.round()) / f64::from(MODEL.frame_hz);
        let mut bytes = Vec::new();
        while self.sound_due > 0.0 {
            let block = source();
            self.sound_due -= block.len() as f64;
            let levels = block.iter().flat_map(|frame| &frame[..Frame::CHANNELS]);
            bytes.extend(levels.flat_map(|level| level.to_le_bytes()));
        }
        File::options().append(true).create(true).open(self.folder.join("sound"))?.write_all(&bytes)
    }

    fn step(&mut self, pixels: &[u32]) -> io::Result<()> {
        self.record()?;
        self.frames += 1;
        eprintln!("!frame {}", self.now().as_secs_f64());
        let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
        let Ok(held) = answer.parse() else {
            let words = [WIDTH as u32].into_iter().chain(pixels.iter().copied());
            fs::write(
                self.folder.join("screen"),
                words.flat_map(u32::to_le_bytes).collect::<Vec<_>>(),
            )?;
            std::process::exit(0)
        };
        KEYS.set_held(held);
        Ok(())
    }
}

impl Host for Headless {
    fn now(&self) -> Duration {
        frames(self.frames)
    }

    fn play(&mut self, source: Source) {
        self.source = Some(source);
    }

    fn next_frame(&mut self, pixels: &[u32]) {
        if let Err(error) = self.step(pixels) {
            fail(format_args!("cannot record into {}: {error}", self.folder.display()));
        }
    }
}
