//! The traced variants of a renderer's pipelines, which are compiled when first drawn with.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use assets::material::wgsl::Module;
use assets::{Draw, DrawList};
use wgpu::{BindingType, BufferBindingType, ShaderStages};

use super::{log, user};
use crate::scene::interface::Build;
use crate::scene::names::Names;
use crate::scene::pipeline::{Layouts, PipelineKey, PipelineShader, Variant, sample_count};
use crate::scene::resources::Resources;
use crate::{Gpu, GpuError};

/// GL has no f32 targets, so values are drawn as their bits.
pub const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// A user's shader that would log more values than this, with its calls inlined, logs none by name.
const MAX_LOGS: u64 = 4000;
/// SwiftShader takes 20 seconds to compile 45 of them around a loop, and minutes for more.
const MAX_LOGS_ON_SWIFTSHADER: u64 = 32;

/// What traced fragments write.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TraceOutput {
    /// Every value, in the log.
    Log,
    /// The value of this name, or with none the depth, as their colour.
    Picture(Option<String>),
}

/// How one draw is traced.
#[derive(Clone)]
pub struct Traced {
    pub pipeline: wgpu::RenderPipeline,
    /// By their numbers.
    pub names: Arc<[String]>,
    /// For [`Request::shown`](log::Request::shown).
    pub shown: u32,
}

pub struct Tracer {
    /// Whether fragments know their samples. wgpu's GLSL for `sample_mask` does not compile.
    pub has_masks: bool,
    /// That of the built-in materials' group 2.
    pub layout: wgpu::BindGroupLayout,
    names: Names,
    program: PipelineShader,
    built_in: HashMap<(Variant, bool), wgpu::RenderPipeline>,
    of_users: HashMap<(PipelineKey, TraceOutput), Traced>,
}

impl Tracer {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let buffer = |binding, visibility, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: BindingType::Buffer {
                ty,
                has_dynamic_offset: binding == 0,
                min_binding_size: None,
            },
            count: None,
        };
        let layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("trace"),
            entries: &[
                buffer(0, ShaderStages::VERTEX_FRAGMENT, BufferBindingType::Uniform),
                buffer(1, ShaderStages::FRAGMENT, BufferBindingType::Storage { read_only: false }),
            ],
        });
        let has_masks = gpu.info.backend != wgpu::Backend::Gl;
        let build = Build::Traced { has_masks };
        let source =
            PipelineShader::source(&layouts.wgsl, &layouts.interfaces, &layouts.entry_ids, build)
                + &log::wgsl();
        Self {
            has_masks,
            names: Names::new(&layouts.wgsl),
            program: PipelineShader::new(
                gpu,
                &[&layouts.frame, &layouts.material, &layout],
                source,
            ),
            layout,
            built_in: HashMap::new(),
            of_users: HashMap::new(),
        }
    }

    pub fn traced(
        &mut self,
        resources: &Resources,
        list: &DrawList,
        draw: &Draw,
        output: &TraceOutput,
    ) -> Result<Traced, GpuError> {
        let Resources { gpu, scene, layouts, .. } = resources;
        if let Some(module) = scene.materials()[draw.material].module() {
            return match self.of_users.entry((PipelineKey::new(scene, draw), output.clone())) {
                Entry::Occupied(compiled) => Ok(compiled.get().clone()),
                Entry::Vacant(place) => Ok(place
                    .insert(of_user(resources, draw, module, output, self.has_masks)?)
                    .clone()),
            };
        }
        let key = (layouts.variant(scene, list, draw), *output == TraceOutput::Log);
        let pipeline = self.built_in.entry(key).or_insert_with(|| {
            let (targets, samples) = output.outputs(resources);
            layouts.pipeline_of(gpu, scene, list, draw, (&self.program, &targets, samples))
        });
        let shown = output.shown(|name| self.names.number(name));
        Ok(Traced { pipeline: pipeline.clone(), names: self.names.all(), shown })
    }
}

fn of_user(
    resources: &Resources,
    draw: &Draw,
    module: &Module,
    output: &TraceOutput,
    has_masks: bool,
) -> Result<Traced, GpuError> {
    let Resources { gpu, scene, user_shaders, .. } = resources;
    let only = match output {
        TraceOutput::Log => None,
        TraceOutput::Picture(name) => Some(name.as_deref().unwrap_or_default()),
    };
    let (mut traced, mut names) = user::build(module, only, has_masks)?;
    let limit = if gpu.is_swiftshader() { MAX_LOGS_ON_SWIFTSHADER } else { MAX_LOGS };
    if only.is_none() && user::inlined_logs(&traced) > limit {
        (traced, names) = user::build(module, Some(""), has_masks)?;
    }
    let source = wgpu::ShaderSource::Naga(Cow::Owned(traced));
    let (descriptor, (targets, samples)) =
        (wgpu::ShaderModuleDescriptor { label: Some("trace"), source }, output.outputs(resources));
    let shader = gpu.checked(|| Ok(gpu.device.create_shader_module(descriptor)))?;
    let build = (&shader, user::ENTRY_POINTS, &targets[..], samples);
    let pipeline = gpu.checked(|| Ok(user_shaders.pipeline(gpu, scene, draw, module, build)))?;
    Ok(Traced { pipeline, names: names.into(), shown: output.shown(|_| 0) })
}

impl TraceOutput {
    /// The colour targets, and the number of samples.
    pub fn outputs(&self, resources: &Resources) -> (Vec<Option<wgpu::ColorTargetState>>, u32) {
        match self {
            Self::Log => (Vec::new(), sample_count(resources.scene.target())),
            Self::Picture(_) => (vec![Some(PICTURE_FORMAT.into())], 1),
        }
    }

    fn shown(&self, number: impl FnOnce(&str) -> u32) -> u32 {
        match self {
            Self::Log => log::LOG,
            Self::Picture(name) => name.as_deref().map_or(log::DEPTH, number),
        }
    }
}
