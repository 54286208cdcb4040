//! A lane that holds every value which WGSL's rules on accuracy allow ("Floating Point Accuracy").
//!
//! The Rust formulas are generic over lanes, so running one on these gives the bound on its twin.
//! No formula has a tolerance of its own.
//!
//! Formulas are always inlined, so the longer operations here are `#[inline(never)]`. A copy at each
//! use would be a quarter of this crate's machine code.

use std::f64::consts::PI;
use std::ops::{Add, Div, Mul, Neg, Sub};

use texmath::lanes::{Builtins, Lanes, TABLE};

use super::maybe::{Maybe, NoInt, without_a_twin};

/// A unit in the last place is at most this share of a value.
const ULP: f64 = f32::EPSILON as f64;
const SMALLEST_NORMAL: f64 = f32::MIN_POSITIVE as f64;

/// The unit in the last place of an `f32` of this size.
pub fn ulp(value: f64) -> f64 {
    value.abs().max(SMALLEST_NORMAL).log2().floor().exp2() * ULP
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
    /// The result with no error but that of `f64`.
    pub exact: f64,
}

impl Interval {
    /// What overflow, or a built-in outside its domain, may give.
    const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY, exact: f64::NAN };

    pub fn contains(self, value: f32) -> bool {
        (self.low..=self.high).contains(&value.into())
    }

    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// This interval with `error` more on each side. Subnormals may be flushed to zero.
    #[inline(never)]
    pub fn widen(self, error: f64) -> Self {
        let wide = Self { low: self.low - error, high: self.high + error, ..self };
        let is_finite = wide.low >= f32::MIN.into() && wide.high <= f32::MAX.into();
        let flush = |end: f64| if end.abs() < SMALLEST_NORMAL { 0.0 } else { end };
        if is_finite {
            wide.hull(Self { low: flush(wide.low), high: flush(wide.high), ..self })
        } else {
            Self::ANY
        }
    }

    /// All that either allows. The exact value is this one's.
    #[inline(never)]
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), ..self }
    }

    pub fn point(value: f64) -> Self {
        if value.is_nan() { Self::ANY } else { Self { low: value, high: value, exact: value } }
    }

    #[inline(never)]
    pub fn ulps(self, count: f64) -> Self {
        self.widen(count * ulp(self.magnitude()))
    }

    /// As many ULP of some other value, whose relative error this one takes on.
    fn inherited_ulps(self, count: f64) -> Self {
        self.widen(count * ULP * self.magnitude())
    }

    /// Either neighbouring float, unless the result is exact.
    fn rounded(self, scale: f64) -> Self {
        let is_exact = self.low == self.high && f64::from(self.low as f32) == self.low;
        self.widen(if is_exact { 0.0 } else { ULP * scale })
    }

    pub fn map(self, monotonic: impl Fn(f64) -> f64) -> Self {
        let [exact, low, high] = [self.exact, self.low, self.high].map(monotonic);
        Self { exact, ..Self::point(low).hull(Self::point(high)) }
    }

    /// The range of a function that is monotonic in each argument.
    pub fn corners(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        let [low, high] = [other.low, other.high].map(|b| self.map(|a| function(a, b)));
        Self { exact: function(self.exact, other.exact), ..low.hull(high) }
    }
}

impl Add for Interval {
    type Output = Self;

    /// A sum may be reassociated, so its error goes with the size of its terms.
    #[inline(never)]
    fn add(self, other: Self) -> Self {
        self.corners(other, f64::add).rounded(self.magnitude() + other.magnitude())
    }
}

impl Sub for Interval {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Mul for Interval {
    type Output = Self;

    #[inline(never)]
    fn mul(self, other: Self) -> Self {
        let product = self.corners(other, f64::mul);
        product.rounded(product.magnitude())
    }
}

impl Div for Interval {
    type Output = Self;

    #[inline(never)]
    fn div(self, other: Self) -> Self {
        let is_bounded = other.abs().low >= SMALLEST_NORMAL && other.magnitude() <= 2f64.powi(126);
        if is_bounded { self.corners(other, f64::div).ulps(2.5) } else { Self::ANY }
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low, exact: -self.exact }
    }
}

macro_rules! with_constant {
    ($($Trait:ident::$method:ident),*) => {$(
        impl $Trait<f32> for Interval {
            type Output = Self;

            fn $method(self, constant: f32) -> Self {
                self.$method(Self::splat(constant))
            }
        }
    )*};
}

with_constant!(Add::add, Sub::sub, Mul::mul, Div::div);

impl Lanes for Interval {
    const COUNT: usize = 1;
    type Mask = Maybe;
    type Int = NoInt;
    type Interleaved = Self;
    type Part = Self;

