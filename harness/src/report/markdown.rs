//! `summary.md`: a comment for a pull request. Users' text is only ever inside code.

use std::fmt;

use super::diff::{DiffReport, DiffRow};
use super::status::Status;
use crate::Cause;
use crate::output::{in_thousands, printable};

/// How the file starts, by which a bot can also find its earlier comment.
pub const MARK: &str = "<!-- harness summary -->";

/// More would bury the table, and could pass the size that a comment may have.
const MAX_COMPLAINTS: usize = 10;

pub struct Summary<'a>(pub &'a DiffReport);

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(report) = self;
        let sign = if report.status() == Status::Pass { '✅' } else { '❌' };
        writeln!(f, "{MARK}\n### {sign} harness: {}", report.tally())?;
        write_block(f, &report.conditions())?;

        let (passed, others): (Vec<_>, Vec<_>) =
            report.failures_first().into_iter().partition(|row| row.status() == Status::Pass);
        if !others.is_empty() {
            write_table(f, &others)?;
            let mut complaints = others.iter().filter_map(|row| row.complaint());
            complaints.by_ref().take(MAX_COMPLAINTS).try_for_each(|text| write_block(f, &text))?;
            if let more @ 1.. = complaints.count() {
                writeln!(f, "\nThe report has {more} more.")?;
            }
        }
        if !passed.is_empty() {
            let loosely = match passed.iter().filter(|row| row.is_loose()).count() {
                0 => String::new(),
                count => format!(", {count} loosely"),
            };
            writeln!(f, "\n<details><summary>{} passed{loosely}</summary>", passed.len())?;
            write_table(f, &passed)?;
            report.accepted().take(MAX_COMPLAINTS).try_for_each(|text| write_block(f, &text))?;
            writeln!(f, "\n</details>")?;
        }
        Ok(())
    }
}

fn write_table(f: &mut fmt::Formatter<'_>, rows: &[&DiffRow]) -> fmt::Result {
    writeln!(
        f,
        "\n| Scene | Verdict | Unexplained | Interval | Tight | By region | Unchecked | PSNR dB | FLIP | CPU ms | GPU ms |"
    )?;
    writeln!(f, "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")?;
    rows.iter().try_for_each(|row| {
        let baseline =
            row.baseline().map_or(String::new(), |it| format!(", baseline {}", it.name()));
        let figures = row.figures().map_or(["-"; 7].map(String::from), |it| {
            let unexplained = in_thousands(it.count(Cause::Unexplained));
            let [tight, by_region, unchecked] =
                it.checked_texts().map(|text| text.replace('<', "&lt;"));
            [
                unexplained,
                it.interval_text(),
                tight,
                by_region,
                unchecked,
                it.psnr_text(),
                it.flip_text(),
            ]
        });
        let times = row
            .timing()
            .map_or("- | -".into(), |it| format!("{:.2} | {:.2}", it.cpu_ms, it.gpu_ms));
        let (name, status, figures) = (code(&row.name), row.status().name(), figures.join(" | "));
        let loosely = if row.status() == Status::Pass && row.is_loose() { ", loosely" } else { "" };
        writeln!(f, "| {name} | {status}{loosely}{baseline} | {figures} | {times} |")
    })
}

/// Inline code. Backticks would not do, as dialects differ on a `|` between them in a table.
pub fn code(text: &str) -> String {
    let inert = |letter: char| match letter {
        '-' | '.' | '/' => letter.to_string(),
        _ if letter.is_ascii_punctuation() => format!("&#{};", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("<code>{}</code>", printable(text).chars().map(inert).collect::<String>())
}

/// A block of code, whose fence is longer than any run of backticks inside it.
fn write_block(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    let longest = text.split(|letter| letter != '`').map(str::len).fold(2, usize::max);
    let fence = "`".repeat(longest + 1);
    writeln!(f, "\n{fence}text\n{text}\n{fence}")
}
