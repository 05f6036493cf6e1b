//! What is made of results: the dashboard, the history, the exports and the gate.

pub mod export;
pub mod gate;
pub mod history;
pub mod manual;
pub mod page;

mod headlines;
mod metric;
mod peers;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tinpan_build::files;
use tinpan_hil::results::{Results, SCHEMA};

/// Writes `results.json`, the dashboard and the exports into `folder`.
pub fn publish(results: &Results, history: &[history::Run], folder: &Path) -> Result<()> {
    files::create_folder(folder)?;
    for (name, content) in [
        ("results.json", json(results)?),
        ("index.html", page::html(results, history)),
        ("junit.xml", export::junit(results)),
        ("summary.md", export::summary(results)),
        ("bencher.json", json(&export::bencher(results))?),
        ("benchmark-action.json", json(&export::benchmark_action(results))?),
    ] {
        files::write(&folder.join(name), content)?;
    }
    Ok(())
}

/// Reads a `results.json`.
pub fn read(path: &Path) -> Result<Results> {
    let parse = |bytes: &[u8]| {
        let value: serde_json::Value = serde_json::from_slice(bytes)?;
        let schema = &value["schema"];
        ensure!(schema == SCHEMA, "its schema is {schema}, and this version reads {SCHEMA}");
        Ok(serde_json::from_value(value)?)
    };
    parse(&files::read(path)?).with_context(|| format!("{} holds no results", path.display()))
}

/// Joins the results of several hosts at one commit.
pub fn merge(paths: &[PathBuf]) -> Result<Results> {
    let (first, others) = paths.split_first().context("there are no results to merge")?;
    let mut merged = read(first)?;
    for path in others {
        let (more, name) = (read(path)?, path.display());
        let (theirs, ours) = (&more.commit, &merged.commit);
        ensure!(theirs == ours, "{name} is of commit {theirs}, but {} of {ours}", first.display());
        for result in more.results {
            let label = result.label();
            let is_new = merged.results.iter().all(|known| known.label() != label);
            ensure!(is_new, "{name} has {label} too; give each board a name of its own");
            merged.results.push(result);
        }
    }
    Ok(merged)
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}