    fn vectorize<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(never)]
    fn splat(value: f32) -> Self {
        Self::point(value.into()).widen(0.0)
    }

    fn less_than(self, other: Self) -> Maybe {
        Maybe {
            surely: self.high < other.low,
            possibly: self.low < other.high,
            exactly: self.exact < other.exact,
        }
    }

    fn at_most(self, other: Self) -> Maybe {
        !other.less_than(self)
    }

    fn equals(self, other: Self) -> Maybe {
        self.at_most(other) & other.at_most(self)
    }

    #[inline(never)]
    fn select(mask: Maybe, if_true: Self, if_false: Self) -> Self {
        match mask {
            Maybe { surely: true, .. } => if_true,
            Maybe { possibly: false, .. } => if_false,
            Maybe { exactly: true, .. } => if_true.hull(if_false),
            _ => if_false.hull(if_true),
        }
    }

    #[inline(never)]
    fn min(self, other: Self) -> Self {
        self.corners(other, f64::min)
    }

    #[inline(never)]
    fn max(self, other: Self) -> Self {
        self.corners(other, f64::max)
    }

    fn abs(self) -> Self {
        Self {
            low: self.low.max(-self.high).max(0.0),
            high: self.magnitude(),
            exact: self.exact.abs(),
        }
    }

    /// As 1 / inverseSqrt. Only sums of squares get here, so a negative end is never reached.
    #[inline(never)]
    fn sqrt(self) -> Self {
        self.map(|x| x.max(0.0).sqrt()).inherited_ulps(2.0 + 2.5)
    }

    fn floor(self) -> Self {
        self.map(f64::floor)
    }

    fn round_even(self) -> Self {
        self.map(f64::round_ties_even)
    }

    /// Zero may have either sign.
    fn times_sign_of(self, other: Self) -> Self {
        let is_negative = Maybe { possibly: other.low <= 0.0, ..other.less_than(Self::point(0.0)) };
        Self::select(is_negative, -self, self)
    }

    /// WGSL allows either form.
    #[inline(never)]
    fn mix(self, other: Self, t: Self) -> Self {
        (self + (other - self) * t).hull(self * t.complement() + other * t)
    }

    /// The Rust formula's own steps, for an interval within one octave.
    fn split_octave(self, table: &[f32; TABLE]) -> (Self, Self) {
        let split = |x: f64| (x as f32).split_octave(table);
        (self.map(|x| split(x).0.into()), self.map(|x| split(x).1.into()))
    }

    fn parts(&self) -> &[Self] {
        std::slice::from_ref(self)
    }

    fn parts_mut(&mut self) -> &mut [Self] {
        std::slice::from_mut(self)
    }

    without_a_twin! {
        fn int_parts(; &NoInt) -> &[NoInt];
        fn load(; &[f32]) -> Self;
        fn store(self; &mut [f32]) -> ();
        fn load_rows<const N>(; &[[f32; N]]) -> [Self; N];
        fn store_rows<const N>(; [Self; N], &mut [[f32; N]]) -> ();
        fn lane(self; usize) -> f32;
        fn to_int(self) -> NoInt;
        fn from_int(; NoInt) -> Self;
        fn bits(self) -> NoInt;
        fn with_bits(; NoInt) -> Self;
    }
}

/// The built-ins, as inexact as WGSL allows.
pub struct Specification;

impl Builtins<Interval> for Specification {
    #[inline(never)]
    fn atan2(&mut self, y: Interval, x: Interval) -> Interval {
        let crosses_the_cut = y.low < 0.0 && y.high >= 0.0 && x.low <= 0.0;
        // Adding zero makes −0 into +0, as `tm_atan2` does.
        let angle = y.corners(x, |y, x| (y + 0.0).atan2(x + 0.0));
        if crosses_the_cut { Interval { low: -PI, high: PI, ..angle } } else { angle }.ulps(4096.0)
    }

    #[inline(never)]
    fn sin_cos(&mut self, angle: Interval) -> (Interval, Interval) {
        // Neither is steeper than 1. Taking off whole turns rounds twice.
        let reach = angle.inherited_ulps(2.0).high - angle.low + 2f64.powi(-11);
        let (sin, cos) = angle.exact.sin_cos();
        (Interval::point(sin).widen(reach), Interval::point(cos).widen(reach))
    }

    #[inline(never)]
    fn log2(&mut self, x: Interval) -> Interval {
        let exact = x.map(|x| x.max(SMALLEST_NORMAL).log2());
        exact.ulps(3.0).hull(exact.widen(2f64.powi(-21)))
    }

    #[inline(never)]
    fn exp2(&mut self, x: Interval) -> Interval {
        x.map(f64::exp2).ulps(3.0 + 2.0 * x.magnitude())
    }

    fn pow(&mut self, base: Interval, exponent: Interval) -> Interval {
        let power = exponent * self.log2(base);
        self.exp2(power).or_zero(base.is_above_zero())
    }
}
