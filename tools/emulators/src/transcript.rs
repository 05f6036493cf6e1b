//! What an image said, and how its run ended.
//!
//! A line of the form `@word key=value ...` is a report; any other is a log message.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

/// Why a run ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    /// The image reached `@done`.
    Done,
    /// The run was as long as asked for, or its window was closed.
    Stopped,
    /// The image panicked, at this place and with this message.
    Panic(String),
    /// The machine or its emulator faulted, for this cause.
    Crash(String),
    /// The image outran this limit.
    Hang(String),
    /// A game stopped ending its frames.
    Stall {
        /// The machine's seconds since the last.
        seconds: f64,
        /// Addresses at which the CPU was found meanwhile.
        samples: Vec<u32>,
    },
}

impl Ending {
    /// The ending that a line announces, if any.
    pub fn announced_by(line: &str) -> Option<Self> {
        match report(line)? {
            ("done", _) => Some(Self::Done),
            ("panic", message) => Some(Self::Panic(message.to_owned())),
            ("crash", cause) => Some(Self::Crash(cause.to_owned())),
            _ => None,
        }
    }

    /// Turns a bad ending into an error that starts with its kind.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Done | Self::Stopped => Ok(()),
            // Its place is in the standard library, which tells a user nothing.
            Self::Panic(message)
                if let Some((_, rest)) = message.split_once(": memory allocation") =>
            {
                bail!("panic: the heap is out of memory: an allocation{rest}")
            }
            Self::Panic(message) => bail!("panic: {message}"),
            Self::Crash(cause) => bail!("crash: {cause}"),
            Self::Hang(limit) => bail!("hang: no @done within {limit}"),
            Self::Stall { seconds, .. } => bail!("hang: no frame has ended for {seconds:.0} s"),
        }
    }
}

/// The `key=value` pairs of a report.
pub type Fields = BTreeMap<String, u64>;

/// Splits a report into its word and the rest.
pub(crate) fn report(line: &str) -> Option<(&str, &str)> {
    let report = line.strip_prefix('@')?;
    Some(report.split_once(' ').unwrap_or((report, "")))
}

/// Reads `key=value ...`, with values in decimal or `0x` hexadecimal.
pub(crate) fn fields(pairs: &str) -> Result<Fields> {
    let field = |pair: &str| {
        let (key, value) = pair.split_once('=')?;
        let number = match value.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16),
            None => value.parse(),
        };
        Some((key.to_owned(), number.ok()?))
    };
    (pairs.split_whitespace())
        .map(|pair| field(pair).with_context(|| format!("bad report: `{pair}` is not key=integer")))
        .collect()
}

/// All the lines of one run.
#[derive(Clone, Debug)]
pub struct Transcript {
    /// Reports and log messages, in order.
    pub lines: Vec<String>,
    /// Why there are no more.
    pub ending: Ending,
}

impl Transcript {
    /// The fields of each `@word` report.
    pub fn reports(&self, word: &str) -> Result<Vec<Fields>> {
        let reports = self.lines.iter().filter_map(|line| report(line));
        reports.filter(|report| report.0 == word).map(|(_, pairs)| fields(pairs)).collect()
    }

    /// The lines that are not reports.
    pub fn logs(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(String::as_str).filter(|line| report(line).is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_end_a_run() {
        assert_eq!(Ending::announced_by("@done"), Some(Ending::Done));
        assert_eq!(Ending::announced_by("@donetsk"), None);
        assert_eq!(Ending::announced_by("INFO @done"), None);
        let panic = Ending::announced_by("@panic a.rs:3: x = 1");
        assert_eq!(panic, Some(Ending::Panic("a.rs:3: x = 1".into())));
    }

    #[test]
    fn fields_are_integers_or_an_error() {
        let read = fields("hash=0xff  cycles=5000000000").unwrap();
        assert_eq!((read["hash"], read["cycles"]), (255, 5_000_000_000));
        for bad in ["cycles", "cycles=", "cycles=1.5", "cycles=-1"] {
            assert!(fields(bad).unwrap_err().to_string().contains(bad));
        }
    }
}
