//! Textures and sampling, against a plain `f64` reference and known values.

#[cfg(all(feature = "bc", feature = "etc2", feature = "astc"))]
mod blocks;
#[cfg(all(feature = "basis", feature = "bc"))]
mod containers;
mod creation;
mod cube;
mod features;
mod formats;
mod hard_inputs;
mod lanes;
mod layers;
mod mips;
mod reference;
mod sampling;
mod support;
