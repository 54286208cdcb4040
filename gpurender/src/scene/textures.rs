//! A scene's textures on the GPU.

use std::collections::HashMap;

use assets::material::Slot;
use assets::{Scene, Texture};
use texmath::{AnyTexture, Format, Sampler};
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

/// One of `scene`'s textures, which is uploaded once. A view reads the upload of the texture that it views.
pub fn shared(
    gpu: &Gpu,
    scene: &Scene,
    texture: &Texture,
    uploads: &mut Uploads,
) -> Result<TextureView, GpuError> {
    if let Some(uploaded) = uploads.get(&texture.address()) {
        return Ok(uploaded.clone());
    }
    // GL cannot view one layer of an array, so there a view has texels of its own.
    let viewed =
        AnyTexture::from(texture).viewed().filter(|_| gpu.info.backend != wgpu::Backend::Gl);
    let viewed = viewed.and_then(|(viewed, level, layer)| {
        Some((
            scene.textures().find(|(_, other)| AnyTexture::from(*other) == viewed)?.1,
            level,
            layer,
        ))
    });
    let uploaded = match viewed {
        Some((viewed, base_mip_level, base_array_layer)) => shared(gpu, scene, viewed, uploads)?
            .texture()
            .create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(texture.dimension().into()),
                base_mip_level,
                mip_level_count: Some(texture.level_count()),
                base_array_layer,
                array_layer_count: Some(if texture.dimension().is_cube() { 6 } else { 1 }),
                ..Default::default()
            }),
        None => upload(gpu, texture)?,
    };
    uploads.insert(texture.address(), uploaded.clone());
    Ok(uploaded)
}

pub fn upload(gpu: &Gpu, texture: &Texture) -> Result<TextureView, GpuError> {
    let is_f32 =
        matches!(texture.format(), Format::R32Float | Format::Rg32Float | Format::Rgba32Float);
    if is_f32 && !gpu.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE) {
        return Err(GpuError::Unfilterable);
    }
    match texture {
        Texture::D1(texture) => gpu.texture(texture),
        Texture::D2(texture) => gpu.texture(texture),
        Texture::D3(texture) => gpu.texture(texture),
        Texture::Cube(texture) => gpu.texture(texture),
        Texture::D2Array(texture) => gpu.texture(texture),
        Texture::CubeArray(texture) => gpu.texture(texture),
    }
}
