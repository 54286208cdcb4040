//! Each formula, written once over [`Lanes`](crate::lanes::Lanes), for use in CPU shaders.
//!
//! Beside each module is its [WGSL twin](crate::wgsl), with the same names (after `tm_`), locals and
//! order of operations. Preconditions are documented and never asserted: dead lanes hold anything.

pub mod color;
pub mod cube;
pub mod lighting;
pub mod quaternion;
pub mod sampling;
pub mod spherical;
pub mod tbn;
