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
