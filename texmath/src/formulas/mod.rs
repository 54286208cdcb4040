//! Each formula, written once over [`Lanes`](crate::lanes::Lanes), for use in CPU shaders.
//!
//! Beside each module is its [WGSL twin](crate::wgsl), with the same names (after `tm_`), locals and
//! order of operations. Preconditions are documented and never asserted: dead lanes hold anything.
//!
//! ```
//! use texmath::formulas::{lighting, tbn};
//! use texmath::glam::Vec3;
//! use texmath::lanes::{Lanes, Vector3};
//!
//! /// Runs on one pixel as `f32`, or on sixteen inside a `Kernel`.
//! #[inline(always)]
//! fn brightness<F: Lanes>(normal_map: Vector3<F>) -> F {
//!     lighting::diffuse(tbn::decode_normal(normal_map), Vector3::splat(Vec3::Z))
//! }
//!
//! assert_eq!(brightness(Vector3::new(0.5, 0.5, 1.0)), 1.0);
//! ```

pub mod color;
pub mod combine;
pub mod cube;
pub mod interpolation;
pub mod lighting;
pub mod octahedral;
pub mod pbr;
pub mod quaternion;
pub mod sampling;
pub mod spherical;
pub mod tbn;
