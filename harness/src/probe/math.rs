//! Probes of WGSL's built-in functions.

use std::f32::consts::{PI, TAU};

use gpurender::{Gpu, GpuError};
use texmath::D2;
use texmath::glam::{Vec4, vec4};

use super::evaluate::{evaluate, pad, spread};

/// The errors of `atan2`, of `sin` and `cos`, of `log2` and of `exp2`.
pub fn builtins(gpu: &Gpu) -> Result<[f32; 4], GpuError> {
    let angles: Vec<_> = spread(16_384)
        .map(|t| {
            vec4(
                (t.x * TAU).sin() * (t.y + 0.1),
                (t.x * TAU).cos() * (t.y + 0.1),
                t.z * TAU - PI,
                0.0,
            )
        })
        .collect();
    let trigonometry = evaluate::<D2>(
        gpu,
        "vec4f(atan2(input.x, input.y), sin(input.z), cos(input.z), 0.0)",
        &angles,
        None,
    )?;
    let powers: Vec<_> =
        spread(16_384).map(|t| vec4(0.5 + 1.5 * t.x, t.y - 0.5, 0.0, 0.0)).collect();
    let exponentials =
        evaluate::<D2>(gpu, "vec4f(log2(input.x), exp2(input.y), 0.0, 0.0)", &powers, None)?;

    let pairs = |inputs: &[Vec4], results: &[Vec4]| -> Vec<_> {
        inputs
            .iter()
            .zip(results)
            .map(|(input, result)| (input.as_dvec4(), result.as_dvec4()))
            .collect()
    };
    let (angles, powers) = (pairs(&angles, &trigonometry), pairs(&powers, &exponentials));
    Ok([
        pad(angles.iter().map(|(input, got)| (got.x - input.x.atan2(input.y)).abs())),
        pad(angles
            .iter()
            .map(|(input, got)| (got.y - input.z.sin()).abs().max((got.z - input.z.cos()).abs()))),
        pad(powers.iter().map(|(input, got)| (got.x - input.x.log2()).abs())),
        pad(powers.iter().map(|(input, got)| (got.y / input.y.exp2() - 1.0).abs())),
    ])
}
