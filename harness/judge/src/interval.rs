//! Intervals, and which sources of error they are owed to.

use texmath::glam::Vec4;
use texmath::lanes::{Lanes, Vector4};

use crate::ErrorSource;

/// An amount for each [`ErrorSource`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Attribution<F>(pub [F; ErrorSource::ALL.len()]);

impl<F: Lanes> Attribution<F> {
    #[inline(always)]
    pub fn none() -> Self {
        Self([F::splat(0.0); ErrorSource::ALL.len()])
    }

    #[inline(always)]
    pub fn only(source: ErrorSource, amount: F) -> Self {
        let mut attribution = Self::none();
        attribution.add(source, amount);
        attribution
    }

    #[inline(always)]
    pub fn add(&mut self, source: ErrorSource, amount: F) {
        self.0[source as usize] = self.0[source as usize] + amount;
    }

    #[inline(always)]
    pub fn total(&self) -> F {
        let mut total = F::splat(0.0);
        for amount in self.0 {
            total = total + amount;
        }
        total
    }

    /// Adds `amount`, divided among the error sources in the proportions of `shares`.
    #[inline(always)]
    pub fn share_out(&mut self, amount: F, shares: &Self) {
        let scale = shares.total().max(F::splat(f32::MIN_POSITIVE)).recip();
        for (sum, share) in self.0.iter_mut().zip(shares.0) {
            *sum = *sum + amount * (share * scale);
        }
    }
}

impl Attribution<f32> {
    /// The error source with the largest amount; the first of them in a tie.
    pub fn greatest(&self) -> ErrorSource {
        let larger = |a: ErrorSource, b: ErrorSource| {
            if self.0[b as usize] > self.0[a as usize] { b } else { a }
        };
        ErrorSource::ALL.into_iter().fold(ErrorSource::Rounding, larger)
    }
}

/// The least and the greatest value of each component.
#[derive(Clone, Copy, Debug)]
pub struct Interval<F> {
    pub low: Vector4<F>,
    pub high: Vector4<F>,
}

/// Stands for infinity, and stays finite when a few are added up.
pub const UNBOUNDED: f32 = 1e30;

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
