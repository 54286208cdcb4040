//! Columns of text for a terminal.

use std::fmt;

use anstyle::{AnsiColor, Style};

/// Writes a blank line and a table. The first column is to the left, and the figures to the right.
/// With `{:#}`, verdicts are in colour.
pub fn write<'a>(
    f: &mut fmt::Formatter<'_>,
    header: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<String>>,
) -> fmt::Result {
    let lines: Vec<Vec<String>> =
        std::iter::once(header.into_iter().map(String::from).collect()).chain(rows).collect();
    let widest =
        |column: usize| lines.iter().map(|line| line[column].chars().count()).fold(0, usize::max);
    let widths: Vec<_> = (0..lines[0].len()).map(widest).collect();
    writeln!(f)?;
    for line in &lines {
        let figures = line.iter().zip(&widths).skip(1).map(|(cell, width)| {
            let style = match cell.as_str() {
                "pass" if f.alternate() => AnsiColor::Green.on_default(),
                "fail" | "error" if f.alternate() => AnsiColor::Red.on_default().bold(),
                _ => Style::new(),
            };
            format!("  {style}{cell:>width$}{style:#}")
        });
        let line = format!("{:<2$}{}", line[0], figures.collect::<String>(), widths[0]);
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

/// A size or an error, to three digits.
pub fn figure(value: impl Into<f64>) -> String {
    let value = value.into();
    let rounded = format!("{value:.2e}");
    match value.abs() {
        100.0..1e5 => format!("{value:.0}"),
        0.0 | 1e-3..100.0 => rounded.parse::<f64>().map_or(rounded, |short| short.to_string()),
        _ => rounded,
    }
}
