//! What a program's user must see, though nothing has failed.

use std::fmt::Display;
use std::io::{Write, stderr};

/// Writes a line to standard error. `cargo test` would hide one from `eprintln!` until a test fails.
pub fn warn(message: impl Display) {
    _ = writeln!(stderr(), "cpuraster: {message}");
}
