//! Reading resources back.

use wgpu::*;

use crate::formats;
use crate::gpu::Gpu;
use crate::output::{Output, Tolerance};

pub fn words(gpu: &Gpu, buffer: &Buffer) -> Vec<u32> {
    let staging = gpu.device.create_buffer(&BufferDescriptor {
        label: None,
        size: buffer.size(),
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    gpu.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size()));
    staging.map_async(MapMode::Read, .., Result::unwrap);
    gpu.device.poll(PollType::wait_indefinitely()).unwrap();
    bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).unwrap())
}

/// The bytes of every level of one aspect, by a copy.
pub fn bytes(gpu: &Gpu, name: &str, texture: &Texture, aspect: TextureAspect) -> Vec<Output> {
    let format = texture.format();
    let (block_width, block_height) = format.block_dimensions();
    let level = |mip_level| {
        let size =
            texture.size().mip_level_size(mip_level, texture.dimension()).physical_size(format);
        let row = size.width / block_width * format.block_copy_size(Some(aspect)).unwrap();
        let (row, rows) =
            (row.next_multiple_of(COPY_BYTES_PER_ROW_ALIGNMENT), size.height / block_height);
        let buffer = gpu.zeroed(row / 4 * rows * size.depth_or_array_layers);
        let source = TexelCopyTextureInfo { mip_level, aspect, ..texture.as_image_copy() };
        let layout = TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(row),
            rows_per_image: Some(rows),
        };
        gpu.submit(|encoder| {
            encoder.copy_texture_to_buffer(
                source,
                TexelCopyBufferInfo { buffer: &buffer, layout },
                size,
            )
        });
        Output {
            name: format!("{name} ({format:?}, {aspect:?}, level {mip_level})"),
            axes: vec![("word", row / 4), ("row", rows), ("layer", size.depth_or_array_layers)],
            words: words(gpu, &buffer),
            tolerance: Tolerance::Exact,
        }
    };
    (0..texture.mip_level_count()).map(level).collect()
}

/// The texels of every level of one aspect, by loads in a shader. No copy reaches samples, or 24-bit depth.
pub fn texels(
    gpu: &Gpu,
    name: &str,
    texture: &Texture,
    aspect: TextureAspect,
    tolerance: Tolerance,
) -> Vec<Output> {
    let (dimension, source) = loader(texture, aspect);
    let kernel = gpu.kernel(&source);
    let level = |level| {
        let view = texture.create_view(&TextureViewDescriptor {
            dimension: Some(dimension),
            aspect,
            base_mip_level: level,
            mip_level_count: Some(1),
            ..Default::default()
        });
        let Extent3d { width, height, depth_or_array_layers } =
            texture.size().mip_level_size(level, texture.dimension());
        let planes = depth_or_array_layers * texture.sample_count();
        let buffer = gpu.zeroed(4 * width * height * planes);
        let resources = [BindingResource::TextureView(&view), buffer.as_entire_binding()];
        gpu.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&kernel);
            pass.set_bind_group(
                0,
                &gpu.bind_group(&kernel.get_bind_group_layout(0), &resources),
                &[],
            );
            pass.dispatch_workgroups(width.div_ceil(8), height.div_ceil(8), planes);
        });
        let plane = if texture.sample_count() > 1 { "sample" } else { "layer" };
        Output {
            name: format!("{name} ({:?}, {aspect:?}, level {level})", texture.format()),
            axes: vec![("channel", 4), ("x", width), ("y", height), (plane, planes)],
            words: words(gpu, &buffer),
            tolerance,
        }
    };
    (0..texture.mip_level_count()).map(level).collect()
}

/// A kernel that loads each texel of a view into a buffer, and the dimension of that view.
fn loader(texture: &Texture, aspect: TextureAspect) -> (TextureViewDimension, String) {
    let (dimension, shape, arguments) = match texture.dimension() {
        _ if texture.sample_count() > 1 => {
            (TextureViewDimension::D2, "multisampled_2d", "id.xy, id.z")
        }
        TextureDimension::D1 => (TextureViewDimension::D1, "1d", "id.x, 0"),
        TextureDimension::D2 => (TextureViewDimension::D2Array, "2d_array", "id.xy, id.z, 0"),
        TextureDimension::D3 => (TextureViewDimension::D3, "3d", "id, 0"),
    };
    let scalar = formats::scalar(texture.format().aspect_specific_format(aspect).unwrap());
    let load = format!("textureLoad(image, {arguments})");
    let (image, texel) = match aspect {
        TextureAspect::DepthOnly => (format!("texture_depth_{shape}"), format!("vec4f({load})")),
        // WebGPU leaves the other channels of a stencil texel open.
        TextureAspect::StencilOnly => (format!("texture_{shape}<u32>"), format!("{load}.xxxx")),
        _ => (format!("texture_{shape}<{scalar}>"), load),
    };
    let size = if shape == "1d" {
        "vec2u(textureDimensions(image), 1)"
    } else {
        "textureDimensions(image).xy"
    };
    let source = format!(
        "@group(0) @binding(0) var image: {image};
        @group(0) @binding(1) var<storage, read_write> texels: array<vec4<{scalar}>>;

        @compute @workgroup_size(8, 8) fn load(@builtin(global_invocation_id) id: vec3u) {{
            let size = {size};
            if all(id.xy < size) {{
                texels[(id.z * size.y + id.y) * size.x + id.x] = {texel};
            }}
        }}"
    );
    (dimension, source)
}
