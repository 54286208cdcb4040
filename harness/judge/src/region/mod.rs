//! Judging pixels together, where each alone may be almost anything.
//!
//! A hash, a line on a pixel border or a fractal's edge leaves pixels free, but not free together: one
//! of two rows is lit, and a star field has about so many stars. The CPU's frame and a correct GPU's are
//! two draws from one distribution, so their difference has no bias. Where its sum over a region seems to
//! have one, some GPUs are simulated there, each with errors of its own, to see what bias they can have.

mod area;
mod bounds;
mod check;
mod simulate;
mod sums;

pub use self::area::{Area, CELL};
pub use self::check::{RegionMiss, Regions};
pub use self::sums::Difference;
