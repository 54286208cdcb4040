//! Small shaders that measure how the adapter behaves.

use texmath::glam::{UVec2, Vec4};
use wgpu::CompareFunction::{Always, Less};
use wgpu::TextureFormat;

use crate::target::{Attachments, DEPTH_FORMAT};
use crate::{Gpu, GpuError};

/// One draw into a cleared target, for probes and tests.
#[derive(Clone, Copy, Debug)]
pub struct Experiment<'a> {
    /// WGSL with one fragment entry point. Without a vertex entry point it covers the whole target.
    pub wgsl: &'a str,
    /// The size of the target.
    pub size: UVec2,
    /// How many vertices the shader's own vertex entry point makes, if it has one.
    pub vertex_count: Option<u32>,
    /// Group 0, from binding 0. The shader must use each.
    pub resources: &'a [wgpu::BindingResource<'a>],
}

const WHOLE_TARGET: &str = "
@vertex
fn whole_target(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.0, 1.0);
}";

impl Experiment<'_> {
    /// Four floats for each pixel. The shader returns them as `bitcast<vec4u>(…)`, since GL has
    /// no f32 targets.
    pub fn floats(&self, gpu: &Gpu) -> Result<Vec<Vec4>, GpuError> {
        let bytes = self.bytes(gpu, TextureFormat::Rgba32Uint)?;
        Ok(bytes.chunks_exact(size_of::<Vec4>()).map(bytemuck::pod_read_unaligned).collect())
    }

    /// The pixels of a target of `format`, as tightly packed rows.
    pub fn bytes(&self, gpu: &Gpu, format: TextureFormat) -> Result<Vec<u8>, GpuError> {
        self.draw(gpu, format, 1)
    }

    /// For each pixel, 255 times the mean red of its four samples. They take only depths below a half.
    pub fn coverage(&self, gpu: &Gpu) -> Result<Vec<u8>, GpuError> {
        self.draw(gpu, TextureFormat::R8Unorm, 4)
    }

    fn draw(&self, gpu: &Gpu, format: TextureFormat, samples: u32) -> Result<Vec<u8>, GpuError> {
        gpu.checked(|| {
            let attachments = Attachments::new(gpu, self.size, format, samples)?;
            let depth = wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(false),
                depth_compare: Some(if samples > 1 { Less } else { Always }),
                stencil: Default::default(),
                bias: Default::default(),
            };
            let pipeline = self.pipeline(gpu, &[Some(format.into())], depth, samples);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let mut pass = attachments.begin(&mut encoder, wgpu::Color::TRANSPARENT, 0.5);
            pass.set_pipeline(&pipeline);
            if !self.resources.is_empty() {
                let resources = self.resources.iter().cloned();
                pass.set_bind_group(
                    0,
                    &gpu.bind_group(&pipeline.get_bind_group_layout(0), resources),
                    &[],
                );
            }
            pass.draw(0..self.vertex_count.unwrap_or(3), 0..1);
            drop(pass);
            gpu.queue.submit([encoder.finish()]);
            attachments.color.read(gpu)
        })
    }

    pub(crate) fn pipeline(
        &self,
        gpu: &Gpu,
        targets: &[Option<wgpu::ColorTargetState>],
        depth: wgpu::DepthStencilState,
        samples: u32,
    ) -> wgpu::RenderPipeline {
        let vertex_stage = if self.vertex_count.is_none() { WHOLE_TARGET } else { "" };
        let source = wgpu::ShaderSource::Wgsl(format!("{}{vertex_stage}", self.wgsl).into());
        let module =
            &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("experiment"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: Some(depth),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
