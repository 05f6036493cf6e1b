//! Follows an image's log as it arrives from a board.

use std::time::{Duration, Instant};

use tinpan_emulators::decoder::{Decoder, Strings};
use tinpan_emulators::runners::Job;
use tinpan_emulators::transcript::{Ending, Transcript};

/// Added to a case's own limit, for the link's delays.
const SLACK_SECONDS: f64 = 3.0;

/// Turns bytes into a transcript, and keeps the time.
pub struct Listener<'a> {
    decoder: Decoder<'a>,
    /// The report that must come before anything counts.
    awaited: Option<String>,
    lines: Vec<(Instant, String)>,
    start: Instant,
    limit: Duration,
    /// When to stop a game. Unlike a case, it has no end of its own, and its log is printed.
    stop: Option<Duration>,
}

impl<'a> Listener<'a> {
    /// Listens to a stream that is the image's from its first byte.
    pub fn new(strings: &'a Strings, job: &Job) -> Self {
        let limit = Duration::from_secs_f64(job.limit_seconds + SLACK_SECONDS);
        let (decoder, start) = (strings.decoder(), Instant::now());
        let stop = job.stop_seconds.map(Duration::from_secs_f64);
        Self { decoder, awaited: None, lines: Vec::new(), start, limit, stop }
    }

    /// Listens to a stream on which a loader, line noise or an earlier image may come first.
    /// The time runs from the `@case` report of this job's image, or a game's `@boot`.
    pub fn after_noise(strings: &'a Strings, job: &Job) -> Self {
        let awaited = match job.stop_seconds {
            Some(_) => "@boot".into(),
            None => format!("@case {}", job.image.name),
        };
        Self { awaited: Some(awaited), ..Self::new(strings, job) }
    }

    /// Whether the image has been heard.
    pub fn has_started(&self) -> bool {
        self.awaited.is_none()
    }

    /// Takes more of the stream, which may be nothing, and tells if the run is over.
    pub fn hear(&mut self, bytes: &[u8]) -> Option<Ending> {
        // A zero ends a frame. One at a time, a bad frame takes no good one with it.
        for frame in bytes.split_inclusive(|&byte| byte == 0) {
            let lines = match self.decoder.lines(frame) {
                Ok(lines) => lines,
                Err(error) if self.has_started() => return Some(Ending::Crash(error.to_string())),
                Err(_) => continue,
            };
            for line in lines {
                // An image is named after its case, with `_` for `/`.
                if self.awaited.take_if(|awaited| *awaited == line.replace('/', "_")).is_some() {
                    self.start = Instant::now();
                }
                if self.has_started() {
                    if self.stop.is_some() && !line.starts_with('@') {
                        eprintln!("{line}");
                    }
                    let ending = Ending::announced_by(&line);
                    self.lines.push((Instant::now(), line));
                    if ending.is_some() {
                        return ending;
                    }
                }
            }
        }
        if self.has_started() && self.stop.is_some_and(|stop| self.start.elapsed() > stop) {
            return Some(Ending::Stopped);
        }
        (self.has_started() && self.start.elapsed() > self.limit)
            .then(|| Ending::Hang(format!("{} s", self.limit.as_secs())))
    }

    /// When this line first arrived.
    pub fn arrival(&self, line: &str) -> Option<Instant> {
        self.lines.iter().find(|(_, heard)| heard == line).map(|(arrival, _)| *arrival)
    }

    /// All that was heard.
    pub fn finish(self, ending: Ending) -> Transcript {
        Transcript { lines: self.lines.into_iter().map(|(_, line)| line).collect(), ending }
    }
}
