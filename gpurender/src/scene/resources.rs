//! All of a scene that is on the GPU, which drawing and tracing share.

use assets::{DrawList, Scene};
use wgpu::BufferUsages;

use super::materials::{UniformGroup, material_groups};
use super::mesh::MeshBuffers;
use super::pipeline::Layouts;
use super::textures::Uploads;
use super::uniforms::{FrameUniform, MaterialUniform};
use super::wgsl::UserShaders;
use crate::{Gpu, GpuError};

pub struct Resources<'a> {
    pub gpu: Gpu,
    pub scene: &'a Scene,
    pub layouts: Layouts,
    pub meshes: Vec<MeshBuffers>,
    pub uploads: Uploads,
    pub materials: Vec<UniformGroup<MaterialUniform>>,
    pub views: Vec<UniformGroup<FrameUniform>>,
    pub user_shaders: UserShaders,
    instances: Option<wgpu::Buffer>,
}

impl<'a> Resources<'a> {
    /// Uploads `scene`, except for the textures that are in `uploads` already.
    pub fn new(
        gpu: &Gpu,
        scene: &'a Scene,
        wgsl: &str,
        mut uploads: Uploads,
    ) -> Result<Self, GpuError> {
        let layouts = Layouts::new(gpu, scene, wgsl)?;
        let meshes = scene.meshes().iter().map(|mesh| MeshBuffers::new(gpu, mesh));
        Ok(Self {
            gpu: gpu.clone(),
            scene,
            meshes: meshes.collect::<Result<_, _>>()?,
            materials: material_groups(gpu, scene, &layouts, &mut uploads)?,
            layouts,
            uploads,
            views: Vec::new(),
            user_shaders: UserShaders::default(),
            instances: None,
        })
    }

    /// Writes all that changes from frame to frame, and gives the buffer of instances.
    pub fn upload(&mut self, list: &DrawList) -> Result<wgpu::Buffer, GpuError> {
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
}
