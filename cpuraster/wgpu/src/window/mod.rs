//! Showing a texture in a window.

mod handles;
#[cfg_attr(not(feature = "softbuffer"), path = "absent.rs")]
mod presenter;

pub use self::handles::Handles;
pub use self::presenter::Presenter;
