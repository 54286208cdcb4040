//! Bind group layouts and render pipelines.

use assets::material::{Faces, Layer, Material, Slot};
use assets::{Instance, Scene};
use wgpu::{
    BindGroupLayout, BindingType, TextureFormat, VertexBufferLayout, VertexStepMode,
    vertex_attr_array,
};

use super::shader::{self, FrameUniform, MaterialUniform};
use crate::Gpu;

pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// What all of a scene's pipelines share.
pub struct Layouts {
    pub frame: BindGroupLayout,
    pub material: BindGroupLayout,
    pipeline: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
}

impl Layouts {
    pub fn new(gpu: &Gpu, wgsl: &str) -> Self {
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let maps =
            [[texture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]; Slot::ALL.len()];
        let frame = group_layout(gpu, &[uniform::<FrameUniform>()]);
        let material =
            group_layout(gpu, &[&[uniform::<MaterialUniform>()], maps.as_flattened()].concat());
        let pipeline = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&frame), Some(&material)],
            ..Default::default()
        });
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("materials"),
            source,
        });
        Self { frame, material, pipeline, module }
    }

    pub fn pipeline(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        material: &Material,
        faces: Faces,
    ) -> wgpu::RenderPipeline {
        let (name, layer) = (shader::entry_name(material), material.layer());
        let constants = shader::constants(scene, material);
        let constants: Vec<_> =
            constants.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };

        let attributes = vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x2, 4 => Float32x2];
        let columns = vertex_attr_array![
            5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4
        ];
        // A mesh has a buffer for each attribute.
        let attributes =
            attributes.map(|attribute| [wgpu::VertexAttribute { offset: 0, ..attribute }]);
        let per_vertex = attributes.iter().map(|attributes| {
            (attributes[0].format.size(), VertexStepMode::Vertex, &attributes[..])
        });
        let buffers: Vec<_> =
            std::iter::once((size_of::<Instance>() as u64, VertexStepMode::Instance, &columns[..]))
                .chain(per_vertex)
                .map(|(array_stride, step_mode, attributes)| {
                    Some(VertexBufferLayout { array_stride, step_mode, attributes })
                })
                .collect();

        let blend = (layer == Layer::Blended).then_some(wgpu::BlendState::ALPHA_BLENDING);
        let compare = if layer == Layer::Sky {
            wgpu::CompareFunction::LessEqual
        } else {
            wgpu::CompareFunction::Less
        };
        let culled = if faces == Faces::Front { wgpu::Face::Back } else { wgpu::Face::Front };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(name),
            layout: Some(&self.pipeline),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(&format!("{name}_vertex")),
                compilation_options: options.clone(),
                buffers: &buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(&format!("{name}_fragment")),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState { blend, ..COLOR_FORMAT.into() })],
            }),
            primitive: wgpu::PrimitiveState { cull_mode: Some(culled), ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(layer == Layer::Opaque),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A uniform of exactly this size: wgpu refuses a shader whose struct is larger.
fn uniform<T>() -> BindingType {
    let min_binding_size = wgpu::BufferSize::new(size_of::<T>() as u64);
    BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size,
    }
}

fn group_layout(gpu: &Gpu, types: &[BindingType]) -> BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}
