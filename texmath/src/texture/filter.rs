//! Filtering, as the Vulkan specification's "Image Operations" and Direct3D 11.3 §7.18 define it.
//!
//! A sample of any dimension is a [blend](super::blend) of one to four bilinear [patches](super::patch).

use glam::Vec3;

use super::ViewDimension::{Cube, D2};
use super::storage::Storage;
use super::{Sampler, ViewDimension};
use crate::formulas::sampling::level_of_squared_step;
use crate::lanes::{Exact, Lanes, Mask, Vector4};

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
        point: Vector4<F>,
        lod: F,
        offset: Option<Vec3>,
    ) -> Vector4<F> {
        self.sample_at(sampler, point, (Detail::Level, lod), offset)
    }

    #[inline(always)]
    pub fn sample_at<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector4<F>,
        (detail, amount): (Detail, F),
        offset: Option<Vec3>,
    ) -> Vector4<F> {
        // The request goes in where the colour comes out, which saves clearing that.
        let mut values = [point.x, point.y, amount, F::splat(1.0)];
        // Constants give the most common requests copies with few branches.
        let is_plain = offset.is_none() && !sampler.has_border();
        if self.is_common && is_plain {
            out_of_line::<F, _>(
                #[inline(always)]
                || {
                    let (values, rest) = (&mut values, [F::splat(0.0); 2]);
                    self.blend_patches::<F, true>(values, D2, sampler, rest, detail, None)
                },
            );
        } else {
            let rest = [point.z, point.w];
            out_of_line::<F, _>(
                #[inline(always)]
                || match self.dimension {
                    Cube if is_plain && !self.layout.is_integer() => F::step(
                        #[inline(always)]
                        || {
                            self.blend_patches::<F, true>(
                                &mut values,
                                Cube,
                                sampler,
                                rest,
                                detail,
                                None,
                            )
                        },
                    ),
                    dimension => self.blend_patches::<F, false>(
                        &mut values,
                        dimension,
                        sampler,
                        rest,
                        detail,
                        offset,
                    ),
                },
            );
        }
        Vector4::from_array(values)
    }

    /// Turns `values` from u, v, the amount of `detail` and 1 into the colour there. The point's
    /// other two components are apart, since the commonest has none.
    #[inline(always)]
    pub fn blend_patches<F: Lanes, const IS_COMMON: bool>(
        &self,
        values: &mut [F; 4],
        dimension: ViewDimension,
        sampler: &Sampler,
        [z, w]: [F; 2],
        detail: Detail,
        offset: Option<Vec3>,
    ) {
        let [u, v, amount, _] = *values;
        let is_integer = !IS_COMMON && self.layout.is_integer();
        let sampler = if is_integer { &sampler.unfiltered() } else { sampler };
        let has_one_level = self.levels.clamp(sampler.lod_max) == 0.0;
        let lod = match detail {
            Detail::Level => amount,
            _ if has_one_level && sampler.mag_filter == sampler.min_filter => F::splat(0.0),
            // All levels up to 0 are alike.
            Detail::SquaredStep if amount.at_most(F::splat(1.0)).all() => F::splat(0.0),
            Detail::SquaredStep => level_of_squared_step(&mut Exact, amount),
        };
        let inside = self.visit_patches(
            dimension,
            sampler,
            !IS_COMMON && sampler.has_border(),
            (Vector4::new(u, v, z, w), lod, offset),
            #[inline(always)]
            |patch| {
                if const { IS_COMMON } {
                    self.blend_inlined(values, &patch)
                } else {
                    self.blend(values, &patch)
                }
            },
        );
        if is_integer {
            for value in values.iter_mut().take(self.layout.count()) {
                *value = self.layout.numeric.to_number(*value);
            }
        }
        self.spread(values, F::splat(1.0));
        if let Some(inside) = inside {
            for (value, border) in values.iter_mut().zip(self.border(sampler)) {
                *value = (*value * inside).or_zero(inside.is_above_zero())
                    + inside.complement() * border;
            }
        }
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
