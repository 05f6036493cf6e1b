//! The dashboard: one static page that needs no script and no other file.

mod cards;
mod cases;
mod chart;
mod plots;
mod rivals;
mod summary;

use html_escape::encode_quoted_attribute as escape;
use tinpan_emulators::runners::Clock;
use tinpan_hil::results::{Results, Status};

use crate::history::Run;
use crate::manual::METHOD;

/// The content of `index.html`.
pub fn html(results: &Results, history: &[Run]) -> String {
    let style = include_str!("style.css");
    let (passed, total) = (results.count(Status::Pass), results.results.len());
    let commit = escape(&results.commit);
    let sections = [
        ("", cases::troubles(results)),
        ("Whole programs", summary::all(results)),
        ("The demo, with the fast mixers on, and the inner loops", cards::all(results)),
        ("Beside others", rivals::all(results)),
        ("How the load grows", plots::growth(results)),
        ("The demo's sound, frame by frame", plots::frames(results)),
        ("History", plots::history(history)),
        ("Every case", cases::tables(results)),
    ];
    let section = |(title, body): &(&str, String)| match (title.is_empty(), body.is_empty()) {
        (false, false) => format!("<h2>{title}</h2>\n{body}"),
        _ => body.clone(),
    };
    let sections: String = sections.iter().map(section).collect();
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>What Tinpan costs</title>
<style>
{style}</style>
<h1>What Tinpan costs</h1>
<p class="faint">{passed} of {total} cases pass at <code>{commit}</code>.</p>
{sections}<p class="faint">{METHOD}</p>
</html>
"#
    )
}

/// A plain mark of where a figure comes from.
fn badge(clock: Clock) -> String {
    format!("<span class=\"badge {clock}\">{clock}</span>")
}

/// With as many decimals as its size calls for.
fn number(value: f64) -> String {
    match value {
        0.0 => "0".into(),
        ..0.1 => format!("{value:.2}"),
        ..100.0 => format!("{value:.1}"),
        ..10_000.0 => format!("{value:.0}"),
        _ => {
            let whole = value.round() as u64;
            format!("{},{:03}", whole / 1000, whole % 1000)
        }
    }
}

fn grid(items: impl Iterator<Item = String>) -> String {
    let items: String = items.collect();
    if items.is_empty() { items } else { format!("<div class=\"grid\">\n{items}</div>\n") }
}
