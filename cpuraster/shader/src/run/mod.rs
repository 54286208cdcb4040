//! The interpreter.

mod machine;
mod sample;
mod stage;

pub use self::machine::{Machine, Watcher, interpreter_is_optimized};
pub use self::sample::{LevelOfDetail, SampledTexture};
pub use self::stage::{STEP_LIMIT, Stage, StageError};
