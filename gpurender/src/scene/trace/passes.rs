//! Drawing parts of a frame with the traced pipelines.

use std::collections::HashMap;
use std::ops::Range;

use assets::{DrawList, Primitives};
use texmath::glam::UVec2;
use wgpu::{BindingResource, BufferUsages};

use super::log::{self, Entry, Logged, Request};
use super::pipelines::{TraceOutput, Traced, Tracer};
use super::user;
use crate::GpuError;
use crate::scene::resources::Resources;
use crate::target::{DEPTH_FORMAT, RenderTarget};

/// The entries that a log holds at first: those of about a hundred fragments.
const INITIAL_CAPACITY: usize = 4096;

/// Some primitives of some instances of a draw.
#[derive(Clone)]
pub struct Part {
    pub draw: usize,
    pub instances: Range<u32>,
    pub primitives: Range<usize>,
}

/// A frame to trace.
pub struct Passes<'a> {
    pub tracer: &'a mut Tracer,
    pub resources: &'a Resources<'a>,
    pub list: &'a DrawList,
    pub instances: wgpu::Buffer,
    /// Bind groups that stand in for those of some materials.
    pub substitutes: HashMap<usize, wgpu::BindGroup>,
}

/// What one render pass of a trace draws, and where to.
struct TracePass<'a> {
    parts: &'a [Part],
    /// For each part.
    traced: Vec<Traced>,
    samples: u32,
    /// The pixel that is logged, if any is.
    pixel: Option<UVec2>,
    target: Option<&'a RenderTarget>,
    /// One for each part, which tells whether it is drawn.
    queries: Option<&'a wgpu::QuerySet>,
}

/// What a pass reads and writes.
struct Buffers {
    requests: wgpu::Buffer,
    log: wgpu::Buffer,
}

impl<'a> Passes<'a> {
    /// The fragments that `parts` make at a pixel.
    pub fn log(
        &mut self,
        parts: &[Part],
        pixel: UVec2,
        queries: Option<&wgpu::QuerySet>,
    ) -> Result<Vec<Logged>, GpuError> {
        let trace =
            TracePass { pixel: Some(pixel), queries, ..self.prepare(parts, &TraceOutput::Log)? };
        let mut capacity = INITIAL_CAPACITY;
        loop {
            let bytes = self.resources.gpu.read_buffer(&self.draw(&trace, capacity)?)?;
            let used = bytemuck::pod_read_unaligned::<u32>(&bytes[..4]) as usize;
            if used <= capacity {
                let entries: Vec<Entry> = bytemuck::pod_collect_to_vec(&bytes[log::HEADER_BYTES..]);
                let mut logged = log::read(&entries[..used], |part| &trace.traced[part].names);
                for Logged { part, fragment, .. } in &mut logged {
                    fragment.instance += self.first_instance(&parts[*part]);
                }
                return Ok(logged);
            }
            capacity = used;
        }
    }

    /// Draws the value of this name, or else the depth.
    pub fn picture(&mut self, name: Option<&str>, target: &RenderTarget) -> Result<(), GpuError> {
        let (parts, output) = (self.whole_draws(), TraceOutput::Picture(name.map(String::from)));
        let trace = TracePass { target: Some(target), ..self.prepare(&parts, &output)? };
        self.draw(&trace, 1).map(drop)
    }

    pub fn whole_draws(&self) -> Vec<Part> {
        let whole = |(index, draw): (usize, &assets::Draw)| Part {
            draw: index,
            instances: draw.instances.clone(),
            primitives: 0..self.primitives(index).count(),
        };
        self.list.draws.iter().enumerate().map(whole).collect()
    }

