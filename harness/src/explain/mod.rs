//! Why a pixel is what it is: its history on the CPU beside the GPU, and their first divergence.
//!
//! ```
//! let explanation = harness::Check::new("checker").size(320, 180).explain(160, 150)?;
//! assert_eq!(explanation.first_stage(), None, "{explanation}");
//! # Ok::<(), harness::Error>(())
//! ```

mod divergence;
mod history;
mod mistake;
mod picture;
mod primitive;
mod rows;
mod stage;
mod text;

pub use self::history::Explanation;
pub use self::mistake::LikelyMistake;
pub use self::picture::{Quantity, StagePicture};
pub use self::stage::PipelineStage;
pub(crate) use self::text::TableLine;
