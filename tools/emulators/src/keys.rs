//! Key presses for a run without a window, and what each key is to each emulator.

use std::collections::VecDeque;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

/// The variants of a game's `Key`, in the order of their bits.
pub(crate) const NAMES: [&str; 12] =
    ["A", "B", "Start", "Up", "Down", "Left", "Right", "Select", "L", "R", "X", "Y"];

/// How long a key stays down, unless its press says.
const USUAL_HOLD_SECONDS: f64 = 0.05;
const DAY_SECONDS: f64 = 86_400.0;

/// One of a machine's keys.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    /// The variant of `Key`.
    pub key: &'static str,
    /// What the emulator's scripted input calls it.
    pub(crate) code: &'static str,
    /// The key of this computer that presses it in the emulator's window, by default.
    pub in_window: &'static str,
}

pub(crate) const fn bind(
    key: &'static str,
    code: &'static str,
    in_window: &'static str,
) -> Binding {
    Binding { key, code, in_window }
}

/// The line that tells a player the keys of a window, if any are known.
pub fn key_map(bindings: &[Binding]) -> Option<String> {
    let known = bindings.iter().filter(|binding| !binding.in_window.is_empty());
    let pairs: Vec<_> = known.map(|it| format!("{} = {}", it.key, it.in_window)).collect();
    (!pairs.is_empty()).then(|| format!("Keys: {}", pairs.join(", ")))
}

/// A key that goes down and comes up again. It is written `KEY@SECONDS` or `KEY@SECONDS+HELD`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Press {
    /// The variant of `Key`.
    pub key: String,
    /// The machine's seconds from the first `@frame`.
    pub at: f64,
    /// The seconds for which it stays down.
    pub held: f64,
}

impl FromStr for Press {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, times) =
            text.split_once('@').context("write KEY@SECONDS[+HELD], as in A@1.5")?;
        let key = NAMES.iter().find(|key| key.eq_ignore_ascii_case(name));
        let key = key.with_context(|| format!("the keys are {}", NAMES.join(", ")))?;
        let seconds = |text: &str| {
            let seconds = text.parse().ok().filter(|it| (0.0..=DAY_SECONDS).contains(it));
            seconds.with_context(|| format!("`{text}` is not from 0 to {DAY_SECONDS} seconds"))
        };
        let (at, held) = match times.split_once('+') {
            Some((at, held)) => (seconds(at)?, seconds(held)?),
            None => (seconds(times)?, USUAL_HOLD_SECONDS),
        };
        ensure!(held > 0.0, "a key must be held for more than 0 seconds");
        Ok(Self { key: (*key).to_owned(), at, held })
    }
}

/// A key that goes down or comes up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Change {
    /// Whole, so that a press can start just as another ends.
    micros: u64,
    /// The key's place among the machine's bindings.
    pub index: usize,
    pub code: &'static str,
    pub is_down: bool,
}

/// What is still to happen to a machine's keys.
#[derive(Debug)]
pub struct Schedule {
    changes: VecDeque<Change>,
    /// A bit for each binding.
    held: u32,
}

impl Schedule {
    /// Refuses a key that the machine lacks, or that is pressed while it is still down.
    pub fn new(presses: &[Press], bindings: &[Binding]) -> Result<Self> {
        ensure!(presses.is_empty() || !bindings.is_empty(), "this machine has no keys to press");
        let mut presses: Vec<_> = presses.iter().collect();
        presses.sort_by(|one, other| one.at.total_cmp(&other.at));
        let (mut changes, mut free_from) = (Vec::new(), vec![0; bindings.len()]);
        for Press { key, at, held } in presses {
            let index = bindings.iter().position(|binding| binding.key == key);
            let index = index.with_context(|| format!("this machine has no key {key}"))?;
            let (down, up) = (micros(*at), micros(at + held));
            ensure!(free_from[index] <= down, "{key} is still down when {key}@{at} presses it");
            free_from[index] = up;
            let code = bindings[index].code;
            let change = |(micros, is_down)| Change { micros, index, code, is_down };
            changes.extend([(down, true), (up, false)].map(change));
        }
        changes.sort_by_key(|change| change.micros);
        Ok(Self { changes: changes.into(), held: 0 })
    }

    /// When a key changes next.
    pub(crate) fn next_seconds(&self) -> Option<f64> {
        self.changes.front().map(|change| change.micros as f64 / 1e6)
    }

    /// The changes up to `seconds`. A key's second change waits for the next call, so the machine
    /// sees a tap that is shorter than the emulator's step.
    pub(crate) fn take_due(&mut self, seconds: f64) -> Vec<Change> {
        let (mut due, mut changed) = (Vec::new(), 0);
        while let Some(change) = self
            .changes
            .pop_front_if(|it| it.micros <= micros(seconds) && changed >> it.index & 1 == 0)
        {
            changed |= 1 << change.index;
            due.push(change);
        }
        self.held ^= changed;
        due
    }

    /// Takes what is due, and gives a bit for each binding whose key is then down.
    pub(crate) fn held_at(&mut self, seconds: f64) -> u32 {
        self.take_due(seconds);
        self.held
    }
}

fn micros(seconds: f64) -> u64 {
    (seconds * 1e6).round() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schedule(presses: &str) -> Result<Schedule> {
        let presses: Vec<_> = presses.split(' ').map(str::parse).collect::<Result<_>>()?;
        Schedule::new(&presses, &[bind("A", "", ""), bind("B", "", "")])
    }

    #[test]
    fn keys_are_down_for_their_time_and_may_overlap() {
        let mut keys = schedule("b@1+2 A@0.5+1 A@4").unwrap();
        let times = [0.4, 0.5, 1.0, 1.5, 3.0, 4.0, 4.04, 4.05];
        assert_eq!(times.map(|seconds| keys.held_at(seconds)), [0, 1, 3, 2, 0, 1, 1, 0]);
    }

    #[test]
    fn taps_within_one_step_are_each_seen() {
        let mut keys = schedule("A@1+0.1 A@1.1+0.001").unwrap();
        assert_eq!([2.0; 5].map(|seconds| keys.held_at(seconds)), [1, 0, 1, 0, 0]);
    }

    #[test]
    fn a_press_that_cannot_be_made_names_its_fault() {
        for (presses, cause) in [
            ("A", "KEY@SECONDS"),
            ("Fire@1", "the keys are A, B"),
            ("A@-1", "`-1`"),
            ("A@1+NaN", "`NaN`"),
            ("A@1+0", "more than 0"),
            ("Up@1", "no key Up"),
            ("A@1+1 A@1.5", "still down when A@1.5"),
        ] {
            let error = schedule(presses).unwrap_err().to_string();
            assert!(error.contains(cause), "{presses}: {error}");
        }
    }
}
