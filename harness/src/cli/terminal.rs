//! Printing results, warnings and errors.

use std::io::Write;

use anstyle::AnsiColor;
use anyhow::Result;

use crate::output::printable_lines;

/// Writes a result, with its colours only on a terminal and without `NO_COLOR`.
/// A reader that has stopped listening, such as `head`, is no error.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    match write!(anstream::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn print_error(text: impl std::fmt::Display) {
    print_note(AnsiColor::Red, "error", text);
}

/// Gives a verdict at once, ahead of its diagnosis and the table.
pub fn print_failure(text: impl std::fmt::Display) {
    print_note(AnsiColor::Red, "fail", text);
}

/// Says on standard error what of a scene is not drawn as it should be.
pub fn warn(scene: &str, warnings: &[String]) {
    for warning in warnings {
        print_note(AnsiColor::Yellow, "warning", format_args!("{scene}: {warning}"));
    }
}

fn print_note(color: AnsiColor, label: &str, text: impl std::fmt::Display) {
    let style = color.on_default().bold();
    let text = printable_lines(&text.to_string());
    anstream::eprintln!("{style}{label}:{style:#} {text}");
}
