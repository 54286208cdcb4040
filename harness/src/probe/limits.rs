//! The precisions that are not measured: the specifications' limits, and what most drivers meet.

use cpuraster::replay::{Anisotropy, Precision};

/// The loosest of what WebGPU, WGSL, Vulkan and Direct3D allow; `docs/profiles.md` has each source.
pub const SPECIFICATION: Precision = Precision {
    snap: 1.0 / 16.0,
    snap_unclipped: 1.0 / 16.0,
    sample_depth: 1.0,
    texel: 1.0 / 16.0,
    bilinear_unorm8: 7.0,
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
pub const COMMON: Precision = Precision {
    snap: 0.6 / 256.0,
    snap_unclipped: 0.0,
    sample_depth: 0.0,
    texel: 1.0 / 256.0,
    bilinear_unorm8: 1.5,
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
