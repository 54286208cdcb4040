//! Probes of the choices that an adapter has made. They describe it, and give a profile no size.

use gpurender::wgpu::TextureFormat;
use gpurender::{Experiment, Gpu, GpuError};
use half::f16;
use texmath::glam::{UVec2, Vec3, Vec4, vec4};
use texmath::{Format, Sampler, TextureCube};

use super::reading::Reading;
use crate::probe::evaluate::{evaluate, spread};
use crate::probe::sampler::{AT_LEVEL, texture};

/// Vulkan's least `subPixelPrecisionBits`, `subTexelPrecisionBits` and `mipmapPrecisionBits`.
const LEAST_BITS: u32 = 4;

/// `texel` is the step of a sample's position.
pub fn all(gpu: &Gpu, texel: f32) -> Result<Vec<Reading>, GpuError> {
    let mut all = vec![
        bits("sub-pixel bits", sub_pixel_bits(gpu)?),
        bits("sub-texel bits", -texel.log2().round() as u32),
        fill_rule(gpu)?,
    ];
    all.extend(derivatives(gpu)?);
    all.extend(mip_weights(gpu)?);
    all.extend(cube_seams(gpu)?);
    Ok(all)
}

fn bits(name: &str, count: u32) -> Reading {
    Reading::new(name, count, &format!("{LEAST_BITS} or more"), count >= LEAST_BITS)
}

/// Which pixels some triangles cover. `corners` is an array of the three of triangle `i`, in pixels.
fn covered(gpu: &Gpu, size: UVec2, count: u32, corners: &str) -> Result<Vec<bool>, GpuError> {
    let wgsl = format!(
        "fn corners(i: u32) -> array<vec2f, 3> {{
            {corners}
        }}

        @vertex
        fn triangles(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            let place = corners(index / 3u)[index % 3u] / vec2f({}, {});
            return vec4f((place * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
        }}

        @fragment
        fn white() -> @location(0) vec4f {{
            return vec4f(1.0);
        }}",
        size.x, size.y
    );
    let experiment =
        Experiment { wgsl: &wgsl, size, vertex_count: Some(3 * count), resources: &[] };
    Ok(experiment.bytes(gpu, TextureFormat::R8Unorm)?.into_iter().map(|red| red != 0).collect())
}

/// Counts the places that a vertex can take in a quarter of a pixel, up to 10 bits.
///
/// Each column has a tall triangle, whose tip is a little further right than the last. Its left edge
/// leans so little that the least move of the tip changes how many centres it covers.
fn sub_pixel_bits(gpu: &Gpu) -> Result<u32, GpuError> {
    const COLUMNS: usize = 256;
    let corners = "let x = f32(i);
        return array(vec2f(x + 0.5 + x / 1024.0, 0.0), vec2f(x + 0.25, 2048.0), vec2f(x + 1.0, 2048.0));";
    let pixels = covered(gpu, UVec2::new(COLUMNS as u32, 2048), COLUMNS as u32, corners)?;
    let height = |column: usize| pixels[column..].iter().step_by(COLUMNS).filter(|&&is| is).count();
    let mut heights: Vec<_> = (0..COLUMNS).map(height).collect();
    heights.dedup();
    Ok(2 + heights.len().ilog2())
}

/// Which triangle covers a pixel centre that is on an edge. Triangle `i` lies to the `i`th side of one.
fn fill_rule(gpu: &Gpu) -> Result<Reading, GpuError> {
    let corners = "let side = array(vec2f(0, 1), vec2f(1, 0), vec2f(1, 1), vec2f(1, -1))[i / 2u];
        let inward = side * select(0.25, -0.25, i % 2u == 1u);
        let centre = vec2f(f32(i) + 0.5, 0.5);
        let along = vec2f(inward.y, -inward.x);
        return array(centre + along, centre - along, centre + inward);";
    let pixels = covered(gpu, UVec2::new(8, 1), 8, corners)?;
    let is_watertight = pixels.chunks(2).all(|pair| pair[0] != pair[1]);
    let name = match [pixels[0], pixels[2], pixels[4], pixels[6]] {
        _ if !is_watertight => "cracks or overlaps",
        [true, true, true, true] => "top-left",
        [false, true, true, true] => "bottom-left",
        [true, false, false, false] => "top-right",
        [false, false, false, false] => "bottom-right",
        _ => "another",
    };
    Ok(Reading::new("fill rule", name, "any with one owner", is_watertight))
}

