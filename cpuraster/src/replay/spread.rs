//! How far a value moves when the things that it depends on move, one source at a time.

use texmath::glam::Vec4;
use texmath::lanes::{Lanes, Vector4};

use super::Freedom;

/// An amount for each [`Freedom`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Blame<F>(pub [F; Freedom::ALL.len()]);

impl<F: Lanes> Blame<F> {
    #[inline(always)]
    pub fn none() -> Self {
        Self([F::splat(0.0); Freedom::ALL.len()])
    }

    #[inline(always)]
    pub fn only(freedom: Freedom, amount: F) -> Self {
        let mut blame = Self::none();
        blame.add(freedom, amount);
        blame
    }

    #[inline(always)]
    pub fn add(&mut self, freedom: Freedom, amount: F) {
        self.0[freedom as usize] = self.0[freedom as usize] + amount;
    }

    #[inline(always)]
    pub fn total(&self) -> F {
        let mut total = F::splat(0.0);
        for amount in self.0 {
            total = total + amount;
        }
        total
    }

    /// Adds `amount`, divided among the freedoms in the proportions of `shares`.
    #[inline(always)]
    pub fn share_out(&mut self, amount: F, shares: &Self) {
        let scale = shares.total().max(F::splat(f32::MIN_POSITIVE)).recip();
        for (sum, share) in self.0.iter_mut().zip(shares.0) {
            *sum = *sum + amount * (share * scale);
        }
    }
}

impl Blame<f32> {
    /// The freedom with the largest amount; the first of them in a tie.
    pub fn greatest(&self) -> Freedom {
        let larger =
            |a: Freedom, b: Freedom| if self.0[b as usize] > self.0[a as usize] { b } else { a };
        Freedom::ALL.into_iter().fold(Freedom::Rounding, larger)
    }
}

/// The least and the greatest value of each component.
#[derive(Clone, Copy, Debug)]
pub struct Interval<F> {
    pub low: Vector4<F>,
    pub high: Vector4<F>,
}

/// Stands for infinity, and stays finite when a few are added up.
const UNBOUNDED: f32 = 1e30;

impl<F: Lanes> Interval<F> {
    #[inline(always)]
    pub fn around(value: Vector4<F>, radius: Vector4<F>) -> Self {
        Self { low: value - radius, high: value + radius }
    }

    #[inline(always)]
    pub fn point(value: Vector4<F>) -> Self {
        Self { low: value, high: value }
    }

    /// From 0 to 1.
    #[inline(always)]
    pub fn any_color() -> Self {
        Self { low: Vector4::zero(), high: Vector4::splat(Vec4::ONE) }
    }

    /// Holds nothing, until it is joined with something.
    #[inline(always)]
    pub fn empty() -> Self {
        Self::around(Vector4::zero(), Vector4::splat(Vec4::splat(-UNBOUNDED)))
    }

    #[inline(always)]
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline(always)]
    pub fn select(mask: F::Mask, a: Self, b: Self) -> Self {
        Self {
            low: Vector4::select(mask, a.low, b.low),
            high: Vector4::select(mask, a.high, b.high),
        }
    }

    #[inline(always)]
    pub fn width(self) -> Vector4<F> {
        self.high - self.low
    }
}

/// The largest component.
#[inline(always)]
pub fn largest<F: Lanes>(v: Vector4<F>) -> F {
    v.x.max(v.y).max(v.z).max(v.w)
}

/// The sum, over sources of error, of the furthest that each moved a value down and up.
#[derive(Clone, Copy, Debug)]
pub struct Spread<F> {
    pub total: Interval<F>,
    pub blame: Blame<F>,
    /// The moves seen from the source that is being tried.
    current: Interval<F>,
    /// How much each component counts toward blame.
    weights: Vec4,
}

impl<F: Lanes> Spread<F> {
    #[inline(always)]
    pub fn new(weights: Vec4) -> Self {
        let still = Interval::point(Vector4::zero());
        Self { total: still, blame: Blame::none(), current: still, weights }
    }

    /// Notes one move. NaN counts as unbounded both ways.
    #[inline(always)]
    pub fn observe(&mut self, change: Vector4<F>) {
        let limit = Vector4::splat(Vec4::splat(UNBOUNDED));
        self.current =
            self.current.hull(Interval { low: change.max(-limit), high: change.min(limit) });
    }

    /// Notes the moves at the two ends of a range from `low` to `high`, and the top of any peak between them, such as a
    /// highlight's, by the parabola through those and 0. An end that does not move is a step's.
    #[inline(always)]
    pub fn observe_ends(&mut self, ends: [Vector4<F>; 2], [low, high]: [F; 2]) {
        let mut peak = [F::splat(0.0); 4];
        for (peak, (a, b)) in
            peak.iter_mut().zip(ends[0].to_array().into_iter().zip(ends[1].to_array()))
        {
            let bend = (b / high - a / low) / (high - low);
            let slope = b / high - bend * high;
            let place = slope / (bend * -2.0);
            let has_peak =
                low.less_than(place) & place.less_than(high) & a.abs().min(b.abs()).is_above_zero();
            *peak = (slope * place * 0.5).or_zero(has_peak);
        }
        for change in [ends[0], ends[1], Vector4::from_array(peak)] {
            self.observe(change);
        }
    }

    /// Ends the trials of one source, whose size is owed to `shares`.
    #[inline(always)]
    pub fn commit(&mut self, shares: &Blame<F>) {
        self.blame.share_out(largest(self.current.width() * Vector4::splat(self.weights)), shares);
        self.total.low = self.total.low + self.current.low;
        self.total.high = self.total.high + self.current.high;
        self.current = Interval::point(Vector4::zero());
    }

    /// Takes in the moves seen since the last commit as they are, without adding them.
    #[inline(always)]
    pub fn with_current(&self) -> Interval<F> {
        self.total.hull(self.current)
    }
}
