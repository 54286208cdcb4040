//! Texturing math that gives the GPU's answer on the CPU.
//!
//! | Convention | Here |
//! |---|---|
//! | Space | Right-handed, y up; the camera looks along −z; angles in radians |
//! | Quaternions | Stored x, y, z, w |
//! | Clip depth | From 0 to 1 |
//! | uv | Origin top left; texel centres at +0.5 |
//! | Sphere | u = 0.5 − Θ/2π, v = Φ/π: north row first, east to the right |
//! | Normal maps | Green is up, as in glTF |
//! | Colour | Linear; sRGB is decoded before filtering |
#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub use glam;

pub mod formulas;
pub mod lanes;
mod slices;
mod texture;
pub mod wgsl;

pub use slices::{LengthMismatch, Packed};
pub use texture::*;