/// A value that is 0 but for a quad's first pixel has no fine derivative at its last.
fn derivatives(gpu: &Gpu) -> Result<Vec<Reading>, GpuError> {
    const SPIKE: &str = "(input.x * (1.0 - corner.x) * (1.0 - corner.y))";
    let [plain, coarse, fine] = ["", "Coarse", "Fine"]
        .map(|kind| format!("abs(dpdx{kind}{SPIKE}) + abs(dpdy{kind}{SPIKE})"));
    let expression =
        format!("vec4f({plain}, {coarse}, {fine}, textureSample(map, filtering, vec2f{SPIKE}).x)");
    let white_above_level_0 = texture(Format::R8, [4; 2], 3, |level, _| 255 * u8::from(level > 0));
    let sampled = Some((&white_above_level_0, Sampler::TRILINEAR_REPEAT));
    let seen = evaluate(gpu, &expression, &[Vec4::ONE; 128], sampled)?[0];

    let names = ["dpdx", "dpdxCoarse", "dpdxFine", "textureSample's derivatives"];
    let readings = names.into_iter().zip(seen.to_array()).map(|(name, seen)| {
        let (kind, must_be_fine) = (if seen < 0.5 { "fine" } else { "coarse" }, name == "dpdxFine");
        let allowed = if must_be_fine { "fine" } else { "coarse or fine" };
        Reading::new(name, kind, allowed, !must_be_fine || kind == "fine")
    });
    Ok(readings.collect())
}

/// The weight of level 1 between it and level 0. WebGPU's conformance tests take any curve that rises
/// with a slope of 2 at most.
fn mip_weights(gpu: &Gpu) -> Result<Vec<Reading>, GpuError> {
    const STEPS: usize = 4096;
    let ramp: Vec<_> =
        (0..STEPS).map(|step| vec4(0.0, 0.0, step as f32 / STEPS as f32, 0.0)).collect();
    let black_then_white = texture(Format::R8, [2, 2], 2, |level, _| 255 * level as u8);
    let weights =
        evaluate(gpu, AT_LEVEL, &ramp, Some((&black_then_white, Sampler::TRILINEAR_REPEAT)))?;
    let mut weights: Vec<_> = weights.iter().map(|weight| f64::from(weight.x)).collect();

    let eighths: Vec<_> = weights.iter().copied().step_by(STEPS / 8).chain([1.0]).collect();
    let curve = (1..8).map(|eighth| {
        let (weight, place) = (eighths[eighth], eighth as f64 / 8.0);
        let (low, high) = ((2.0 * place - 1.0).max(0.0), (2.0 * place).min(1.0));
        let (name, allowed) = (format!("mip weight at {place}"), format!("{low} to {high}"));
        Reading::new(&name, weight, &allowed, (low..=high).contains(&weight))
    });
    let steepest = eighths.windows(2).map(|pair| 8.0 * (pair[1] - pair[0])).fold(0.0, f64::max);
    let mut slope = Reading::at_most("mip weight's slope", steepest, 2.0, "");
    slope.within &= weights.is_sorted();
    weights.dedup();
    let steps = bits("mip weight bits", (weights.len() as f32).log2().round() as u32);
    Ok(curve.chain([slope, steps]).collect())
}

/// The error in a face's weight where a cube map is filtered across each edge, and at each corner.
fn cube_seams(gpu: &Gpu) -> Result<[Reading; 2], GpuError> {
    const SIDE: u32 = 4;
    // A face's colour is its outward axis, so a sample holds each face's weight with that face's sign.
    let faces = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z].map(|axis| {
        let texel = axis.extend(1.0).to_array().map(|channel| f16::from_f32(channel).to_ne_bytes());
        texel.as_flattened().repeat(SIDE.pow(2) as usize)
    });
    let cube = TextureCube::from_levels(SIDE, Format::Rgba16Float, &[&faces.concat()]);
    let cube = cube.expect("the level has its size");

    // Each is a direction and its sample, on the face of x and near y's, until it is turned and mirrored.
    let worst = |case: fn(Vec4) -> [Vec3; 2]| {
        let cases = (0..).zip(spread(1536)).map(|(index, t)| {
            let signs =
                Vec3::from_array([1, 2, 4].map(|bit| if index & bit == 0 { 1.0 } else { -1.0 }));
            let order =
                [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]][index / 8 % 6];
            let [direction, exact] =
                case(t).map(|it| Vec3::from(order.map(|axis| it[axis])) * signs);
            (direction.extend(0.0), exact)
        });
        let (directions, exact): (Vec<_>, Vec<_>) = cases.unzip();
        let expression = "textureSampleLevel(map, filtering, input.xyz, 0.0)";
        let samples =
            evaluate(gpu, expression, &directions, Some((&cube, Sampler::TRILINEAR_CLAMP)))?;
        let errors = samples.iter().zip(exact).map(|(sample, exact)| sample.truncate() - exact);
        Ok::<_, GpuError>(
            errors.map(|error| f64::from(error.abs().max_element())).fold(0.0, f64::max),
        )
    };
    let edges = worst(|t| {
        [
            Vec3::new(1.0, 1.0 - t.x / SIDE as f32, t.y / 2.0),
            Vec3::new(1.0 + t.x, 1.0 - t.x, 0.0) / 2.0,
        ]
    })?;
    let corners = worst(|_| [Vec3::new(1.0, 0.9999, 0.9999), Vec3::splat(1.0 / 3.0)])?;
    Ok([
        Reading::at_most("cube seams: weight error", edges, 0.5f64.powi(LEAST_BITS as i32), ""),
        Reading::new("cube corners: from a third each", corners, "any", true),
    ])
}
