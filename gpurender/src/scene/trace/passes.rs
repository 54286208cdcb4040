//! Drawing parts of a frame with the traced pipelines.

use std::collections::HashMap;
use std::ops::Range;

use assets::{Draw, DrawList};
use texmath::glam::UVec2;
use wgpu::{BindingResource, BindingType, BufferBindingType, BufferUsages, ShaderStages};

use super::log::{self, Entry, Logged, Question};
use super::names::Names;
use crate::scene::Renderer;
use crate::scene::interface::Build;
use crate::scene::pipeline::{DEPTH_FORMAT, Layouts, Program, Variant, sample_count};
use crate::target::Target;
use crate::{Gpu, GpuError};

/// GL has no f32 targets, so values are drawn as their bits.
pub const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
/// The entries that a log first has room for: those of about a hundred fragments.
const FIRST_ROOM: usize = 4096;

/// The traced twin of a renderer's pipelines.
pub struct Tracer {
    pub names: Names,
    /// Whether fragments know their samples. wgpu's GLSL for `sample_mask` does not compile.
    pub has_masks: bool,
    layout: wgpu::BindGroupLayout,
    program: Program,
    /// Compiled when first drawn with: for a picture, and for a log.
    pipelines: HashMap<(Variant, bool), wgpu::RenderPipeline>,
}

/// Some primitives of some instances of a draw.
#[derive(Clone)]
pub struct Part {
    pub draw: usize,
    pub instances: Range<u32>,
    pub primitives: Range<usize>,
}

/// What a pass is for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// To log each fragment at a pixel. The queries, one for each part, tell which are drawn.
    Log { pixel: UVec2, queries: Option<&'a wgpu::QuerySet> },
    /// To draw one value of every pixel.
    Picture { shown: u32, target: &'a Target },
}

/// A frame to trace.
pub struct Passes<'a> {
    pub tracer: &'a mut Tracer,
    pub renderer: &'a Renderer<'a>,
    pub list: &'a DrawList,
    pub instances: wgpu::Buffer,
    /// Bind groups that stand in for those of some materials.
    pub substitutes: HashMap<usize, wgpu::BindGroup>,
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
        let groups = [&layouts.frame, &layouts.material, &layout];
        let has_masks = gpu.info.backend != wgpu::Backend::Gl;
        let build = Build::Traced { has_masks };
        let source = Program::source(&layouts.wgsl, &layouts.interfaces, &layouts.entry_ids, build);
        let program = Program::new(gpu, &groups, source);
        Self {
            names: Names::new(&layouts.wgsl),
            has_masks,
            layout,
            program,
            pipelines: HashMap::new(),
        }
    }
}

