//! Everything in texmath but its textures.

mod builtins;
mod clipping;
#[cfg(any(feature = "approx", feature = "serde"))]
mod features;
mod hard_inputs;
mod interpolation;
mod lanes;
mod mesh;
mod motion;
mod pbr;
mod quaternion;
mod rotation;
mod shading;
mod slices;
mod spherical;
mod support;
mod tbn;
mod together;
