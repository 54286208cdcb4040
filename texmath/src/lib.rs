#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub use glam;

#[cfg(feature = "approx")]
mod approximate;
pub mod formulas;
pub mod interpolation;
pub mod lanes;
pub mod motion;
mod quaternion;
pub mod raster;
pub mod shading;
mod slices;
pub mod spherical;
pub mod tbn;
mod texture;
pub mod wgsl;

pub use quaternion::Quaternion;
pub use slices::{LengthMismatch, Packed};
pub use texture::*;
