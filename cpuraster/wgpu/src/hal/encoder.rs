//! The command encoder.

use std::ops::Range;

use texmath::glam::{UVec2, Vec2};
use texmath::raster::Viewport;

use super::queries::{queries, query, timestamps};
use super::types::*;
use super::version::{GeometryBinding, bound_span};
use super::wgpu::{hal, wgt};
use super::{copies, state, targets};
use crate::command::{Command, Counts, IndexBuffer, Vertices, Workgroups};
use crate::resource::Span;

type Result<T> = std::result::Result<T, hal::DeviceError>;
type GroupData<'a> = hal::PipelineGroupData<'a, Buffer>;

impl hal::CommandEncoder for CommandEncoder {
    type A = Api;

    unsafe fn begin_encoding(&mut self, _: hal::Label) -> Result<()> {
        Ok(())
    }

    unsafe fn discard_encoding(&mut self) {
        self.0.finish();
    }

    unsafe fn end_encoding(&mut self) -> Result<CommandBuffer> {
        Ok(Object(self.0.finish()))
    }

    unsafe fn reset_all<I: Iterator<Item = CommandBuffer>>(&mut self, buffers: I) {
        buffers.for_each(drop);
    }

    unsafe fn clear_buffer(&mut self, buffer: &Buffer, range: hal::MemoryRange) {
        self.0.push(Command::Clear(buffer.0.span(range)));
    }

    unsafe fn copy_buffer_to_buffer<T>(&mut self, from: &Buffer, to: &Buffer, regions: T)
    where
        T: Iterator<Item = hal::BufferCopy>,
    {
        self.0.extend(regions.map(|copy| copies::between_buffers(from, to, copy)));
    }

    unsafe fn copy_texture_to_texture<T>(
        &mut self,
        from: &Texture,
        _: wgt::TextureUses,
        to: &Texture,
        regions: T,
    ) where
        T: Iterator<Item = hal::TextureCopy>,
    {
        self.0.extend(regions.flat_map(|copy| copies::between_textures(from, to, copy)));
    }

    unsafe fn copy_buffer_to_texture<T>(&mut self, from: &Buffer, to: &Texture, regions: T)
    where
        T: Iterator<Item = hal::BufferTextureCopy>,
    {
        self.0.extend(regions.map(|copy| copies::to_texture(from, to, &copy)));
    }

    unsafe fn copy_texture_to_buffer<T>(
        &mut self,
        from: &Texture,
        _: wgt::TextureUses,
        to: &Buffer,
        regions: T,
    ) where
        T: Iterator<Item = hal::BufferTextureCopy>,
    {
        self.0.extend(regions.map(|copy| copies::to_buffer(from, to, &copy)));
    }

    unsafe fn reset_queries(&mut self, set: &QuerySet, range: Range<u32>) {
        self.0.push(Command::Clear(queries(set, range)));
    }

    unsafe fn begin_query(&mut self, set: &QuerySet, index: u32) {
        self.0.push(Command::Clear(query(set, index)));
        self.0.state().occlusion_query = Some(query(set, index));
    }

    unsafe fn end_query(&mut self, _: &QuerySet, _: u32) {
        self.0.state().occlusion_query = None;
    }

    unsafe fn write_timestamp(&mut self, set: &QuerySet, index: u32) {
        self.0.push(Command::WriteTimestamp(query(set, index)));
    }

    /// Only pipeline statistics have another stride than that of one number.
    unsafe fn copy_query_results(
        &mut self,
        set: &QuerySet,
        range: Range<u32>,
        buffer: &Buffer,
        offset: u64,
        _stride: wgt::BufferSize,
    ) {
        let from = queries(set, range);
        let to = buffer.0.span(offset..offset + from.bytes.len() as u64);
        self.0.push(Command::CopyBytes { from, to });
    }

    unsafe fn set_bind_group(&mut self, _: &Empty, index: u32, group: &BindGroup, offsets: &[u32]) {
        self.0.set_bind_group(index as usize, group.0.clone(), offsets);
    }

    unsafe fn set_immediates(&mut self, _: &Empty, offset: u32, words: &[u32]) {
        self.0.set_immediates(offset as usize / size_of::<u32>(), words);
    }

    unsafe fn begin_compute_pass(&mut self, desc: &hal::ComputePassDescriptor<QuerySet>) {
        self.0.begin_pass(None, timestamps(&desc.timestamp_writes));
    }

    unsafe fn end_compute_pass(&mut self) {
        self.0.end_pass();
    }

    unsafe fn set_compute_pipeline(&mut self, pipeline: &ComputePipeline) {
        self.0.set_compute_pipeline(pipeline.0.clone());
    }

    unsafe fn dispatch_workgroups(&mut self, counts: [u32; 3]) {
        self.0.dispatch(Workgroups::Direct(counts));
    }

    unsafe fn dispatch_workgroups_indirect(&mut self, buffer: &Buffer, offset: u64) {
        self.0.dispatch(Workgroups::Indirect(rest(buffer, offset)));
    }

    unsafe fn begin_render_pass(
        &mut self,
        desc: &hal::RenderPassDescriptor<QuerySet, TextureView>,
    ) -> Result<()> {
        self.0.begin_pass(Some(targets::of_pass(desc)), timestamps(&desc.timestamp_writes));
        Ok(())
    }

    unsafe fn end_render_pass(&mut self) {
        self.0.end_pass();
    }

    unsafe fn set_render_pipeline(&mut self, pipeline: &RenderPipeline) {
        self.0.set_render_pipeline(pipeline.0.clone());
    }

