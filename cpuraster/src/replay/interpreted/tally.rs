//! From the results of trials to a range.

use texmath::glam::Vec4;
use texmath::lanes::{Lanes, Mask, Vector3, Vector4};

use super::trial::{SCOUT_GAIN, SCOUTS, Trial};
use crate::replay::Freedom;
use crate::replay::spread::{Blame, Interval, Spread, largest};
use crate::replay::tape::Bounds;

/// What the furthest change that was seen is multiplied by, for those that no trial hit on.
pub const MARGIN: f32 = 1.5;
/// A result that moves by this much has more outcomes than a few dozen trials meet.
const WIDE: f32 = 0.05;
/// A third of a code, where sRGB is steepest.
const NARROW: f32 = 1e-4;

pub struct Tally<F: Lanes> {
    nominal: Vector4<F>,
    pub spread: Spread<F>,
    shares: Blame<F>,
    /// The furthest that a trial before the scouts has moved each lane.
    furthest: F,
    /// The lanes that need all the trials: those that move far, or that scouts move out of proportion,
    /// as they do near a branch.
    is_rough: F::Mask,
}

impl<F: Lanes> Tally<F> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            nominal: Vector4::zero(),
            spread: Spread::new(Vec4::ONE),
            // What only the joint trials move is laid on arithmetic.
            shares: Blame::only(Freedom::Math, F::splat(1e-12)),
            furthest: F::splat(0.0),
            is_rough: F::Mask::splat(false),
        }
    }

    #[inline(always)]
    pub fn wants(&self, trial: &Trial) -> bool {
        trial.number < SCOUTS.end || self.is_rough.any()
    }

    /// Takes in the `result` of the next trial.
    #[inline(always)]
    pub fn note(&mut self, trial: &Trial, result: Vector4<F>, sample_blame: &Blame<F>) {
        if trial.number == 0 {
            self.nominal = result;
        }
        // A NaN that only a trial has made would permit every colour, so it counts for nothing.
        let mut change = (result - self.nominal).to_array();
        for (change, nominal) in change.iter_mut().zip(self.nominal.to_array()) {
            *change = change.or_zero(change.equals(*change) | !nominal.equals(nominal));
        }
        let change = Vector4::from_array(change);
        let moved = largest(change.abs()).min(F::splat(1e6));
        if trial.is_scout() {
            let is_smooth = moved.at_most(self.furthest * (1.25 * SCOUT_GAIN) + NARROW);
            self.is_rough = self.is_rough | !is_smooth | self.furthest.greater_than(F::splat(WIDE));
        } else if trial.number < SCOUTS.start {
            self.spread.observe(change);
            self.furthest = self.furthest.max(moved);
        } else {
            self.spread.observe(Vector4::select(self.is_rough, change, Vector4::zero()));
        }
        match trial.only {
            Some(Freedom::Texel) => self.shares.share_out(moved, sample_blame),
            Some(freedom) => self.shares.add(freedom, moved),
            None => {}
        }
    }

    #[inline(always)]
    pub fn bounds(mut self, is_color: bool) -> Bounds<F> {
        self.spread.commit(&self.shares);
        let (Interval { low, high }, margin) = (self.spread.total, F::splat(MARGIN));
        // What one channel of such a colour was seen to do, a rare outcome may do to any.
        let is_chaotic =
            self.is_rough & self.furthest.greater_than(F::splat(WIDE)) & F::Mask::splat(is_color);
        let spill = Vector3::repeat(self.furthest.or_zero(is_chaotic)).extend(F::splat(0.0));
        let change = Interval { low: low * margin - spill, high: high * margin + spill };
        Bounds { nominal: self.nominal, change, blame: self.spread.blame }
    }
}
