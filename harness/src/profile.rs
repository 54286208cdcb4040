//! How much a renderer is allowed to stray, and where those sizes come from.

use cpuraster::replay::{Anisotropy, Precision};
use gpurender::{Gpu, GpuError};
use serde::Serialize;

use crate::probe;

/// The size of each freedom that a frame is judged with.
#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    /// Where the sizes come from: `probed` or `common`.
    pub source: &'static str,
    /// The sizes.
    pub precision: Precision,
    /// A line for each size in which the adapter is worse than the specifications allow.
    /// It gets their limit, and no more.
    pub violations: Vec<String>,
}

/// The loosest of what WebGPU, WGSL, Vulkan and Direct3D allow; `docs/verdict.md` has each source.
const SPECIFICATION: Precision = Precision {
    snap: 1.0 / 16.0,
    snap_unclipped: 1.0 / 16.0,
    texel: 1.0 / 16.0,
    filter_unorm8: 7.0,
    filter_relative: 1.0 / 255.0,
    lod_below: 0.5 + 1.0 / 16.0,
    lod_above: 1.0 + 1.0 / 16.0,
    cube_lod_below: 0.5 + 1.0 / 16.0,
    cube_lod_above: 1.0 + 1.0 / 16.0,
    mip_weight: 0.25,
    srgb_decode: 0.5,
    encode: 1.0,
    atan2: 4096.0 * 2.0 * f32::EPSILON,
    sin_cos: 1.0 / 2048.0,
    log2: 4.0 * f32::EPSILON,
    exp2: 3.0 * f32::EPSILON,
    anisotropy: Anisotropy::Either,
};

/// Direct3D's sizes where it has them, and otherwise a little over the worst that drivers show.
const COMMON: Precision = Precision {
    snap: 0.6 / 256.0,
    snap_unclipped: 0.0,
    texel: 1.0 / 256.0,
    filter_unorm8: 2.0,
    filter_relative: 1.0 / 512.0,
    lod_below: 0.1,
    lod_above: 0.1,
    cube_lod_below: 0.25,
    cube_lod_above: 0.6,
    mip_weight: 0.1,
    srgb_decode: 0.5,
    encode: 0.75,
    atan2: 2e-5,
    ..SPECIFICATION
};

impl Profile {
    /// For a frame from an unknown renderer with 8 sub-pixel bits.
    pub fn common() -> Self {
        Self { source: "common", precision: COMMON, violations: Vec::new() }
    }

    /// Measures `gpu` with small shaders that have nothing to do with any scene.
    pub fn probe(gpu: &Gpu) -> Result<Self, GpuError> {
        Ok(Self::within_specification(probe::measure(gpu)?))
    }

    fn within_specification(mut precision: Precision) -> Self {
        let mut violations = Vec::new();
        for ((name, size), (_, limit)) in
            precision.sizes_mut().into_iter().zip(SPECIFICATION.sizes())
        {
            let measured = *size / probe::PADDING;
            if measured.is_nan() || measured > limit {
                violations.push(format!(
                    "{name} is {measured:.2e}, but the specification allows {limit:.2e}"
                ));
            }
            *size = size.min(limit);
        }
        Self { source: "probed", precision, violations }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_outside_the_specification_is_reported_and_not_accommodated() {
        let profile = Profile::within_specification(Precision {
            texel: 0.25 * probe::PADDING,
            srgb_decode: 0.55,
            encode: f32::NAN,
            ..COMMON
        });
        assert_eq!(profile.precision, Precision { texel: 1.0 / 16.0, encode: 1.0, ..COMMON });
        assert_eq!(profile.violations.len(), 2);
        assert!(profile.violations[0].starts_with("texel is 2.50e-1"));
    }
}