    unsafe fn set_index_buffer(&mut self, binding: GeometryBinding, format: wgt::IndexFormat) {
        self.0.set_index_buffer(IndexBuffer {
            span: bound_span(&binding),
            format: state::index_format(format),
        });
    }

    unsafe fn set_vertex_buffer(&mut self, index: u32, binding: GeometryBinding) {
        self.0.set_vertex_buffer(index as usize, bound_span(&binding));
    }

    unsafe fn set_viewport(&mut self, rect: &hal::Rect<f32>, depth: Range<f32>) {
        let (origin, size) = (Vec2::new(rect.x, rect.y), Vec2::new(rect.w, rect.h));
        self.0.state().viewport = Some(Viewport { origin, size, depth: [depth.start, depth.end] });
    }

    unsafe fn set_scissor_rect(&mut self, rect: &hal::Rect<u32>) {
        let start = UVec2::new(rect.x, rect.y);
        self.0.state().scissor = Some([start, start + UVec2::new(rect.w, rect.h)]);
    }

    unsafe fn set_stencil_reference(&mut self, value: u32) {
        self.0.state().stencil_reference = value as u8;
    }

    unsafe fn set_blend_constants(&mut self, color: &[f32; 4]) {
        self.0.state().blend_constant = (*color).into();
    }

    unsafe fn draw(&mut self, first: u32, count: u32, first_instance: u32, instances: u32) {
        self.0.draw(Vertices::Direct(Counts {
            first,
            count,
            base_vertex: 0,
            first_instance,
            instances,
        }));
    }

    unsafe fn draw_indexed(
        &mut self,
        first: u32,
        count: u32,
        base_vertex: i32,
        first_instance: u32,
        instances: u32,
    ) {
        let counts = Counts { first, count, base_vertex, first_instance, instances };
        self.0.draw_indexed(Vertices::Direct(counts));
    }

    unsafe fn draw_indirect(&mut self, buffer: &Buffer, offset: u64, count: u32) {
        self.0.draw(indirect(buffer, offset, count, None));
    }

    unsafe fn draw_indexed_indirect(&mut self, buffer: &Buffer, offset: u64, count: u32) {
        self.0.draw_indexed(indirect(buffer, offset, count, None));
    }

    unsafe fn draw_indirect_count(
        &mut self,
        buffer: &Buffer,
        offset: u64,
        counts: &Buffer,
        count_offset: u64,
        max_count: u32,
    ) {
        self.0.draw(indirect(buffer, offset, max_count, Some(rest(counts, count_offset))));
    }

    unsafe fn draw_indexed_indirect_count(
        &mut self,
        buffer: &Buffer,
        offset: u64,
        counts: &Buffer,
        count_offset: u64,
        max_count: u32,
    ) {
        self.0.draw_indexed(indirect(buffer, offset, max_count, Some(rest(counts, count_offset))));
    }

    // There is nothing to do for these.

    unsafe fn transition_buffers<'a, T: Iterator<Item = hal::BufferBarrier<'a, Buffer>>>(
        &mut self,
        _: T,
    ) {
    }
    unsafe fn transition_textures<'a, T: Iterator<Item = hal::TextureBarrier<'a, Texture>>>(
        &mut self,
        _: T,
    ) {
    }
    unsafe fn insert_debug_marker(&mut self, _: &str) {}
    unsafe fn begin_debug_marker(&mut self, _: &str) {}
    unsafe fn end_debug_marker(&mut self) {}
    unsafe fn set_acceleration_structure_dependencies(_: &[&CommandBuffer], _: &[&Empty]) {}

    unsafe fn build_acceleration_structures<'a, T>(&mut self, _: u32, _: T)
    where
        Api: 'a,
        T: IntoIterator<Item = hal::BuildAccelerationStructureDescriptor<'a, Buffer, Empty>>,
    {
        not_offered("ray tracing")
    }

    never_called! {
        unsafe fn draw_mesh_tasks(&mut Self, u32, u32, u32);
        unsafe fn draw_mesh_tasks_indirect(&mut Self, &Buffer, u64, u32);
        unsafe fn draw_mesh_tasks_indirect_count(&mut Self, &Buffer, u64, &Buffer, u64, u32);
        unsafe fn begin_ray_tracing_pass(&mut Self, &hal::RayTracingPassDescriptor);
        unsafe fn end_ray_tracing_pass(&mut Self);
        unsafe fn set_ray_tracing_pipeline(&mut Self, &Empty);
        unsafe fn trace_rays(&mut Self, [u32; 3], GroupData, GroupData, GroupData);
        unsafe fn place_acceleration_structure_barrier(&mut Self, hal::AccelerationStructureBarrier);
        unsafe fn read_acceleration_structure_compact_size(&mut Self, &Empty, &Buffer);
        unsafe fn copy_acceleration_structure_to_acceleration_structure(
            &mut Self, &Empty, &Empty, wgt::AccelerationStructureCopy
        );
    }

    by_version! {
        30 => {}
        31 => {
            never_called! {
                unsafe fn trace_rays_indirect(&mut Self, &Buffer, u64, GroupData, GroupData, GroupData);
            }
        }
    }
}

/// The bytes of a `buffer` from `offset` on.
fn rest(buffer: &Buffer, offset: u64) -> Span {
    buffer.0.span(offset..u64::MAX)
}

fn indirect(buffer: &Buffer, offset: u64, max_count: u32, count: Option<Span>) -> Vertices {
    Vertices::Indirect { buffer: rest(buffer, offset), max_count, count }
}
