//! The operations that every lane type has.

use core::fmt::Debug;
use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

/// How many lanes a [`Kernel`] runs on, at every level: a 4×4 block of pixels.
pub const WIDTH: usize = 16;
/// How many lanes the widest [interleaved](Lanes::Interleaved) type has.
pub const MAX_LANES: usize = 4 * WIDTH;
/// How many entries a table for [`IntLanes::lookup`] has.
pub const TABLE: usize = 16;

/// Work that is generic over the lane type, for [`SimdLevel::run`](super::SimdLevel::run).
pub trait Kernel {
    /// What the work returns.
    type Output;

    /// Does the work on [`WIDTH`] lanes. Mark it `#[inline(always)]`.
    fn run<F: Lanes>(self) -> Self::Output;
}

/// One of the [`Builtins`](super::Builtins), as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Builtin {
    Atan2,
    Sin,
    Cos,
    Log2,
    Exp2,
    Pow,
}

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
    /// The number of lanes: 1, [`WIDTH`], or up to [`MAX_LANES`] if [interleaved](Self::Interleaved).
    const COUNT: usize;
    /// Whether it records operations, and computes none.
    #[doc(hidden)]
    const RECORDS: bool = false;
    /// A `bool` in each lane.
    type Mask: Mask;
    /// An `i32` in each lane.
    type Int: IntLanes<Mask = Self::Mask>;
    /// The type for long formulas: four of these side by side on AVX-512, two on AVX2, and otherwise this one.
    /// Where `texmath` is not optimised it is always this one, which takes less [stack](Self::step).
    type Interleaved: Lanes;
    /// What an interleaved type is made of. Any other is its own one part.
    type Part: Lanes;

    /// Runs `body` with this type's instruction set, in a function that is not inlined.
    fn vectorize<R>(body: impl FnOnce() -> R) -> R;

    /// Runs `body` in place, or where `texmath` is at `opt-level = 0` as [`vectorize`](Self::vectorize) does.
    /// Unoptimised code keeps every value that was inlined on the stack, and a few long steps can overflow that.
    #[inline(always)]
    fn step<R>(body: impl FnOnce() -> R) -> R {
        if const { cfg!(unoptimized) } { Self::vectorize(body) } else { body() }
    }

    /// Its record of a call to a built-in, if it [records](Self::RECORDS).
    #[doc(hidden)]
    #[inline(always)]
    fn record(_: Builtin, _arguments: &[Self]) -> Option<Self> {
        None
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

    /// WGSL's `dpdx`, or if `is_down` its `dpdy`, where each [`WIDTH`] lanes are 4×4 pixels, row by row.
    /// It is the difference along the top row or the left column of each 2×2 quad, or if `is_fine`
    /// along the lane's own. A single lane has no neighbour, and gives 0.
    #[inline(always)]
    fn derivative(self, is_down: bool, is_fine: bool) -> Self {
        const RIGHT: usize = 1;
        const BELOW: usize = 4;
        match (is_down, is_fine) {
            _ if Self::COUNT == 1 => Self::splat(0.0),
            (false, false) => difference(self, RIGHT, RIGHT | BELOW),
            (false, true) => difference(self, RIGHT, RIGHT),
            (true, false) => difference(self, BELOW, RIGHT | BELOW),
            (true, true) => difference(self, BELOW, BELOW),
        }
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
            ([[*offsets; N]; ROWS], read_rows::<N, ROWS>(bytes, first, stride));
        for row in 0..ROWS {
            for index in 0..N {
                words[row][index] = Self::splat(values[row][index]);
            }
        }
        words
    }
}

#[inline(always)]
pub(super) fn find_firsts<I: IntLanes>(values: I) -> u64 {
    let (mut left, mut firsts) = (I::Mask::splat(true).to_bitmask(), 0);
    while left != 0 {
        let lane = left.trailing_zeros() as usize;
        firsts |= 1 << lane;
        left &= !values.equals(I::splat(values.lane(lane))).to_bitmask();
    }
    firsts
}

/// For each lane, the change over a `step` from the lane whose index lacks the `ignored` bits.
#[inline(always)]
fn difference<F: Lanes>(value: F, step: usize, ignored: usize) -> F {
    let [mut values, mut from, mut to] = [[0.0; MAX_LANES]; 3];
    value.store(&mut values);
    for lane in 0..F::COUNT {
        (from[lane], to[lane]) = (values[lane & !ignored], values[lane & !ignored | step]);
    }
    F::load(&to) - F::load(&from)
}

/// [`IntLanes::gather_rows`] at one `offset`.
#[inline(always)]
pub(super) fn read_rows<const N: usize, const ROWS: usize>(
    bytes: &[u8],
    offset: i32,
    stride: usize,
) -> [[i32; N]; ROWS] {
    let start = (offset as u32).min(last_offset::<N, ROWS>(bytes, stride)) as usize;
    let mut rows = [[0; N]; ROWS];
    for (row, words) in rows.iter_mut().enumerate() {
        for (word, bytes) in
            words.iter_mut().zip(bytes[start + row * stride..][..4 * N].as_chunks().0)
        {
            *word = i32::from_ne_bytes(*bytes);
        }
    }
    rows
}

/// The largest offset in `bytes` at which `ROWS` of `N` words can be read, `stride` bytes apart.
#[inline(always)]
pub(super) fn last_offset<const N: usize, const ROWS: usize>(bytes: &[u8], stride: usize) -> u32 {
    let length = stride.saturating_mul(ROWS - 1).saturating_add(4 * N);
    let last = bytes.len().checked_sub(length).expect("too few bytes to gather from");
    last.min(u32::MAX as usize) as u32
}
