//! The cases, one by one.

use tinpan_emulators::table::Align;
use tinpan_hil::results::{COLUMNS, CaseResult, Results, Status};

use super::{badge, escape};

/// What failed or was skipped, with its log.
pub(super) fn troubles(results: &Results) -> String {
    let trouble = |result: &CaseResult| {
        let (status, reason) = (result.status, result.reason.as_deref().unwrap_or_default());
        format!(
            "<details class=\"{status}\"><summary><b>{status}</b> {}</summary><pre>{}</pre></details>\n",
            escape(&format!("{}: {reason}", result.label())),
            escape(&result.log.join("\n"))
        )
    };
    results.results.iter().filter(|result| result.status != Status::Pass).map(trouble).collect()
}

pub(super) fn tables(results: &Results) -> String {
    results.by_place().into_iter().map(|(place, results)| table(place, &results)).collect()
}

fn table(place: &str, results: &[&CaseResult]) -> String {
    let rows: Vec<_> = results.iter().map(|result| result.cells()).collect();
    let is_shown = |&column: &usize| {
        !matches!(COLUMNS[column].0, "target" | "board")
            && rows.iter().any(|row| !row[column].is_empty())
    };
    let columns: Vec<_> = (0..COLUMNS.len()).filter(is_shown).collect();
    let cells = |tag: &str, content: &dyn Fn(usize) -> String| -> String {
        let cell = |&column: &usize| {
            let class = if COLUMNS[column].1 == Align::Right { " class=\"number\"" } else { "" };
            format!("<{tag}{class}>{}</{tag}>", content(column))
        };
        columns.iter().map(cell).collect()
    };
    let line = |(result, row): (&&CaseResult, &[String; COLUMNS.len()])| {
        let content = |column: usize| match COLUMNS[column].0 {
            "clock" => badge(result.clock),
            _ => escape(&row[column]).into_owned(),
        };
        format!("<tr class=\"{}\">{}</tr>\n", result.status, cells("td", &content))
    };
    let (head, body) =
        (cells("th", &|column| COLUMNS[column].0.into()), results.iter().zip(&rows).map(line));
    let runner = results.first().map(|result| escape(&result.runner)).unwrap_or_default();
    format!(
        "<h3>{} <span class=\"faint\">{runner}</span></h3>\n\
         <div class=\"scroll\"><table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{}</tbody>\n</table></div>\n",
        escape(place),
        body.collect::<String>()
    )
}
