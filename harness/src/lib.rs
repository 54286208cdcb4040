//! Draws a scene on the CPU and on a GPU, judges every pixel, and times both.
//!
//! ```
//! use harness::{Cpu, Profile, Shot};
//!
//! let gpu = gpurender::Gpu::open(None)?;
//! let scene = assets::Scene::load("checker", &[])?;
//! let shot = Shot::new(&scene, [320, 180].into(), 0.0)?;
//! let verdict = Cpu::default().judge(&shot, shot.on_gpu(&gpu)?, &Profile::probe(&gpu)?);
//! assert!(verdict.passes(), "{verdict}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod judge;
pub mod output;
pub mod picture;
mod probe;
mod profile;
pub mod report;
mod shot;
mod timing;
mod verdict;
mod widths;

pub use judge::Cpu;
pub use profile::Profile;
pub use shot::Shot;
pub use timing::Timing;
pub use verdict::{Cause, Miss, Verdict};
pub use widths::Widths;
