//! The range of a sample whose arguments are uncertain.
//!
//! A texture is too uneven for trials at two ends: the value between them need not lie between theirs.
//! So trials only tell how far the arguments move, and all of that box is searched.

use core::f32::consts::LN_2;

use cpuraster::wgsl::run::LevelOfDetail;
use texmath::formulas::cube::cube_face;
use texmath::lanes::{Builtins, Exact, Lanes, Mask, Vector3, Vector4, outlined};
use texmath::{AddressMode, ViewDimension};

use super::texels::UncertainSample;
use super::{SampleCall, anisotropy};
use crate::interval::{Attribution, Interval, largest};
use crate::margins::{F32_ERROR, MAX_BOX_OFFSET};
use crate::{Anisotropy, ErrorSource, Precision};

/// A sample as the CPU takes it.
pub struct Sample<'a, F> {
    pub call: &'a SampleCall<'a, F>,
    pub value: Vector4<F>,
    pub level: F,
    precision: &'a Precision,
    surveyed: Interval<F>,
}

impl<'a, F: Lanes> Sample<'a, F> {
    #[inline(always)]
    pub fn new(call: &'a SampleCall<'a, F>, precision: &'a Precision) -> Self {
        Self {
            call,
            value: call.value(),
            level: call.level(),
            precision,
            surveyed: Interval::empty(),
        }
    }

    /// How a trial's `call` differs: on the chart, and then in the level of detail.
    #[inline(always)]
    pub fn step_to(&self, call: &SampleCall<F>) -> Vector4<F> {
        let (mut step, sampler) = (call.step_on_chart(call.point - self.call.point), call.sampler);
        // A whole turn, as at the seam of a panorama, is no move.
        for (axis, mode) in [
            (&mut step.x, sampler.address_u),
            (&mut step.y, sampler.address_v),
            (&mut step.z, sampler.address_w),
        ] {
            if mode == AddressMode::Repeat && call.texture.dimension() != ViewDimension::Cube {
                *axis = *axis - axis.round_even();
            }
        }
        step.extend(call.level() - self.level)
    }

    /// How far the value may change, and what that is owed to, if the [step](Self::step_to) to a
    /// GPU's call is within `moves`, which are owed to `causes`.
    #[inline(always)]
    pub fn range(
        &self,
        moves: Interval<F>,
        causes: Attribution<F>,
    ) -> (Interval<F>, Attribution<F>) {
        let (&Self { call, precision, .. }, Interval { low, high }) = (self, moves);
        let (zero, place, [below, above]) =
            (F::splat(0.0), call.on_chart(), self.level_error(call));
        let (schemes, lod) = match call.anisotropic_steps() {
            Some(steps) => anisotropy::bounds(
                call,
                steps,
                precision.anisotropy,
                [below - low.w, above + high.w],
            ),
            None => (Interval::point(self.value), self.level),
        };
        let lods = [lod + low.w - below, lod + high.w + above];
        let uncertain = UncertainSample {
            call,
            precision,
            corners: [place + low.xyz(), place + high.xyz()],
            lod: lods,
        };

        let (moved, centre) =
            (outlined!(uncertain.bounds()), call.read_chart(call.sampler, place, lod));
        let exact = Interval {
            low: schemes.low + (moved.low - centre),
            high: schemes.high + (moved.high - centre),
        };
        let bounds = uncertain.with_arithmetic_error(exact.hull(self.surveyed));

        let finest = call.read_chart(call.sampler, place, lods[0]);
        let from_lod = largest((call.read_chart(call.sampler, place, lods[1]) - finest).abs());
        let mut from_place = causes;
        from_place.add(ErrorSource::Texel, Exact.exp2(lod.max(zero)) * (2.0 * precision.texel));
        let mut shares = Attribution::only(ErrorSource::Lod, from_lod);
        shares.share_out((largest(moved.width()) - from_lod).max(zero), &from_place);
        shares.add(ErrorSource::Texel, largest(bounds.width() - exact.width()).max(zero));
        // An ellipse that is not followed may be any colour.
        let is_unfollowed = largest(Vector4::repeat(F::splat(1.0)) - schemes.width()).at_most(zero);
        shares.add(ErrorSource::Anisotropy, largest(schemes.width()).or_zero(!is_unfollowed));
        shares.add(ErrorSource::Texel, largest(schemes.width()).or_zero(is_unfollowed));
        let texels = (place * call.level_size(lods[0].max(zero).floor())).abs();
        let is_capped = largest(texels.extend(zero)).greater_than(F::splat(MAX_BOX_OFFSET));
        shares.add(ErrorSource::Cap, (shares.total() * 2.0).or_zero(is_capped));
        (Interval { low: bounds.low - self.value, high: bounds.high - self.value }, shares)
    }

    /// Notes what anisotropic filtering may give at a trial's `call`. That follows the direction of the
    /// derivatives and texels far from the point, so no box about the point bounds it.
    #[inline(always)]
    pub fn survey(&mut self, call: &SampleCall<F>) {
        if let Some(steps) = call.anisotropic_steps() {
            let (scheme, error) = (self.precision.anisotropy, self.level_error(call));
            self.surveyed = self.surveyed.hull(anisotropy::bounds(call, steps, scheme, error).0);
        }
    }

    /// How far the sampler's level of detail may be too low and too high.
    #[inline(always)]
    pub fn level_error(&self, call: &SampleCall<F>) -> [F; 2] {
        outlined!(self.find_level_error(call, self.precision))
    }

    #[inline(always)]
    fn find_level_error(&self, call: &SampleCall<F>, precision: &Precision) -> [F; 2] {
        let [below, above] = match (call.lod, call.texture.dimension()) {
            (LevelOfDetail::Level(_), _) => return [F::splat(precision.mip_weight); 2],
            (LevelOfDetail::Gradients([dx, dy], _), ViewDimension::Cube) => {
                // A quad on two faces may project its derivatives onto either.
                let (face, mut straddles) = (cube_face(self.call.point), F::Mask::splat(false));
                for step in [dx + dy, dx - dy, dy - dx, -dx - dy] {
                    straddles = straddles | !cube_face(self.call.point + step).equals(face);
                }
                // On one face, the projection's scale changes across the quad by up to this much.
                let (one, span) =
                    (F::splat(1.0), largest((dx.abs() + dy.abs()).extend(F::splat(0.0))));
                let bend =
                    span / largest(self.call.point.abs().extend(F::splat(0.0))) * (2.0 / LN_2);
                let projection = F::select(straddles, one, bend.min(one));
                [projection + precision.cube_lod_below, projection + precision.cube_lod_above]
            }
            _ => [F::splat(precision.lod_below), F::splat(precision.lod_above)],
        };
        // A GPU subtracts rounded coordinates. That matters where they are large, and not when magnifying.
        let rounding = (call.on_chart() * Vector3::splat(call.size())).length() * F32_ERROR;
        let mut noise = rounding * Exact.exp2(-self.level.max(F::splat(0.0))) / LN_2;
        if let Some(steps) =
            call.anisotropic_steps().filter(|_| precision.anisotropy != Anisotropy::Ellipse)
        {
            noise = noise + anisotropy::cancellation(call, steps);
        }
        [noise + below, noise + above]
    }
}
