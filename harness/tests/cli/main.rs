//! The `harness` binary and `scripts/drivers.sh`, run as a user runs them.

mod diff;
mod diff_image;
#[cfg(target_os = "linux")]
mod drivers;
mod options;
mod render;
mod support;
