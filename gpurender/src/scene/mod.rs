//! Drawing a scene. Everything is uploaded and compiled once; a frame writes what changed, and draws.

mod interface;
mod pipeline;
mod recipe;
mod resources;
mod shader;
mod trace;
mod trim;
mod uniforms;
mod wgsl;

use std::collections::HashMap;

use assets::{Draw, DrawList, Scene};
use texmath::glam::UVec2;
use texmath::raster::State;
use wgpu::BufferUsages;

pub(crate) use self::pipeline::DEPTH_FORMAT;
use self::pipeline::{Layouts, Variant};
pub use self::recipe::Recipe;
pub(crate) use self::resources::Attachments;
use self::resources::{MeshBuffers, UniformGroup, Uploads};
pub use self::shader::shader_text;
use self::trace::Tracer;
pub use self::trace::{TracedFragment, TracedSample};
use self::uniforms::{FrameUniform, MaterialUniform};
use self::wgsl::UserShaders;
use crate::{Gpu, GpuError};

/// Draws one scene at one size.
///
/// ```
/// use gpurender::{Gpu, Renderer};
///
/// let scene = assets::Scene::load("checker", &[])?;
/// let mut renderer = Renderer::new(&Gpu::open(None)?, &scene, [320, 180].into())?;
/// renderer.render(&scene.at(0.0, [320, 180].into()))?;
/// assert_eq!(renderer.read()?.len(), 320 * 180 * 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Renderer<'a> {
    gpu: Gpu,
    scene: &'a Scene,
    layouts: Layouts,
    /// Compiled when first drawn with.
    pipelines: HashMap<PipelineKey, wgpu::RenderPipeline>,
    /// The same, by all that they are compiled from. Thousands of materials share a few.
    variants: HashMap<Variant, wgpu::RenderPipeline>,
    meshes: Vec<MeshBuffers>,
    uploads: Uploads,
    materials: Vec<UniformGroup<MaterialUniform>>,
    views: Vec<UniformGroup<FrameUniform>>,
    instances: Option<wgpu::Buffer>,
    user_shaders: UserShaders,
    attachments: Attachments,
    /// Made when first asked for.
    tracer: Option<Tracer>,
}

/// All of a draw that its pipeline depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    material: usize,
    state: State,
    corners: usize,
}

impl PipelineKey {
    fn new(scene: &Scene, draw: &Draw) -> Self {
        let corners = scene.meshes()[draw.mesh].primitives.corners();
        Self { material: draw.material, state: draw.state, corners }
    }
}

impl<'a> Renderer<'a> {
    /// Uploads `scene`, to be drawn with the built-in materials.
    pub fn new(gpu: &Gpu, scene: &'a Scene, size: UVec2) -> Result<Self, GpuError> {
        Self::with_shader(gpu, scene, size, &shader_text())
    }

    /// Uploads `scene`, to be drawn with some variant of [`shader_text`].
    pub fn with_shader(
        gpu: &Gpu,
        scene: &'a Scene,
        size: UVec2,
        wgsl: &str,
    ) -> Result<Self, GpuError> {
        Self::build(gpu, scene, size, wgsl, Uploads::new())
    }

