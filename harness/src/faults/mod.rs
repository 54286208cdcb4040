//! Realistic bugs to plant on the GPU side, which show what the verdict catches.
//!
//! A fault changes what the GPU is given: the scene's data, the draw list or the shader's text.
//! The renderers hold no code for any.
//!
//! ```
//! use harness::{Check, explain::PipelineStage, faults::Fault};
//!
//! let finding = Check::new("checker").size(320, 180).inject(Fault::named("mips-off")?).run()?;
//! assert_eq!(finding.explanation.unwrap().first_stage(), Some(&PipelineStage::Level));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catalogue;
pub(crate) mod changes;
mod fault;
mod inputs;

pub use self::fault::{Fault, FaultError};
pub use self::inputs::GpuInputs;
