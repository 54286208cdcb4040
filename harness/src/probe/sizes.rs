//! Running every probe that a profile needs.

use cpuraster::replay::Precision;
use gpurender::{Gpu, GpuError};

use super::evaluate::PADDING;
use super::limits::SPECIFICATION;
use super::{math, raster, sampler};

/// The sizes to judge `gpu` with. Padding never takes a size past the specification's limit,
/// so a size beyond that limit is an error that was really measured.
pub fn measure(gpu: &Gpu) -> Result<Precision, GpuError> {
    let mut sizes = padded(gpu)?;
    for ((_, size), (_, limit)) in sizes.sizes_mut().into_iter().zip(SPECIFICATION.sizes()) {
        if *size > limit {
            *size = limit.max(*size / PADDING);
        }
    }
    Ok(sizes)
}

fn padded(gpu: &Gpu) -> Result<Precision, GpuError> {
    let snap = raster::snap(gpu)?;
    let texel = sampler::texel_step(gpu)?;
    let [lod_below, lod_above, mip_weight] = sampler::level_of_detail(gpu)?;
    let [bilinear_unorm8, filter_unorm8, filter_relative] = sampler::filtering(gpu, texel)?;
    let [cube_lod_below, cube_lod_above] = sampler::cube_level_of_detail(gpu)?;
    let [atan2, sin_cos, log2, exp2] = math::builtins(gpu)?;
    Ok(Precision {
        snap,
        snap_unclipped: if raster::snaps_before_clipping(gpu, snap)? { snap } else { 0.0 },
        sample_depth: raster::sample_depth(gpu)?,
        texel,
        bilinear_unorm8,
        filter_unorm8,
        filter_relative,
        lod_below,
        lod_above,
        cube_lod_below,
        cube_lod_above,
        mip_weight,
        srgb_decode: sampler::srgb_decode(gpu)?,
        encode: raster::encode(gpu)?,
        atan2,
        sin_cos,
        log2,
        exp2,
        anisotropy: sampler::anisotropy(gpu)?,
    })
}
