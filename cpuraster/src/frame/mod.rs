//! The image that is drawn, and how its pixels are stored and grouped.

mod attachment;
pub mod block;
pub mod encoding;
mod format;
mod image;

pub use self::attachment::{Attachment, Attachments};
pub use self::format::FrameFormat;
pub use self::image::{Frame, FrameSizeError};
