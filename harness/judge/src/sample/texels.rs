//! The values that a sample may take, when its coordinates and level of detail are uncertain.

use texmath::formulas::color::{linear_to_srgb, srgb_to_linear};
use texmath::glam::{Vec3, Vec4};
use texmath::lanes::{Lanes, Mask, Vector3, Vector4};
use texmath::{ColorSpace, Filter, Format, Sampler, ViewDimension};

use super::SampleCall;
use crate::Precision;
use crate::interval::{Interval, largest};
use crate::margins::{MAX_BOX_OFFSET, MAX_BOX_SIDE};

/// A sample that is somewhere in a box on its chart, and in a range of levels.
pub struct UncertainSample<'a, F> {
    pub call: &'a SampleCall<'a, F>,
    pub precision: &'a Precision,
    pub corners: [Vector3<F>; 2],
    pub lod: [F; 2],
}

impl<F: Lanes> UncertainSample<'_, F> {
    /// Every value that an exact filter may give.
    #[inline(always)]
    pub fn bounds(&self) -> Interval<F> {
        let Sampler { mag_filter, min_filter, lod_min, lod_max, .. } = *self.call.sampler;
        let (lod_min, lod_max, zero) = (F::splat(lod_min), F::splat(lod_max), F::splat(0.0));
        let (low, high) =
            (self.lod[0].clamp(lod_min, lod_max), self.lod[1].clamp(lod_min, lod_max));

        let mut bounds = Interval::empty();
        let minifies = high.is_above_zero() | F::Mask::splat(mag_filter == min_filter);
        let magnifies = !low.is_above_zero() & F::Mask::splat(mag_filter != min_filter);
        for (filter, applies, lod) in
            [(min_filter, minifies, [low, high]), (mag_filter, magnifies, [zero; 2])]
        {
            if applies.any() {
                bounds =
                    Interval::select(applies, bounds.hull(self.over_levels(filter, lod)), bounds);
            }
        }
        bounds
    }

    /// A blend of levels is linear in the level of detail, so it is extreme at an end or on a level.
    #[inline(always)]
    fn over_levels(&self, filter: Filter, [low, high]: [F; 2]) -> Interval<F> {
        let (zero, top) = (F::splat(0.0), F::splat((self.call.texture.level_count() - 1) as f32));
        let (mut low, mut high) = (low.clamp(zero, top), high.clamp(zero, top));
        if self.call.sampler.mip_filter == Filter::Nearest {
            (low, high) = (-(F::splat(0.5) - low).floor(), (high + 0.5).floor());
        }

        let (mut level, mut bounds) = (low.floor(), Interval::empty());
        let mut finer: Option<Interval<F>> = None;
        loop {
            let coarser = self.in_level(filter, level.min(top));
            let start = finer.unwrap_or(coarser);
            let in_range = level.at_least(low) & (level - 1.0).less_than(high);
            for lod in [low, high] {
                let t = (lod - level + 1.0).saturate();
                let blend = Interval {
                    low: start.low.mix(coarser.low, t),
                    high: start.high.mix(coarser.high, t),
                };
                bounds = Interval::select(in_range, bounds.hull(blend), bounds);
            }
            if level.at_least(high).all() {
                return bounds;
            }
            (finer, level) = (Some(coarser), level + 1.0);
        }
    }

    /// A level is linear between texel centres on each axis, so it is extreme at those or at the box's sides.
    #[inline(always)]
    fn in_level(&self, filter: Filter, level: F) -> Interval<F> {
        let (mag_filter, min_filter) = (filter, filter);
        let sampler = Sampler {
            mag_filter,
            min_filter,
            mip_filter: Filter::Nearest,
            lod_min: 0.0,
            lod_max: 32.0,
            ..*self.call.sampler
        };
        let size = self.call.level_size(level);
        let [first, last] = self.in_texels(size, filter);
        let zero = F::splat(0.0);
        let is_small = largest((last - first).extend(zero)).at_most(F::splat(MAX_BOX_SIDE))
            & largest(first.abs().extend(zero)).at_most(F::splat(MAX_BOX_OFFSET));
        let (first, last) = (
            Vector3::select(is_small, first, Vector3::zero()),
            Vector3::select(is_small, last, Vector3::zero()),
        );

        let (mut bounds, mut at) = (Interval::empty(), first);
        loop {
            let place = Vector3::new(at.x / size.x, at.y / size.y, at.z / size.z);
            bounds = bounds.hull(Interval::point(self.call.read_chart(&sampler, place, level)));
            at = if at.x.less_than(last.x).any() {
                Vector3::new(next_centre(at.x).min(last.x), at.y, at.z)
            } else if at.y.less_than(last.y).any() {
                Vector3::new(first.x, next_centre(at.y).min(last.y), at.z)
            } else if at.z.less_than(last.z).any() {
                Vector3::new(first.x, first.y, next_centre(at.z).min(last.z))
            } else {
                return Interval::select(is_small, bounds, bounds.hull(Interval::any_color()));
            };
        }
    }

    /// The box in texels of a level of this `size`, with the sampler's own error.
    #[inline(always)]
    fn in_texels(&self, size: Vector3<F>, filter: Filter) -> [Vector3<F>; 2] {
        let (first, last, texture) =
            (self.corners[0] * size, self.corners[1] * size, self.call.texture);
        let mut slack = F::splat(self.precision.texel);
        if texture.dimension() == ViewDimension::Cube && filter == Filter::Linear {
            // Three faces meet at a corner, and the fourth texel there may be any blend of theirs.
            let from_edge = first.min(size - last).max(Vector3::splat(Vec3::ZERO));
            slack = slack + (F::splat(0.5) - from_edge.x.max(from_edge.y)).max(F::splat(0.0));
        }
        let slack = Vector3::splat(self.call.axes()) * slack;
        [first - slack, last + slack]
    }

    /// Set where it surely blends no more than four texels.
    #[inline(always)]
    fn is_bilinear(&self) -> F::Mask {
        let (sampler, texture) = (self.call.sampler, self.call.texture);
        let has_one_level = sampler.mip_filter == Filter::Nearest
            || texture.level_count() == 1
            || sampler.lod_max == 0.0;
        let magnifies = self.lod[1].max(F::splat(sampler.lod_min)).at_most(F::splat(0.0));
        F::Mask::splat(texture.dimension() != ViewDimension::D3 && sampler.anisotropy() == 1)
            & (magnifies | F::Mask::splat(has_one_level))
    }

    /// `bounds` with the error of decoding and of the filter's arithmetic.
    #[inline(always)]
    pub fn with_arithmetic_error(
        &self,
        Interval { mut low, mut high }: Interval<F>,
    ) -> Interval<F> {
        let Sampler { mag_filter, min_filter, mip_filter, .. } = *self.call.sampler;
        let (format, precision) = (self.call.format(), self.precision);
        let mut decoder = format.decoder_error();
        if format.color_space() == ColorSpace::Srgb {
            let steps = precision.srgb_decode + 255.0 * decoder.x;
            (low, high) = (shift_srgb(low, -steps), shift_srgb(high, steps));
            decoder *= Vec4::W;
        }
        if format.is_compressed() {
            (low, high) = (low - Vector4::splat(decoder), high + Vector4::splat(decoder));
        }
        if ![mag_filter, min_filter, mip_filter].contains(&Filter::Linear) {
            return Interval { low, high };
        }
        // A block decoder's texels may be filtered as bytes are.
        let is_unorm = format.is_normalized()
            && !format.is_signed()
            && format.color_space() == ColorSpace::Linear;
        if matches!(format, Format::R8 | Format::Rg8 | Format::Rgba8)
            || (format.is_compressed() && is_unorm)
        {
            let steps = F::select(
                self.is_bilinear(),
                F::splat(precision.bilinear_unorm8),
                F::splat(precision.filter_unorm8),
            );
            let error = Vector4::repeat(steps / 255.0);
            Interval { low: (low - error).saturate(), high: (high + error).saturate() }
        } else {
            let error = F::splat(precision.filter_relative);
            Interval { low: low - low.abs() * error, high: high + high.abs() * error }
        }
    }
}

#[inline(always)]
fn next_centre<F: Lanes>(texels: F) -> F {
    (texels + 0.5).floor() + 0.5
}

/// A linear colour, moved by some 8-bit steps of sRGB.
#[inline(always)]
fn shift_srgb<F: Lanes>(color: Vector4<F>, steps: f32) -> Vector4<F> {
    let mut channels = color.to_array();
    for channel in &mut channels[..3] {
        *channel = srgb_to_linear(linear_to_srgb(*channel) + steps / 255.0);
    }
    Vector4::from_array(channels)
}
