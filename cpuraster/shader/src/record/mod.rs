//! Recording a shader that is written in Rust into the IR, by running it on [`Symbol`]s.
//!
//! What is recorded is one straight path. A branch on a uniform goes the way that it does. A branch
//! on whether any lane is set can only skip work, since no lane may depend on another, and so the
//! work is always done. A loop that ends that way is unrolled to [`MAX_UNROLLED`].

mod recorder;
mod recording;
mod symbol;

pub use self::recorder::Recorder;
pub use self::recording::MAX_UNROLLED;
pub use self::symbol::{IntSymbol, MaskSymbol, Symbol};
