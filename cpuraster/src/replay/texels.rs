//! The values that a sample may take, when its coordinates and level of detail are uncertain.

use texmath::formulas::color::{linear_to_srgb, srgb_to_linear};
use texmath::glam::Vec4;
use texmath::lanes::{Lanes, Mask, Vector2, Vector4};
use texmath::{Filter, Format, Sampler, Texture2d};

use super::Precision;
use super::spread::Interval;

/// A box of more texels than this on a side is not searched, and may hold any colour.
/// Only a triangle with almost no area is so uncertain.
const WIDEST_BOX: f32 = 16.0;

/// A sample whose inputs are known only to within `uv` and `lod`.
pub struct UncertainSample<'a, F> {
    pub texture: &'a Texture2d,
    pub sampler: &'a Sampler,
    pub precision: &'a Precision,
    pub uv: [Vector2<F>; 2],
    pub lod: [F; 2],
}

impl<F: Lanes> UncertainSample<'_, F> {
    /// Every value that it may take.
    #[inline(always)]
    pub fn bounds(&self) -> Interval<F> {
        let Sampler { mag_filter, min_filter, lod_min, lod_max, .. } = *self.sampler;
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
        self.with_arithmetic_error(bounds)
    }

    /// A blend of levels is linear in the level of detail, so it is extreme at an end or on a level.
    #[inline(always)]
    fn over_levels(&self, filter: Filter, [low, high]: [F; 2]) -> Interval<F> {
        let (zero, top) = (F::splat(0.0), F::splat((self.texture.level_count() - 1) as f32));
        let (mut low, mut high) = (low.clamp(zero, top), high.clamp(zero, top));
        if self.sampler.mip_filter == Filter::Nearest {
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

    /// A level is bilinear between texel centres, so it is extreme on a centre's row or the box's edge.
    #[inline(always)]
    fn in_level(&self, filter: Filter, level: F) -> Interval<F> {
        let sampler = Sampler {
            address_u: self.sampler.address_u,
            address_v: self.sampler.address_v,
            mip_filter: Filter::Nearest,
            ..Sampler::new(filter, self.sampler.address_u)
        };
        let size = self.texture.level_size_lanes(level);
        let slack = Vector2::repeat(F::splat(self.precision.texel));
        let (first, last) = (self.uv[0] * size - slack, self.uv[1] * size + slack);
        // Past 2²², texel centres are not floats.
        let is_small = (last.x - first.x).max(last.y - first.y).at_most(F::splat(WIDEST_BOX))
            & first.x.abs().max(first.y.abs()).at_most(F::splat(4e6));
        let first = Vector2::select(is_small, first, Vector2::zero());
        let last = Vector2::select(is_small, last, Vector2::zero());

        let (mut bounds, mut at) = (Interval::empty(), first);
        loop {
            let uv = Vector2::new(at.x / size.x, at.y / size.y);
            bounds = bounds.hull(Interval::point(self.texture.sample_lanes(&sampler, uv, level)));
            at = if at.x.less_than(last.x).any() {
                Vector2::new(next_centre(at.x).min(last.x), at.y)
            } else if at.y.less_than(last.y).any() {
                Vector2::new(first.x, next_centre(at.y).min(last.y))
            } else {
                let any_color = Interval { low: Vector4::zero(), high: Vector4::splat(Vec4::ONE) };
                return Interval::select(is_small, bounds, bounds.hull(any_color));
            };
        }
    }

    #[inline(always)]
    fn with_arithmetic_error(&self, Interval { mut low, mut high }: Interval<F>) -> Interval<F> {
        let Sampler { mag_filter, min_filter, mip_filter, .. } = *self.sampler;
        let (format, precision) = (self.texture.format(), self.precision);
        if format == Format::Rgba8Srgb {
            low = shift_srgb(low, -precision.srgb_decode);
            high = shift_srgb(high, precision.srgb_decode);
        }
        if ![mag_filter, min_filter, mip_filter].contains(&Filter::Linear) {
            return Interval { low, high };
        }
        if matches!(format, Format::R8 | Format::Rgba8) {
            let error = Vector4::repeat(F::splat(precision.filter_unorm8 / 255.0));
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

/// A linear colour, moved by some sRGB codes.
#[inline(always)]
fn shift_srgb<F: Lanes>(color: Vector4<F>, codes: f32) -> Vector4<F> {
    let mut channels = color.to_array();
    for channel in &mut channels[..3] {
        *channel = srgb_to_linear(linear_to_srgb(*channel) + codes / 255.0);
    }
    Vector4::from_array(channels)
}
