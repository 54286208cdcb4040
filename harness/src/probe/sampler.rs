//! Probes of the sampler. Drivers filter each kind of format in its own way, so each is tried.

use std::f32::consts::TAU;

use gpurender::{Gpu, GpuError};
use half::f16;
use harness_judge::Anisotropy;
use texmath::glam::{DVec2, DVec3, Vec2, Vec4, Vec4Swizzles, vec4};
use texmath::{Filter, Format, Sampler, Texture2d, TextureCube};

use super::evaluate::{evaluate, pad, spread, srgb_value};

const FORMATS: [Format; 4] = [Format::R8, Format::Rgba8, Format::Rgba8Srgb, Format::R16Float];
pub const AT_LEVEL: &str = "textureSampleLevel(map, filtering, input.xy, input.z)";

/// A texture with `levels` levels, whose every channel is the `byte` of its level and index.
pub fn texture(
    format: Format,
    [width, height]: [u32; 2],
    levels: u32,
    byte: impl Fn(u32, u32) -> u8,
) -> Texture2d {
    let texel = |byte: u8| match format {
        Format::R16Float => f16::from_f32(f32::from(byte) / 255.0).to_ne_bytes().to_vec(),
        _ => vec![byte; format.bytes_per_texel()],
    };
    let level = |level| {
        (0..(width >> level) * (height >> level))
            .flat_map(|index| texel(byte(level, index)))
            .collect()
    };
    let levels: Vec<Vec<u8>> = (0..levels).map(level).collect();
    Texture2d::from_levels(
        width,
        height,
        format,
        &levels.iter().map(Vec::as_slice).collect::<Vec<_>>(),
    )
    .expect("each level has its size")
}

/// What [`texture`] holds for a byte that needs no sRGB curve.
fn value(format: Format, byte: u8) -> f64 {
    let exact = f32::from(byte) / 255.0;
    if format == Format::R16Float { f16::from_f32(exact).into() } else { exact.into() }
}

/// A repeating square of texels, filtered. The probes do not trust the sampler that they help to judge.
fn bilinear(uv: DVec2, side: u32, texel: impl Fn(u32) -> f64) -> f64 {
    let position = uv * f64::from(side) - 0.5;
    let taps = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| {
        let tap = position.floor() + corner;
        let wrapped = tap.rem_euclid(DVec2::splat(side.into())).as_uvec2();
        texel(wrapped.y * side + wrapped.x) * (1.0 - (position - tap).abs()).element_product()
    });
    taps.iter().sum()
}

/// The step, in texels, by which the blend of two texels moves: 2 to the minus sub-texel bits.
pub fn texel_step(gpu: &Gpu) -> Result<f32, GpuError> {
    const STEPS: u32 = 4096;
    let ramp: Vec<_> = (0..STEPS)
        .map(|step| vec4(0.25 + 0.5 * step as f32 / STEPS as f32, 0.5, 0.0, 0.0))
        .collect();
    let mut fewest = usize::MAX;
    for format in FORMATS {
        let black_and_white = texture(format, [2, 1], 1, |_, index| 255 * index as u8);
        let mut values =
            evaluate(gpu, AT_LEVEL, &ramp, Some((&black_and_white, Sampler::TRILINEAR_CLAMP)))?;
        values.dedup();
        fewest = fewest.min(values.len());
    }
    Ok((-(fewest as f32).log2().round()).exp2())
}

