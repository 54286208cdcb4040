//! From a pixel's footprint to a level of detail, and anisotropic filtering.

use glam::Vec3;

use super::blend::mix_each;
use super::filter::{Detail, out_of_line};
use super::storage::Storage;
use super::{Sampler, ViewDimension};
use crate::formulas::cube::cube_gradient;
use crate::formulas::sampling::{level_of_detail, squared_step};
use crate::lanes::{Builtins, Exact, Lanes, Mask, Vector2, Vector3, Vector4};

impl Storage {
    /// The colour of the pixel that has `point` at its centre and `steps` to its neighbours.
    /// `dimension` is this texture's, as a constant.
    #[inline(always)]
    pub fn sample_footprint<F: Lanes>(
        &self,
        dimension: ViewDimension,
        sampler: &Sampler,
        point: Vector4<F>,
        steps: [Vector3<F>; 2],
        bias: Option<F>,
        offset: Option<Vec3>,
    ) -> Vector4<F> {
        if sampler.anisotropy() > 1 {
            return out_of_line::<F, _>(
                #[inline(always)]
                move || {
                    let (dx, dy) = (
                        self.in_texels(self.dimension, point.xyz(), steps[0]),
                        self.in_texels(self.dimension, point.xyz(), steps[1]),
                    );
                    let (ratio, x_is_longer) = elongation(dx, dy, sampler.anisotropy());
                    let major = Vector3::select(x_is_longer, steps[0], steps[1]);
                    let lod =
                        biased_level(dx, dy, bias.unwrap_or(F::splat(0.0))) - Exact.log2(ratio);
                    self.sample_along(sampler, point, major, ratio, lod, offset)
                },
            );
        }
        let (dx, dy) = (
            self.in_texels(dimension, point.xyz(), steps[0]),
            self.in_texels(dimension, point.xyz(), steps[1]),
        );
        let detail = match bias {
            Some(bias) => (Detail::Level, biased_level(dx, dy, bias)),
            None => (Detail::SquaredStep, squared_step(dx, dy)),
        };
        self.sample_at(sampler, point, detail, offset)
    }

    /// The level of detail of that pixel, with no anisotropy.
    #[inline(always)]
    pub fn lod<F: Lanes>(
        &self,
        dimension: ViewDimension,
        point: Vector3<F>,
        [dx, dy]: [Vector3<F>; 2],
    ) -> F {
        level_of_detail(
            &mut Exact,
            self.in_texels(dimension, point, dx),
            self.in_texels(dimension, point, dy),
        )
    }

    /// A `step` from `point`, in texels of level 0.
    #[inline(always)]
    fn in_texels<F: Lanes>(
        &self,
        dimension: ViewDimension,
        point: Vector3<F>,
        step: Vector3<F>,
    ) -> Vector3<F> {
        let (size, zero) = (self.levels.get(0).size, F::splat(0.0));
        match dimension {
            ViewDimension::Cube | ViewDimension::CubeArray => {
                (cube_gradient(point, step) * Vector2::new(size.x, size.y)).extend(zero)
            }
            ViewDimension::D3 => step * size,
            ViewDimension::D1 | ViewDimension::D2 | ViewDimension::D2Array => {
                Vector3::new(step.x * size.x, step.y * size.y, zero)
            }
        }
    }

    /// The mean of ⌈`ratio`⌉ samples spread along `major`, as in Vulkan's "Texel Anisotropic Filtering".
    #[inline(always)]
    fn sample_along<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector4<F>,
        mut major: Vector3<F>,
        ratio: F,
        lod: F,
        offset: Option<Vec3>,
    ) -> Vector4<F> {
        if self.dimension == ViewDimension::D2Array {
            major.z = F::splat(0.0);
        }
        let count = -(-ratio).floor();
        let major = Vector3::select(count.greater_than(F::splat(1.0)), major, Vector3::zero());
        let (mut mean, mut tap, spacing) = ([F::splat(0.0); 4], 1.0, (count + 1.0).recip());
        while F::splat(tap).at_most(count).any() {
            let at = (point.xyz() + major * (spacing * tap - 0.5)).extend(point.w);
            let color = self.sample(sampler, at, lod, offset).to_array();
            let weight = F::splat(1.0 / tap).or_zero(F::splat(tap).at_most(count));
            mean = mix_each::<F, 32, 4>(mean, color, weight);
            tap += 1.0;
        }
        Vector4::from_array(mean)
    }
}

#[inline(always)]
fn biased_level<F: Lanes>(dx: Vector3<F>, dy: Vector3<F>, bias: F) -> F {
    // WGSL's range for a bias.
    let bias = bias.or_zero(bias.equals(bias)).clamp(F::splat(-16.0), F::splat(15.99));
    level_of_detail(&mut Exact, dx, dy) + bias
}

/// How many times longer than wide a footprint is, from 1 to `limit`, and whether `dx` is its length.
///
/// As in Direct3D, it is never narrower than a texel, so magnification takes one sample.
#[inline(always)]
fn elongation<F: Lanes>(dx: Vector3<F>, dy: Vector3<F>, limit: u16) -> (F, F::Mask) {
    let (x, y, one) = (dx.dot(dx), dy.dot(dy), F::splat(1.0));
    let ratio = (x.max(y) / x.min(y).max(one)).sqrt();
    (ratio.clamp(one, F::splat(limit.into())), x.greater_than(y))
}
