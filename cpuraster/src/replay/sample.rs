//! A recorded texture sample, and the range of its value.
//!
//! A texture is too uneven for trials at two ends: the value between them need not lie between theirs.
//! So trials never sample. They only note how far the sample's inputs moved, and when its own turn
//! comes, its range is found by searching all of that box.

use core::f32::consts::LN_2;

use texmath::formulas::cube::cube_face;
use texmath::lanes::{Builtins, Exact, Lanes, Mask, Vector3, Vector4};
use texmath::{AddressMode, Shape};

use super::lookup::{Detail, Image, Lookup};
use super::mixture::Mixture;
use super::precision::F32_ERROR;
use super::spread::{Blame, Interval, Spread, largest};
use super::texels::UncertainSample;
use super::{Anisotropy, Freedom, Precision, anisotropy};

pub struct Sample<F> {
    pub image: Image,
    pub value: Vector4<F>,
    point: Vector3<F>,
    lod: F,
    /// On the chart, and then in the level of detail.
    pub moves: Spread<F>,
    surveyed: Interval<F>,
}

impl<F: Lanes> Sample<F> {
    #[inline(always)]
    pub fn record(lookup: &Lookup<F>) -> Self {
        let moves = Spread::new(lookup.image.size().extend(0.0));
        Self {
            image: lookup.image,
            value: lookup.value(),
            point: lookup.point,
            lod: lookup.lod(),
            moves,
            surveyed: Interval::empty(),
        }
    }

    /// Notes how a trial's `lookup` differs from the recorded one.
    #[inline(always)]
    pub fn observe(&mut self, lookup: &Lookup<F>) {
        let (mut step, sampler) = (lookup.step_on_chart(lookup.point - self.point), lookup.sampler);
        // A whole turn, as at the seam of a panorama, is no move.
        for (axis, mode) in [
            (&mut step.x, sampler.address_u),
            (&mut step.y, sampler.address_v),
            (&mut step.z, sampler.address_w),
        ] {
            if mode == AddressMode::Repeat && self.image.shape != Shape::Cube {
                *axis = *axis - axis.round_even();
            }
        }
        self.moves.observe(step.extend(lookup.lod() - self.lod));
    }

    /// How far the value may change, and what that is owed to. `lookup` is as recorded.
    #[inline(always)]
    pub fn range(&self, lookup: &Lookup<F>, precision: &Precision) -> (Interval<F>, Blame<F>) {
        F::vectorize(
            #[inline(always)]
            || self.search(lookup, precision),
        )
    }

    #[inline(always)]
    fn search(&self, lookup: &Lookup<F>, precision: &Precision) -> (Interval<F>, Blame<F>) {
        let (zero, place, Interval { low, high }) =
            (F::splat(0.0), lookup.on_chart(), self.moves.total);
        let [below, above] = F::step(
            #[inline(always)]
            || self.lod_error(lookup, precision),
        );
        let (schemes, lod) = match lookup.anisotropic_steps() {
            Some(steps) => anisotropy::bounds(
                lookup,
                steps,
                precision.anisotropy,
                [below - low.w, above + high.w],
            ),
            None => (Interval::point(self.value), self.lod),
        };
        let lods = [lod + low.w - below, lod + high.w + above];
        let uncertain = UncertainSample {
            lookup,
            precision,
            corners: [place + low.xyz(), place + high.xyz()],
            lod: lods,
        };

        let (moved, centre) = (
            F::step(
                #[inline(always)]
                || uncertain.bounds(),
            ),
            lookup.read_chart(lookup.sampler, place, lod),
        );
        let exact = Interval {
            low: schemes.low + (moved.low - centre),
            high: schemes.high + (moved.high - centre),
        };
        let bounds = uncertain.with_arithmetic_error(exact.hull(self.surveyed));

        let finest = lookup.read_chart(lookup.sampler, place, lods[0]);
        let from_lod = largest((lookup.read_chart(lookup.sampler, place, lods[1]) - finest).abs());
        let mut from_place = self.moves.blame;
        from_place.add(Freedom::Texel, Exact.exp2(lod.max(zero)) * (2.0 * precision.texel));
        let mut shares = Blame::only(Freedom::Lod, from_lod);
        shares.share_out((largest(moved.width()) - from_lod).max(zero), &from_place);
        shares.add(Freedom::Texel, largest(bounds.width() - exact.width()).max(zero));
        shares.add(Freedom::Anisotropy, largest(schemes.width()));
        (Interval { low: bounds.low - self.value, high: bounds.high - self.value }, shares)
    }

    /// The value at a trial's own `lookup`, with the error in level that `mixture` picks for this `site`.
    #[inline(always)]
    pub fn again(
        &self,
        lookup: &Lookup<F>,
        precision: &Precision,
        mixture: Mixture,
        site: usize,
    ) -> Vector4<F> {
        let [below, above] = self.lod_error(lookup, precision);
        let error = mixture.pick_channel(site, 0, -below, above);
        let detail = match lookup.detail {
            Detail::Level(lod) => Detail::Level(lod + error),
            Detail::Gradients(steps, bias) => Detail::Gradients(steps, bias + error),
        };
        (lookup.read)(lookup.sampler, lookup.point, detail)
    }

    /// Notes what anisotropic filtering may give at a trial's `lookup`. That follows the direction of the
    /// derivatives and texels far from the point, so the box of [`observe`](Self::observe) does not bound it.
    #[inline(always)]
    pub fn survey(&mut self, lookup: &Lookup<F>, precision: &Precision) {
        if let Some(steps) = lookup.anisotropic_steps() {
            let error = self.lod_error(lookup, precision);
            self.surveyed = self
                .surveyed
                .hull(anisotropy::bounds(lookup, steps, precision.anisotropy, error).0);
        }
    }

    /// How far the sampler's level of detail may be too low and too high.
    #[inline(always)]
    pub fn lod_error(&self, lookup: &Lookup<F>, precision: &Precision) -> [F; 2] {
        let [below, above] = match (lookup.detail, self.image.shape) {
            (Detail::Level(_), _) => return [F::splat(precision.mip_weight); 2],
            (Detail::Gradients([dx, dy], _), Shape::Cube) => {
                // A quad on two faces may project its derivatives onto either.
                let (face, mut straddles) = (cube_face(self.point), F::Mask::splat(false));
                for step in [dx + dy, dx - dy, dy - dx, -dx - dy] {
                    straddles = straddles | !cube_face(self.point + step).equals(face);
                }
                // On one face, the projection's scale changes across the quad by up to this much.
                let (one, span) =
                    (F::splat(1.0), largest((dx.abs() + dy.abs()).extend(F::splat(0.0))));
                let bend = span / largest(self.point.abs().extend(F::splat(0.0))) * (2.0 / LN_2);
                let projection = F::select(straddles, one, bend.min(one));
                [projection + precision.cube_lod_below, projection + precision.cube_lod_above]
            }
            _ => [F::splat(precision.lod_below), F::splat(precision.lod_above)],
        };
        // A GPU subtracts rounded coordinates. That matters where they are large, and not when magnifying.
        let rounding = (lookup.on_chart() * Vector3::splat(self.image.size())).length() * F32_ERROR;
        let mut noise = rounding * Exact.exp2(-self.lod.max(F::splat(0.0))) / LN_2;
        if let Some(steps) =
            lookup.anisotropic_steps().filter(|_| precision.anisotropy != Anisotropy::Ellipse)
        {
            noise = noise + anisotropy::cancellation(lookup, steps);
        }
        [noise + below, noise + above]
    }
}
