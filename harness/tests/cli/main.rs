//! The `harness` binary and `scripts/drivers.sh`, run as a user runs them.

mod baked;
mod baseline;
mod diff;
mod diff_image;
#[cfg(target_os = "linux")]
mod drivers;
mod export;
mod library;
mod options;
mod render;
mod support;