impl Passes<'_> {
    /// The fragments that `parts` make at a pixel.
    pub fn log(&mut self, parts: &[Part], purpose: Purpose) -> Result<Vec<Logged>, GpuError> {
        let mut room = FIRST_ROOM;
        loop {
            let bytes = self.renderer.gpu.read_buffer(&self.draw(parts, purpose, room)?)?;
            let used = bytemuck::pod_read_unaligned::<u32>(&bytes[..4]) as usize;
            if used <= room {
                let entries: Vec<Entry> = bytemuck::pod_collect_to_vec(&bytes[log::HEADER_BYTES..]);
                return Ok(log::read(&entries[..used], &self.tracer.names));
            }
            room = used;
        }
    }

    /// Draws `parts`, and returns their log, which has `room` for so many entries.
    pub fn draw(
        &mut self,
        parts: &[Part],
        purpose: Purpose,
        room: usize,
    ) -> Result<wgpu::Buffer, GpuError> {
        let gpu = &self.renderer.gpu;
        let (shown, pixel, color, queries, samples) = match purpose {
            Purpose::Log { pixel, queries } => {
                (log::LOG, pixel, None, queries, sample_count(self.renderer.scene.target()))
            }
            Purpose::Picture { shown, target } => (shown, UVec2::ZERO, Some(target), None, 1),
        };
        let (group, log) = self.bind(parts, shown, pixel, room)?;
        let depth = Target::with_samples(gpu, self.list.size, DEPTH_FORMAT, samples)?;
        let color = color.map(|target| target.attachment(wgpu::Color::TRANSPARENT));

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(color.map(Some)),
            depth_stencil_attachment: Some(depth.depth_attachment(self.list.clear_depth)),
            occlusion_query_set: queries,
            ..Default::default()
        });
        for (index, part) in (0..).zip(parts) {
            let draw = &self.list.draws[part.draw];
            pass.set_pipeline(self.pipeline(draw, shown != log::LOG, samples));
            pass.set_bind_group(2, &group, &[index * size_of::<Question>() as u32]);
            queries.inspect(|_| pass.begin_occlusion_query(index));
            self.draw_part(&mut pass, part, purpose);
            queries.inspect(|_| pass.end_occlusion_query());
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(log)
    }

    fn draw_part(&self, pass: &mut wgpu::RenderPass, part: &Part, purpose: Purpose) {
        let (renderer, draw) = (self.renderer, &self.list.draws[part.draw]);
        let [mut start, mut end] = self.list.views[draw.view].scissor(self.list.size);
        if let Purpose::Log { pixel, .. } = purpose {
            // With a margin: Mesa 22.3 puts a scissor's edges between a pixel's samples.
            (start, end) = (start.max(pixel.saturating_sub(UVec2::ONE)), end.min(pixel + 2));
        }
        let material = self.substitutes.get(&draw.material);
        pass.set_scissor_rect(start.x, start.y, end.x - start.x, end.y - start.y);
        pass.set_bind_group(0, &renderer.views[draw.view].group, &[]);
        pass.set_bind_group(1, material.unwrap_or(&renderer.materials[draw.material].group), &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        let attributes = &renderer.layouts.interfaces[draw.material].attributes;
        renderer.meshes[draw.mesh].bind(pass, attributes);
        let corners = renderer.scene.meshes()[draw.mesh].primitives.corners();
        let [first, end] =
            [part.primitives.start, part.primitives.end].map(|each| (each * corners) as u32);
        pass.draw_indexed(first..end, 0, part.instances.clone());
    }

    fn pipeline(&mut self, draw: &Draw, is_picture: bool, samples: u32) -> &wgpu::RenderPipeline {
        let Renderer { gpu, scene, layouts, .. } = self.renderer;
        let Tracer { program, pipelines, .. } = self.tracer;
        pipelines.entry((layouts.variant(scene, self.list, draw), is_picture)).or_insert_with(
            || {
                let targets = Vec::from_iter(is_picture.then(|| Some(PICTURE_FORMAT.into())));
                layouts.pipeline_of(gpu, scene, self.list, draw, (program, &targets, samples))
            },
        )
    }

    /// A question for each part, and an empty log.
    fn bind(
        &self,
        parts: &[Part],
        shown: u32,
        pixel: UVec2,
        room: usize,
    ) -> Result<(wgpu::BindGroup, wgpu::Buffer), GpuError> {
        let Renderer { gpu, scene, .. } = self.renderer;
        let mut questions = vec![bytemuck::Zeroable::zeroed(); parts.len().max(1)];
        for (index, (question, part)) in (0..).zip(questions.iter_mut().zip(parts)) {
            let primitives = &scene.meshes()[self.list.draws[part.draw].mesh].primitives;
            let first =
                primitives.indices().chunks(primitives.corners()).nth(part.primitives.start);
            let corner = |index| first.and_then(|first| first.get(index)).map_or(u32::MAX, |&i| i);
            *question = Question {
                corners: [0, 1, 2].map(corner),
                part: index,
                pixel: pixel.into(),
                shown,
                ..*question
            };
        }
        let questions = gpu.buffer(&questions, BufferUsages::UNIFORM)?;
        let bytes = log::HEADER_BYTES + room * size_of::<Entry>();
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        GpuError::check_limit("a pixel's trace in bytes", bytes as u64, limit)?;
        let log = gpu.buffer(&vec![0_u8; bytes], BufferUsages::STORAGE | BufferUsages::COPY_SRC)?;
        let size = wgpu::BufferSize::new(size_of::<Question>() as u64);
        let one =
            BindingResource::Buffer(wgpu::BufferBinding { buffer: &questions, offset: 0, size });
        Ok((gpu.bind_group(&self.tracer.layout, [one, log.as_entire_binding()]), log))
    }
}
