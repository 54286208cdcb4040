//! What the adapter offers.

use texmath::raster::MAX_COLOR_TARGETS;
use texmath::{ColorSpace, Format, SampleType};

use super::wgpu::{hal, wgt};
use super::{formats, version};
use crate::command::{MAX_BIND_GROUPS, MAX_IMMEDIATE_BYTES};

pub fn features() -> wgt::Features {
    use wgt::Features as F;
    let webgpu = F::BGRA8UNORM_STORAGE
        | F::CLIP_DISTANCES
        | F::DEPTH_CLIP_CONTROL
        | F::DEPTH32FLOAT_STENCIL8
        | F::DUAL_SOURCE_BLENDING
        | F::FLOAT32_BLENDABLE
        | F::FLOAT32_FILTERABLE
        | F::IMMEDIATES
        | F::INDIRECT_FIRST_INSTANCE
        | F::PRIMITIVE_INDEX
        | F::RG11B10UFLOAT_RENDERABLE
        | F::SHADER_F16
        | F::TEXTURE_COMPRESSION_ASTC
        | F::TEXTURE_COMPRESSION_ASTC_SLICED_3D
        | F::TEXTURE_COMPRESSION_BC
        | F::TEXTURE_COMPRESSION_BC_SLICED_3D
        | F::TEXTURE_COMPRESSION_ETC2
        | F::TIMESTAMP_QUERY;
    let native = F::ADDRESS_MODE_CLAMP_TO_BORDER
        | F::ADDRESS_MODE_CLAMP_TO_ZERO
        | F::CLEAR_TEXTURE
        | F::MAPPABLE_PRIMARY_BUFFERS
        | F::MULTI_DRAW_INDIRECT_COUNT
        | F::POLYGON_MODE_LINE
        | F::POLYGON_MODE_POINT
        | F::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
        | F::TEXTURE_COMPRESSION_ASTC_HDR
        | F::TEXTURE_FORMAT_16BIT_NORM
        | F::TIMESTAMP_QUERY_INSIDE_ENCODERS;
    webgpu | native | version::FEATURES
}

pub fn limits() -> wgt::Limits {
    // Nothing here runs out of bindings, but programs size their arrays by these limits.
    const BINDINGS: u32 = 128;
    const BUFFER_BYTES: u64 = 1 << 31;
    wgt::Limits {
        max_texture_dimension_1d: 16_384,
        max_texture_dimension_2d: 16_384,
        max_texture_dimension_3d: 4096,
        max_texture_array_layers: 2048,
        max_bind_groups: MAX_BIND_GROUPS as u32,
        max_dynamic_uniform_buffers_per_pipeline_layout: BINDINGS,
        max_dynamic_storage_buffers_per_pipeline_layout: BINDINGS,
        max_sampled_textures_per_shader_stage: BINDINGS,
        max_samplers_per_shader_stage: BINDINGS,
        max_storage_buffers_per_shader_stage: BINDINGS,
        max_storage_textures_per_shader_stage: BINDINGS,
        max_uniform_buffers_per_shader_stage: BINDINGS,
        max_buffers_and_acceleration_structures_per_shader_stage: 3 * BINDINGS,
        max_buffer_size: BUFFER_BYTES,
        max_storage_buffer_binding_size: BUFFER_BYTES,
        min_uniform_buffer_offset_alignment: 32,
        min_storage_buffer_offset_alignment: 32,
        max_vertex_buffers: hal::MAX_VERTEX_BUFFERS as u32,
        max_vertex_attributes: 32,
        max_color_attachment_bytes_per_sample: 16 * MAX_COLOR_TARGETS as u32,
        max_compute_workgroup_storage_size: 32_768,
        max_compute_invocations_per_workgroup: 1024,
        max_compute_workgroup_size_x: 1024,
        max_compute_workgroup_size_y: 1024,
        max_compute_workgroup_size_z: 1024,
        max_immediate_size: MAX_IMMEDIATE_BYTES as u32,
        ..version::default_limits(BINDINGS)
    }
}

/// Any offset will do, and shaders check each access against the exact size of its binding.
pub const ALIGNMENTS: hal::Alignments = hal::Alignments {
    buffer_copy_offset: wgt::BufferSize::MIN,
    buffer_copy_pitch: wgt::BufferSize::MIN,
    uniform_bounds_check_alignment: wgt::BufferSize::MIN,
    raw_tlas_instance_size: 0,
    ray_tracing_scratch_buffer_alignment: 0,
    ray_tracing_pipeline_group_data_size: 0,
    ray_tracing_pipeline_group_data_alignment: 0,
    ray_tracing_pipeline_data_offset_alignment: 0,
};

pub fn of_format(format: wgt::TextureFormat) -> hal::TextureFormatCapabilities {
    use hal::TextureFormatCapabilities as Can;
    let Some(planes) = formats::planes(format) else { return Can::empty() };
    let (is_depth_or_stencil, format) = (format.is_depth_stencil_format(), *planes.first());
    let is_integer = matches!(format.sample_type(), SampleType::Uint | SampleType::Sint);

    let mut can = Can::SAMPLED | Can::COPY_SRC | Can::COPY_DST;
    can.set(Can::SAMPLED_LINEAR, !is_integer);
    if is_depth_or_stencil {
        can |= Can::DEPTH_STENCIL_ATTACHMENT | Can::MULTISAMPLE_X4;
    } else if !format.is_compressed() && format != Format::Rgb9e5Float {
        can |= Can::COLOR_ATTACHMENT | Can::MULTISAMPLE_X4;
        can.set(Can::COLOR_ATTACHMENT_BLEND | Can::MULTISAMPLE_RESOLVE, !is_integer);
        let storage = Can::STORAGE_READ_ONLY | Can::STORAGE_WRITE_ONLY | Can::STORAGE_READ_WRITE;
        can.set(storage, format.color_space() == ColorSpace::Linear);
    }
    can
}
