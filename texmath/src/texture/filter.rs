//! Filtering, as the Vulkan specification's "Image Operations" and Direct3D 11.3 §7.18 define it.
//!
//! A sample of any dimension is a [blend](super::blend) of one to four bilinear [patches](super::patch).

use glam::Vec3;

use super::storage::Storage;
use super::{Sampler, ViewDimension};
use crate::formulas::sampling::level_of_squared_step;
use crate::lanes::{Exact, Lanes, Mask, Vector3, Vector4};

/// What the number is that sets a sample's level of detail.
#[derive(Clone, Copy)]
pub(super) enum Detail {
    Level,
    /// The square of the longer step to a neighbouring pixel, in texels. Its logarithm is not always needed.
    SquaredStep,
}

impl Storage {
    /// The colour at `point` and `lod`, moved by `offset` texels.
    #[inline(always)]
    pub fn sample<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector3<F>,
        lod: F,
        offset: Option<Vec3>,
    ) -> Vector4<F> {
        self.sample_at(sampler, point, (Detail::Level, lod), offset)
    }

    #[inline(always)]
    pub fn sample_at<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector3<F>,
        (detail, amount): (Detail, F),
        offset: Option<Vec3>,
    ) -> Vector4<F> {
        // The request goes in where the colour comes out, which saves clearing that.
        let mut values = [point.x, point.y, amount, F::splat(1.0)];
        // Constants give the most common request a copy with few branches.
        if matches!(self.dimension, ViewDimension::D1 | ViewDimension::D2) && offset.is_none() {
            out_of_line::<F, _>(
                #[inline(always)]
                || {
                    self.blend_patches::<F, true>(
                        &mut values,
                        ViewDimension::D2,
                        sampler,
                        F::splat(0.0),
                        detail,
                        None,
                    )
                },
            );
        } else {
            let w = point.z;
            out_of_line::<F, _>(
                #[inline(always)]
                || {
                    self.blend_patches::<F, false>(
                        &mut values,
                        self.dimension,
                        sampler,
                        w,
                        detail,
                        offset,
                    )
                },
            );
        }
        Vector4::from_array(values)
    }

    /// Turns `values` from u, v, the amount of `detail` and 1 into the colour there.
    #[inline(always)]
    fn blend_patches<F: Lanes, const IS_COMMON: bool>(
        &self,
        values: &mut [F; 4],
        dimension: ViewDimension,
        sampler: &Sampler,
        w: F,
        detail: Detail,
        offset: Option<Vec3>,
    ) {
        let [u, v, amount, _] = *values;
        let has_one_level = self.levels.clamp(sampler.lod_max) == 0.0;
        let lod = match detail {
            Detail::Level => amount,
            _ if has_one_level && sampler.mag_filter == sampler.min_filter => F::splat(0.0),
            // All levels up to 0 are alike.
            Detail::SquaredStep if amount.at_most(F::splat(1.0)).all() => F::splat(0.0),
            Detail::SquaredStep => level_of_squared_step(&mut Exact, amount),
        };
        self.visit_patches(
            dimension,
            sampler,
            Vector3::new(u, v, w),
            lod,
            offset,
            #[inline(always)]
            |patch| {
                if const { IS_COMMON } {
                    self.blend_inlined(values, &patch)
                } else {
                    self.blend(values, &patch)
                }
            },
        );
        self.spread(values);
    }
}

/// Runs `body` in a function of its own: one copy for each lane type, however many shaders call it.
/// This crate [compiles](super::any::compile_samplers) the SIMD copies, and other crates link to those.
#[inline(always)]
pub(super) fn out_of_line<F: Lanes, R>(body: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn call<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
    // Without `const`, the branch that is not taken is compiled too.
    if const { F::COUNT == 1 } { call(body) } else { F::vectorize(body) }
}
