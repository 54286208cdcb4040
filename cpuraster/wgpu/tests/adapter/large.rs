//! Programs that are large, and must run all the same.

use wgpu::*;

use crate::gpu::{self, Gpu};
use crate::output::Tolerance;
use crate::read;

#[test]
fn a_buffer_may_be_an_array_of_millions() {
    let gpu = Gpu::cpuraster();
    let cells = gpu.zeroed(2048 * 2048);
    let source = "@group(0) @binding(0) var<storage, read_write> cells: array<u32, 2048 * 2048>;
        @compute @workgroup_size(2) fn kernel(@builtin(local_invocation_index) lane: u32) {
            cells[lane * (2048 * 2048 - 1)] = 5 + lane;
        }";
    gpu.dispatch(source, &[cells.as_entire_binding()]);
    let cells = read::words(&gpu, &cells);
    assert_eq!([cells[0], cells[1], cells[cells.len() - 1]], [5, 0, 6]);
}

#[test]
fn a_long_list_keeps_the_order_and_the_numbers_of_its_primitives() {
    const TRIANGLES: u32 = 5_000_000;
    let gpu = Gpu::cpuraster();
    // Each instance's first triangle covers the left pixel. The first instance's last one covers both.
    let source = format!(
        "enable primitive_index;
        struct Corner {{ @builtin(position) position: vec4f, @location(0) @interpolate(flat) instance: u32 }}
        @vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {{
            let right = select(select(-1.0, 0.0, index < 3), 3.0, index / 3 == {TRIANGLES} - 1 && instance == 0);
            return Corner(vec4f(array(vec2f(-1, -9), vec2f(-1, 9), vec2f(right, 0))[index % 3], 0, 1), instance);
        }}
        @fragment fn fragment(corner: Corner, @builtin(primitive_index) primitive: u32) -> @location(0) vec2u {{
            return vec2u(corner.instance, primitive);
        }}"
    );
    let (module, targets) = (gpu.shader(&source), [Some(TextureFormat::Rg32Uint.into())]);
    let texture = gpu.device.create_texture(&gpu::target(TextureFormat::Rg32Uint, [2, 1], 1));
    gpu.submit(|encoder| {
        let mut pass = gpu::pass_over(encoder, &texture.create_view(&Default::default()));
        pass.set_pipeline(&gpu.device.create_render_pipeline(&gpu::pipeline(&module, &targets)));
        pass.draw(0..3 * TRIANGLES, 0..2);
    });
    let texels = read::texels(&gpu, "", &texture, TextureAspect::All, Tolerance::Exact).remove(0);
    assert_eq!(texels.words, [1, 0, 0, 1, 0, TRIANGLES - 1, 0, 1]);
}

#[test]
fn one_layer_is_sampled_from_an_array_that_is_too_large_to_decode() {
    let gpu = Gpu::cpuraster();
    let (texture, result) = (gpu.device.create_texture(&huge_array()), gpu.zeroed(1));
    let source = "@group(0) @binding(0) var layer: texture_2d<f32>;
        @group(0) @binding(1) var<storage, read_write> result: f32;
        @compute @workgroup_size(1) fn kernel() { result = textureLoad(layer, vec2(0), 0).a; }";
    let view = texture.create_view(&gpu::subresource(0, 200));
    gpu.dispatch(source, &[BindingResource::TextureView(&view), result.as_entire_binding()]);
    assert_eq!(read::words(&gpu, &result), [1.0_f32.to_bits()]);
}

/// 512 MiB of blocks, which are 8 GiB to the sampler.
pub fn huge_array() -> TextureDescriptor<'static> {
    let mut descriptor = gpu::target(TextureFormat::Bc1RgbaUnormSrgb, [2048; 2], 1);
    (descriptor.size.depth_or_array_layers, descriptor.usage) =
        (256, TextureUsages::TEXTURE_BINDING);
    descriptor
}
