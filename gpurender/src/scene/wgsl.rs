//! Materials that are WGSL files. Each is compiled as it is, with the layout that wgpu derives from it.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use assets::material::wgsl::{Buffer, Contents, Module};
use assets::{Draw, DrawList, Instance, Scene};
use wgpu::{BufferUsages, VertexAttribute, VertexFormat};

use super::interface::ATTRIBUTES;
use super::mesh::MeshBuffers;
use super::pipeline::{PipelineKey, Stages, assemble, color_target, sample_count};
use super::textures::upload;
use crate::{Gpu, GpuError};

/// The WGSL materials of one scene.
#[derive(Default)]
pub struct UserShaders {
    /// By material.
    uploads: HashMap<usize, Upload>,
    textures: HashMap<String, wgpu::TextureView>,
    /// Each with a set of bindings for each of its draws.
    pipelines: HashMap<PipelineKey, (wgpu::RenderPipeline, Vec<Bindings>)>,
    /// By draw: which set it has in the frame that is prepared.
    prepared: Vec<Option<(PipelineKey, usize)>>,
}

/// A shader and its entry points, with the colour targets and the number of samples that it draws into.
type Build<'a> = (&'a wgpu::ShaderModule, [&'a str; 2], &'a [Option<wgpu::ColorTargetState>], u32);

/// What all draws of a material share.
struct Upload {
    shader: wgpu::ShaderModule,
    /// By binding. Each draw has its own copy of a buffer that changes.
    resources: Vec<Option<BoundResource>>,
    /// The indices of its own triangles.
    indices: Option<wgpu::Buffer>,
    /// The buffers that it reads of a mesh.
    attributes: Vec<usize>,
}

#[derive(Clone)]
enum BoundResource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// What one draw is bound to.
struct Bindings {
    resources: Vec<BoundResource>,
    groups: Vec<(u32, wgpu::BindGroup)>,
}

fn buffer_of(contents: &Contents) -> Option<(&Buffer, BufferUsages)> {
    match contents {
        Contents::Uniform(buffer) => Some((buffer, BufferUsages::UNIFORM)),
        Contents::Storage(buffer) => Some((buffer, BufferUsages::STORAGE)),
        _ => None,
    }
}

impl UserShaders {
    /// Compiles what `list` needs, and writes its uniforms.
    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene, list: &DrawList) -> Result<(), GpuError> {
        let mut taken = HashMap::new();
        self.prepared.clear();
        for draw in &list.draws {
            let Some(module) = scene.materials()[draw.material].module() else {
                self.prepared.push(None);
                continue;
            };
            if !self.uploads.contains_key(&draw.material) {
                let upload = self.upload(gpu, scene, list, draw, module)?;
                self.uploads.insert(draw.material, upload);
            }
            let (upload, key) = (&self.uploads[&draw.material], PipelineKey::new(scene, draw));
            let (pipeline, sets) = match self.pipelines.entry(key) {
                Entry::Occupied(compiled) => compiled.into_mut(),
                Entry::Vacant(place) => {
                    let entry_points = module.entry_points.each_ref().map(String::as_str);
                    let (targets, samples) =
                        ([color_target(scene, draw)], sample_count(scene.target()));
                    let build = (&upload.shader, entry_points, &targets[..], samples);
                    let compile = || Ok(upload.pipeline(gpu, scene, draw, module, build));
                    place.insert((gpu.checked(compile)?, Vec::new()))
                }
            };
            let set = *taken.entry(key).and_modify(|set| *set += 1).or_insert(0);
            if set == sets.len() {
                sets.push(upload.bindings(gpu, pipeline, list, draw, module)?);
            }
            for (binding, resource) in module.bindings.iter().zip(&sets[set].resources) {
                if let (Some((contents, _)), BoundResource::Buffer(buffer)) =
                    (buffer_of(&binding.contents), resource)
                    && !contents.is_fixed()
                {
                    gpu.queue.write_buffer(buffer, 0, &contents.bytes(list, draw));
                }
            }
            self.prepared.push(Some((key, set)));
        }
        Ok(())
    }

    /// Records the draw at this `index` of the prepared list, and returns whether it is one of these.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        index: usize,
        draw: &Draw,
        mesh: &MeshBuffers,
        instances: &wgpu::Buffer,
    ) -> bool {
        let Some((key, set)) = self.prepared[index] else { return false };
        let (upload, (pipeline, sets)) = (&self.uploads[&draw.material], &self.pipelines[&key]);
        pass.set_pipeline(pipeline);
        sets[set].groups.iter().for_each(|(index, group)| pass.set_bind_group(*index, group, &[]));
        self.bind_buffers(pass, draw, mesh, instances);
        match &upload.indices {
            Some(indices) => pass.draw_indexed(0..indices.size() as u32 / 4, 0, 0..1),
            None => mesh.draw_bound(pass, 0..draw.instances.len() as u32),
        }
        true
    }

    /// Sets the vertices, indices and instances of a draw.
    pub fn bind_buffers(
        &self,
        pass: &mut wgpu::RenderPass,
        draw: &Draw,
        mesh: &MeshBuffers,
        instances: &wgpu::Buffer,
    ) {
        let upload = &self.uploads[&draw.material];
        // So that `instance_index` starts from 0.
        let first = u64::from(draw.instances.start) * size_of::<Instance>() as u64;
        pass.set_vertex_buffer(0, instances.slice(first..));
        match &upload.indices {
            Some(indices) => pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32),
            None => mesh.bind(pass, &upload.attributes),
        }
    }

    /// The pipeline of another build of a prepared draw's shader.
    pub fn pipeline(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        draw: &Draw,
        module: &Module,
        build: Build,
    ) -> wgpu::RenderPipeline {
        self.uploads[&draw.material].pipeline(gpu, scene, draw, module, build)
    }

    /// The bind groups of the prepared draw at `index` for such a pipeline, with more in group 0.
    pub fn groups(
        &self,
        gpu: &Gpu,
        index: usize,
        module: &Module,
        pipeline: &wgpu::RenderPipeline,
        added: Vec<wgpu::BindGroupEntry>,
    ) -> Vec<(u32, wgpu::BindGroup)> {
        let (key, set) = self.prepared[index].expect("the draw has a module");
        groups(gpu, pipeline, module, &self.pipelines[&key].1[set].resources, added)
    }

    fn upload(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        list: &DrawList,
        draw: &Draw,
        module: &Module,
    ) -> Result<Upload, GpuError> {
        let resource = |contents: &Contents| {
            Ok(match contents {
                Contents::Texture(name) => {
                    Some(BoundResource::Texture(match self.textures.entry(name.clone()) {
                        Entry::Occupied(uploaded) => uploaded.get().clone(),
                        Entry::Vacant(place) => {
                            place.insert(upload(gpu, scene.texture(name))?).clone()
                        }
                    }))
                }
                Contents::Sampler(name) => {
                    Some(BoundResource::Sampler(gpu.sampler(&scene.sampler(name.as_deref()))))
                }
                Contents::Uniform(buffer) | Contents::Storage(buffer) if !buffer.is_fixed() => None,
                _ => Some(new_buffer(gpu, contents, list, draw)?),
            })
        };
        let resources = module
            .bindings
            .iter()
            .map(|binding| &binding.contents)
            .map(resource)
            .collect::<Result<_, GpuError>>()?;
        let source = wgpu::ShaderSource::Wgsl(module.parsed.source().into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(&module.parsed.path), source };
        let in_mesh = |name| ATTRIBUTES.iter().position(|&(known, _)| known == name);
        Ok(Upload {
            shader: gpu.checked(|| Ok(gpu.device.create_shader_module(descriptor)))?,
            resources,
            indices: module
                .primitives
                .as_ref()
                .map(|own| gpu.buffer(own.indices(), BufferUsages::INDEX))
                .transpose()?,
            attributes: module
                .attributes
                .iter()
                .filter_map(|(_, attribute)| in_mesh(attribute.name()))
                .collect(),
        })
    }
}

