//! The content of `results.json`.

use std::process::Command;

use serde::{Deserialize, Serialize};
use tinpan_build::files;

use tinpan_emulators::runners::Clock;
use tinpan_emulators::table::Align::{self, Left, Right};

/// The version of the format.
pub const SCHEMA: u32 = 1;

/// The results of one run of the harness.
#[derive(Debug, Serialize, Deserialize)]
pub struct Results {
    /// The version of this format.
    pub schema: u32,
    /// The commit that was measured, with `-dirty` if the tree differed from it.
    pub commit: String,
    /// One for each case on each target.
    pub results: Vec<CaseResult>,
}

/// How one case fared on one target.
#[derive(Debug, Serialize, Deserialize)]
pub struct CaseResult {
    /// The target's name.
    pub target: String,
    /// The board's name, if it ran on one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<String>,
    /// The case's name.
    pub case: String,
    /// The verdict.
    pub status: Status,
    /// Why it did not pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The emulator or board.
    pub runner: String,
    /// Where the cycle counts come from.
    pub clock: Clock,
    /// What was measured; nothing, unless the case passed.
    #[serde(flatten)]
    pub figures: Figures,
    /// The last lines from an image that failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<String>,
    /// What the demo looked and sounded like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub showcase: Option<Showcase>,
}

/// A demo's run, for the dashboard.
#[derive(Debug, Serialize, Deserialize)]
pub struct Showcase {
    /// The last picture, in base64.
    pub screenshot_png: Option<String>,
    /// What the sound hardware played, in base64.
    pub sound_wav: Option<String>,
    /// Each kind of work's share of the CPU. The rest is idle.
    pub split_pct: Vec<(String, f64)>,
    /// The sound's share of the CPU in each frame.
    pub sound_load_pct: Vec<f64>,
    /// The image's size as stored.
    pub rom_bytes: u64,
    /// The RAM that it takes.
    pub ram_bytes: u64,
}

/// A case's verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The image ran to its last line, and its output equalled the reference.
    Pass,
    /// It did not.
    Fail,
    /// It was not run, for the reason given.
    Skipped,
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// What a case measured.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// Cycles per voice-sample, screen or vertex.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycles_per_item: Option<f64>,
    /// The portable kernel's cycles over this one's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speedup: Option<f64>,
    /// The mean share of the CPU per frame or buffer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load_mean_pct: Option<f64>,
    /// The share of the CPU in the worst frame or buffer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load_peak_pct: Option<f64>,
    /// Pictures drawn in a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fps: Option<f64>,
    /// Buffers that were not ready in time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub underruns: Option<u64>,
    /// The longest time from `play` until it was heard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay_ms: Option<f64>,
    /// By how much a timing model misses published figures, at worst.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_pct: Option<f64>,
    /// The size of the code under test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code_bytes: Option<u64>,
    /// The RAM that it takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ram_bytes: Option<u64>,
}

/// The headings of [`CaseResult::cells`].
pub const COLUMNS: [(&str, Align); 14] = [
    ("target", Left),
    ("board", Left),
    ("case", Left),
    ("status", Left),
    ("clock", Left),
    ("cycles/item", Right),
    ("speed-up", Right),
    ("mean %", Right),
    ("peak %", Right),
    ("fps", Right),
    ("underruns", Right),
    ("delay ms", Right),
    ("code", Right),
    ("RAM", Right),
];

impl Figures {
    /// Those of a whole program.
    pub(crate) fn of(playback: &tinpan_emulators::playback::Playback) -> Self {
        Self {
            load_mean_pct: Some(playback.load_mean_pct),
            load_peak_pct: Some(playback.load_peak_pct),
            fps: playback.fps,
            underruns: Some(playback.underruns),
            ..Self::default()
        }
    }

    /// The figures that do not depend on a clock.
    pub(crate) fn untimed(self) -> Self {
        Self { code_bytes: self.code_bytes, ram_bytes: self.ram_bytes, ..Self::default() }
    }
}

impl CaseResult {
    /// The board, or else the target.
    pub fn place(&self) -> &str {
        self.board.as_ref().unwrap_or(&self.target)
    }

    /// The place and the case.
    pub fn label(&self) -> String {
        format!("{} {}", self.place(), self.case)
    }

    /// Its row in the load table.
    pub fn cells(&self) -> [String; COLUMNS.len()] {
        let ratio = |value: Option<f64>| value.map(|v| format!("{v:.2}")).unwrap_or_default();
        let count = |value: Option<u64>| value.map(|v| v.to_string()).unwrap_or_default();
        [
            self.target.clone(),
            self.board.clone().unwrap_or_default(),
            self.case.clone(),
            self.status.to_string(),
            self.clock.to_string(),
            ratio(self.figures.cycles_per_item),
            ratio(self.figures.speedup),
            ratio(self.figures.load_mean_pct),
            ratio(self.figures.load_peak_pct),
            ratio(self.figures.fps),
            count(self.figures.underruns),
            ratio(self.figures.delay_ms),
            count(self.figures.code_bytes),
            count(self.figures.ram_bytes),
        ]
    }
}

/// The load table: a row for each case.
pub fn table(results: &[CaseResult]) -> String {
    tinpan_emulators::table::text(COLUMNS, results.iter().map(CaseResult::cells))
}

impl Results {
    /// Stamps results with the checkout's commit.
    pub fn new(results: Vec<CaseResult>) -> Self {
        let mut git = Command::new("git");
        git.current_dir(files::sdk_root());
        git.args(["describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]);
        let commit = match git.output() {
            Ok(git) if git.status.success() => String::from_utf8_lossy(&git.stdout).trim().into(),
            _ => "unknown".into(),
        };
        Self { schema: SCHEMA, commit, results }
    }

    /// The cases that failed.
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter(|result| result.status == Status::Fail)
    }

    /// How many cases have this verdict.
    pub fn count(&self, status: Status) -> usize {
        self.results.iter().filter(|result| result.status == status).count()
    }

    /// The results of each board or target, in order of first appearance.
    pub fn by_place(&self) -> Vec<(&str, Vec<&CaseResult>)> {
        let mut places: Vec<(&str, Vec<_>)> = Vec::new();
        for result in &self.results {
            match places.iter_mut().find(|(place, _)| *place == result.place()) {
                Some((_, results)) => results.push(result),
                None => places.push((result.place(), vec![result])),
            }
        }
        places
    }
}
