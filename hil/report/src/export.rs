//! The results in the forms that other tools read.

use html_escape::encode_quoted_attribute;
use serde_json::{Map, Value, json};
use tinpan_emulators::table::Align;
use tinpan_hil::results::{COLUMNS, CaseResult, Results, Status};

use crate::metric;

/// JUnit XML, with a class for each target or board.
pub fn junit(results: &Results) -> String {
    let xml = |text: &str| {
        let is_allowed = |letter: &char| {
            !letter.is_control() || letter.is_ascii_whitespace() && *letter != '\x0C'
        };
        encode_quoted_attribute(&text.chars().filter(is_allowed).collect::<String>()).into_owned()
    };
    let case = |result: &CaseResult| {
        let (reason, log) =
            (xml(result.reason.as_deref().unwrap_or_default()), xml(&result.log.join("\n")));
        let verdict = match result.status {
            Status::Pass => String::new(),
            Status::Fail => format!("<failure message=\"{reason}\">{log}</failure>"),
            Status::Skipped => format!("<skipped message=\"{reason}\"/>"),
        };
        let (class, name) = (xml(result.place()), xml(&result.case));
        format!("<testcase classname=\"{class}\" name=\"{name}\">{verdict}</testcase>\n")
    };
    let cases: String = results.results.iter().map(case).collect();
    let (tests, failures) = (results.results.len(), results.count(Status::Fail));
    let skipped = results.count(Status::Skipped);
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"tinpan\" \
         tests=\"{tests}\" failures=\"{failures}\" skipped=\"{skipped}\">\n{cases}</testsuite>\n</testsuites>\n"
    )
}

/// Markdown for a pull request: what did not pass, then every figure.
pub fn summary(results: &Results) -> String {
    let (passed, total) = (results.count(Status::Pass), results.results.len());
    let mut text = format!("### Tinpan: {passed} of {total} cases pass\n\n");
    for result in results.results.iter().filter(|result| result.status != Status::Pass) {
        let reason = markdown(result.reason.as_deref().unwrap_or_default());
        text += &format!("- **{}** {}: {reason}\n", result.status, markdown(&result.label()));
    }
    let table = table(&Vec::from_iter(&results.results), &[]);
    text + &format!("\n<details><summary>All cases</summary>\n\n{table}\n</details>\n")
}

/// A Markdown table of the columns that hold anything, less those in `without`.
pub(crate) fn table(results: &[&CaseResult], without: &[&str]) -> String {
    let rows: Vec<_> = results.iter().map(|result| result.cells()).collect();
    let is_shown = |&column: &usize| {
        !without.contains(&COLUMNS[column].0) && rows.iter().any(|row| !row[column].is_empty())
    };
    let columns: Vec<_> = (0..COLUMNS.len()).filter(is_shown).collect();
    let line = |cell: &dyn Fn(usize) -> String| {
        format!("| {} |\n", Vec::from_iter(columns.iter().map(|&column| cell(column))).join(" | "))
    };
    let rule = |column: usize| if COLUMNS[column].1 == Align::Right { "--:" } else { "---" };
    let body: String = rows.iter().map(|row| line(&|column| markdown(&row[column]))).collect();
    line(&|column| COLUMNS[column].0.into()) + &line(&|column| rule(column).into()) + &body
}

/// `text` as it stands, whatever it holds, on one line.
fn markdown(text: &str) -> String {
    let escape = |letter: char| match letter {
        ' ' | '/' | '.' | '-' | ',' => letter.to_string(),
        _ if letter.is_control() => " ".into(),
        _ if letter.is_ascii_punctuation() => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

/// The Bencher Metric Format.
pub fn bencher(results: &Results) -> Value {
    let benchmarks = results.results.iter().filter_map(|result| {
        let measures = metric::of(&result.figures)
            .map(|(metric, value)| (metric.key.into(), json!({ "value": value })));
        let measures = Map::from_iter(measures);
        (!measures.is_empty()).then(|| (result.label(), Value::Object(measures)))
    });
    Value::Object(benchmarks.collect())
}

/// What github-action-benchmark reads as `customSmallerIsBetter`, so frame rates become times.
pub fn benchmark_action(results: &Results) -> Value {
    let entries = results.results.iter().flat_map(|result| {
        metric::of(&result.figures).map(move |(metric, value)| {
            let (key, unit, value) = match metric.higher_is_better {
                true => ("frame_time", "ms", 1000.0 / value),
                false => (metric.key, metric.unit, value),
            };
            let extra = format!("{}, {}", result.clock, result.runner);
            json!({ "name": format!("{} {key}", result.label()), "unit": unit, "value": value, "extra": extra })
        })
    });
    entries.collect()
}
