//! Emulators that pass an image's output on as lines of text.
//!
//! A line `@defmt HEX` carries the next bytes of the image's defmt stream.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use tinpan_build::Image;

use super::child::{Output, Supervised};
use crate::decoder::Strings;
use crate::transcript::{Ending, Transcript, report};

/// Runs an emulator until the image announces its end, the emulator stops, or `wall_limit` is up.
///
/// Both emulators stop without an error when the machine's time, `limit_seconds`, has run out.
pub fn transcribe(
    emulator: &mut Command,
    image: &Image,
    limit_seconds: f64,
    wall_limit: Duration,
) -> Result<Transcript> {
    let strings = Strings::of(image);
    let mut decoder = strings.as_ref().ok().map(Strings::decoder);
    let (mut process, mut lines) =
        (Supervised::start_with_errors(emulator, wall_limit)?, Vec::new());
    let ending = loop {
        let line = match process.next()? {
            Output::Line(line) => line,
            Output::Exit(status) if status.success() => {
                break Ending::Hang(format!("{limit_seconds} emulated seconds"));
            }
            Output::Exit(status) => {
                break Ending::Crash(format!("the emulator stopped ({status})"));
            }
            Output::Overdue => break Ending::Hang(format!("{} seconds", wall_limit.as_secs())),
        };
        let new = match report(&line) {
            Some(("defmt", digits)) => {
                let decoder = decoder.as_mut().context("the image logs but has no defmt table")?;
                decoder.lines(&hex::decode(digits).context("the image's log is corrupt")?)?
            }
            _ => vec![line],
        };
        let ending = new.iter().find_map(|line| Ending::announced_by(line));
        lines.extend(new);
        if let Some(ending) = ending {
            break ending;
        }
    };
    Ok(Transcript { lines, ending })
}

/// Enough wall-clock time for a busy host to emulate `seconds`.
pub(super) fn wall_limit(seconds: f64) -> Duration {
    Duration::from_secs_f64(60.0 + 20.0 * seconds)
}
