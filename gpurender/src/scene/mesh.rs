//! A scene's meshes on the GPU.

use assets::{Mesh, Primitives};
use bytemuck::cast_slice;

use super::interface::ATTRIBUTES;
use super::line_clipping;
use crate::suballocation::Suballocation;
use crate::{Gpu, GpuError};

pub struct MeshBuffers {
    attributes: Vec<Suballocation>,
    indices: Suballocation,
    index_count: u32,
    line_ends: Option<wgpu::BindGroup>,
}

/// In the order of [`ATTRIBUTES`].
fn attribute_bytes(mesh: &Mesh) -> [&[u8]; ATTRIBUTES.len()] {
    [
        cast_slice(&mesh.positions),
        cast_slice(&mesh.normals),
        cast_slice(&mesh.tangents),
        cast_slice(&mesh.uvs),
        cast_slice(&mesh.height_uvs),
        cast_slice(&mesh.second_uvs),
        cast_slice(&mesh.colors),
        cast_slice(&mesh.centres),
    ]
}

impl MeshBuffers {
    pub fn new(gpu: &Gpu, mesh: &Mesh) -> Result<Self, GpuError> {
        let upload = |bytes| gpu.suballocate(bytes);
        Ok(Self {
            attributes: attribute_bytes(mesh).into_iter().map(upload).collect::<Result<_, _>>()?,
            indices: upload(cast_slice(mesh.primitives.indices()))?,
            index_count: mesh.primitives.indices().len() as u32,
            line_ends: line_ends(gpu, mesh)?,
        })
    }

    /// Uploads what skinning and morphing have moved.
    pub fn pose(&mut self, gpu: &Gpu, mesh: &Mesh) -> Result<(), GpuError> {
        for (allocation, bytes) in self.attributes.iter().zip(attribute_bytes(mesh)) {
            allocation.write(&gpu.queue, bytes);
        }
        self.line_ends = line_ends(gpu, mesh)?;
        Ok(())
    }

    /// Draws with the buffers at these indices. Vertex buffer 0 holds the instances.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        attributes: &[usize],
        instances: std::ops::Range<u32>,
    ) {
        if let Some(ends) = &self.line_ends {
            pass.set_bind_group(2, ends, &[]);
            return pass.draw(0..self.index_count, instances);
        }
        self.bind(pass, attributes);
        self.draw_bound(pass, instances);
    }

    /// Draws what has been [bound](Self::bind). Its lines are never [clipped](line_clipping) by the vertex stage.
    pub fn draw_bound(&self, pass: &mut wgpu::RenderPass, instances: std::ops::Range<u32>) {
        pass.draw_indexed(0..self.index_count, 0, instances);
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass, attributes: &[usize]) {
        for (slot, &index) in (1..).zip(attributes) {
            pass.set_vertex_buffer(slot, self.attributes[index].slice());
        }
        pass.set_index_buffer(self.indices.slice(), wgpu::IndexFormat::Uint32);
    }
}

/// The bind group that [`line_clipping`] reads, if `mesh` is of lines that need it.
/// Each attribute of each end is a `vec4f`.
fn line_ends(gpu: &Gpu, mesh: &Mesh) -> Result<Option<wgpu::BindGroup>, GpuError> {
    let Primitives::Lines(lines) = &mesh.primitives else { return Ok(None) };
    let Some(layout) = line_clipping::layout(gpu) else { return Ok(None) };
    let mut values = vec![[0_u8; 16]; 2 * lines.len().max(1) * ATTRIBUTES.len()];
    for (end, &index) in values.chunks_mut(ATTRIBUTES.len()).zip(lines.as_flattened()) {
        for ((value, bytes), (_, format)) in
            end.iter_mut().zip(attribute_bytes(mesh)).zip(ATTRIBUTES)
        {
            let stored =
                bytes.chunks(format.size() as usize).nth(index as usize).unwrap_or_default();
            value[..stored.len()].copy_from_slice(stored);
        }
    }
    let buffer = gpu.buffer(&values, wgpu::BufferUsages::STORAGE)?;
    Ok(Some(gpu.bind_group(&layout, [buffer.as_entire_binding()])))
}
