//! The tables at the top of the page.

use tinpan_hil::results::Results;

use super::escape;
use crate::headlines::{self, Table};

pub(super) fn all(results: &Results) -> String {
    headlines::tables(results).map(|table| html(&table)).collect()
}

fn html(Table { caption, columns, rows }: &Table) -> String {
    let head = columns.map(|column| format!("<th>{column}</th>")).concat();
    let row = |cells: &[String; 5]| {
        let cells = cells.each_ref().map(|cell| format!("<td>{}</td>", escape(cell)));
        format!("<tr>{}</tr>\n", cells.concat())
    };
    let body: String = rows.iter().map(row).collect();
    format!(
        "<p>{caption}</p>\n<div class=\"scroll\"><table>\n<thead><tr>{head}</tr></thead>\n\
         <tbody>\n{body}</tbody>\n</table></div>\n"
    )
}
