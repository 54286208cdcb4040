//! The command line.

mod cli;

use std::process::ExitCode;

use harness::report::Status;

fn main() -> ExitCode {
    hide_caught_panics();
    let status = cli::Arguments::from_process().run().unwrap_or_else(|error| {
        cli::print_error(format_args!("{error:#}"));
        Status::Error
    });
    ExitCode::from(status as u8)
}

/// wgpu panics when a device is lost during a wait. `Gpu::wait` makes that an error, with a message of its own.
fn hide_caught_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|text| text.starts_with("Error in Device::poll")) {
            report(panic);
        }
    }));
}
