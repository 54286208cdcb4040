//! The image that is drawn, and how its pixels are stored and grouped.

pub mod block;
mod format;
mod image;

pub use self::format::FrameFormat;
pub use self::image::{Frame, FrameSizeError};
