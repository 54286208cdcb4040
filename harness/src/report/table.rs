//! Columns of text for a terminal.

use std::fmt;

/// Writes a blank line and a table. The first column is to the left, and the figures to the right.
pub fn write<'a>(
    f: &mut fmt::Formatter<'_>,
    header: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<String>>,
) -> fmt::Result {
    let lines: Vec<Vec<String>> =
        std::iter::once(header.into_iter().map(String::from).collect()).chain(rows).collect();
    let width =
        |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    writeln!(f)?;
    for line in &lines {
        write!(f, "{:<1$}", line[0], width(0))?;
        for (column, cell) in line.iter().enumerate().skip(1) {
            write!(f, "  {cell:>0$}", width(column))?;
        }
        writeln!(f)?;
    }
    Ok(())
}

/// A size or an error, to three digits.
pub fn figure(value: impl Into<f64>) -> String {
    let value = value.into();
    let rounded = format!("{value:.2e}");
    match value.abs() {
        0.0 | 1e-3..1e5 => rounded.parse::<f64>().map_or(rounded, |short| short.to_string()),
        _ => rounded,
    }
}
