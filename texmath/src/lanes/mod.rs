//! Numbers that are one `f32` or a SIMD vector of them, so that a formula is written once.
//!
//! Every operation gives the same bits for `f32` and at every [`SimdLevel`]. To that end there is
//! no fused multiply-add and no approximate reciprocal, `min` and `max` are compare-and-select,
//! conversions saturate, and the transcendental functions are our own polynomials. The one
//! exception is [`Lanes::to_int_in_range`], out of its range.
//!
//! Mark lane code `#[inline(always)]`, closures included. The instruction set reaches only code
//! that is inlined into [`Kernel::run`] or [`Lanes::vectorize`]; the rest is right, but slow.
//!
//! ```
//! use texmath::lanes::{Kernel, Lanes, SimdLevel, WIDTH};
//!
//! struct Roots([f32; WIDTH]);
//!
//! impl Kernel for Roots {
//!     type Output = f32;
//!
//!     #[inline(always)]
//!     fn run<F: Lanes>(self) -> f32 {
//!         F::load(&self.0).sqrt().lane(3)
//!     }
//! }
//!
//! assert_eq!(SimdLevel::best().run(Roots([9.0; WIDTH])), 3.0);
//! ```

mod builtins;
mod level;
mod scalar;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod several;
mod shuffle;
mod transpose;
mod vector;
mod wide;

use core::fmt::Debug;
use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

pub use builtins::{Builtins, Exact, polynomial};
pub use level::{Kernel, SimdLevel, UnsupportedSimdLevel};
pub use scalar::Int1;
pub use vector::{Vector2, Vector3, Vector4};
pub use wide::{fill_rows, prefetch};

/// How many lanes a [`Kernel`] runs on, at every level: a 4×4 block of pixels.
pub const WIDTH: usize = 16;
/// How many lanes the widest [interleaved](Lanes::Interleaved) type has.
pub const MOST_LANES: usize = 4 * WIDTH;
/// How many entries a table for [`IntLanes::lookup`] has.
pub const TABLE: usize = 16;

