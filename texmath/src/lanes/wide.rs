//! Sixteen lanes on `fearless_simd`. This is the only module in the workspace with `unsafe`:
//!
//! 1. Instruction-set tokens are made from nothing, so that `F::splat` needs no argument. The types
//!    here are private, and only [`run`] hands them out, after it has seen a real token.
//! 2. `gather` reads without a bounds check in each lane, after one clamp of all the offsets.
#![allow(unsafe_code)]

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, Level, f32x16, i32x4, i32x16, mask32x16, u32x16, u64x8};

use super::scalar::{inlined, last_offset};
use super::{IntLanes, Kernel, Lanes, Mask, WIDTH, transpose};

/// Runs `kernel` on the instruction set that `level` is proof of.
#[inline(always)]
pub(super) fn run<K: Kernel>(level: Level, kernel: K) -> K::Output {
    match level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(token) => run_with(token, kernel),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(token) => run_with(token, kernel),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(token) => run_with(token, kernel),
        #[cfg(target_arch = "aarch64")]
        Level::Neon(token) => run_with(token, kernel),
        _ => run_with(Fallback::new(), kernel),
    }
}

#[inline(always)]
fn run_with<S: Token, K: Kernel>(_proof: S, kernel: K) -> K::Output {
    Floats::<S>::vectorize(
        #[inline(always)]
        || kernel.run::<Floats<S>>(),
    )
}

trait Token: Simd {
    fn get() -> Self;
}

impl Token for Fallback {
    inlined! { fn get() -> Self { Self::new() } }
}

