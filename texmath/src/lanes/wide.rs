//! Sixteen lanes on `fearless_simd`. This is the only module in the workspace with `unsafe`:
//!
//! 1. Instruction-set tokens are made from nothing, so that `F::splat` needs no argument. The types
//!    here are private, and only [`run`] hands them out, after it has seen a real token.
//! 2. `gather_rows` reads without a bounds check in each lane, after one check of all the offsets.
//! 3. [`prefetch`] and [`fill_rows`] use x86's instructions for the cache, which take pointers.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use core::arch::x86_64;
use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, Level, f32x16, i32x4, i32x16, mask32x16, u32x16, u64x8};

use super::scalar::inlined;
use super::shuffle::{deinterleave_blocks, firsts, lookup};
use super::traits::{find_firsts, last_offset};
use super::{IntLanes, Kernel, Lanes, Mask, TABLE, WIDTH, transpose};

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
    fearless_simd::Avx512 => super::several::Several<Floats<Self>, 4>,
    fearless_simd::Avx2 => super::several::Several<Floats<Self>, 2>,
    fearless_simd::Sse4_2 => Floats<Self>
);
#[cfg(target_arch = "aarch64")]
tokens!(fearless_simd::Neon => Floats<Self>);

/// Makes each operation a function of its own with the instruction set. The compiler then reduces it
/// to an instruction once, and inlines that; pasting it in unreduced takes several times as long.
/// Unoptimised code takes less [stack](Lanes::step) if it is not made to inline them.
macro_rules! leaves {
    ($($(#[$meta:meta])* fn $name:ident $(<const $N:ident: usize>)? ($($parameter:tt)*) $(-> $Output:ty)? $body:block)*) => {$(
        $(#[$meta])*
        #[cfg_attr(not(unoptimized), inline(always))]
        #[cfg_attr(unoptimized, inline)]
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
operators!(Ints with Self, |rhs| rhs.0; Add::add, Sub::sub, Mul::mul, BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
operators!(Ints with u32, |rhs| rhs; Shl::shl);
operators!(Bools with Self, |rhs| rhs.0; BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

macro_rules! with_number {
    ($($Trait:ident::$method:ident),*) => {$(
        impl<S: Token> $Trait<f32> for Floats<S> {
            type Output = Self;
            inlined! { fn $method(self, rhs: f32) -> Self { self.$method(Self::splat(rhs)) } }
        }
    )*};
}

with_number!(Add::add, Sub::sub, Mul::mul, Div::div);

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
    #[cfg(not(unoptimized))]
    type Interleaved = S::Interleaved;
    #[cfg(unoptimized)]
    type Interleaved = Self;
    type Part = Self;

    inlined! {
        fn parts(&self) -> &[Self] { core::slice::from_ref(self) }
        fn parts_mut(&mut self) -> &mut [Self] { core::slice::from_mut(self) }
        fn int_parts(value: &Self::Int) -> &[Self::Int] { core::slice::from_ref(value) }
    }

    leaves! {
        fn splat(value: f32) -> Self { Self(f32x16::splat(S::get(), value)) }
        /// `| 0` makes it a vector's load, not a copy of bytes, which the compiler would pass through the stack.
        fn load(values: &[f32]) -> Self { Self((f32x16::from_slice(S::get(), &values[..WIDTH]).bitcast::<i32x16<S>>() | 0).bitcast()) }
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
        fn to_int_in_range(self) -> Ints<S> { Ints(self.0.to_int()) }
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
        fn from_bitmask(bits: u64) -> Self { Self(mask32x16::from_bitmask(S::get(), bits)) }
        fn to_bitmask(self) -> u64 { self.0.to_bitmask() }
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
        fn lookup(table: &[i32; TABLE], indices: Self) -> Self { Self(lookup(S::get(), table, indices.0)) }
        fn firsts(self) -> u64 { firsts(S::get(), self.0).unwrap_or_else(#[inline(always)] || find_firsts(self)) }
    }

    /// Plain loads and a transpose, which beat the gather instruction.
    #[inline(always)]
    fn gather_rows<const N: usize, const ROWS: usize>(
        bytes: &[u8],
        offsets: &Self,
        stride: usize,
    ) -> [[Self; N]; ROWS] {
        const { assert!(matches!(N, 1 | 2 | 4)) };
        let (unsigned, last) =
            (offsets.0.bitcast::<u32x16<S>>(), last_offset::<N, ROWS>(bytes, stride));
        // A branch, so that the loads need not wait for the check.
        let clamped: i32x16<S>;
        let offsets = if unsigned.simd_gt(last).any_true() {
            core::hint::cold_path();
            clamped = unsigned.min(last).bitcast();
            clamped.as_array()
        } else {
            offsets.0.as_array()
        };
        // Extracting sixteen lanes from a register is slower than reading them from memory.
        core::hint::black_box(offsets);
        let reader = Reader::<N, ROWS> { bytes, offsets, stride };

        // Each register is filled for all rows in turn, so that an offset is read once.
        let mut rows = [[Self::splat(0); N]; ROWS];
        for register in 0..N {
            for (row, registers) in rows.iter_mut().enumerate() {
                registers[register] = Self(reader.register(row, register));
            }
        }
        for row in &mut rows {
            match row.as_mut_slice() {
                [Self(a), Self(b)] => (*a, *b) = deinterleave_blocks(S::get(), *a, *b),
                [Self(a), Self(b), Self(c), Self(d)] => {
                    let (xz_low, yw_low) = deinterleave_blocks(S::get(), *a, *b);
                    let (xz_high, yw_high) = deinterleave_blocks(S::get(), *c, *d);
                    (*a, *c) = deinterleave_blocks(S::get(), xz_low, xz_high);
                    (*b, *d) = deinterleave_blocks(S::get(), yw_low, yw_high);
                }
                _ => {}
            }
        }
        rows
    }
}

/// An offset for each lane, at each of which `bytes` holds `ROWS` of `N` words, `stride` apart.
struct Reader<'a, const N: usize, const ROWS: usize> {
    bytes: &'a [u8],
    offsets: &'a [i32; WIDTH],
    stride: usize,
}

impl<const N: usize, const ROWS: usize> Reader<'_, N, ROWS> {
    #[inline(always)]
    fn read<T: bytemuck::Pod>(&self, row: usize, lane: usize) -> T {
        assert!(size_of::<T>() <= 4 * N && row < ROWS);
        #[repr(C, packed)]
        struct Unaligned<T>(T);
        let offset = self.offsets[lane] as u32;
        // SAFETY: `gather_rows` left `N` words of each row in bounds at each offset, and any bits make
        // a `T`. Volatile stops the compiler from merging scalar loads into a gather instruction.
        unsafe {
            let start = self.bytes.as_ptr().add(row * self.stride);
            let address = start.add(offset as usize).cast::<Unaligned<T>>();
            if N == 4 { address.read().0 } else { address.read_volatile().0 }
        }
    }

    /// One of the `N` registers that a row takes. Each block of four words is from that block of lanes.
    #[inline(always)]
    fn register<S: Token>(&self, row: usize, index: usize) -> i32x16<S> {
        if const { N == 1 } {
            let mut words = [0; WIDTH];
            for (lane, word) in words.iter_mut().enumerate() {
                *word = self.read(row, lane);
            }
            i32x16::load_array(S::get(), words)
        } else if const { N == 2 } {
            let mut pairs = [0; WIDTH / 2];
            for (place, pair) in pairs.iter_mut().enumerate() {
                *pair = self.read(row, 2 * index + place / 2 * 4 + place % 2);
            }
            u64x8::load_array(S::get(), pairs).bitcast()
        } else {
            let low = self.quad::<S>(row, index).combine(self.quad(row, index + 4));
            low.combine(self.quad::<S>(row, index + 8).combine(self.quad(row, index + 12)))
        }
    }

    #[inline(always)]
    fn quad<S: Token>(&self, row: usize, lane: usize) -> i32x4<S> {
        i32x4::load_array(S::get(), self.read(row, lane))
    }
}

/// Starts to bring the cache line at which `value` begins into the cache, on x86-64.
#[inline(always)]
pub fn prefetch<T>(#[allow(unused_variables)] value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it cannot fault.
    unsafe {
        x86_64::_mm_prefetch(core::ptr::from_ref(value).cast(), x86_64::_MM_HINT_T0);
    }
}

/// Fills `rows` with four `words` at a time, by their row and their index in it. If the rows are
/// part of something `large`, then on x86-64 whole cache lines are not read first, nor kept.
#[inline(always)]
pub fn fill_rows(rows: &mut [&mut [u8]], large: bool, words: impl Fn(usize, usize) -> [i32; 4]) {
    struct Fence;
    impl Drop for Fence {
        fn drop(&mut self) {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: every x86-64 has the instruction.
            unsafe {
                x86_64::_mm_sfence()
            };
        }
    }

    let _fence = if large { Some(Fence) } else { None };
    for (y, row) in rows.iter_mut().enumerate() {
        #[cfg(target_arch = "x86_64")]
        if large && (row.as_ptr().addr() | row.len()).is_multiple_of(64) {
            for (line, fours) in
                row.as_chunks_mut::<16>().0.as_chunks_mut::<4>().0.iter_mut().enumerate()
            {
                for (index, four) in fours.iter_mut().enumerate() {
                    let value = bytemuck::cast(words(y, 4 * line + index));
                    // SAFETY: it is aligned and ours, and nothing touches it again before the fence.
                    unsafe { x86_64::_mm_stream_si128(four.as_mut_ptr().cast(), value) };
                }
            }
            continue;
        }
        let (fours, rest) = row.as_chunks_mut::<16>();
        for (index, four) in fours.iter_mut().enumerate() {
            *four = bytemuck::cast(words(y, index));
        }
        if !rest.is_empty() {
            rest.copy_from_slice(&bytemuck::bytes_of(&words(y, fours.len()))[..rest.len()]);
        }
    }
}
