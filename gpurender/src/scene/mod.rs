//! Drawing a scene. Everything is uploaded and compiled once; a frame writes two buffers and draws.

mod pipeline;
mod resources;
mod shader;

use std::collections::HashMap;

use assets::material::Faces;
use assets::{DrawList, Scene};
use texmath::glam::UVec2;
use wgpu::BufferUsages;

use self::pipeline::{COLOR_FORMAT, DEPTH_FORMAT, Layouts};
use self::resources::MeshBuffers;
use self::shader::FrameUniform;
pub use self::shader::shader_text;
use crate::target::Target;
use crate::{Gpu, GpuError};

/// Draws one scene at one size.
///
/// ```
/// use gpurender::{Gpu, Renderer};
///
/// let scene = assets::Scene::load("checker", &[])?;
/// let mut renderer = Renderer::new(&Gpu::open(None)?, &scene, [320, 180].into())?;
/// renderer.render(&scene.at(0.0, 320.0 / 180.0))?;
/// assert_eq!(renderer.read()?.len(), 320 * 180 * 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Renderer<'a> {
    gpu: Gpu,
    scene: &'a Scene,
    layouts: Layouts,
    /// By material. Compiled when first drawn with.
    pipelines: HashMap<(usize, Faces), wgpu::RenderPipeline>,
    meshes: Vec<MeshBuffers>,
    materials: Vec<wgpu::BindGroup>,
    frame_uniform: wgpu::Buffer,
    frame_group: wgpu::BindGroup,
    instances: Option<wgpu::Buffer>,
    color: Target,
    depth: Target,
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
        gpu.checked(|| {
            let layouts = Layouts::new(gpu, wgsl);
            let frame_uniform = gpu.buffer(
                &[FrameUniform::default()],
                BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            )?;
            Ok(Self {
                color: Target::new(gpu, size, COLOR_FORMAT)?,
                depth: Target::new(gpu, size, DEPTH_FORMAT)?,
                gpu: gpu.clone(),
                scene,
                pipelines: HashMap::new(),
                meshes: scene
                    .meshes()
                    .iter()
                    .map(|mesh| MeshBuffers::new(gpu, mesh))
                    .collect::<Result<_, _>>()?,
                materials: resources::material_groups(gpu, scene, &layouts.material)?,
                frame_group: gpu.bind_group(&layouts.frame, [frame_uniform.as_entire_binding()]),
                frame_uniform,
                instances: None,
                layouts,
            })
        })
    }

    /// Draws `list`, which must come from this renderer's scene, and waits until it is done.
    pub fn render(&mut self, list: &DrawList) -> Result<(), GpuError> {
        let gpu = self.gpu.clone();
        gpu.checked(|| {
            gpu.queue.write_buffer(
                &self.frame_uniform,
                0,
                bytemuck::bytes_of(&FrameUniform::new(list)),
            );
            let instances = self.upload_instances(bytemuck::cast_slice(&list.instances))?;
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            self.record(&mut encoder, list, &instances);
            gpu.queue.submit([encoder.finish()]);
            gpu.wait()
        })
    }

    /// The last frame: four bytes for each pixel, sRGB with linear alpha, top row first.
    pub fn read(&self) -> Result<Vec<u8>, GpuError> {
        self.gpu.checked(|| self.color.read(&self.gpu))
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
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(self.color.attachment(wgpu::Color { r, g, b, a: 1.0 }))],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth.view,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.frame_group, &[]);
        for draw in &list.draws {
            let material = &self.scene.materials()[draw.material];
            let compile = || self.layouts.pipeline(&self.gpu, self.scene, material, draw.faces);
            pass.set_pipeline(
                self.pipelines.entry((draw.material, draw.faces)).or_insert_with(compile),
            );
            pass.set_bind_group(1, &self.materials[draw.material], &[]);
            pass.set_vertex_buffer(0, instances.slice(..));
            self.meshes[draw.mesh].draw(&mut pass, draw.instances.clone());
        }
    }
}
