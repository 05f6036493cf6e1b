//! Publishing results, and `cargo xtask merge`, `gate` and `accept`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use tinpan_build::{Target, files};
use tinpan_hil::results::{CaseResult, Results};
use tinpan_hil::suite::Program;
use tinpan_hil::{agb, lamplighter};
use tinpan_report::{gate, history, manual};

#[derive(Args, Default)]
pub struct Output {
    /// Where the results, the dashboard and the exports go [default: target/hil]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// The history to add this run to [default: history.jsonl in that folder]
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
}

impl Output {
    pub fn folder(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| files::sdk_root().join("target/hil"))
    }

    /// A history that cannot be added to is an error, but costs no results.
    pub fn publish(&self, results: &Results) -> Result<()> {
        let path = self.history.clone().unwrap_or_else(|| self.folder().join("history.jsonl"));
        let runs = history::append(&path, results);
        tinpan_report::publish(results, runs.as_deref().unwrap_or_default(), &self.folder())?;
        runs.map(drop)
    }
}

#[derive(Args)]
pub struct Merge {
    /// Each host's results.json
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Args, Default)]
pub struct ResultsFile {
    /// [default: target/hil/results.json]
    results: Option<PathBuf>,
}

impl ResultsFile {
    fn path(&self) -> PathBuf {
        self.results.clone().unwrap_or_else(|| Output::default().folder().join("results.json"))
    }

    fn read(&self) -> Result<Results> {
        tinpan_report::read(&self.path())
    }
}

fn baseline_path() -> PathBuf {
    files::sdk_root().join("hil/baseline.json")
}

pub fn merge(merge: &Merge) -> Result<()> {
    merge.output.publish(&tinpan_report::merge(&merge.files)?)
}

pub fn gate(file: &ResultsFile) -> Result<()> {
    let regressions = gate::regressions(&tinpan_report::read(&baseline_path())?, &file.read()?);
    ensure!(
        regressions.is_empty(),
        "these differ from the baseline; if that is meant, run `cargo xtask accept`:\n{}",
        regressions.join("\n")
    );
    Ok(())
}

pub fn accept(file: &ResultsFile) -> Result<()> {
    let path = baseline_path();
    let before = path.exists().then(|| tinpan_report::read(&path)).transpose()?;
    let exists = |target: &str, name: &str| {
        let has_agb_case = |target| agb::cases(target).any(|case| case.name == name);
        tinpan_cases::CASES.iter().any(|case| case.name == name && case.targets.contains(&target))
            || Program::of(target).any(|program| program.name() == name)
            || Target::named(target).is_ok_and(has_agb_case)
    };
    let results = file.read()?;
    let screenshots = screenshots(&results, &file.path())?;
    let baseline = gate::accept(before, results, exists)?;
    let readme_path = files::sdk_root().join("README.md");
    let readme = manual::readme(&String::from_utf8(files::read(&readme_path)?)?, &baseline)?;
    files::write(&readme_path, readme)?;
    screenshots.into_iter().try_for_each(|(path, png)| files::write(&path, png))?;
    files::write(&path, serde_json::to_string_pretty(&baseline)? + "\n")?;
    files::write(&files::sdk_root().join("docs/performance.md"), manual::text(&baseline))
}

/// The README's pictures, which the run left beside its `file`, and where each goes.
fn screenshots(results: &Results, file: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let games = results.results.iter().filter(|result| result.case == lamplighter::CASE);
    let picture = |result: &CaseResult| {
        let name = Target::named(&result.target)?.name;
        let left = file.with_file_name(name).join("cases").join(lamplighter::CASE);
        let kept = files::sdk_root().join("docs/screenshots").join(name);
        Ok((kept.with_extension("png"), files::read(&left.with_extension("png"))?))
    };
    games.map(picture).collect()
}
