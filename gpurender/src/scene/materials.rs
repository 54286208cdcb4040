//! The bind groups of the built-in materials.

use std::collections::HashMap;

use assets::material::{Material, Slot};
use assets::{BoundMap, Scene};
use wgpu::{BindingResource, TextureView};

use super::pipeline::Layouts;
use super::textures::{Uploads, shared};
use super::uniforms::MaterialUniform;
use crate::suballocation::Suballocation;
use crate::{Gpu, GpuError};

/// A bind group that starts with a uniform.
pub struct UniformGroup<T> {
    pub group: wgpu::BindGroup,
    allocation: Suballocation,
    contents: T,
}

impl<T: bytemuck::Pod> UniformGroup<T> {
    pub fn new(
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        maps: &[(TextureView, wgpu::Sampler)],
    ) -> Result<Self, GpuError> {
        let contents = T::zeroed();
        let allocation = gpu.suballocate(bytemuck::bytes_of(&contents))?;
        let maps = maps.iter().flat_map(|(view, sampler)| {
            [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
        });
        let group = gpu.bind_group(layout, std::iter::once(allocation.binding()).chain(maps));
        Ok(Self { group, allocation, contents })
    }

    /// Uploads `contents`, unless the buffer has them already.
    pub fn update(&mut self, gpu: &Gpu, contents: T) {
        if bytemuck::bytes_of(&contents) != bytemuck::bytes_of(&self.contents) {
            self.allocation.write(&gpu.queue, bytemuck::bytes_of(&contents));
            self.contents = contents;
        }
    }
}

/// A bind group for each material. Each texture and sampler is made once.
pub fn material_groups(
    gpu: &Gpu,
    scene: &Scene,
    layouts: &Layouts,
    uploads: &mut Uploads,
) -> Result<Vec<UniformGroup<MaterialUniform>>, GpuError> {
    let mut samplers = HashMap::new();
    let mut bind = |_, map: &BoundMap| {
        let view = shared(gpu, scene, map.texture, uploads).map_err(|error| {
            let named = scene.textures().find(|&(_, texture)| std::ptr::eq(texture, map.texture));
            GpuError::Texture(named.map_or("", |(name, _)| name).to_owned(), Box::new(error))
        })?;
        let sampler = samplers.entry(format!("{:?}", map.sampler));
        Ok((view, sampler.or_insert_with(|| gpu.sampler(&map.sampler)).clone()))
    };
    let group = |material| material_group(gpu, scene, material, layouts, &mut bind);
    scene.materials().iter().map(group).collect()
}

/// The bind group of one material, with what `bind` gives for each of its maps.
pub fn material_group(
    gpu: &Gpu,
    scene: &Scene,
    material: &Material,
    layouts: &Layouts,
    bind: &mut impl FnMut(Slot, &BoundMap) -> Result<(TextureView, wgpu::Sampler), GpuError>,
) -> Result<UniformGroup<MaterialUniform>, GpuError> {
    let maps = Slot::ALL.into_iter().map(|slot| match scene.bind(material, slot) {
        Some(mut map) => {
            // These are sampled at an explicit level, where anisotropy should have no effect.
            // Mesa 22.3 would make up a footprint.
            if slot == Slot::Height || matches!(material, Material::Water(_)) {
                map.sampler.max_anisotropy = 1;
            }
            bind(slot, &map)
        }
        None => Ok(layouts.blanks[slot as usize].clone()),
    });
    UniformGroup::new(gpu, &layouts.material, &maps.collect::<Result<Vec<_>, GpuError>>()?)
}
