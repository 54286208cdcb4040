//! wgpu-hal's traits, over the device that knows no version. Each version's module includes this folder.
//!
//! wgpu-core has validated every call that arrives here. The traits' methods are `unsafe` for the sake of
//! drivers, which trust their arguments. These would only panic.

#![allow(unsafe_code, reason = "wgpu-hal's traits have unsafe methods")]

/// Methods that wgpu-core calls only with a feature that is not offered, by the types of their parameters.
macro_rules! never_called {
    ($(unsafe fn $name:ident($Receiver:ty $(, $Parameter:ty)*) $(-> $Output:ty)?;)*) => {$(
        unsafe fn $name(self: $Receiver $(, _: $Parameter)*) $(-> $Output)? {
            not_offered(stringify!($name))
        }
    )*};
}

mod capabilities;
mod copies;
mod device;
mod encoder;
mod formats;
mod groups;
mod instance;
mod pipelines;
mod queries;
mod queue;
mod shaders;
mod state;
mod surface;
mod targets;
mod textures;
mod types;
mod version;
mod writer;

pub use self::instance::{instance, instance_with, loss_message};
use super::{naga, wgpu};
