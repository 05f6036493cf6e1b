//! Tables for the terminal.

/// The side of its column that a cell keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// For words.
    Left,
    /// For numbers.
    Right,
}

/// Lays rows out under their headings. A column with no content is left out.
pub fn text<const N: usize>(
    columns: [(&str, Align); N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [_; N] = std::array::from_fn(|column| {
        let widest = rows.iter().map(|row| row[column].chars().count()).max().filter(|&n| n > 0);
        widest.map(|widest| widest.max(columns[column].0.len()))
    });
    let line = |row: &[String; N]| {
        let cells =
            row.iter().zip(widths).zip(columns).filter_map(|((cell, width), (_, align))| {
                width.map(|width| match align {
                    Align::Left => format!("{cell:<width$}"),
                    Align::Right => format!("{cell:>width$}"),
                })
            });
        format!("{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    [columns.map(|column| column.0.to_owned())].iter().chain(&rows).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_empty_ones_vanish() {
        let columns = [("case", Align::Left), ("fps", Align::Right), ("n", Align::Right)];
        let rows = [["a", "", "100"], ["song/é", "", "7"]].map(|row| row.map(String::from));
        assert_eq!(text(columns, rows), "case      n\na       100\nsong/é    7\n");
    }
}