/// One `f32`, or a vector of them.
pub trait Lanes:
    Copy
    + Debug
    + Send
    + Sync
    + 'static
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
{
    /// The number of lanes: 1, [`WIDTH`], or up to [`MOST_LANES`] if [interleaved](Self::Interleaved).
    const COUNT: usize;
    /// A `bool` in each lane.
    type Mask: Mask;
    /// An `i32` in each lane.
    type Int: IntLanes<Mask = Self::Mask>;
    /// The type for long formulas: four of these side by side on AVX-512, two on AVX2, and otherwise this one.
    /// With debug assertions it is always this one, which takes less [stack](Self::step).
    type Interleaved: Lanes;
    /// What an interleaved type is made of. Any other is its own one part.
    type Part: Lanes;

    /// Runs `body` with this type's instruction set, in a function that is not inlined.
    fn vectorize<R>(body: impl FnOnce() -> R) -> R;

    /// Runs `body` in place, or with debug assertions as [`vectorize`](Self::vectorize) does. Unoptimised
    /// code keeps every value that was inlined on the stack, and a few long steps can overflow that.
    #[inline(always)]
    fn step<R>(body: impl FnOnce() -> R) -> R {
        if const { cfg!(debug_assertions) } { Self::vectorize(body) } else { body() }
    }

    /// `value` in every lane.
    fn splat(value: f32) -> Self;
    /// The first [`COUNT`](Self::COUNT) values. Panics if there are fewer.
    fn load(values: &[f32]) -> Self;
    /// Writes the first [`COUNT`](Self::COUNT) values. Panics if there are fewer.
    fn store(self, values: &mut [f32]);
    /// Reads 1 to 4 numbers for each lane, from `x0 y0 z0 x1 …`. Panics if `rows` is too short.
    fn load_rows<const N: usize>(rows: &[[f32; N]]) -> [Self; N];
    /// Writes 1 to 4 numbers for each lane, as `x0 y0 z0 x1 …`. Panics if `rows` is too short.
    fn store_rows<const N: usize>(columns: [Self; N], rows: &mut [[f32; N]]);
    /// The value in one lane.
    fn lane(self, index: usize) -> f32;
    /// Its parts, for work that has too many values to keep in registers for all at once.
    fn parts(&self) -> &[Self::Part];
    /// Its parts, to change.
    fn parts_mut(&mut self) -> &mut [Self::Part];
    /// The parts of its integers.
    fn int_parts(value: &Self::Int) -> &[<Self::Part as Lanes>::Int];

    /// `self < other`; false for NaN, as are all comparisons.
    fn less_than(self, other: Self) -> Self::Mask;
    /// `self <= other`.
    fn at_most(self, other: Self) -> Self::Mask;
    /// `self == other`.
    fn equals(self, other: Self) -> Self::Mask;
    /// `if_true` where `mask` is set, and `if_false` elsewhere.
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;

    /// The magnitude.
    fn abs(self) -> Self;
    /// The square root, correctly rounded.
    fn sqrt(self) -> Self;
    /// Rounds down.
    fn floor(self) -> Self;
    /// Rounds to the nearest whole number, and ties to even, as WGSL's `round` does.
    fn round_even(self) -> Self;

    /// Rounds toward zero and saturates; NaN gives 0.
    fn to_int(self) -> Self::Int;
    /// [`to_int`](Self::to_int), but quicker. Outside an `i32`'s range, levels give different results.
    #[inline(always)]
    fn to_int_in_range(self) -> Self::Int {
        self.to_int()
    }
    /// The nearest float.
    fn from_int(value: Self::Int) -> Self;
    /// The bit pattern.
    fn bits(self) -> Self::Int;
    /// The float with that bit pattern.
    fn with_bits(bits: Self::Int) -> Self;

    /// `self > other`.
    #[inline(always)]
    fn greater_than(self, other: Self) -> Self::Mask {
        other.less_than(self)
    }

    /// `self >= other`.
    #[inline(always)]
    fn at_least(self, other: Self) -> Self::Mask {
        other.at_most(self)
    }

    /// The smaller of the two; `other` if either is NaN.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::select(self.less_than(other), self, other)
    }

    /// The larger of the two; `other` if either is NaN.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(self.greater_than(other), self, other)
    }

    /// The nearest value from `low` to `high`; NaN gives `low`.
    #[inline(always)]
    fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    /// The nearest value from 0 to 1; NaN gives 0.
    #[inline(always)]
    fn saturate(self) -> Self {
        self.clamp(Self::splat(0.0), Self::splat(1.0))
    }

    /// `self` where `mask` is set, and 0 elsewhere.
    #[inline(always)]
    fn or_zero(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::splat(0.0))
    }

    /// Set where the value is above zero.
    #[inline(always)]
    fn is_above_zero(self) -> Self::Mask {
        self.greater_than(Self::splat(0.0))
    }

    /// Set where the value is finite and at least 2⁻¹²⁶, and so is safe to divide by.
    #[inline(always)]
    fn is_normal_positive(self) -> Self::Mask {
        self.at_least(Self::splat(f32::MIN_POSITIVE)) & self.at_most(Self::splat(f32::MAX))
    }

    /// −1 below zero, and 1 for anything else.
    #[inline(always)]
    fn nonzero_sign(self) -> Self {
        Self::select(self.less_than(Self::splat(0.0)), Self::splat(-1.0), Self::splat(1.0))
    }

    /// `self`, negated where the sign bit of `other` is set.
    #[inline(always)]
    fn times_sign_of(self, other: Self) -> Self {
        Self::with_bits(self.bits() ^ (other.bits() & Self::Int::splat(i32::MIN)))
    }

    /// `1 − self`.
    #[inline(always)]
    fn complement(self) -> Self {
        Self::splat(1.0) - self
    }

    /// `1 / self`, correctly rounded.
    #[inline(always)]
    fn recip(self) -> Self {
        Self::splat(1.0) / self
    }

    /// `self` at `t` = 0 and `other` at `t` = 1.
    #[inline(always)]
    fn mix(self, other: Self, t: Self) -> Self {
        self + (other - self) * t
    }

    /// For a normal positive number, its mantissa from 1 to 2, and the entry of `table` for its
    /// exponent. The last entry is for 2⁰, and the table repeats.
    #[inline(always)]
    fn split_octave(self, table: &[f32; TABLE]) -> (Self, Self) {
        let mantissa = self.bits() & Self::Int::splat(0x7f_ffff) | Self::splat(1.0).bits();
        let entry = Self::Int::lookup(bytemuck::cast_ref(table), self.bits() >> 23);
        (Self::with_bits(mantissa), Self::with_bits(entry))
    }
}

