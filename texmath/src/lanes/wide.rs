//! Sixteen lanes on `fearless_simd`. This is the only module in the workspace with `unsafe`:
//!
//! 1. Instruction-set tokens are made from nothing, so that `F::splat` needs no argument. The types
//!    here are private, and only [`run`] hands them out, after it has seen a real token.
//! 2. `gather` reads without a bounds check in each lane, after one clamp of all the offsets,
//!    and calls two shuffle instructions directly.
#![allow(unsafe_code)]

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, Level, f32x16, i32x4, i32x16, mask32x16, u32x16, u64x8};

use super::scalar::last_offset;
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
    type Interleaved: Lanes;

    fn get() -> Self;
}

impl Token for Fallback {
    type Interleaved = Floats<Self>;

    #[inline(always)]
    fn get() -> Self {
        Self::new()
    }
}

macro_rules! tokens {
    ($($token:ty => $Interleaved:ty),*) => {$(
        impl Token for $token {
            type Interleaved = $Interleaved;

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
tokens!(
    fearless_simd::Avx512 => super::twice::Twice<Floats<Self>>,
    fearless_simd::Avx2 => Floats<Self>,
    fearless_simd::Sse4_2 => Floats<Self>
);
#[cfg(target_arch = "aarch64")]
tokens!(fearless_simd::Neon => Floats<Self>);

/// Makes each operation a function of its own with the instruction set. The compiler then reduces it
/// to an instruction once, and inlines that; pasting it in unreduced takes several times as long.
macro_rules! leaves {
    ($($(#[$meta:meta])* fn $name:ident $(<const $N:ident: usize>)? ($($parameter:tt)*) $(-> $Output:ty)? $body:block)*) => {$(
        $(#[$meta])*
        #[inline(always)]
        fn $name $(<const $N: usize>)? ($($parameter)*) $(-> $Output)? {
            S::get().vectorize(#[inline(always)] move || $body)
        }
    )*};
}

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
            leaves! { fn $method(self, $rhs: $Rhs) -> Self { Self(self.0.$method($inner)) } }
        }
    )*};
}

operators!(Floats with Self, |rhs| rhs.0; Add::add, Sub::sub, Mul::mul, Div::div);
operators!(Floats with f32, |rhs| rhs; Add::add, Sub::sub, Mul::mul, Div::div);
operators!(Ints with Self, |rhs| rhs.0; Add::add, Sub::sub, Mul::mul, BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
operators!(Ints with u32, |rhs| rhs; Shl::shl);
operators!(Bools with Self, |rhs| rhs.0; BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl<S: Token> Neg for Floats<S> {
    type Output = Self;
    leaves! { fn neg(self) -> Self { Self(-self.0) } }
}

impl<S: Token> Not for Bools<S> {
    type Output = Self;
    leaves! { fn not(self) -> Self { Self(!self.0) } }
}

impl<S: Token> Shr<u32> for Ints<S> {
    type Output = Self;
    leaves! { fn shr(self, bits: u32) -> Self { Self((self.0.bitcast::<u32x16<S>>() >> bits).bitcast()) } }
}

impl<S: Token> Lanes for Floats<S> {
    const COUNT: usize = WIDTH;
    type Mask = Bools<S>;
    type Int = Ints<S>;
    type Interleaved = S::Interleaved;

    leaves! {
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

    // x86 defines these as the compare-and-select that they stand for. Other machines differ on NaN.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    leaves! {
        fn min(self, other: Self) -> Self {
            if S::get().level().is_fallback() { Self::select(self.less_than(other), self, other) } else { Self(self.0.min(other.0)) }
        }
        fn max(self, other: Self) -> Self {
            if S::get().level().is_fallback() { Self::select(other.less_than(self), self, other) } else { Self(self.0.max(other.0)) }
        }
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
    leaves! {
        fn splat(value: bool) -> Self { Self(mask32x16::splat(S::get(), value)) }
        fn from_bitmask(bits: u32) -> Self { Self(mask32x16::from_bitmask(S::get(), bits.into())) }
        fn to_bitmask(self) -> u32 { self.0.to_bitmask() as u32 }
        fn any(self) -> bool { self.0.any_true() }
        fn all(self) -> bool { self.0.all_true() }
    }
}

impl<S: Token> IntLanes for Ints<S> {
    type Mask = Bools<S>;

    leaves! {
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
        let mut words = [Self::splat(0); N];
        if const { N == 1 } {
            let mut values = [0; WIDTH];
            for (lane, value) in values.iter_mut().enumerate() {
                *value = reader.read(lane);
            }
            words[0] = Self::load(&values);
        } else if const { N == 2 } {
            let (x, y) = deinterleave_blocks(reader.pairs::<S>(0), reader.pairs(2));
            words.copy_from_slice(&[Self(x), Self(y)]);
        } else {
            let (xz_low, yw_low) = deinterleave_blocks(reader.quads::<S>(0), reader.quads(1));
            let (xz_high, yw_high) = deinterleave_blocks(reader.quads::<S>(2), reader.quads(3));
            let (x, z) = deinterleave_blocks(xz_low, xz_high);
            let (y, w) = deinterleave_blocks(yw_low, yw_high);
            words.copy_from_slice(&[Self(x), Self(y), Self(z), Self(w)]);
        }
        words
    }
}

/// The even and the odd words of each 128-bit block of `a`, followed by those of that block of `b`.
/// Shuffles that stay inside a block are the cheapest, but `fearless_simd` offers none.
#[inline(always)]
fn deinterleave_blocks<S: Token>(a: i32x16<S>, b: i32x16<S>) -> (i32x16<S>, i32x16<S>) {
    #[cfg(target_arch = "x86_64")]
    {
        use core::arch::x86_64::{__m256, __m512, _mm256_shuffle_ps, _mm512_shuffle_ps};
        use fearless_simd::f32x8;
        const EVEN: i32 = 0b10_00_10_00;
        const ODD: i32 = 0b11_01_11_01;
        let (simd, level) = (S::get(), S::get().level());
        let (a, b) = (a.bitcast::<f32x16<S>>(), b.bitcast::<f32x16<S>>());
        if level.as_avx512().is_some() {
            let (a, b): (__m512, __m512) = (a.into(), b.into());
            // SAFETY: the level is proof of the instruction.
            let (even, odd) =
                unsafe { (_mm512_shuffle_ps(a, b, EVEN), _mm512_shuffle_ps(a, b, ODD)) };
            return (
                f32x16::simd_from(simd, even).bitcast(),
                f32x16::simd_from(simd, odd).bitcast(),
            );
        }
        if level.as_avx2().is_some() {
            let ((a0, a1), (b0, b1)) = (a.split(), b.split());
            let [a0, a1, b0, b1]: [__m256; 4] = [a0.into(), a1.into(), b0.into(), b1.into()];
            // SAFETY: the level is proof of the instruction.
            let [e0, e1, o0, o1]: [f32x8<S>; 4] = unsafe {
                [
                    _mm256_shuffle_ps(a0, b0, EVEN).simd_into(simd),
                    _mm256_shuffle_ps(a1, b1, EVEN).simd_into(simd),
                    _mm256_shuffle_ps(a0, b0, ODD).simd_into(simd),
                    _mm256_shuffle_ps(a1, b1, ODD).simd_into(simd),
                ]
            };
            return (e0.combine(e1).bitcast(), o0.combine(o1).bitcast());
        }
    }
    let (mut even, mut odd) = (a, b);
    for start in (0..WIDTH).step_by(4) {
        let block = start..start + 4;
        let a = i32x4::from_slice(S::get(), &a.as_slice()[block.clone()]);
        let (x, y) = a.deinterleave(i32x4::from_slice(S::get(), &b.as_slice()[block.clone()]));
        x.store_slice(&mut even.as_mut_slice()[block.clone()]);
        y.store_slice(&mut odd.as_mut_slice()[block]);
    }
    (even, odd)
}

/// Two offsets in each word, which halves the loads. Aligned, so that the store can be forwarded.
#[repr(align(64))]
struct Offsets([u64; WIDTH / 2]);

/// An offset for each lane, at each of which `bytes` holds `N` words.
struct Reader<'a, const N: usize> {
    bytes: &'a [u8],
    offsets: [[u32; 2]; WIDTH / 2],
}

impl<'a, const N: usize> Reader<'a, N> {
    #[inline(always)]
    fn new<S: Token>(bytes: &'a [u8], offsets: u32x16<S>) -> Self {
        let in_memory = Offsets(offsets.min(last_offset(bytes, N)).bitcast::<u64x8<S>>().into());
        // Extracting sixteen lanes from a register is slower than reading them back.
        core::hint::black_box(&in_memory);
        let mut offsets = [[0; 2]; WIDTH / 2];
        for (pair, word) in offsets.iter_mut().zip(&in_memory.0) {
            // SAFETY: it is a valid reference. Volatile keeps it one load of both offsets.
            *pair = bytemuck::cast(unsafe { core::ptr::read_volatile(word) });
        }
        Self { bytes, offsets }
    }

    #[inline(always)]
    fn read<T: bytemuck::Pod>(&self, lane: usize) -> T {
        assert!(size_of::<T>() <= 4 * N);
        #[repr(C, packed)]
        struct Unaligned<T>(T);
        let offset = self.offsets.as_flattened()[lane];
        // SAFETY: `new` left `N` words in bounds at each offset, and any bits make a `T`.
        // Volatile stops the compiler from merging scalar loads into a gather instruction.
        unsafe {
            let address = self.bytes.as_ptr().add(offset as usize).cast::<Unaligned<T>>();
            if N == 4 { address.read().0 } else { address.read_volatile().0 }
        }
    }

    /// Two words from lanes `first` and `first + 1` of each block of four.
    #[inline(always)]
    fn pairs<S: Token>(&self, first: usize) -> i32x16<S> {
        let mut pairs = [0; 8];
        for (index, pair) in pairs.iter_mut().enumerate() {
            *pair = self.read(first + index / 2 * 4 + index % 2);
        }
        u64x8::load_array(S::get(), pairs).bitcast()
    }

    /// Four words from lane `first` of each block of four.
    #[inline(always)]
    fn quads<S: Token>(&self, first: usize) -> i32x16<S> {
        let low = self.quad::<S>(first).combine(self.quad(first + 4));
        low.combine(self.quad::<S>(first + 8).combine(self.quad(first + 12)))
    }

    #[inline(always)]
    fn quad<S: Token>(&self, lane: usize) -> i32x4<S> {
        i32x4::load_array(S::get(), self.read(lane))
    }
}
