//! Hard edges, and smaa, whose shaders are GLSL.

use image::RgbaImage;
use smaa::{SmaaMode, SmaaTarget};
use wgpu::*;

use crate::gpu::{Gpu, SIZE};

const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

pub fn plain(gpu: &Gpu) -> RgbaImage {
    let target = gpu.target(FORMAT);
    draw(gpu, &target);
    gpu.read(&target)
}

pub fn antialiased(gpu: &Gpu) -> RgbaImage {
    let (Gpu { device, queue, .. }, target) = (gpu, gpu.target(FORMAT));
    let mut smaa = SmaaTarget::new(device, queue, SIZE[0], SIZE[1], FORMAT, SmaaMode::Smaa1X);
    let frame = smaa.start_frame(device, queue, &target);
    draw(gpu, &frame);
    frame.resolve();
    gpu.read(&target)
}

pub fn draw(gpu: &Gpu, target: &TextureView) {
    let module = &gpu.device.create_shader_module(include_wgsl!("triangles.wgsl"));
    let targets = &[Some(target.texture().format().into())];
    let pipeline = gpu.device.create_render_pipeline(&RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        multiview_mask: None,
        cache: None,
    });
    gpu.pass(target, None, |pass| {
        pass.set_pipeline(&pipeline);
        pass.draw(0..3, 0..12);
    });
}
