//! What the probes share: choosing inputs, evaluating WGSL on them, and padding the worst error.

use gpurender::wgpu::BindingResource;
use gpurender::{Experiment, Gpu, GpuError};
use texmath::glam::{DVec4, UVec2, Vec4};
use texmath::{Dimension, Format, Sampler, Texture, Texture2d, ViewDimension};

/// A probe tries some thousands of cases and a frame has millions, so the worst error that a probe
/// sees is a little short of the worst there is.
pub const PADDING: f32 = 1.125;

/// The largest of `errors`, at least 0, and an eighth more. NaN stays NaN.
pub fn pad(errors: impl IntoIterator<Item = f64>) -> f32 {
    (errors
        .into_iter()
        .fold(0.0, |worst, error| if error > worst || error.is_nan() { error } else { worst })
        * f64::from(PADDING)) as f32
}

/// `count` points spread evenly over the unit hypercube, by steps of four independent irrationals.
pub fn spread(count: u32) -> impl Iterator<Item = Vec4> {
    let step = DVec4::new(2.0, 3.0, 5.0, 7.0).map(f64::sqrt);
    (1..=count).map(move |index| (step * f64::from(index)).fract().as_vec4())
}

/// The value of a WGSL `expression` of type `vec4f` for each `input`, a multiple of 128 in number.
///
/// Each input is given to a whole 2×2 quad, in which `corner` runs from (0, 0) to (1, 1). The result is
/// that of the last pixel, which is furthest from the first that drivers often work from. With a
/// texture, the expression must use both `map` and `filtering`.
pub fn evaluate<D: Dimension>(
    gpu: &Gpu,
    expression: &str,
    inputs: &[Vec4],
    texture: Option<(&Texture<D>, Sampler)>,
) -> Result<Vec<Vec4>, GpuError> {
    const ACROSS: usize = 128;
    let wgsl = format!(
        "@group(0) @binding(0) var inputs: texture_2d<f32>;
        @group(0) @binding(1) var map: texture_{kind}<f32>;
        @group(0) @binding(2) var filtering: sampler;

        @fragment
        fn probe(@builtin(position) position: vec4f) -> @location(0) vec4u {{
            let pixel = vec2u(position.xy);
            let input = textureLoad(inputs, pixel / 2u, 0);
            let corner = vec2f(pixel % 2u);
            return bitcast<vec4u>({expression});
        }}",
        kind = if D::VIEW_DIMENSION == ViewDimension::Cube { "cube" } else { "2d" },
    );
    // A texture, since Mesa 22.3 reads a storage buffer as zero in helper lanes.
    let rows = UVec2::new(ACROSS as u32, (inputs.len() / ACROSS) as u32);
    let table = Texture2d::new(rows.x, rows.y, Format::Rgba32Float, bytemuck::cast_slice(inputs));
    let table = gpu.texture(&table.expect("the inputs fill whole rows"))?;
    let map = texture
        .map(|(texture, sampler)| Ok::<_, GpuError>((gpu.texture(texture)?, gpu.sampler(&sampler))))
        .transpose()?;
    let mut resources = vec![BindingResource::TextureView(&table)];
    if let Some((view, sampler)) = &map {
        resources.extend([BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
    }

    let size = rows * 2;
    let pixels =
        Experiment { wgsl: &wgsl, size, vertex_count: None, resources: &resources }.floats(gpu)?;
    Ok((0..inputs.len())
        .map(|index| pixels[(index / ACROSS * 2 + 1) * ACROSS * 2 + index % ACROSS * 2 + 1])
        .collect())
}

/// The sRGB encoding of a linear value, from 0 to 255 and unrounded.
pub fn srgb_value(linear: f64) -> f64 {
    255.0
        * if linear <= 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