/// The error of filtering noise, at positions and levels that the sampler holds exactly:
/// in steps for 8-bit linear formats, in one level and in two, and relative for others.
pub fn filtering(gpu: &Gpu, texel_step: f32) -> Result<[f32; 3], GpuError> {
    const SIDE: u32 = 32;
    let grid = (SIDE / 2) as f32 / texel_step;
    let inputs: Vec<_> = spread(32_768)
        .map(|t| (t * vec4(grid, grid, 16.0, 0.0)).floor() / vec4(grid, grid, 16.0, 1.0))
        .collect();
    let noise = |level: u32, index: u32| {
        ((index + level * SIDE * SIDE).pow(2).wrapping_mul(0x9e37_79b9) >> 24) as u8
    };

    let (mut in_steps, mut relative) = (Vec::new(), Vec::new());
    for format in FORMATS {
        // Only black and white decode from sRGB with no error of their own.
        let byte = |level, index| {
            if format == Format::Rgba8Srgb {
                noise(level, index) / 128 * 255
            } else {
                noise(level, index)
            }
        };
        let (noise, sampler) = (texture(format, [SIDE; 2], 2, byte), Sampler::TRILINEAR_REPEAT);
        for (input, result) in
            inputs.iter().zip(evaluate(gpu, AT_LEVEL, &inputs, Some((&noise, sampler)))?)
        {
            let [fine, coarse] = [0, 1].map(|level| {
                bilinear(input.xy().as_dvec2(), SIDE >> level, |index| {
                    value(format, byte(level, index))
                })
            });
            let exact = fine + (coarse - fine) * f64::from(input.z);
            let error = (f64::from(result.x) - exact).abs();
            match format {
                Format::R8 | Format::Rgba8 => in_steps.push((error * 255.0, input.z == 0.0)),
                _ => relative.push(error / exact.max(0.25)),
            }
        }
    }
    // SwiftShader blends levels in 16-bit fixed point, but only between nearest texels.
    let sampler = Sampler { mip_filter: Filter::Linear, ..Sampler::NEAREST_REPEAT };
    let texels = inputs[..4096].iter().map(|input| (input.xy() * SIDE as f32).as_uvec2());
    let centres = texels
        .clone()
        .zip(&inputs)
        .map(|(texel, input)| ((texel.as_vec2() + 0.5) / SIDE as f32).extend(input.z).extend(0.0));
    let (centres, map) = (centres.collect::<Vec<_>>(), texture(Format::Rgba8, [SIDE; 2], 2, noise));
    let results = evaluate(gpu, AT_LEVEL, &centres, Some((&map, sampler)))?;
    for ((texel, input), result) in texels.zip(&inputs).zip(results) {
        let [fine, coarse] = [0, 1].map(|level| {
            f64::from(noise(level, (texel.y >> level) * (SIDE >> level) + (texel.x >> level)))
        });
        let exact = fine + (coarse - fine) * f64::from(input.z);
        in_steps.push(((f64::from(result.x) * 255.0 - exact).abs(), input.z == 0.0));
    }

    let in_one_level = in_steps.iter().filter_map(|&(error, is_one)| is_one.then_some(error));
    Ok([pad(in_one_level), pad(in_steps.iter().map(|&(error, _)| error)), pad(relative)])
}

/// How far the level of detail from derivatives is too low and too high, and how far an explicit one is off.
pub fn level_of_detail(gpu: &Gpu) -> Result<[f32; 3], GpuError> {
    const SIDE: u32 = 16;
    // Footprints of every shape and direction, whose longer side is between levels 1 and 2, or 2 and 3.
    let footprints: Vec<_> = spread(16_384)
        .map(|t| {
            let long = Vec2::from_angle(t.x * TAU) * (1.0 + 2.0 * t.y).exp2() / SIDE as f32;
            let short = Vec2::from_angle(t.z * TAU).rotate(long) * (2.0 * t.w).fract();
            if t.w < 0.5 { Vec4::from((long, short)) } else { Vec4::from((short, long)) }
        })
        .collect();
    let expression = "vec4f(
        textureSample(map, filtering, input.xy * corner.x + input.zw * corner.y).x,
        textureSampleGrad(map, filtering, input.xy, input.xy, input.zw).x,
        textureSampleLevel(map, filtering, input.xy, log2(max(length(input.xy), length(input.zw)) * 16.0)).x,
        0.0)";

    // Each level is a quarter brighter than the last. Filtering floats rounds least.
    let steps = texture(Format::R16Float, [SIDE; 2], 5, |level, _| 60 * level as u8);
    let results =
        evaluate(gpu, expression, &footprints, Some((&steps, Sampler::TRILINEAR_REPEAT)))?;
    let errors = footprints.iter().zip(results).map(|(footprint, result)| {
        let exact =
            f64::from(footprint.xy().length().max(footprint.zw().length()) * SIDE as f32).log2();
        result.as_dvec4() * (255.0 / 60.0) - exact
    });
    let errors: Vec<_> = errors.collect();

    // An 8-bit format may blend levels with a coarser weight of its own.
    let ramp: Vec<_> = spread(4096).map(|t| vec4(0.0, 0.0, t.x, 0.0)).collect();
    let black_then_white = texture(Format::R8, [2, 2], 2, |level, _| 255 * level as u8);
    let weights =
        evaluate(gpu, AT_LEVEL, &ramp, Some((&black_then_white, Sampler::TRILINEAR_REPEAT)))?;
    let coarse_weight =
        pad(ramp.iter().zip(weights).map(|(input, got)| f64::from(got.x - input.z).abs()));
    Ok([
        pad(errors.iter().map(|error| -error.x.min(error.y))) + coarse_weight,
        pad(errors.iter().map(|error| error.x.max(error.y))) + coarse_weight,
        pad(errors.iter().map(|error| error.z.abs())).max(coarse_weight),
    ])
}

