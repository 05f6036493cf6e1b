//! Publishing results, and `cargo xtask merge`, `gate` and `accept`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use tinpan_build::{Target, files};
use tinpan_hil::results::{Results, Showcase};
use tinpan_hil::{agb, demo, scenes};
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
    fn read(&self) -> Result<Results> {
        let last = || Output::default().folder().join("results.json");
        tinpan_report::read(&self.results.clone().unwrap_or_else(last))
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
        let cases = tinpan_cases::CASES.iter().map(|case| (case.name, case.targets));
        let scenes = scenes::CASES.map(|(name, _)| (name, &scenes::TARGETS[..]));
        let mut cases = cases.chain(scenes).chain([(demo::CASE, &demo::TARGETS[..])]);
        let has_agb_case = |target| agb::cases(target).any(|case| case.name == name);
        cases.any(|(case, targets)| case == name && targets.contains(&target))
            || Target::named(target).is_ok_and(has_agb_case)
    };
    let results = file.read()?;
    let screenshots = screenshots(&results)?;
    let baseline = gate::accept(before, results, exists)?;
    let readme_path = files::sdk_root().join("README.md");
    let readme = manual::readme(&String::from_utf8(files::read(&readme_path)?)?, &baseline)?;
    files::write(&readme_path, readme)?;
    screenshots.into_iter().try_for_each(|(path, png)| files::write(&path, png))?;
    files::write(&path, serde_json::to_string_pretty(&baseline)? + "\n")?;
    files::write(&files::sdk_root().join("docs/performance.md"), manual::text(&baseline))
}

/// The demo's pictures, and where the README looks for them.
fn screenshots(results: &Results) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let (folder, mut found) = (files::sdk_root().join("docs/screenshots"), Vec::new());
    for result in &results.results {
        if let Some(png) = result.showcase.as_ref().map(Showcase::screenshot).transpose()?.flatten()
        {
            found.push((
                folder.join(Target::named(&result.target)?.name).with_extension("png"),
                png,
            ));
        }
    }
    Ok(found)
}
