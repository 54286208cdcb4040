//! Draws [`assets`] scenes. Each material here has a WGSL twin in `gpurender`.

mod atmosphere;
mod common;
mod lights;
mod pbr;
mod shaders;
mod sky;
mod steps;
mod surface;
mod unlit;
mod water;
mod wgsl;

pub use self::shaders::Shaders;
pub use self::wgsl::{compiled, vertex_buffer};
