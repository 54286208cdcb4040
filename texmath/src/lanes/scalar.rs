//! One lane: `f32`, `bool` and a wrapping `i32`.

use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

#[cfg(not(feature = "std"))]
use libm::{floorf, sqrtf};

use super::traits::read_rows;
use super::{IntLanes, Lanes, Mask, TABLE};

/// The integer that goes with a single `f32` lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int1(pub i32);

macro_rules! int_operators {
    ($($Trait:ident<$Rhs:ty>::$method:ident = |$a:ident, $b:ident| $value:expr;)*) => {$(
        impl $Trait<$Rhs> for Int1 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: $Rhs) -> Self {
                let $a = self.0;
                Self($value)
            }
        }
    )*};
}

int_operators! {
    Add<Int1>::add = |a, b| a.wrapping_add(b.0);
    Sub<Int1>::sub = |a, b| a.wrapping_sub(b.0);
    Mul<Int1>::mul = |a, b| a.wrapping_mul(b.0);
    BitAnd<Int1>::bitand = |a, b| a & b.0;
    BitOr<Int1>::bitor = |a, b| a | b.0;
    BitXor<Int1>::bitxor = |a, b| a ^ b.0;
    Shl<u32>::shl = |a, b| a << b;
    Shr<u32>::shr = |a, b| (a as u32 >> b) as i32;
}

/// Marks each function `#[inline(always)]`, which would double the length of these one-liners.
macro_rules! inlined {
    ($($function:item)*) => { $(#[inline(always)] $function)* };
}

// The compiler knows these, and can vectorize them; libm gives the same bits.
#[cfg(feature = "std")]
inlined! {
    fn sqrtf(x: f32) -> f32 { x.sqrt() }
    fn floorf(x: f32) -> f32 { x.floor() }
}

/// The standard function is a library call on x86 without SSE4.1, which is the default target.
#[inline(always)]
fn round_even(x: f32) -> f32 {
    // From 2²³ up, a float has no bits left for a fraction.
    const WHOLE: f32 = 8_388_608.0;
    let shift = if x.abs() < WHOLE { WHOLE } else { 0.0 };
    (x.abs() + shift - shift).copysign(x)
}
pub(super) use inlined;

impl Lanes for f32 {
    const COUNT: usize = 1;
    type Mask = bool;
    type Int = Int1;
    type Interleaved = Self;
    type Part = Self;

    inlined! {
        fn vectorize<R>(body: impl FnOnce() -> R) -> R { body() }
        fn splat(value: f32) -> Self { value }
        fn load(values: &[f32]) -> Self { values[0] }
        fn store(self, values: &mut [f32]) { values[0] = self }
        fn load_rows<const N: usize>(rows: &[[f32; N]]) -> [Self; N] { rows[0] }
        fn store_rows<const N: usize>(columns: [Self; N], rows: &mut [[f32; N]]) { rows[0] = columns }
        fn lane(self, _: usize) -> f32 { self }
        fn parts(&self) -> &[Self] { core::slice::from_ref(self) }
        fn parts_mut(&mut self) -> &mut [Self] { core::slice::from_mut(self) }
        fn int_parts(value: &Self::Int) -> &[Self::Int] { core::slice::from_ref(value) }
        fn less_than(self, other: Self) -> bool { self < other }
        fn at_most(self, other: Self) -> bool { self <= other }
        fn equals(self, other: Self) -> bool { self == other }
        fn select(mask: bool, a: Self, b: Self) -> Self { if mask { a } else { b } }
        // The same answer from one comparison of integers, which leaves the vector units free.
        fn is_normal_positive(self) -> bool { (f32::MIN_POSITIVE.to_bits()..=f32::MAX.to_bits()).contains(&self.to_bits()) }
        fn abs(self) -> Self { f32::abs(self) }
        fn sqrt(self) -> Self { sqrtf(self) }
        fn floor(self) -> Self { floorf(self) }
        fn round_even(self) -> Self { round_even(self) }
        fn to_int(self) -> Int1 { Int1(self as i32) }
        fn from_int(value: Int1) -> Self { value.0 as f32 }
        fn bits(self) -> Int1 { Int1(self.to_bits() as i32) }
        fn with_bits(bits: Int1) -> Self { f32::from_bits(bits.0 as u32) }
    }
}

impl Mask for bool {
    inlined! {
        fn splat(value: bool) -> Self { value }
        fn from_bitmask(bits: u64) -> Self { bits & 1 != 0 }
        fn to_bitmask(self) -> u64 { self.into() }
        fn any(self) -> bool { self }
        fn all(self) -> bool { self }
    }
}

impl IntLanes for Int1 {
    type Mask = bool;

    inlined! {
        fn splat(value: i32) -> Self { Self(value) }
        fn load(values: &[i32]) -> Self { Self(values[0]) }
        fn store(self, values: &mut [i32]) { values[0] = self.0 }
        fn lane(self, _: usize) -> i32 { self.0 }
        fn less_than(self, other: Self) -> bool { self.0 < other.0 }
        fn equals(self, other: Self) -> bool { self == other }
        fn select(mask: bool, a: Self, b: Self) -> Self { if mask { a } else { b } }
        fn lookup(table: &[i32; TABLE], index: Self) -> Self { Self(table[index.0 as usize % TABLE]) }
    }

    #[inline(always)]
    fn gather_rows<const N: usize, const ROWS: usize>(
        bytes: &[u8],
        offset: &Self,
        stride: usize,
    ) -> [[Self; N]; ROWS] {
        let (mut rows, words) =
            ([[Self(0); N]; ROWS], read_rows::<N, ROWS>(bytes, offset.0, stride));
        for row in 0..ROWS {
            for index in 0..N {
                rows[row][index].0 = words[row][index];
            }
        }
        rows
    }
}
