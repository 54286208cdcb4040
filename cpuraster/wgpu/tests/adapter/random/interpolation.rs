//! Varyings and the fragment's position, with and without perspective, at centres and at samples.
//!
//! Corners are on a grid that every rasterizer keeps, and no triangle is thin. WebGPU does not say
//! where the centroid of a partly covered pixel is, so centroids are used with one sample only.

use wgpu::*;

use crate::gpu::{self, Gpu};
use crate::output::{Output, Tolerance};
use crate::random::dice::Dice;
use crate::read;

/// One rounding to `f16`. The errors of `f32` arithmetic are a thousand times smaller.
const TOLERANCE: Tolerance = Tolerance::StepsAtOne(FORMAT, 1);
const FORMAT: TextureFormat = TextureFormat::Rgba16Float;

pub fn program(gpu: &Gpu, dice: &mut Dice) -> Vec<Output> {
    let size = [(); 2].map(|()| dice.whole(24..=150));
    let count = dice.pick(&[1, 4]);
    let per_sample = if dice.spares_old_lavapipe { "center" } else { "sample" };
    let sampling = dice.pick(&["center", if count == 1 { "centroid" } else { per_sample }]);
    dice.note("size, samples and sampling", (size, count, sampling));
    let vertices = dice.list(1..=6, |dice| triangle(dice, size)).concat();

    // Devices disagree on the position of a fragment that is shaded for each sample.
    let from_position = if sampling == "sample" { "in.linear.zw" } else { "in.position.zw" };
    let module = gpu.shader(&format!(
        "struct Varyings {{
            @builtin(position) position: vec4f,
            @location(0) @interpolate(perspective, {sampling}) perspective: vec4f,
            @location(3) @interpolate(linear, {sampling}) linear: vec4f,
        }}

        @vertex fn vertex(@builtin(vertex_index) index: u32, @location(0) position: vec4f) -> Varyings {{
            return Varyings(position, fractions(index, 64u), fractions(~index, 64u));
        }}

        @fragment fn fragment(in: Varyings) -> @location(0) vec4f {{
            let slopes = vec2f(dpdx(in.linear.x), dpdy(in.linear.y));
            return vec4f(in.perspective.x, in.linear.y + slopes.x - slopes.y, {from_position});
        }}"
    ));
    let targets = [Some(FORMAT.into())];
    let buffers = [Some(VertexBufferLayout {
        array_stride: 16,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x4],
    })];
    let mut descriptor = gpu::pipeline(&module, &targets);
    descriptor.vertex.buffers = &buffers;
    descriptor.multisample.count = count;

    let texture = gpu.device.create_texture(&gpu::target(FORMAT, size, count));
    gpu.submit(|encoder| {
        let mut pass = gpu::pass_over(encoder, &texture.create_view(&Default::default()));
        pass.set_pipeline(&gpu.device.create_render_pipeline(&descriptor));
        pass.set_vertex_buffer(0, gpu.buffer(&vertices).slice(..));
        pass.draw(0..vertices.len() as u32, 0..1);
    });
    read::texels(gpu, "the target", &texture, TextureAspect::All, TOLERANCE)
}

/// Clip positions inside the target.
fn triangle(dice: &mut Dice, size: [u32; 2]) -> [[f32; 4]; 3] {
    loop {
        let corners @ [a, b, c] =
            [(); 3].map(|()| size.map(|side| dice.whole(16..=(side - 1) * 16) as f32 / 16.0));
        let twice_area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        if twice_area.abs() * 8.0 > (size[0] * size[1]) as f32 {
            return corners.map(|[x, y]| {
                let (z, w) = (dice.number(0.1, 0.9), dice.number(1.0, 3.0));
                [x / size[0] as f32 * 2.0 - 1.0, 1.0 - y / size[1] as f32 * 2.0, z, 1.0]
                    .map(|value| value * w)
            });
        }
    }
}
