//! Probes of the rasterizer and of the output.

use gpurender::wgpu::TextureFormat;
use gpurender::{Experiment, Gpu, GpuError};
use texmath::glam::{UVec2, Vec4};

use super::evaluate::{pad, spread, srgb_value};

/// How far snapping moves a vertex: the furthest that an edge can be from a pixel's centre, and still
/// put that centre on the wrong side.
pub fn snap(gpu: &Gpu) -> Result<f32, GpuError> {
    const ROWS: u32 = 512;
    // Pairs of rows have an edge to either side of the centre, sixteen pairs to a halving.
    let offset = |row: u32| 0.25 * (-f64::from(row / 2) / 16.0).exp2();
    let mut misjudged = Vec::new();
    for (axes, size) in [("xy", UVec2::new(1, ROWS)), ("yx", UVec2::new(ROWS, 1))] {
        let wgsl = format!(
            "@vertex
            fn strip(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
                let row = index / 6u;
                let corner = array(vec2f(0, 0), vec2f(1, 0), vec2f(0, 1), vec2f(0, 1), vec2f(1, 0), vec2f(1, 1))[index % 6u];
                let offset = 0.25 * exp2(-f32(row / 2u) / 16.0) * select(-1.0, 1.0, row % 2u == 1u);
                let place = vec2f(mix(0.5 + offset, 1.0, corner.x), (f32(row) + corner.y) / {ROWS}.0);
                return vec4f((place.{axes} * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
            }}

            @fragment
            fn white() -> @location(0) vec4f {{
                return vec4f(1.0);
            }}"
        );
        let experiment =
            Experiment { wgsl: &wgsl, size, vertex_count: Some(6 * ROWS), resources: &[] };
        let covered = experiment.bytes(gpu, TextureFormat::R8Unorm)?;
        misjudged.extend(
            (0..ROWS).filter(|&row| (covered[row as usize] != 0) != (row % 2 == 0)).map(offset),
        );
    }
    Ok(pad(misjudged))
}

/// Whether varyings are set up from the snapped corners of a triangle even where those are clipped away.
///
/// The varying is the clip position, which should lead back to the pixel. The corners are far off
/// and on both sides of the eye, so snapping them would move it by many times `snap`.
pub fn snaps_before_clipping(gpu: &Gpu, snap: f32) -> Result<bool, GpuError> {
    let wgsl = "
        struct Corner {
            @builtin(position) position: vec4f,
            @location(0) clip: vec4f,
        }

        @vertex
        fn ground(@builtin(vertex_index) index: u32) -> Corner {
            let place = array(vec2f(-97.3, 61.7), vec2f(103.1, 83.9), vec2f(7.7, -89.3))[index];
            let clip = vec4f(place.x, -1.0, place.y - 0.1, place.y);
            return Corner(clip, clip);
        }

        @fragment
        fn error(corner: Corner) -> @location(0) vec4u {
            let pixel = (corner.clip.xy / corner.clip.w * vec2f(1.0, -1.0) + 1.0) * 8.0;
            return bitcast<vec4u>(vec4f(pixel - corner.position.xy, 0.0, 0.0));
        }";
    let errors = Experiment { wgsl, size: UVec2::splat(16), vertex_count: Some(3), resources: &[] }
        .floats(gpu)?;
    Ok(errors.iter().any(|error| error.length() > 4.0 * snap))
}

/// How far the depth of a fragment is from the exact one.
///
/// Each row has a triangle whose corners differ in w and hardly in depth, so that snapping changes nothing.
pub fn depth(gpu: &Gpu) -> Result<f32, GpuError> {
    const SIZE: UVec2 = UVec2::new(32, 64);
    let corner = |(index, random): (u32, Vec4)| {
        let (row, [x, y]) = (index / 3, [[0, 0], [SIZE.x, 0], [0, 1]][index as usize % 3]);
        let device = UVec2::new(x, row + y).as_vec2() / SIZE.as_vec2() * 2.0 - 1.0;
        // With 15 bits of w, x and y are exact.
        let w = (1.0 + (random.x * 32_767.0).floor()) / 256.0;
        Vec4::new(device.x, -device.y, 0.999 - row as f32 / 150.0 - random.y * 1e-6, 1.0) * w
    };
    let corners: Vec<_> = (0..).zip(spread(3 * SIZE.y)).map(corner).collect();
    let listed: String = corners
        .iter()
        .map(|it| format!("vec4f({:e}, {:e}, {:e}, {:e}),", it.x, it.y, it.z, it.w))
        .collect();
    let wgsl = format!(
        "const corners = array({listed});

        @vertex
        fn rows(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            return corners[index];
        }}

        @fragment
        fn depth(@builtin(position) position: vec4f) -> @location(0) vec4u {{
            return bitcast<vec4u>(position);
        }}"
    );
    let experiment =
        Experiment { wgsl: &wgsl, size: SIZE, vertex_count: Some(3 * SIZE.y), resources: &[] };
    let positions = experiment.floats(gpu)?;
    // The triangles cover the left half of each row.
    let errors = positions.chunks(SIZE.x as usize).zip(corners.as_chunks::<3>().0).flat_map(
        |(row, corners)| {
            let [a, b, c] = corners.map(|corner| f64::from(corner.z) / f64::from(corner.w));
            (0..SIZE.x / 2).zip(row).map(move |(x, position)| {
                let exact = a + (b - a) * (f64::from(x) + 0.5) / f64::from(SIZE.x) + (c - a) * 0.5;
                (f64::from(position.z) - exact).abs()
            })
        },
    );
    Ok(pad(errors))
}

