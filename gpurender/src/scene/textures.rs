//! A scene's textures on the GPU.

use std::collections::HashMap;

use assets::Texture;
use assets::material::Slot;
use texmath::Sampler;
use wgpu::TextureView;

use crate::{Gpu, GpuError};

/// The textures of a scene that are on the GPU, by their [addresses](Texture::address).
pub type Uploads = HashMap<usize, TextureView>;

/// A texture and a sampler for each slot, for the materials that do not use it.
pub fn blanks(gpu: &Gpu) -> Result<Vec<(TextureView, wgpu::Sampler)>, GpuError> {
    let sampler = gpu.sampler(&Sampler::default());
    Slot::ALL
        .iter()
        .map(|slot| Ok((upload(gpu, &Texture::blank(slot.dimension()))?, sampler.clone())))
        .collect()
}

pub fn upload(gpu: &Gpu, texture: &Texture) -> Result<TextureView, GpuError> {
    match texture {
        Texture::D1(texture) => gpu.texture(texture),
        Texture::D2(texture) => gpu.texture(texture),
        Texture::D3(texture) => gpu.texture(texture),
        Texture::Cube(texture) => gpu.texture(texture),
    }
}
