//! Opening an adapter, and measuring its precision against `f64` arithmetic to make a profile.

mod adapter;
pub mod choice;
mod evaluate;
mod math;
mod profile;
mod raster;
mod sampler;
mod sizes;
#[cfg(feature = "cli")]
pub mod survey;

pub use self::adapter::Adapter;
pub use self::profile::{Profile, ProfileError, ProfileSource};
