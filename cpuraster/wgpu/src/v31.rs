//! The adapter for wgpu 31.

use {::naga, ::wgpu};

/// Keeps the code that is for this version.
macro_rules! by_version {
    (30 => { $($old:tt)* } 31 => { $($new:tt)* }) => { $($new)* };
}

#[path = "hal/mod.rs"]
#[allow(clippy::duplicate_mod, reason = "one source serves each version")]
mod adapter;

pub use self::adapter::{instance, instance_with, loss_message};