    /// As [`new`](Self::new) at this one's size, but the textures that `scene` shares with this one's,
    /// as two from one [`Loader`](assets::live::Loader) do, are not uploaded again.
    pub fn for_scene<'b>(&self, scene: &'b Scene) -> Result<Renderer<'b>, GpuError> {
        let addresses = scene.textures().map(|(_, texture)| resources::address(texture));
        let shared = addresses.filter_map(|it| Some((it, self.uploads.get(&it)?.clone())));
        let size = self.attachments.color.size();
        Renderer::build(&self.gpu, scene, size, &shader_text(), shared.collect())
    }

    fn build(
        gpu: &Gpu,
        scene: &'a Scene,
        size: UVec2,
        wgsl: &str,
        mut uploads: Uploads,
    ) -> Result<Self, GpuError> {
        gpu.checked(|| {
            let layouts = Layouts::new(gpu, scene, wgsl)?;
            Ok(Self {
                attachments: Attachments::new(gpu, size, scene.target())?,
                gpu: gpu.clone(),
                scene,
                pipelines: HashMap::new(),
                variants: HashMap::new(),
                meshes: scene
                    .meshes()
                    .iter()
                    .map(|mesh| MeshBuffers::new(gpu, mesh))
                    .collect::<Result<_, _>>()?,
                materials: resources::material_groups(gpu, scene, &layouts, &mut uploads)?,
                uploads,
                views: Vec::new(),
                instances: None,
                user_shaders: UserShaders::default(),
                tracer: None,
                layouts,
            })
        })
    }

    /// Makes it draw frames of this size from now on.
    pub fn resize(&mut self, size: UVec2) -> Result<(), GpuError> {
        if size != self.attachments.color.size() {
            let target = self.scene.target();
            self.attachments = self.gpu.checked(|| Attachments::new(&self.gpu, size, target))?;
        }
        Ok(())
    }

    /// Draws `list`, which must come from this renderer's scene, and waits until it is done.
    pub fn render(&mut self, list: &DrawList) -> Result<(), GpuError> {
        let gpu = self.gpu.clone();
        gpu.checked(|| {
            let instances = self.upload(list)?;
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            self.record(&mut encoder, list, &instances);
            gpu.queue.submit([encoder.finish()]);
            gpu.wait()
        })
    }

    /// The last frame: for each pixel, from the top row down, four bytes of sRGB with linear alpha,
    /// or four f16s if that is the scene's [target](assets::Target).
    pub fn read(&self) -> Result<Vec<u8>, GpuError> {
        self.gpu.checked(|| self.attachments.color.read(&self.gpu))
    }

    /// Writes all that changes from frame to frame, and gives the buffer of instances.
    fn upload(&mut self, list: &DrawList) -> Result<wgpu::Buffer, GpuError> {
        self.upload_uniforms(list)?;
        self.user_shaders.prepare(&self.gpu, self.scene, list)?;
        for (&index, mesh) in &list.posed {
            self.meshes[index].pose(&self.gpu, mesh)?;
        }
        self.upload_instances(bytemuck::cast_slice(&list.instances))
    }

    fn upload_uniforms(&mut self, list: &DrawList) -> Result<(), GpuError> {
        while self.views.len() < list.views.len() {
            self.views.push(UniformGroup::new(&self.gpu, &self.layouts.frame, &[])?);
        }
        for (group, view) in self.views.iter_mut().zip(&list.views) {
            group.update(&self.gpu, FrameUniform::new(list, view));
        }
        for (group, material) in self.materials.iter_mut().zip(self.scene.materials()) {
            group.update(&self.gpu, MaterialUniform::new(self.scene, list, material));
        }
        Ok(())
    }

    fn upload_instances(&mut self, bytes: &[u8]) -> Result<wgpu::Buffer, GpuError> {
        if let Some(buffer) =
            self.instances.as_ref().filter(|buffer| buffer.size() >= bytes.len() as u64)
        {
            self.gpu.queue.write_buffer(buffer, 0, bytes);
            return Ok(buffer.clone());
        }
        Ok(self
            .instances
            .insert(self.gpu.buffer(bytes, BufferUsages::VERTEX | BufferUsages::COPY_DST)?)
            .clone())
    }

    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        list: &DrawList,
        instances: &wgpu::Buffer,
    ) {
        let [r, g, b] = list.background.as_dvec3().to_array();
        let mut pass =
            self.attachments.begin(encoder, wgpu::Color { r, g, b, a: 1.0 }, list.clear_depth);
        for (index, draw) in list.draws.iter().enumerate() {
            let [start, end] = list.views[draw.view].scissor(list.size);
            pass.set_scissor_rect(start.x, start.y, end.x - start.x, end.y - start.y);
            if self.user_shaders.draw(&mut pass, index, draw, &self.meshes[draw.mesh], instances) {
                continue;
            }
            let key = PipelineKey::new(self.scene, draw);
            let compile = || {
                let variant = self.layouts.variant(self.scene, list, draw);
                let compile = || self.layouts.pipeline(&self.gpu, self.scene, list, draw);
                self.variants.entry(variant).or_insert_with(compile).clone()
            };
            pass.set_pipeline(self.pipelines.entry(key).or_insert_with(compile));
            pass.set_bind_group(0, &self.views[draw.view].group, &[]);
            pass.set_bind_group(1, &self.materials[draw.material].group, &[]);
            pass.set_vertex_buffer(0, instances.slice(..));
            self.meshes[draw.mesh].draw(
                &mut pass,
                &self.layouts.interfaces[draw.material].attributes,
                draw.instances.clone(),
            );
        }
    }
}