/// How far a cube map's level of detail is too low and too high, where a quad is on one face.
pub fn cube_level_of_detail(gpu: &Gpu) -> Result<[f32; 2], GpuError> {
    const SIDE: u32 = 128;
    let level = |level: u32| {
        f16::from_f32(level as f32 / 8.0).to_ne_bytes().repeat(6 * (SIDE >> level).pow(2) as usize)
    };
    let levels: Vec<_> = (0..8).map(level).collect();
    let steps = TextureCube::from_levels(
        SIDE,
        Format::R16Float,
        &levels.iter().map(Vec::as_slice).collect::<Vec<_>>(),
    )
    .expect("each level has its size");
    let inputs: Vec<_> = spread(8192).collect();
    let expression = "textureSample(map, filtering, normalize(input.xyz - 0.5)
        + (fract(input.wxy * 32.0) - 0.5) / 16.0 * corner.x
        + (fract(input.zwx * 64.0) - 0.5) / 16.0 * corner.y)";
    let results = evaluate(gpu, expression, &inputs, Some((&steps, Sampler::TRILINEAR_CLAMP)))?;

    let errors =
        inputs.iter().map(|input| input.as_dvec4()).zip(results).filter_map(|(input, result)| {
            let [dx, dy] =
                [input.wxy() * 32.0, input.zwx() * 64.0].map(|step| (step.fract() - 0.5) / 16.0);
            let last = (input.xyz() - 0.5).normalize() + dx + dy;
            let axis = last.abs().max_position();
            // The face spans 2 on the plane where its axis is 1, which a step moves a point across at this rate.
            let texels = |step: DVec3| {
                ((step - last * (step[axis] / last[axis])) / last[axis]).length()
                    * f64::from(SIDE / 2)
            };
            let is_on_one_face =
                [dx, dy, dx + dy].iter().all(|&back| (last - back).abs().max_position() == axis);
            is_on_one_face
                .then(|| 8.0 * f64::from(result.x) - texels(dx).max(texels(dy)).log2().max(0.0))
        });
    let errors: Vec<_> = errors.collect();
    Ok([-1.0, 1.0].map(|sign| pad(errors.iter().map(|error| sign * error))))
}

/// Which scheme filters a footprint of 8 texels by 1. Two taps in a row need level 2 to cover it,
/// and an ellipse stays in level 0. A row that runs down a white column, and not across it, stays white.
pub fn anisotropy(gpu: &Gpu) -> Result<Anisotropy, GpuError> {
    let white_above_level_0 =
        texture(Format::R8, [16; 2], 5, |level, _| if level == 0 { 0 } else { 255 });
    let sampler = Sampler { max_anisotropy: 2, ..Sampler::TRILINEAR_REPEAT };
    let footprint = [vec4(0.5, 1.0 / 16.0, 0.0, 0.0); 128];
    let value = evaluate(
        gpu,
        "textureSample(map, filtering, input.xy * corner)",
        &footprint,
        Some((&white_above_level_0, sampler)),
    )?;
    if value[0].x < 0.5 {
        return Ok(Anisotropy::Ellipse);
    }
    let white_column =
        texture(Format::R8, [16; 2], 1, |_, index| if index % 16 == 0 { 255 } else { 0 });
    let value = evaluate(
        gpu,
        "textureSample(map, filtering, 1.0 / 32.0 + mat2x2f(input.x, 0.01, 0.01, input.y) * (corner - 1.0))",
        &footprint,
        Some((&white_column, Sampler { max_anisotropy: 16, ..sampler })),
    )?;
    Ok(if value[0].x > 0.75 { Anisotropy::Downward } else { Anisotropy::Row })
}

/// The error, in 8-bit steps, of reading each 8-bit sRGB value.
pub fn srgb_decode(gpu: &Gpu) -> Result<f32, GpuError> {
    let ramp = texture(Format::Rgba8Srgb, [256, 1], 1, |_, index| index as u8);
    let centres: Vec<_> =
        (0..256).map(|byte| vec4((byte as f32 + 0.5) / 256.0, 0.5, 0.0, 0.0)).collect();
    let values = evaluate(gpu, AT_LEVEL, &centres, Some((&ramp, Sampler::TRILINEAR_CLAMP)))?;
    Ok(pad((0..)
        .zip(values)
        .map(|(byte, value)| (srgb_value(value.x.into()) - f64::from(byte)).abs())))
}
