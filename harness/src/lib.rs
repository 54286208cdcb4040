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

mod adapter;
mod check;
mod error;
pub mod explain;
pub mod faults;
mod judge;
pub mod metrics;
pub mod output;
pub mod picture;
mod probe;
mod profile;
pub mod report;
mod shot;
mod timing;
mod twins;
mod verdict;
#[cfg(feature = "view")]
pub mod view;
mod widths;

pub use {assets, cpuraster, gpurender, texmath};

pub use adapter::Adapter;
pub use check::{Baseline, Change, Check, Finding};
pub use error::Error;
pub use judge::Cpu;
pub use probe::Survey;
pub use profile::{Profile, Source};
pub use shot::Shot;
pub use timing::{FrameTime, Timing};
pub use verdict::{Cause, Miss, Verdict};
pub use widths::{Tightness, Widths};
