//! `docs/performance.md`, and the figures in the README.

use anyhow::{Context, Result};
use tinpan_hil::results::{Figures, Results};

use crate::export;
use crate::headlines::{self, Table};
use crate::peers::{self, Source};

/// What the columns mean, for the manual and the dashboard.
pub(crate) const METHOD: &str = "An item is a case's unit of work, such as one output frame of one \
voice, one picture or one vertex. The speed-up is over the portable Rust for the same work, timed in \
the same run. A fast mixer has none, because its portable version is not one that a program would use. \
Mean and peak are the sound's share of the CPU, on average and in the worst video frame, or in the worst \
buffer where there is no video. They include interrupts, DMA stalls and the song player. Code and RAM \
are in bytes. An emulated figure is the emulator's own count of cycles, and a modelled one comes from a \
timing model over the emulator's trace. Only figures marked hardware come from a real machine.";

/// The lines of the README between which its figures stand.
const MARKS: [&str; 2] = [
    "<!-- `cargo xtask accept` writes from here. -->\n",
    "<!-- `cargo xtask accept` writes up to here. -->\n",
];

/// `readme` with the headline figures of `baseline` in place of its own.
pub fn readme(readme: &str, baseline: &Results) -> Result<String> {
    let [start, end] = MARKS;
    let lacks = |mark: &str| format!("the README lacks the line {}", mark.trim_end());
    let (before, rest) = readme.split_once(start).with_context(|| lacks(start))?;
    let (_, after) = rest.split_once(end).with_context(|| lacks(end))?;
    let table = |Table { caption, columns, rows }| {
        let body: String = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
        let (head, rule) = (columns.join(" | "), "---|".repeat(columns.len()));
        format!("\n{caption}\n\n| {head} |\n|{rule}\n{body}")
    };
    let tables: String = headlines::tables(baseline).map(table).collect();
    Ok(format!("{before}{start}{tables}\n{end}{after}"))
}

/// The page for a baseline.
pub fn text(baseline: &Results) -> String {
    let mut text = format!(
        "# Performance\n\nThis page has the figures of every benchmark, and \
         [the README](../README.md#speed) picks out those of whole programs on default settings. \
         [The cases](inside/cases.md) says what each one does, and which use a special mode. \
         `cargo xtask hil` measures them, and `cargo xtask accept` writes this page.\n\n{METHOD}\n"
    );
    for (place, mut results) in baseline.by_place() {
        results.retain(|result| result.figures != Figures::default());
        let Some(first) = results.first() else { continue };
        let table = export::table(&results, &["target", "status"]);
        text += &format!("\n## {place}\n\nRun on {}.\n\n{table}", first.runner);
    }
    text += "\n## Beside others\n\nThe harness reruns only the others' figures that are marked *live*. \
             [In Maxmod's place](maxmod.md#beside-maxmod) compares whole games and songs with Maxmod.\n\n\
             | Case | Unit | Tinpan | Others |\n|---|---|--:|---|\n";
    for comparison in peers::comparisons(baseline) {
        let peers = comparison
            .peers
            .iter()
            .map(|peer| format!("{}: {} ({})", peer.name, peer.value, peer.source.word()));
        let (label, unit) = (comparison.result.label(), comparison.metric.unit);
        text += &format!(
            "| {label} | {unit} | {:.1} | {} |\n",
            comparison.ours,
            Vec::from_iter(peers).join("; ")
        );
    }
    let methods =
        Source::ALL.map(|source| format!("- *{}*: {}.\n", source.word(), source.method()));
    text + "\n" + &methods.concat()
}
