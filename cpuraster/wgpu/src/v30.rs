//! The adapter for wgpu 30.

use {naga_30 as naga, wgpu_30 as wgpu};

/// Keeps the code that is for this version.
macro_rules! by_version {
    (30 => { $($old:tt)* } 31 => { $($new:tt)* }) => { $($old)* };
}

#[path = "hal/mod.rs"]
#[allow(clippy::duplicate_mod, reason = "one source serves each version")]
mod adapter;

pub use self::adapter::{instance, instance_with, loss_message};
