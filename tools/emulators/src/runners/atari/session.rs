//! From what Hatari prints to the program's messages.

use anyhow::{Context, Result};

use super::{FRAMES_PER_SECOND, NTSC_FRAMES_PER_SECOND};
use crate::decoder::Decoder;
use crate::runners::child::{Output, Supervised};
use crate::transcript::{Ending, report};

/// After so many more video frames, what was mixed has been heard and recorded.
const FRAMES_TO_DRAIN: u32 = 2;

/// The flag in the count of vertical blanks that comes with each message.
const AT_60_HZ: u32 = 1 << 31;

/// What happened next.
pub(super) enum Event {
    /// The program finished a message.
    Message,
    /// Hatari printed this itself.
    Other(String),
    /// The run is over.
    Ended(Ending),
    /// Hatari stopped with no complaint: its window was closed, or its frames ran out.
    Closed,
    /// Its wall-clock time ran out.
    Overdue,
}

/// One run of Hatari.
pub(super) struct Session<'a> {
    process: Supervised,
    decoder: Decoder<'a>,
    lines: Vec<String>,
    /// Seconds from the first `@frame` after which to stop.
    stop_seconds: Option<f64>,
    pub(super) frames_per_second: f64,
    /// The video frame of the first `@frame`.
    first_frame: Option<u32>,
    /// The video frame of the last message.
    frame: u32,
    is_alive: bool,
    /// What Hatari said last, which is its reason if it fails.
    complaint: String,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        process: Supervised,
        decoder: Decoder<'a>,
        stop_seconds: Option<f64>,
    ) -> Self {
        let (lines, complaint) = Default::default();
        Self {
            process,
            decoder,
            lines,
            stop_seconds,
            frames_per_second: FRAMES_PER_SECOND,
            first_frame: None,
            frame: 0,
            is_alive: true,
            complaint,
        }
    }

    pub(super) fn next(&mut self) -> Result<Event> {
        loop {
            let line = match self.process.next()? {
                Output::Line(line) => line,
                end => {
                    self.is_alive = false;
                    return Ok(match end {
                        Output::Exit(status) if status.success() => Event::Closed,
                        Output::Exit(status) => Event::Ended(Ending::Crash(format!(
                            "the emulator died ({status}): {}",
                            self.complaint
                        ))),
                        _ => Event::Overdue,
                    });
                }
            };
            // The debugger's prompt has no line of its own.
            match line.trim_start_matches(['>', ' ']).strip_prefix("tinpan ") {
                Some("exit") => return Ok(Event::Ended(Ending::Done)),
                Some(digits) => {
                    if let Some(event) = self.take(digits)? {
                        return Ok(event);
                    }
                }
                None => {
                    if line.contains("ERROR") || line.contains("FATAL") {
                        self.complaint.clone_from(&line);
                    }
                    return Ok(Event::Other(line));
                }
            }
        }
    }

    /// Takes a count of vertical blanks and a piece of the defmt stream.
    fn take(&mut self, digits: &str) -> Result<Option<Event>> {
        let bytes = hex::decode(digits).unwrap_or_default();
        let (frame, stream) = bytes.split_first_chunk().context("the image's log is corrupt")?;
        let frame = u32::from_be_bytes(*frame);
        self.frames_per_second =
            if frame & AT_60_HZ == 0 { FRAMES_PER_SECOND } else { NTSC_FRAMES_PER_SECOND };
        let frame = frame & !AT_60_HZ;
        self.frame = frame;
        let Some(line) = self.decoder.lines(stream)?.pop() else { return Ok(None) };
        if report(&line).is_some_and(|(word, _)| word == "frame") {
            self.first_frame.get_or_insert(frame);
        }
        let frames = self.stop_seconds.map(|it| (it * self.frames_per_second).ceil() as u32);
        let stop = self.first_frame.zip(frames).map(|(first, frames)| first + frames);
        let is_over = stop.is_some_and(|stop| frame > stop + FRAMES_TO_DRAIN);
        let ending = Ending::announced_by(&line).or(is_over.then_some(Ending::Stopped));
        self.lines.push(line);
        Ok(Some(ending.map_or(Event::Message, Event::Ended)))
    }

    /// Video frames from the first `@frame` to the last message.
    pub(super) fn frames_reported(&self) -> Option<u32> {
        self.first_frame.map(|first| self.frame - first)
    }

    pub(super) fn is_alive(&self) -> bool {
        self.is_alive
    }

    pub(super) fn lines(&self) -> &[String] {
        &self.lines
    }

    pub(super) fn into_lines(self) -> Vec<String> {
        self.lines
    }
}
