//! The command line.

mod cli;

use std::process::ExitCode;

use harness::report::Status;

fn main() -> ExitCode {
    let status = cli::Arguments::from_process().run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        Status::Error
    });
    ExitCode::from(status as u8)
}
