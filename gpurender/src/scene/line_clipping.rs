//! SwiftShader drops a line that has an end behind the eye. There, the vertex stage shades both ends
//! of its line, and moves such an end to the near plane, as clipping would.

use super::interface::ATTRIBUTES;
use crate::Gpu;

/// The layout of the group that holds the ends of lines, if `gpu` needs them clipped.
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
