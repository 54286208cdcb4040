//! The command line.

mod cli;

use std::process::ExitCode;

use clap::Parser;
use harness::report::Status;

fn main() -> ExitCode {
    let status = cli::Arguments::parse().run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        Status::Error as u8
    });
    ExitCode::from(status)
}