macro_rules! tokens {
    ($($token:ty),*) => {$(
        impl Token for $token {
            #[inline(always)]
            #[allow(unused_unsafe, reason = "safe where the target always has the instructions")]
            fn get() -> Self {
                // SAFETY: code is instantiated with this token only by `run_with`, which was given one.
                unsafe { Self::assume_supported() }
            }
        }
    )*};
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
tokens!(fearless_simd::Avx512, fearless_simd::Avx2, fearless_simd::Sse4_2);
#[cfg(target_arch = "aarch64")]
tokens!(fearless_simd::Neon);

#[derive(Clone, Copy, Debug)]
struct Floats<S: Token>(f32x16<S>);

#[derive(Clone, Copy, Debug)]
struct Ints<S: Token>(i32x16<S>);

#[derive(Clone, Copy, Debug)]
struct Bools<S: Token>(mask32x16<S>);

macro_rules! operators {
    ($Type:ident with $Rhs:ty, |$rhs:ident| $inner:expr; $($Trait:ident::$method:ident),*) => {$(
        impl<S: Token> $Trait<$Rhs> for $Type<S> {
            type Output = Self;
            inlined! { fn $method(self, $rhs: $Rhs) -> Self { Self(self.0.$method($inner)) } }
        }
    )*};
}

operators!(Floats with Self, |rhs| rhs.0; Add::add, Sub::sub, Mul::mul, Div::div);
operators!(Floats with f32, |rhs| rhs; Add::add, Sub::sub, Mul::mul, Div::div);
operators!(Ints with Self, |rhs| rhs.0; Add::add, Sub::sub, Mul::mul, BitAnd::bitand, BitOr::bitor);
operators!(Ints with u32, |rhs| rhs; Shl::shl);
operators!(Bools with Self, |rhs| rhs.0; BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl<S: Token> Neg for Floats<S> {
    type Output = Self;
    inlined! { fn neg(self) -> Self { Self(-self.0) } }
}

impl<S: Token> Not for Bools<S> {
    type Output = Self;
    inlined! { fn not(self) -> Self { Self(!self.0) } }
}

impl<S: Token> Shr<u32> for Ints<S> {
    type Output = Self;
    inlined! { fn shr(self, bits: u32) -> Self { Self((self.0.bitcast::<u32x16<S>>() >> bits).bitcast()) } }
}

impl<S: Token> Lanes for Floats<S> {
    const COUNT: usize = WIDTH;
    type Mask = Bools<S>;
    type Int = Ints<S>;

    inlined! {
        fn splat(value: f32) -> Self { Self(f32x16::splat(S::get(), value)) }
        fn load(values: &[f32]) -> Self { Self(f32x16::from_slice(S::get(), &values[..WIDTH])) }
        fn store(self, values: &mut [f32]) { self.0.store_slice(&mut values[..WIDTH]) }
        fn lane(self, index: usize) -> f32 { self.0[index] }
        fn less_than(self, other: Self) -> Bools<S> { Bools(self.0.simd_lt(other.0)) }
        fn at_most(self, other: Self) -> Bools<S> { Bools(self.0.simd_le(other.0)) }
        fn equals(self, other: Self) -> Bools<S> { Bools(self.0.simd_eq(other.0)) }
        fn select(mask: Bools<S>, a: Self, b: Self) -> Self { Self(mask.0.select(a.0, b.0)) }
        fn abs(self) -> Self { Self(self.0.abs()) }
        fn sqrt(self) -> Self { Self(self.0.sqrt()) }
        fn floor(self) -> Self { Self(self.0.floor()) }
        fn round_even(self) -> Self { Self(self.0.round_ties_even()) }
        fn to_int(self) -> Ints<S> { Ints(self.0.to_int_precise()) }
        fn from_int(value: Ints<S>) -> Self { Self(value.0.to_float()) }
        fn bits(self) -> Ints<S> { Ints(self.0.bitcast()) }
        fn with_bits(bits: Ints<S>) -> Self { Self(bits.0.bitcast()) }
    }

    #[inline(never)]
    fn vectorize<R>(body: impl FnOnce() -> R) -> R {
        S::get().vectorize(body)
    }

    #[inline(always)]
    fn load_rows<const N: usize>(rows: &[[f32; N]]) -> [Self; N] {
        let mut columns = [Self::splat(0.0); N];
        for (column, values) in columns.iter_mut().zip(&transpose::to_columns(S::get(), rows)) {
            *column = Self::load(values);
        }
        columns
    }

    #[inline(always)]
    fn store_rows<const N: usize>(columns: [Self; N], rows: &mut [[f32; N]]) {
        let mut values = [[0.0; WIDTH]; N];
        for (column, values) in columns.iter().zip(&mut values) {
            column.store(values);
        }
        transpose::to_rows(S::get(), &values, rows);
    }
}

impl<S: Token> Mask for Bools<S> {
    inlined! {
        fn splat(value: bool) -> Self { Self(mask32x16::splat(S::get(), value)) }
        fn from_bitmask(bits: u16) -> Self { Self(mask32x16::from_bitmask(S::get(), bits.into())) }
        fn to_bitmask(self) -> u16 { self.0.to_bitmask() as u16 }
        fn any(self) -> bool { self.0.any_true() }
        fn all(self) -> bool { self.0.all_true() }
    }
}

impl<S: Token> IntLanes for Ints<S> {
    type Mask = Bools<S>;

    inlined! {
        fn splat(value: i32) -> Self { Self(i32x16::splat(S::get(), value)) }
        fn load(values: &[i32]) -> Self { Self(i32x16::from_slice(S::get(), &values[..WIDTH])) }
        fn store(self, values: &mut [i32]) { self.0.store_slice(&mut values[..WIDTH]) }
        fn lane(self, index: usize) -> i32 { self.0[index] }
        fn less_than(self, other: Self) -> Bools<S> { Bools(self.0.simd_lt(other.0)) }
        fn equals(self, other: Self) -> Bools<S> { Bools(self.0.simd_eq(other.0)) }
        fn select(mask: Bools<S>, a: Self, b: Self) -> Self { Self(mask.0.select(a.0, b.0)) }
    }

    /// Plain loads and a transpose, which beat the gather instruction.
    #[inline(always)]
    fn gather<const N: usize>(bytes: &[u8], offsets: Self) -> [Self; N] {
        const { assert!(matches!(N, 1 | 2 | 4)) };
        let reader = Reader::<N>::new(bytes, offsets.0.bitcast::<u32x16<S>>());
        let mut words = [offsets; N];
        if N == 1 {
            let mut values = [0; WIDTH];
            for (lane, value) in values.iter_mut().enumerate() {
                *value = reader.read(lane);
            }
            words[0] = Self::load(&values);
        } else if N == 2 {
            let (x, y) = reader.pairs::<S>(0).deinterleave(reader.pairs(8));
            words.copy_from_slice(&[Self(x), Self(y)]);
        } else {
            let (xz_low, yw_low) = reader.quads::<S>(0).deinterleave(reader.quads(4));
            let (xz_high, yw_high) = reader.quads::<S>(8).deinterleave(reader.quads(12));
            let ((x, z), (y, w)) = (xz_low.deinterleave(xz_high), yw_low.deinterleave(yw_high));
            words.copy_from_slice(&[Self(x), Self(y), Self(z), Self(w)]);
        }
        words
    }
}

/// An offset for each lane, at each of which `bytes` holds `N` words.
struct Reader<'a, const N: usize> {
    bytes: &'a [u8],
    offsets: [u32; WIDTH],
}

impl<'a, const N: usize> Reader<'a, N> {
    #[inline(always)]
    fn new<S: Token>(bytes: &'a [u8], offsets: u32x16<S>) -> Self {
        Self { bytes, offsets: offsets.min(last_offset(bytes, N)).into() }
    }

    #[inline(always)]
    fn read<T: bytemuck::Pod>(&self, lane: usize) -> T {
        assert!(size_of::<T>() <= 4 * N);
        // SAFETY: `new` left `N` words in bounds at each offset, and any bits make a `T`.
        // The offset is a valid reference, read as volatile only to keep it a load from memory:
        // extracting sixteen lanes from a register is slower.
        unsafe {
            let offset = core::ptr::read_volatile(&self.offsets[lane]);
            self.bytes.as_ptr().add(offset as usize).cast::<T>().read_unaligned()
        }
    }

    /// Two words from each of eight lanes.
    #[inline(always)]
    fn pairs<S: Token>(&self, first_lane: usize) -> i32x16<S> {
        let mut pairs = [0; 8];
        for (lane, pair) in pairs.iter_mut().enumerate() {
            *pair = self.read(first_lane + lane);
        }
        u64x8::load_array(S::get(), pairs).bitcast()
    }

    /// Four words from each of four lanes.
    #[inline(always)]
    fn quads<S: Token>(&self, first_lane: usize) -> i32x16<S> {
        let low = self.quad::<S>(first_lane).combine(self.quad(first_lane + 1));
        low.combine(self.quad::<S>(first_lane + 2).combine(self.quad(first_lane + 3)))
    }

    #[inline(always)]
    fn quad<S: Token>(&self, lane: usize) -> i32x4<S> {
        i32x4::load_array(S::get(), self.read(lane))
    }
}
