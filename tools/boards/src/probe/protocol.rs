//! What `tinpan-probe` is asked, as its one argument, and answers, a line at a time. All is JSON.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tinpan_emulators::runners::Job;
use tinpan_emulators::transcript::Ending;

use crate::Chip;

/// One task.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Find the probes. The answer is a list of [`Attached`].
    List,
    /// Look a chip up, and check that it runs the code of a Rust target. The answer is [`Memory`].
    Describe {
        /// What probe-rs calls it.
        chip: String,
        /// What the images are compiled for.
        triple: String,
    },
    /// Check that this chip is the one attached. The answer is `()`.
    Check(Chip),
    /// Flash an image and listen to it. The answer is [`Heard`].
    Run(Chip, Job),
}

/// A line of output.
#[derive(Debug, Serialize, Deserialize)]
pub enum Event<T> {
    /// The probe is still answering.
    Alive,
    /// The task is done.
    Answer(T),
    /// It failed, for this cause.
    Failed(String),
}

/// A probe that is plugged in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attached {
    /// Its kind.
    pub name: String,
    /// Its USB vendor and product, as `0d28:0204`.
    pub usb_id: String,
    /// Its serial number, which may be empty.
    pub serial: String,
    /// Whether this user may open it.
    pub is_accessible: bool,
}

/// Where a chip keeps a program.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// The flash that it boots from.
    pub flash: Range<u64>,
    /// Its main RAM.
    pub ram: Range<u64>,
}

/// What came of a run.
#[derive(Debug, Serialize, Deserialize)]
pub struct Heard {
    /// What the image said.
    pub lines: Vec<String>,
    /// Why it said no more.
    pub ending: Ending,
    /// The real time that one of the image's seconds took, if it marked one.
    pub second: Option<f64>,
}
