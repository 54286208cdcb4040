//! Uploading depth and stencil textures. WebGPU copies into few of them, so depths are drawn.

use texmath::{AnyTexture, Format, Texture2dArray, ViewDimension};
use wgpu::{TextureAspect, TextureUsages, TextureViewDimension};

use crate::{Experiment, Gpu, GpuError};

const WGSL: &str = "
@group(0) @binding(0) var depths: texture_2d<u32>;

@fragment
fn depth(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    return bitcast<f32>(textureLoad(depths, vec2u(position.xy), 0).x);
}";

/// A texture of this `descriptor` with the depths in `texture`, and any stencil beside them.
pub fn draw(
    gpu: &Gpu,
    texture: &AnyTexture,
    descriptor: &wgpu::TextureDescriptor,
) -> Result<wgpu::Texture, GpuError> {
    let usage = descriptor.usage | TextureUsages::RENDER_ATTACHMENT;
    let drawn = gpu.device.create_texture(&wgpu::TextureDescriptor { usage, ..*descriptor });
    let layers = texture
        .view(ViewDimension::D2Array, .., ..)
        .and_then(Texture2dArray::try_from)
        .map_err(GpuError::device)?;
    // As integers, since not every device can bind an `f32` texture as filterable.
    let bits = layers
        .to_format(Format::R32Float)
        .and_then(|depths| depths.reinterpret(Format::R32Uint))
        .map_err(GpuError::device)?;

    let (pipeline, mut encoder) =
        (pipeline(gpu, descriptor.format), gpu.device.create_command_encoder(&Default::default()));
    for level in 0..texture.level_count() {
        for layer in 0..texture.extent().z {
            let source: texmath::Texture2d =
                bits.view(level..=level, layer..=layer).map_err(GpuError::device)?;
            let source = gpu.texture(&source)?;
            let view = &drawn.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2),
                base_mip_level: level,
                mip_level_count: Some(1),
                base_array_layer: layer,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let stencil_ops = texture.format().has_stencil().then(Default::default);
            let depth_stencil_attachment = Some(wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Default::default()),
                stencil_ops,
            });
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                depth_stencil_attachment,
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            let resources = [wgpu::BindingResource::TextureView(&source)];
            pass.set_bind_group(
                0,
                &gpu.bind_group(&pipeline.get_bind_group_layout(0), resources),
                &[],
            );
            pass.draw(0..3, 0..1);
        }
    }
    gpu.queue.submit([encoder.finish()]);

    if texture.format().has_stencil() {
        let stencil = layers.to_format(Format::Stencil8).map_err(GpuError::device)?;
        for mip_level in 0..stencil.level_count() {
            let size = drawn.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
            let target = wgpu::TexelCopyTextureInfo {
                mip_level,
                aspect: TextureAspect::StencilOnly,
                ..drawn.as_image_copy()
            };
            let rows = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(size.width),
                rows_per_image: Some(size.height),
            };
            gpu.queue.write_texture(target, &stencil.level_bytes(mip_level), rows, size);
        }
    }
    Ok(drawn)
}

fn pipeline(gpu: &Gpu, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let depth = wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Always),
        stencil: Default::default(),
        bias: Default::default(),
    };
    let whole_target =
        Experiment { wgsl: WGSL, size: Default::default(), vertex_count: None, resources: &[] };
    whole_target.pipeline(gpu, &[], depth, 1)
}
