//! Textures of every dimension, and sampling them.

mod address;
mod any;
mod blend;
mod blocks;
mod compare;
#[cfg(feature = "containers")]
mod container;
mod convert;
mod create;
mod cube;
mod dimension;
mod error;
mod fetch;
mod filter;
mod footprint;
mod format;
#[cfg(feature = "image")]
mod image;
mod levels;
mod mip;
mod patch;
mod resample;
mod sample;
mod sampler;
mod single;
mod slice;
mod storage;
mod taps;
mod typed;
mod view;
#[cfg(feature = "wgpu-types")]
mod wgpu;
mod write;

pub use any::{AnyTexture, compile_samplers};
#[cfg(feature = "containers")]
pub use container::{Container, ContainerError};
pub use cube::CubeFace;
pub use dimension::{Cube, CubeArray, D1, D2, D2Array, D3, Dimension, Grid, ViewDimension};
pub use error::TextureError;
pub use format::{ColorSpace, Format, SampleType};
pub use mip::MipOptions;
pub use sampler::{AddressMode, BorderColor, Filter, Sampler};
pub use taps::Tap;
pub use typed::{
    Texture, Texture1d, Texture2d, Texture2dArray, Texture3d, TextureCube, TextureCubeArray,
};
#[cfg(feature = "wgpu-types")]
pub use wgpu::NoEquivalent;
pub use write::Region;
