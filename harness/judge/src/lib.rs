//! What a correct GPU may write for a [`Pass`](cpuraster::Pass), and the verdict on what it did write.
//!
//! [`judge`] draws the pass on the CPU, and replays each pixel that differs under every source of
//! error that a [`Precision`] allows:
//!
//! 1. Every primitive within snapping distance of a sample is found, as certain or possible.
//! 2. Coverage, discard and the depth test are followed down every branch.
//! 3. Each fragment that shows in a branch is shaded in many trials, which gives an interval for its colour.
//! 4. Blending, rounding and the resolve carry the intervals through each branch to an [`Outcome`].
//! 5. Pixels that may be far from the CPU's are then judged together, by the sums of their regions.
//!
//! A shader in Rust is recorded into the IR that WGSL is lowered to, so both get the same trials.
//!
//! ```
//! use cpuraster::{Frame, Pass, Rasterizer};
//! use harness_judge::{Cause, Precision, judge};
//!
//! let (pass, mut rasterizer, mut frame) = (Pass::default(), Rasterizer::default(), Frame::new(8, 8)?);
//! rasterizer.render(&pass, &mut frame);
//! frame.bytes_mut()[0] = 2;
//! let verdict = judge(&mut rasterizer, &pass, &Precision::default(), frame)?;
//! assert_eq!(verdict.count(Cause::Unexplained), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blame;
mod fragment;
mod history;
mod inputs;
mod interval;
mod judge;
mod margins;
mod outcome;
mod picture;
mod pixels;
mod portability;
mod precision;
mod raster;
mod region;
mod replay;
mod sample;
mod scale;
mod step;
mod tile;
mod trace;
mod trials;
mod unchecked;
mod verdict;
mod vertex;
mod widths;

pub use cpuraster::wgsl::{Indeterminate, StageError};

pub use self::history::{Event, Fate, PixelHistory};
pub use self::judge::judge;
pub use self::outcome::Outcome;
pub use self::picture::picture;
pub use self::portability::Unportable;
pub use self::precision::{Anisotropy, ErrorSource, Precision};
pub use self::region::{Area, RegionMiss};
pub use self::replay::Replay;
pub use self::step::{Bounded, Named, Sampled, Step};
pub use self::tile::Want;
pub use self::unchecked::{Reason, Unchecked};
pub use self::verdict::{Cause, Miss, Verdict};
pub use self::widths::{Checked, Widths};