fn new_buffer(
    gpu: &Gpu,
    contents: &Contents,
    list: &DrawList,
    draw: &Draw,
) -> Result<BoundResource, GpuError> {
    let (buffer, usage) = buffer_of(contents).expect("textures and samplers are shared");
    let mut bytes = buffer.bytes(list, draw).into_owned();
    if usage == BufferUsages::UNIFORM {
        // GL rounds a uniform block up to whole vectors.
        bytes.resize(bytes.len().next_multiple_of(16), 0);
    }
    gpu.buffer(&bytes, usage | BufferUsages::COPY_DST).map(BoundResource::Buffer)
}

impl Upload {
    fn pipeline(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        draw: &Draw,
        module: &Module,
        (shader, entry_points, targets, samples): Build,
    ) -> wgpu::RenderPipeline {
        let (mut of_instance, mut of_mesh) = (Vec::new(), Vec::new());
        for &(shader_location, attribute) in &module.attributes {
            match attribute.column() {
                Some(column) => of_instance.push(VertexAttribute {
                    format: VertexFormat::Float32x4,
                    offset: 16 * column as u64,
                    shader_location,
                }),
                None => of_mesh.push([VertexAttribute {
                    format: ATTRIBUTES[self.attributes[of_mesh.len()]].1,
                    offset: 0,
                    shader_location,
                }]),
            }
        }
        let constants: Vec<_> =
            module.overrides.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        let stages = Stages {
            module: shader,
            layout: None,
            entry_points,
            constants: &constants,
            of_instance: &of_instance,
            of_mesh: &of_mesh,
        };
        assemble(gpu, scene, draw, &stages, targets, samples)
    }

    fn bindings(
        &self,
        gpu: &Gpu,
        pipeline: &wgpu::RenderPipeline,
        list: &DrawList,
        draw: &Draw,
        module: &Module,
    ) -> Result<Bindings, GpuError> {
        let resources = module.bindings.iter().zip(&self.resources).map(|(binding, shared)| {
            shared.clone().map_or_else(|| new_buffer(gpu, &binding.contents, list, draw), Ok)
        });
        let resources: Vec<_> = resources.collect::<Result<_, _>>()?;
        Ok(Bindings { groups: groups(gpu, pipeline, module, &resources, Vec::new()), resources })
    }
}

/// Binds a resource to each of a module's bindings, and what is `added` in group 0.
fn groups(
    gpu: &Gpu,
    pipeline: &wgpu::RenderPipeline,
    module: &Module,
    resources: &[BoundResource],
    added: Vec<wgpu::BindGroupEntry>,
) -> Vec<(u32, wgpu::BindGroup)> {
    let mut entries = BTreeMap::from_iter((!added.is_empty()).then_some((0, added)));
    for (binding, resource) in module.bindings.iter().zip(resources) {
        let resource = match resource {
            BoundResource::Buffer(buffer) => buffer.as_entire_binding(),
            BoundResource::Texture(view) => wgpu::BindingResource::TextureView(view),
            BoundResource::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        };
        let entry = wgpu::BindGroupEntry { binding: binding.binding, resource };
        entries.entry(binding.group).or_default().push(entry);
    }
    let group = |(&index, entries): (&u32, &Vec<_>)| {
        let layout = &pipeline.get_bind_group_layout(index);
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries };
        (index, gpu.device.create_bind_group(&descriptor))
    };
    entries.iter().map(group).collect()
}
