//! From the results of trials to a range.

use texmath::lanes::{Lanes, Vector4};

use crate::interval::{Attribution, Interval, UNBOUNDED};
use crate::margins::BETWEEN_TRIALS;

/// How far the trials have moved a value.
#[derive(Clone, Copy)]
pub struct Tally<F> {
    /// The sum of each single source's furthest changes, and what that is owed to.
    pub sum: Interval<F>,
    pub attribution: Attribution<F>,
    /// The furthest changes of the joint trials, if there were any.
    pub joint: Option<Interval<F>>,
}

impl<F: Lanes> Tally<F> {
    /// Takes in the joint trials of a later round.
    #[inline(always)]
    pub fn add_round(&mut self, later: &Self) {
        if let (Some(joint), Some(later)) = (&mut self.joint, later.joint) {
            *joint = joint.hull(later);
        }
    }

    /// How far a correct GPU may change the value.
    #[inline(always)]
    pub fn change(&self) -> Interval<F> {
        let Some(joint) = self.joint else { return self.sum };
        let Interval { low, high } = self.sum.hull(joint);
        let gap = (low + high).abs() * F::splat(BETWEEN_TRIALS);
        Interval { low: low - gap, high: high + gap }
    }
}

/// The furthest down and up of the `change` in each of some `trials`.
#[inline(always)]
pub fn furthest<F: Lanes>(
    trials: std::ops::Range<usize>,
    change: &mut dyn FnMut(usize) -> Vector4<F>,
) -> Interval<F> {
    let mut range = Interval::point(Vector4::zero());
    for trial in trials {
        // A NaN that only a trial has made would permit every colour, so it counts for nothing.
        let change = change(trial);
        range = Interval { low: change.min(range.low), high: change.max(range.high) };
    }
    let limit = Vector4::repeat(F::splat(UNBOUNDED));
    Interval { low: range.low.max(-limit), high: range.high.min(limit) }
}
