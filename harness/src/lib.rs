//! Draws a scene on the CPU and on a GPU, judges every pixel, and times both.
//!
//! A [`Check`] verifies a scene on an adapter, or a frame that your own renderer drew of it:
//!
//! ```
//! harness::Check::new("checker").size(320, 180).verify()?;
//!
//! let mine = vec![0; 320 * 180 * 4];
//! let finding = harness::Check::new("checker").size(320, 180).bytes(&mine).run()?;
//! assert!(!finding.passes());
//! # Ok::<(), harness::Error>(())
//! ```
//!
//! Below that are its steps: a [`Shot`] of a scene, and the [`Cpu`] that draws it and gives a
//! [`Verdict`]. The crates whose types they use are exported here too.

// Each folder imports only those that come before it in this order:
// output, probe, render, explain, faults, mistakes, report, check, view, cli.
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod explain;
pub mod faults;
mod mistakes;
mod output;
mod probe;
mod render;
pub mod report;
#[cfg(feature = "view")]
mod view;

pub use harness_judge::{Cause, Checked, Miss, Verdict, Widths};
pub use {assets, cpuraster, gpurender, harness_judge as judge, texmath};

pub use check::{Check, Error};
pub use output::{OutputError, PictureError};
pub use probe::{Adapter, Profile, ProfileError, ProfileSource};
pub use render::{Cpu, MemoryError, Shot, ShotError, Timing, metrics};
pub use report::{Baseline, BaselineChange, Finding};
