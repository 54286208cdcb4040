//! Verifying one frame of a scene: what a test calls, and what `harness diff` does for each scene.

mod baseline;
mod command;
mod diagnose;
mod error;
mod options;
mod run;

pub use self::error::Error;
pub use self::options::Check;
#[cfg(feature = "cli")]
pub(crate) use self::{diagnose::is_diagnosis_abandoned, options::Phase};
