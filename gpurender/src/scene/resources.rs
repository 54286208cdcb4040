//! A scene's meshes and materials on the GPU.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use assets::material::Slot;
use assets::{Mesh, Scene};
use texmath::{Format, Sampler, Texture2d};
use wgpu::{BindingResource, BufferUsages};

use super::shader::MaterialUniform;
use crate::{Gpu, GpuError};

pub struct MeshBuffers {
    attributes: [wgpu::Buffer; 5],
    indices: wgpu::Buffer,
    index_count: u32,
}

impl MeshBuffers {
    pub fn new(gpu: &Gpu, mesh: &Mesh) -> Result<Self, GpuError> {
        Ok(Self {
            attributes: [
                gpu.buffer(&mesh.positions, BufferUsages::VERTEX)?,
                gpu.buffer(&mesh.normals, BufferUsages::VERTEX)?,
                gpu.buffer(&mesh.tangents, BufferUsages::VERTEX)?,
                gpu.buffer(&mesh.uvs, BufferUsages::VERTEX)?,
                gpu.buffer(&mesh.height_uvs, BufferUsages::VERTEX)?,
            ],
            indices: gpu.buffer(&mesh.triangles, BufferUsages::INDEX)?,
            index_count: mesh.triangles.as_flattened().len() as u32,
        })
    }

    /// Vertex buffer 0 holds the instances.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, instances: std::ops::Range<u32>) {
        for (slot, buffer) in (1..).zip(&self.attributes) {
            pass.set_vertex_buffer(slot, buffer.slice(..));
        }
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.index_count, 0, instances);
    }
}

/// A bind group for each material. Each texture is uploaded once.
pub fn material_groups(
    gpu: &Gpu,
    scene: &Scene,
    layout: &wgpu::BindGroupLayout,
) -> Result<Vec<wgpu::BindGroup>, GpuError> {
    let blank = Texture2d::new(1, 1, Format::R8, &[0]).expect("one texel is one byte");
    let unused = (gpu.texture(&blank)?, gpu.sampler(&Sampler::TRILINEAR_REPEAT));
    let mut views = HashMap::new();
    let groups = scene.materials().iter().map(|material| {
        let mut maps = Vec::new();
        for slot in Slot::ALL {
            let Some(map) = material.map(slot) else {
                maps.push(unused.clone());
                continue;
            };
            let bound = scene.bind(map);
            let view = match views.entry(&map.texture) {
                Entry::Occupied(uploaded) => uploaded.into_mut(),
                Entry::Vacant(place) => place.insert(gpu.texture(bound.texture)?),
            };
            maps.push((view.clone(), gpu.sampler(&bound.sampler)));
        }
        let uniform = gpu.buffer(&[MaterialUniform::new(material)], BufferUsages::UNIFORM)?;
        let maps = maps.iter().flat_map(|(view, sampler)| {
            [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
        });
        Ok(gpu.bind_group(layout, std::iter::once(uniform.as_entire_binding()).chain(maps)))
    });
    groups.collect()
}
