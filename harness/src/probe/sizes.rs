//! Running every probe that a profile needs.

use gpurender::{Gpu, GpuError};
use harness_judge::Precision;

use super::evaluate::PADDING;
use super::{math, raster, sampler};

/// The sizes to judge `gpu` with. Padding never takes a size past the specification's limit,
/// so a size beyond that limit is an error that was really measured.
pub fn measure(gpu: &Gpu) -> Result<Precision, GpuError> {
    let mut sizes = padded(gpu)?;
    for ((_, size), (_, limit)) in
        sizes.sizes_mut().into_iter().zip(Precision::SPECIFICATION.sizes())
    {
        if *size > limit {
            *size = limit.max(*size / PADDING);
        }
    }
    Ok(sizes)
}

fn padded(gpu: &Gpu) -> Result<Precision, GpuError> {
    let mut sizes = Precision::default();
    sizes.snap = raster::snap(gpu)?;
    sizes.snap_unclipped =
        if raster::snaps_before_clipping(gpu, sizes.snap)? { sizes.snap } else { 0.0 };
    sizes.depth = raster::depth(gpu)?;
    sizes.sample_depth = raster::sample_depth(gpu)?;
    sizes.encode = raster::encode(gpu)?;
    sizes.texel = sampler::texel_step(gpu)?;
    [sizes.lod_below, sizes.lod_above, sizes.mip_weight] = sampler::level_of_detail(gpu)?;
    [sizes.bilinear_unorm8, sizes.filter_unorm8, sizes.filter_relative] =
        sampler::filtering(gpu, sizes.texel)?;
    [sizes.cube_lod_below, sizes.cube_lod_above] = sampler::cube_level_of_detail(gpu)?;
    sizes.srgb_decode = sampler::srgb_decode(gpu)?;
    sizes.anisotropy = sampler::anisotropy(gpu)?;
    [sizes.atan2, sizes.sin_cos, sizes.log2, sizes.exp2] = math::builtins(gpu)?;
    Ok(sizes)
}
