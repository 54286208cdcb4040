//! Bind group layouts and render pipelines.

use assets::material::Slot;
use assets::{Draw, DrawList, Instance, Primitives, Scene, Target};
use texmath::raster::State;
use wgpu::{
    BindGroupLayout, BindingType, PrimitiveTopology, TextureFormat, VertexAttribute,
    VertexBufferLayout, VertexStepMode, vertex_attr_array,
};

use super::interface::{ATTRIBUTES, Build, Interface};
use super::names::Names;
use super::uniforms::{FrameUniform, MaterialUniform};
use super::{line_clipping, shader, textures};
use crate::target::DEPTH_FORMAT;
use crate::{Gpu, GpuError};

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

/// All of a draw that its pipeline depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    material: usize,
    state: State,
    corners: usize,
}

impl PipelineKey {
    pub fn new(scene: &Scene, draw: &Draw) -> Self {
        let corners = scene.meshes()[draw.mesh].primitives.corners();
        Self { material: draw.material, state: draw.state, corners }
    }
}

/// What all of a scene's pipelines share.
pub struct Layouts {
    pub frame: BindGroupLayout,
    pub material: BindGroupLayout,
    /// By material.
    pub interfaces: Vec<Interface>,
    /// By material: the first one that has the same interface, whose entry points it shares.
    pub entry_ids: Vec<usize>,
    /// By slot.
    pub blanks: Vec<(wgpu::TextureView, wgpu::Sampler)>,
    /// The materials' functions.
    pub wgsl: String,
    program: PipelineShader,
    /// For lines, where the vertex stage [clips](line_clipping) them.
    line_clipping: Option<PipelineShader>,
}

/// A pipeline's key, with the first material of its interface, and the bits of its overrides.
pub type Variant = (PipelineKey, Vec<u64>);

/// One build of the materials.
pub struct PipelineShader {
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    takes_attributes: bool,
}

impl PipelineShader {
    /// The materials' functions with their entry points. A traced build lacks the WGSL of the log.
    pub fn source(wgsl: &str, interfaces: &[Interface], ids: &[usize], build: Build) -> String {
        let names = Names::new(wgsl);
        let naming = match build {
            Build::Plain => names.untraced(),
            Build::ClippedLines => names.untraced() + &line_clipping::reader(),
            Build::Traced { .. } => names.traced(),
        };
        let distinct = ids.iter().enumerate().filter(|(index, id)| index == *id);
        let entry_points: String =
            distinct.map(|(id, _)| interfaces[id].entry_points(id, build)).collect();
        format!("{wgsl}\n{naming}{entry_points}")
    }

    pub fn new(gpu: &Gpu, groups: &[&BindGroupLayout], source: String) -> Self {
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &Vec::from_iter(groups.iter().copied().map(Some)),
            ..Default::default()
        });
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("materials"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        Self { layout, module, takes_attributes: true }
    }
}

