//! What is plotted.

use std::collections::BTreeMap;

use tinpan_hil::results::Results;

use super::chart::{Point, line};
use super::grid;
use crate::history::Run;
use crate::metric;

/// Load against each number in a case's name that ends in one of these.
const AXES: [(&str, &str, &str); 2] = [("v", "voices", ""), ("khz", "rate", " kHz")];

/// The cases that are followed from commit to commit.
const FOLLOWED: [&str; 7] = [
    " lamplighter",
    " game",
    " song/4ch",
    " mix/mono/8v/step1.0",
    " c2p/byte",
    " vertex/project",
    " demo",
];

/// This case runs the STE's exact mixer, though its neighbours by name run the fast one.
const UNMARKED_EXACT: &str = "song/4ch/12khz";

/// A plot for each family of cases that differ only in voices, or only in rate.
pub(super) fn growth(results: &Results) -> String {
    let mut families: BTreeMap<String, Vec<Point>> = BTreeMap::new();
    for result in &results.results {
        let Some(load) = result.figures.load_mean_pct else { continue };
        for part in result.case.split('/') {
            for (suffix, axis, unit) in AXES {
                if let Some(x) =
                    part.strip_suffix(suffix).and_then(|digits| digits.parse::<f64>().ok())
                {
                    let family = result.case.replace(&format!("/{part}"), "");
                    let mixer = if result.case == UNMARKED_EXACT { "/exact" } else { "" };
                    let title = format!("{} {family}{mixer}, by {axis}", result.place());
                    families.entry(title).or_default().push(Point {
                        x,
                        y: load,
                        label: format!("{x}{unit}"),
                    });
                }
            }
        }
    }
    grid(families.iter_mut().map(|(title, points)| {
        points.sort_by(|one, other| one.x.total_cmp(&other.x));
        line(title, "% of the CPU", points)
    }))
}

pub(super) fn frames(results: &Results) -> String {
    grid(results.results.iter().filter_map(|result| {
        let loads = result.showcase.as_ref()?.sound_load_pct.iter().zip(1..);
        let points =
            loads.map(|(&y, frame)| Point { x: f64::from(frame), y, label: frame.to_string() });
        Some(line(result.place(), "% of the CPU", &Vec::from_iter(points)))
    }))
}

/// Of several runs in a row at one commit, the last counts.
pub(super) fn history(runs: &[Run]) -> String {
    let mut series: BTreeMap<(&str, &str), Vec<(&str, f64)>> = BTreeMap::new();
    for run in runs {
        for (label, figures) in &run.figures {
            let headline = ["fps", "cycles_per_item", "load_mean_pct"]
                .iter()
                .find_map(|key| figures.get_key_value(*key));
            if let Some((key, &value)) =
                headline.filter(|_| FOLLOWED.iter().any(|case| label.contains(case)))
            {
                let values = series.entry((label, key)).or_default();
                values.pop_if(|(commit, _)| *commit == run.commit);
                values.push((&run.commit, value));
            }
        }
    }
    grid(series.iter().map(|((label, key), values)| {
        let points = values.iter().zip(0..).map(|(&(commit, y), index)| Point {
            x: f64::from(index),
            y,
            label: commit.chars().take(7).collect(),
        });
        line(label, metric::named(key).map_or("", |metric| metric.unit), &Vec::from_iter(points))
    }))
}
