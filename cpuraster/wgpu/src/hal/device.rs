//! The device, which makes everything else. An object is destroyed by being dropped.

use std::ops::Range;
use std::ptr::NonNull;
use std::time::Duration;

use super::types::*;
use super::version::{self, CreatedBuffer};
use super::wgpu::{hal, wgt};
use super::{groups, pipelines, shaders, textures};
use crate::resource::Memory;

type Result<T, Error = hal::DeviceError> = std::result::Result<T, Error>;

impl hal::Device for Device {
    type A = Api;

    unsafe fn create_buffer(&self, desc: &hal::BufferDescriptor) -> Result<CreatedBuffer> {
        Ok(version::created_buffer(Memory::new(&self.0.heap, desc.size)?))
    }

    /// The pointer stays valid, since wgpu submits no use of a buffer until it is unmapped.
    unsafe fn map_buffer(
        &self,
        buffer: &Buffer,
        range: hal::MemoryRange,
    ) -> Result<hal::BufferMapping> {
        let ptr = buffer.0.span(range).write(|bytes| NonNull::from(bytes).cast());
        Ok(hal::BufferMapping { ptr, is_coherent: true })
    }

    unsafe fn create_texture(&self, desc: &hal::TextureDescriptor) -> Result<Texture> {
        Ok(textures::texture(&self.0.heap, desc)?)
    }

    unsafe fn create_texture_view(
        &self,
        texture: &Texture,
        desc: &hal::TextureViewDescriptor,
    ) -> Result<TextureView> {
        Ok(textures::view(texture, desc))
    }

    unsafe fn create_sampler(&self, desc: &hal::SamplerDescriptor) -> Result<Sampler> {
        Ok(textures::sampler(desc))
    }

    unsafe fn create_command_encoder(
        &self,
        _: &hal::CommandEncoderDescriptor<Queue>,
    ) -> Result<CommandEncoder> {
        Ok(Object(Default::default()))
    }

    unsafe fn create_bind_group_layout(
        &self,
        desc: &hal::BindGroupLayoutDescriptor,
    ) -> Result<BindGroupLayout> {
        Ok(Object(desc.entries.to_vec()))
    }

    unsafe fn create_pipeline_layout(
        &self,
        _: &hal::PipelineLayoutDescriptor<BindGroupLayout>,
    ) -> Result<Empty> {
        Ok(Object(()))
    }

    unsafe fn create_bind_group(&self, desc: &groups::Descriptor) -> Result<BindGroup> {
        Ok(groups::bind_group(desc))
    }

    unsafe fn create_shader_module(
        &self,
        desc: &hal::ShaderModuleDescriptor,
        input: hal::ShaderInput,
    ) -> Result<ShaderModule, hal::ShaderError> {
        Ok(shaders::module(&self.0.shaders, desc.label, input))
    }

    unsafe fn create_render_pipeline(
        &self,
        desc: &pipelines::RenderDescriptor,
    ) -> Result<RenderPipeline, hal::PipelineError> {
        pipelines::render(&self.0.shaders, desc)
    }

    unsafe fn create_compute_pipeline(
        &self,
        desc: &pipelines::ComputeDescriptor,
    ) -> Result<ComputePipeline, hal::PipelineError> {
        pipelines::compute(&self.0.shaders, desc)
    }

    unsafe fn create_query_set(
        &self,
        desc: &wgt::QuerySetDescriptor<hal::Label>,
    ) -> Result<QuerySet> {
        Ok(Object(Memory::new(&self.0.heap, u64::from(desc.count) * hal::QUERY_SIZE)?))
    }

    unsafe fn create_fence(&self) -> Result<Fence> {
        Ok(Object(Default::default()))
    }

    unsafe fn get_fence_value(&self, fence: &Fence) -> Result<hal::FenceValue> {
        Ok(fence.0.value())
    }

    unsafe fn wait(
        &self,
        fence: &Fence,
        value: hal::FenceValue,
        timeout: Option<Duration>,
    ) -> Result<bool> {
        Ok(fence.0.wait(value, timeout.unwrap_or(Duration::MAX)))
    }

    unsafe fn start_graphics_debugger_capture(&self) -> bool {
        false
    }

    fn get_internal_counters(&self) -> wgt::HalCounters {
        wgt::HalCounters::default()
    }

    fn check_if_oom(&self) -> Result<()> {
        Ok(())
    }

    // There is nothing to do for these.

    unsafe fn add_raw_buffer(&self, _: &Buffer) {}
    unsafe fn add_raw_texture(&self, _: &Texture) {}
    unsafe fn unmap_buffer(&self, _: &Buffer) {}
    unsafe fn flush_mapped_ranges<I>(&self, _: &Buffer, _: I) {}
    unsafe fn invalidate_mapped_ranges<I>(&self, _: &Buffer, _: I) {}
    unsafe fn stop_graphics_debugger_capture(&self) {}
    unsafe fn destroy_acceleration_structure(&self, _: Empty) {}
    unsafe fn destroy_bind_group(&self, _: BindGroup) {}
    unsafe fn destroy_bind_group_layout(&self, _: BindGroupLayout) {}
    unsafe fn destroy_buffer(&self, _: Buffer) {}
    unsafe fn destroy_compute_pipeline(&self, _: ComputePipeline) {}
    unsafe fn destroy_fence(&self, _: Fence) {}
    unsafe fn destroy_pipeline_cache(&self, _: Empty) {}
    unsafe fn destroy_pipeline_layout(&self, _: Empty) {}
    unsafe fn destroy_query_set(&self, _: QuerySet) {}
    unsafe fn destroy_ray_tracing_pipeline(&self, _: Empty) {}
    unsafe fn destroy_render_pipeline(&self, _: RenderPipeline) {}
    unsafe fn destroy_sampler(&self, _: Sampler) {}
    unsafe fn destroy_shader_module(&self, _: ShaderModule) {}
    unsafe fn destroy_texture(&self, _: Texture) {}
    unsafe fn destroy_texture_view(&self, _: TextureView) {}

    never_called! {
        unsafe fn create_pipeline_cache(&Self, &hal::PipelineCacheDescriptor) -> Result<Empty, hal::PipelineCacheError>;
        unsafe fn create_ray_tracing_pipeline(
            &Self,
            &hal::RayTracingPipelineDescriptor<Empty, ShaderModule, Empty>
        ) -> Result<Empty, hal::PipelineError>;
        unsafe fn get_raytracing_pipeline_group_data(&Self, &Empty, Range<u32>) -> Result<Vec<u8>>;
        unsafe fn create_acceleration_structure(&Self, &hal::AccelerationStructureDescriptor) -> Result<Empty>;
        unsafe fn get_acceleration_structure_device_address(&Self, &Empty) -> u64;
        unsafe fn get_acceleration_structure_build_sizes(
            &Self,
            &hal::GetAccelerationStructureBuildSizesDescriptor<Buffer>
        ) -> hal::AccelerationStructureBuildSizes;
    }

    by_version! {
        30 => {
            fn tlas_instance_to_bytes(&self, _: hal::TlasInstance) -> Vec<u8> {
                not_offered("ray tracing")
            }
        }
        31 => {
            fn tlas_instance_to_bytes(&self, _: hal::TlasInstance, _: &mut Vec<u8>) {
                not_offered("ray tracing")
            }
        }
    }
}