impl Layouts {
    pub fn new(gpu: &Gpu, scene: &Scene, wgsl: &str) -> Result<Self, GpuError> {
        let maps = Slot::ALL.map(|slot| {
            let texture = BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: true },
                view_dimension: slot.dimension().into(),
                multisampled: false,
            };
            [texture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]
        });
        let frame = group_layout(gpu, &[uniform::<FrameUniform>()]);
        let material =
            group_layout(gpu, &[&[uniform::<MaterialUniform>()], maps.as_flattened()].concat());
        let interfaces: Vec<_> = scene.materials().iter().map(Interface::new).collect();
        let (mut distinct, mut entry_ids) = (Vec::<usize>::new(), Vec::new());
        for (index, interface) in interfaces.iter().enumerate() {
            let first = distinct.iter().copied().find(|&id| interfaces[id] == *interface);
            distinct.extend(first.is_none().then_some(index));
            entry_ids.push(first.unwrap_or(index));
        }
        let source = PipelineShader::source(wgsl, &interfaces, &entry_ids, Build::Plain);
        let has_lines = scene.meshes().iter().any(|mesh| mesh.primitives.corners() == 2);
        let line_clipping = line_clipping::layout(gpu).filter(|_| has_lines).map(|ends| {
            let source = PipelineShader::source(wgsl, &interfaces, &entry_ids, Build::ClippedLines);
            PipelineShader {
                takes_attributes: false,
                ..PipelineShader::new(gpu, &[&frame, &material, &ends], source)
            }
        });
        let (program, blanks) =
            (PipelineShader::new(gpu, &[&frame, &material], source), textures::blanks(gpu)?);
        Ok(Self {
            frame,
            material,
            interfaces,
            entry_ids,
            blanks,
            wgsl: wgsl.to_owned(),
            program,
            line_clipping,
        })
    }

    /// What is equal for draws that can share a pipeline, whatever their materials.
    pub fn variant(&self, scene: &Scene, list: &DrawList, draw: &Draw) -> Variant {
        let material = self.entry_ids[draw.material];
        let overrides = shader::overrides(scene, list, draw);
        let values = overrides.iter().map(|(_, value)| value.to_bits()).collect();
        (PipelineKey { material, ..PipelineKey::new(scene, draw) }, values)
    }

    pub fn pipeline(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        list: &DrawList,
        draw: &Draw,
    ) -> wgpu::RenderPipeline {
        let program = match (&self.line_clipping, &scene.meshes()[draw.mesh].primitives) {
            (Some(line_clipping), Primitives::Lines(_)) => line_clipping,
            _ => &self.program,
        };
        let output = (program, &[color_target(scene, draw)][..], sample_count(scene.target()));
        self.pipeline_of(gpu, scene, list, draw, output)
    }

    /// The pipeline of `draw` with any program, for any colour targets and number of samples.
    pub fn pipeline_of(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        list: &DrawList,
        draw: &Draw,
        (program, targets, samples): (&PipelineShader, &[Option<wgpu::ColorTargetState>], u32),
    ) -> wgpu::RenderPipeline {
        let [vertex, fragment] = ["vertex", "fragment"]
            .map(|stage| format!("{stage}_{}", self.entry_ids[draw.material]));
        let constants = shader::overrides(scene, list, draw);
        let constants: Vec<_> =
            constants.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        let attribute = |&index: &usize| {
            [VertexAttribute {
                format: ATTRIBUTES[index].1,
                offset: 0,
                shader_location: index as u32,
            }]
        };
        let used = self.interfaces[draw.material].attributes.iter();
        let stages = Stages {
            module: &program.module,
            layout: Some(&program.layout),
            entry_points: [&vertex, &fragment],
            constants: &constants,
            of_instance: &INSTANCE,
            of_mesh: &Vec::from_iter(used.filter(|_| program.takes_attributes).map(attribute)),
        };
        assemble(gpu, scene, draw, &stages, targets, samples)
    }
}

/// The programmable part of a pipeline.
pub struct Stages<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub layout: Option<&'a wgpu::PipelineLayout>,
    pub entry_points: [&'a str; 2],
    pub constants: &'a [(&'a str, f64)],
    pub of_instance: &'a [VertexAttribute],
    /// A mesh has a buffer for each attribute.
    pub of_mesh: &'a [[VertexAttribute; 1]],
}

pub fn color_target(scene: &Scene, draw: &Draw) -> Option<wgpu::ColorTargetState> {
    Some(wgpu::ColorTargetState {
        blend: draw.state.blend.into(),
        ..color_format(scene.target()).into()
    })
}

/// The pipeline of some `stages` with the state of `draw`.
pub fn assemble(
    gpu: &Gpu,
    scene: &Scene,
    draw: &Draw,
    stages: &Stages,
    targets: &[Option<wgpu::ColorTargetState>],
    samples: u32,
) -> wgpu::RenderPipeline {
    let &Stages { module, layout, entry_points: [vertex, fragment], constants, .. } = stages;
    let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    let per_vertex =
        stages.of_mesh.iter().map(|one| (one[0].format.size(), VertexStepMode::Vertex, &one[..]));
    let buffers: Vec<_> =
        [(size_of::<Instance>() as u64, VertexStepMode::Instance, stages.of_instance)]
            .into_iter()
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
    let state = draw.state;
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: options.clone(),
            buffers: &buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: options,
            targets,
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
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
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
