//! Textures of every dimension, and sampling them.

mod address;
mod any;
mod blend;
mod convert;
mod create;
mod cube;
mod dimension;
mod error;
mod filter;
mod footprint;
mod format;
#[cfg(feature = "image")]
mod image;
mod levels;
mod mip;
mod panorama;
mod patch;
mod sample;
mod sampler;
mod slice;
mod storage;
mod taps;
mod typed;
#[cfg(feature = "wgpu-types")]
mod wgpu;

pub use any::{AnyTexture, compile_samplers};
pub use cube::CubeFace;
pub use dimension::{Cube, D1, D2, D3, Dimension, Grid, ViewDimension};
pub use error::TextureError;
pub use format::{ColorSpace, Format};
pub use sampler::{AddressMode, Filter, Sampler};
pub use taps::Tap;
pub use typed::{Texture, Texture1d, Texture2d, Texture3d, TextureCube};
#[cfg(feature = "wgpu-types")]
pub use wgpu::NoEquivalent;
