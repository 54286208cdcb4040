//! Textures and sampling, against a plain `f64` reference and known values.

mod creation;
mod cube;
mod features;
mod hard_inputs;
mod lanes;
mod mips;
mod reference;
mod sampling;
mod support;
