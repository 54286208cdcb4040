//! Bind group layouts and render pipelines.

use assets::material::Slot;
use assets::{Draw, DrawList, Instance, Primitives, Scene, Target};
use wgpu::{
    BindGroupLayout, BindingType, PrimitiveTopology, TextureFormat, VertexAttribute,
    VertexBufferLayout, VertexStepMode, vertex_attr_array,
};

use super::interface::{ATTRIBUTES, Interface};
use super::shader;
use super::uniforms::{FrameUniform, MaterialUniform};
use crate::Gpu;

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// WGSL's `Instance`.
const INSTANCE: [VertexAttribute; 7] = vertex_attr_array![
    8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4, 12 => Float32x4, 13 => Float32x4, 14 => Float32x4
];

pub fn color_format(target: Target) -> TextureFormat {
    if target.float16 { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8UnormSrgb }
}

pub fn sample_count(target: Target) -> u32 {
    if target.multisample { 4 } else { 1 }
}

/// What all of a scene's pipelines share.
pub struct Layouts {
    pub frame: BindGroupLayout,
    pub material: BindGroupLayout,
    /// By material.
    pub interfaces: Vec<Interface>,
    /// By material: the first one that has the same interface, whose entry points it shares.
    pub entry_ids: Vec<usize>,
    pipeline: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
}

impl Layouts {
    pub fn new(gpu: &Gpu, scene: &Scene, wgsl: &str) -> Self {
        let maps = Slot::ALL.map(|slot| {
            let texture = BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: true },
                view_dimension: slot.shape().into(),
                multisampled: false,
            };
            [texture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]
        });
        let frame = group_layout(gpu, &[uniform::<FrameUniform>()]);
        let material =
            group_layout(gpu, &[&[uniform::<MaterialUniform>()], maps.as_flattened()].concat());
        let pipeline = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&frame), Some(&material)],
            ..Default::default()
        });
        let interfaces: Vec<_> = scene.materials().iter().map(Interface::new).collect();
        let (mut distinct, mut entry_ids) = (Vec::<usize>::new(), Vec::new());
        for (index, interface) in interfaces.iter().enumerate() {
            let first = distinct.iter().copied().find(|&id| interfaces[id] == *interface);
            distinct.extend(first.is_none().then_some(index));
            entry_ids.push(first.unwrap_or(index));
        }
        let entry_points = distinct.iter().map(|&id| interfaces[id].entry_points(id));
        let source = wgpu::ShaderSource::Wgsl(
            format!("{wgsl}\n{}", entry_points.collect::<String>()).into(),
        );
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("materials"),
            source,
        });
        Self { frame, material, interfaces, entry_ids, pipeline, module }
    }

    pub fn pipeline(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        list: &DrawList,
        draw: &Draw,
    ) -> wgpu::RenderPipeline {
        let [vertex, fragment] = ["vertex", "fragment"]
            .map(|stage| format!("{stage}_{}", self.entry_ids[draw.material]));
        let constants = shader::overrides(scene, list, draw);
        let constants: Vec<_> =
            constants.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };

        // A mesh has a buffer for each attribute.
        let attribute = |&index: &usize| {
            [VertexAttribute {
                format: ATTRIBUTES[index].1,
                offset: 0,
                shader_location: index as u32,
            }]
        };
        let attributes: Vec<_> =
            self.interfaces[draw.material].attributes.iter().map(attribute).collect();
        let per_vertex = attributes.iter().map(|attributes| {
            (attributes[0].format.size(), VertexStepMode::Vertex, &attributes[..])
        });
        let buffers: Vec<_> = std::iter::once((
            size_of::<Instance>() as u64,
            VertexStepMode::Instance,
            &INSTANCE[..],
        ))
        .chain(per_vertex)
        .map(|(array_stride, step_mode, attributes)| {
            Some(VertexBufferLayout { array_stride, step_mode, attributes })
        })
        .collect();

        let topology = match scene.meshes()[draw.mesh].primitives {
            Primitives::Triangles(_) => PrimitiveTopology::TriangleList,
            Primitives::Lines(_) => PrimitiveTopology::LineList,
            Primitives::Points(_) => PrimitiveTopology::PointList,
        };
        let (state, target) = (draw.state, scene.target());
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&fragment),
            layout: Some(&self.pipeline),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(&vertex),
                compilation_options: options.clone(),
                buffers: &buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(&fragment),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState {
                    blend: state.blend.into(),
                    ..color_format(target).into()
                })],
            }),
            primitive: wgpu::PrimitiveState {
                topology,
                cull_mode: state.cull.into(),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(state.depth_write),
                depth_compare: Some(state.depth_compare.into()),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: sample_count(target),
                ..Default::default()
            },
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
