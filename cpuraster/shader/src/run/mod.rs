//! The interpreter.

mod access;
mod fetch;
mod gather;
mod log;
mod machine;
mod private;
mod sample;
mod stage;
mod update;
mod worker;

pub use self::machine::{Machine, Watcher, interpreter_is_optimized};
pub use self::sample::{LevelOfDetail, SampledTexture};
pub use self::stage::{DEVICE_STEP_LIMIT, STEP_LIMIT, Stage, StageError};
pub use self::worker::{Dispatch, Worker};