    /// The primitives of a draw: its mesh's, unless its shader makes its own.
    pub fn primitives(&self, draw: usize) -> &'a Primitives {
        let (scene, draw) = (self.resources.scene, &self.list.draws[draw]);
        let own = scene.materials()[draw.material].module().and_then(|it| it.primitives.as_ref());
        own.unwrap_or(&scene.meshes()[draw.mesh].primitives)
    }

    /// The instance that is number 0 to a part's shader.
    fn first_instance(&self, part: &Part) -> u32 {
        let draw = &self.list.draws[part.draw];
        self.resources.scene.materials()[draw.material].module().map_or(0, |_| draw.instances.start)
    }

    fn prepare<'b>(
        &mut self,
        parts: &'b [Part],
        output: &TraceOutput,
    ) -> Result<TracePass<'b>, GpuError> {
        let (resources, list) = (self.resources, self.list);
        let traced =
            |part: &Part| self.tracer.traced(resources, list, &list.draws[part.draw], output);
        let (traced, (_, samples)) =
            (parts.iter().map(traced).collect::<Result<_, _>>()?, output.outputs(resources));
        Ok(TracePass { parts, traced, samples, pixel: None, target: None, queries: None })
    }

    /// Returns the log, which holds `capacity` entries.
    fn draw(&self, trace: &TracePass, capacity: usize) -> Result<wgpu::Buffer, GpuError> {
        let (gpu, buffers) = (&self.resources.gpu, self.buffers(trace, capacity)?);
        let group = gpu.bind_group(&self.tracer.layout, buffers.of_part(0));
        let depth = RenderTarget::with_samples(gpu, self.list.size, DEPTH_FORMAT, trace.samples)?;
        let color = trace.target.map(|target| target.attachment(wgpu::Color::TRANSPARENT));

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(color.map(Some)),
            depth_stencil_attachment: Some(depth.depth_attachment(self.list.clear_depth)),
            occlusion_query_set: trace.queries,
            ..Default::default()
        });
        for (index, (part, traced)) in (0..).zip(trace.parts.iter().zip(&trace.traced)) {
            self.bind(&mut pass, (index, part), &traced.pipeline, &buffers, &group);
            trace.queries.inspect(|_| pass.begin_occlusion_query(index));
            self.draw_part(&mut pass, part, trace.pixel);
            trace.queries.inspect(|_| pass.end_occlusion_query());
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(buffers.log)
    }

    /// Sets the pipeline and all buffers. `group` is the built-in materials' view of `buffers`.
    fn bind(
        &self,
        pass: &mut wgpu::RenderPass,
        (index, part): (u32, &Part),
        pipeline: &wgpu::RenderPipeline,
        buffers: &Buffers,
        group: &wgpu::BindGroup,
    ) {
        let Resources { gpu, scene, layouts, meshes, views, materials, user_shaders, .. } =
            self.resources;
        let draw = &self.list.draws[part.draw];
        pass.set_pipeline(pipeline);
        if let Some(module) = scene.materials()[draw.material].module() {
            let added = user::BINDINGS.into_iter().zip(buffers.of_part(index));
            let added = added.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
            for (index, group) in
                user_shaders.groups(gpu, part.draw, module, pipeline, added.collect())
            {
                pass.set_bind_group(index, &group, &[]);
            }
            return user_shaders.bind_buffers(pass, draw, &meshes[draw.mesh], &self.instances);
        }
        let material = self.substitutes.get(&draw.material);
        pass.set_bind_group(0, &views[draw.view].group, &[]);
        pass.set_bind_group(1, material.unwrap_or(&materials[draw.material].group), &[]);
        pass.set_bind_group(2, group, &[index * size_of::<Request>() as u32]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        meshes[draw.mesh].bind(pass, &layouts.interfaces[draw.material].attributes);
    }

    fn draw_part(&self, pass: &mut wgpu::RenderPass, part: &Part, pixel: Option<UVec2>) {
        let view = &self.list.views[self.list.draws[part.draw].view];
        let [mut start, mut end] = view.scissor(self.list.size);
        if let Some(pixel) = pixel {
            // With a margin: Mesa 22.3 puts a scissor's edges between a pixel's samples.
            (start, end) = (start.max(pixel.saturating_sub(UVec2::ONE)), end.min(pixel + 2));
        }
        pass.set_scissor_rect(start.x, start.y, end.x - start.x, end.y - start.y);
        let (corners, first) = (self.primitives(part.draw).corners(), self.first_instance(part));
        let indices = [part.primitives.start, part.primitives.end].map(|at| (at * corners) as u32);
        let instances = part.instances.start - first..part.instances.end - first;
        pass.draw_indexed(indices[0]..indices[1], 0, instances);
    }

    /// A request for each part, and an empty log.
    fn buffers(&self, trace: &TracePass, capacity: usize) -> Result<Buffers, GpuError> {
        let gpu = &self.resources.gpu;
        let mut requests: Vec<Request> = bytemuck::zeroed_vec(trace.parts.len().max(1));
        for (index, (request, part)) in requests.iter_mut().zip(trace.parts).enumerate() {
            let primitives = self.primitives(part.draw);
            let first =
                primitives.indices().chunks(primitives.corners()).nth(part.primitives.start);
            let corner = |index| first.and_then(|first| first.get(index)).map_or(u32::MAX, |&i| i);
            (request.corners, request.part) = ([0, 1, 2].map(corner), index as u32);
            request.pixel = trace.pixel.unwrap_or_default().into();
            request.shown = trace.traced[index].shown;
        }
        let bytes = log::HEADER_BYTES + capacity * size_of::<Entry>();
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        GpuError::check_limit("a pixel's trace in bytes", bytes as u64, limit)?;
        Ok(Buffers {
            requests: gpu.buffer(&requests, BufferUsages::UNIFORM)?,
            log: gpu.buffer(&vec![0_u8; bytes], BufferUsages::STORAGE | BufferUsages::COPY_SRC)?,
        })
    }
}

impl Buffers {
    /// One part's request, and the log.
    fn of_part(&self, index: u32) -> [BindingResource<'_>; 2] {
        let bytes = size_of::<Request>() as u64;
        let (offset, size) = (u64::from(index) * bytes, wgpu::BufferSize::new(bytes));
        let request = wgpu::BufferBinding { buffer: &self.requests, offset, size };
        [BindingResource::Buffer(request), self.log.as_entire_binding()]
    }
}
