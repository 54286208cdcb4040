//! Drawing one frame of a scene on the CPU or on a GPU, and judging, timing and comparing such frames.

mod cpu;
mod memory;
pub mod metrics;
pub mod projection;
mod shot;
pub mod timing;

pub use self::cpu::Cpu;
pub use self::memory::{MemoryError, require_memory};
pub use self::shot::{Shot, ShotError};
pub use self::timing::Timing;