/// How far from one of four samples its depth is taken, in pixels. SwiftShader mirrors it in x.
///
/// Each pixel has a rectangle over its last sample on an axis, with a depth that passes the test up
/// to some place in the pixel. Those places lie halfway between sixteenths.
pub fn sample_depth(gpu: &Gpu) -> Result<f32, GpuError> {
    const LAST_SAMPLE: f64 = 0.875;
    let mut errors = Vec::new();
    for (axes, size) in [("xy", UVec2::new(1, 16)), ("yx", UVec2::new(16, 1))] {
        let wgsl = format!(
            "@vertex
            fn strip(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
                let row = f32(index / 6u);
                let corner = array(vec2f(0, 0), vec2f(1, 0), vec2f(0, 1), vec2f(0, 1), vec2f(1, 0), vec2f(1, 1))[index % 6u];
                let place = vec2f(mix(0.75, 1.0, corner.x), (row + corner.y) / 16.0);
                let depth = 0.5 + 0.25 * (place.x - (row + 0.5) / 16.0);
                return vec4f((place.{axes} * 2.0 - 1.0) * vec2f(1.0, -1.0), depth, 1.0);
            }}

            @fragment
            fn white() -> @location(0) vec4f {{
                return vec4f(1.0);
            }}"
        );
        let experiment = Experiment { wgsl: &wgsl, size, vertex_count: Some(96), resources: &[] };
        let hidden = experiment.coverage(gpu)?.iter().filter(|&&share| share == 0).count();
        errors.push((hidden as f64 / 16.0 - LAST_SAMPLE).abs());
    }
    Ok(pad(errors))
}

/// The error, in 8-bit steps, of storing a ramp of values as sRGB and as alpha.
pub fn encode(gpu: &Gpu) -> Result<f32, GpuError> {
    const SIDE: u32 = 256;
    let wgsl = format!(
        "@fragment
        fn ramp(@builtin(position) position: vec4f) -> @location(0) vec4f {{
            let t = (floor(position.y) * {SIDE}.0 + position.x) / ({SIDE}.0 * {SIDE}.0);
            return vec4f(t * t, t, 0.0, t);
        }}"
    );
    let experiment =
        Experiment { wgsl: &wgsl, size: UVec2::splat(SIDE), vertex_count: None, resources: &[] };
    let pixels = experiment.bytes(gpu, TextureFormat::Rgba8UnormSrgb)?;
    let errors = (0..).zip(pixels.chunks(4)).flat_map(|(index, pixel)| {
        let t = (f64::from(index) + 0.5) / f64::from(SIDE * SIDE);
        let exact = [srgb_value(t * t), srgb_value(t), 0.0, 255.0 * t];
        exact.into_iter().zip(pixel).map(|(exact, &value)| (exact - f64::from(value)).abs())
    });
    Ok(pad(errors))
}