/// A `bool` in each lane.
pub trait Mask:
    Copy
    + Debug
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    /// `value` in every lane.
    fn splat(value: bool) -> Self;
    /// Lane `i` is bit `i`.
    fn from_bitmask(bits: u64) -> Self;
    /// Bit `i` is lane `i`.
    fn to_bitmask(self) -> u64;
    /// Whether any lane is set.
    fn any(self) -> bool;
    /// Whether every lane is set.
    fn all(self) -> bool;
}

/// An `i32` in each lane. Arithmetic wraps, and `>>` shifts zeros in.
pub trait IntLanes:
    Copy
    + Debug
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// A `bool` in each lane.
    type Mask: Mask;

    /// `value` in every lane.
    fn splat(value: i32) -> Self;
    /// One value for each lane. Panics if there are too few.
    fn load(values: &[i32]) -> Self;
    /// Writes one value for each lane. Panics if there are too few.
    fn store(self, values: &mut [i32]);
    /// The value in one lane.
    fn lane(self, index: usize) -> i32;

    /// Signed `self < other`.
    fn less_than(self, other: Self) -> Self::Mask;
    /// `self == other`.
    fn equals(self, other: Self) -> Self::Mask;
    /// `if_true` where `mask` is set, and `if_false` elsewhere.
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;

    /// A bit for each lane whose value no earlier lane has.
    #[inline(always)]
    fn firsts(self) -> u64 {
        find_firsts(self)
    }

    /// The entry of `table` at each lane's index, modulo its length.
    fn lookup(table: &[i32; TABLE], indices: Self) -> Self;

    /// For each lane, `N` consecutive 32-bit words from its own unsigned byte offset.
    /// `N` is 1, 2 or 4. An offset past the end reads the last words, so dead lanes may hold anything.
    ///
    /// # Panics
    /// If `bytes` is shorter than `N` words.
    #[inline(always)]
    fn gather<const N: usize>(bytes: &[u8], offsets: &Self) -> [Self; N] {
        Self::gather_rows::<N, 1>(bytes, offsets, 0)[0]
    }

    /// [`gather`](Self::gather) for some `ROWS`, each `stride` bytes after the last. An offset that
    /// would leave any past the end reads the last rows. Panics if `bytes` is too short for them.
    fn gather_rows<const N: usize, const ROWS: usize>(
        bytes: &[u8],
        offsets: &Self,
        stride: usize,
    ) -> [[Self; N]; ROWS];

    /// As [`gather_rows`](Self::gather_rows), but faster where the lanes often share one offset.
    #[inline(always)]
    fn gather_coherent<const N: usize, const ROWS: usize>(
        bytes: &[u8],
        offsets: &Self,
        stride: usize,
    ) -> [[Self; N]; ROWS] {
        let first = offsets.lane(0);
        if !offsets.equals(Self::splat(first)).all() {
            return Self::gather_rows(bytes, offsets, stride);
        }
        let (mut words, values) =
            ([[*offsets; N]; ROWS], Int1::gather_rows::<N, ROWS>(bytes, &Int1(first), stride));
        for row in 0..ROWS {
            for index in 0..N {
                words[row][index] = Self::splat(values[row][index].0);
            }
        }
        words
    }
}

#[inline(always)]
fn find_firsts<I: IntLanes>(values: I) -> u64 {
    let (mut left, mut firsts) = (I::Mask::splat(true).to_bitmask(), 0);
    while left != 0 {
        let lane = left.trailing_zeros() as usize;
        firsts |= 1 << lane;
        left &= !values.equals(I::splat(values.lane(lane))).to_bitmask();
    }
    firsts
}
