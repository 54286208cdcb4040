//! SwiftShader drops a line that has an end behind the eye. There, the vertex stage shades both ends
//! of its line, and moves such an end to the near plane, as clipping would.

use assets::{Mesh, Primitives};

use super::interface::ATTRIBUTES;
use super::resources::attribute_bytes;
use crate::{Gpu, GpuError};

/// The layout of the group that holds the ends of lines, if `gpu` needs them trimmed.
pub fn layout(gpu: &Gpu) -> Option<wgpu::BindGroupLayout> {
    let entry = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::VERTEX,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: true },
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count: None,
    };
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] };
    gpu.is_swiftshader().then(|| gpu.device.create_bind_group_layout(&descriptor))
}

/// That group for a `mesh`, if it is of lines that need it. Each attribute of each end is a `vec4f`.
pub fn line_ends(gpu: &Gpu, mesh: &Mesh) -> Result<Option<wgpu::BindGroup>, GpuError> {
    let Primitives::Lines(lines) = &mesh.primitives else { return Ok(None) };
    let Some(layout) = layout(gpu) else { return Ok(None) };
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

/// The WGSL of `line_end`, which reads a `Vertex` from that group.
pub fn reader() -> String {
    let read = |(index, (_, format)): (usize, (&str, wgpu::VertexFormat))| {
        format!("line_ends[end][{index}].{}, ", &"xyzw"[..format.size() as usize / 4])
    };
    format!(
        "@group(2) @binding(0) var<storage> line_ends: array<array<vec4f, {}>>;
        fn line_end(end: u32) -> Vertex {{ return Vertex({}); }}\n",
        ATTRIBUTES.len(),
        ATTRIBUTES.into_iter().enumerate().map(read).collect::<String>()
    )
}
