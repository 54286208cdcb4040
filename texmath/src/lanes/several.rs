//! Several vectors that move in step. Lane code is mostly one long chain of dependent instructions,
//! and other chains beside it fill the waits.

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use super::scalar::inlined;
use super::{IntLanes, Lanes, Mask, TABLE, WIDTH};

/// Two or four `PARTS` of [`WIDTH`] lanes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Several<T, const PARTS: usize>([T; PARTS]);

/// The value of an expression for each part. As a loop, it takes much longer to compile.
macro_rules! each {
    (|$part:ident| $value:expr) => {{
        let mut parts = [each!($part = 0, $value); PARTS];
        parts[1] = each!($part = 1, $value);
        if const { PARTS == 4 } {
            (parts[PARTS - 2], parts[PARTS - 1]) =
                (each!($part = PARTS - 2, $value), each!($part = PARTS - 1, $value));
        }
        Several(parts)
    }};
    ($part:ident = $index:expr, $value:expr) => {{
        let $part = $index;
        $value
    }};
}

macro_rules! operators {
    (binary: $($Trait:ident::$method:ident),*) => {$(
        impl<T: Copy + $Trait<Output = T>, const PARTS: usize> $Trait for Several<T, PARTS> {
            type Output = Self;
            inlined! { fn $method(self, rhs: Self) -> Self { each!(|part| self.0[part].$method(rhs.0[part])) } }
        }
    )*};
    (with $Rhs:ty: $($Trait:ident::$method:ident),*) => {$(
        impl<T: Copy + $Trait<$Rhs, Output = T>, const PARTS: usize> $Trait<$Rhs> for Several<T, PARTS> {
            type Output = Self;
            inlined! { fn $method(self, rhs: $Rhs) -> Self { each!(|part| self.0[part].$method(rhs)) } }
        }
    )*};
    (unary: $($Trait:ident::$method:ident),*) => {$(
        impl<T: Copy + $Trait<Output = T>, const PARTS: usize> $Trait for Several<T, PARTS> {
            type Output = Self;
            inlined! { fn $method(self) -> Self { each!(|part| self.0[part].$method()) } }
        }
    )*};
}

operators!(binary: Add::add, Sub::sub, Mul::mul, Div::div, BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
operators!(with f32: Add::add, Sub::sub, Mul::mul, Div::div);
operators!(with u32: Shl::shl, Shr::shr);
operators!(unary: Neg::neg, Not::not);

/// Functions that do the same to each part of each argument.
macro_rules! by_part {
    ($T:ident: $(fn $name:ident($($argument:ident: $Type:ty),*) -> $Output:ty;)*) => {$(
        #[inline(always)]
        fn $name($($argument: $Type),*) -> $Output {
            each!(|part| $T::$name($($argument.0[part]),*))
        }
    )*};
}

/// Access to memory and to single lanes, for floats and integers alike.
macro_rules! access {
    ($T:ident, $Element:ty) => {
        inlined! {
            fn splat(value: $Element) -> Self { Self([$T::splat(value); _]) }
            fn load(values: &[$Element]) -> Self { each!(|part| $T::load(&values[part * WIDTH..])) }
            fn store(self, values: &mut [$Element]) { each!(|part| self.0[part].store(&mut values[part * WIDTH..])); }
            fn lane(self, index: usize) -> $Element { self.0[index / WIDTH].lane(index % WIDTH) }
        }
    };
}

#[inline(always)]
fn zip<T: Copy, const PARTS: usize, const N: usize>(
    parts: Several<[T; N], PARTS>,
) -> [Several<T, PARTS>; N] {
    let mut zipped = [each!(|part| parts.0[part][0]); N];
    for (index, zipped) in zipped.iter_mut().enumerate() {
        *zipped = each!(|part| parts.0[part][index]);
    }
    zipped
}

#[inline(always)]
fn zip_rows<T: Copy, const PARTS: usize, const N: usize, const ROWS: usize>(
    parts: Several<[[T; N]; ROWS], PARTS>,
) -> [[Several<T, PARTS>; N]; ROWS] {
    let mut zipped = [zip(each!(|part| parts.0[part][0])); ROWS];
    for (row, zipped) in zipped.iter_mut().enumerate() {
        *zipped = zip(each!(|part| parts.0[part][row]));
    }
    zipped
}

impl<F: Lanes, const PARTS: usize> Lanes for Several<F, PARTS> {
    const COUNT: usize = PARTS * WIDTH;
    type Mask = Several<F::Mask, PARTS>;
    type Int = Several<F::Int, PARTS>;
    type Interleaved = Self;
    type Part = F;

    access!(F, f32);

    by_part! { F:
        fn less_than(self: Self, other: Self) -> Self::Mask;
        fn at_most(self: Self, other: Self) -> Self::Mask;
        fn equals(self: Self, other: Self) -> Self::Mask;
        fn select(mask: Self::Mask, a: Self, b: Self) -> Self;
        fn min(self: Self, other: Self) -> Self;
        fn max(self: Self, other: Self) -> Self;
        fn abs(self: Self) -> Self;
        fn sqrt(self: Self) -> Self;
        fn floor(self: Self) -> Self;
        fn round_even(self: Self) -> Self;
        fn to_int(self: Self) -> Self::Int;
        fn to_int_in_range(self: Self) -> Self::Int;
        fn from_int(value: Self::Int) -> Self;
        fn bits(self: Self) -> Self::Int;
        fn with_bits(bits: Self::Int) -> Self;
    }

    inlined! {
        fn vectorize<R>(body: impl FnOnce() -> R) -> R { F::vectorize(body) }
        fn parts(&self) -> &[F] { &self.0 }
        fn parts_mut(&mut self) -> &mut [F] { &mut self.0 }
        fn int_parts(value: &Self::Int) -> &[F::Int] { &value.0 }

        fn load_rows<const N: usize>(rows: &[[f32; N]]) -> [Self; N] {
            zip(each!(|part| F::load_rows(&rows[part * WIDTH..])))
        }

        fn store_rows<const N: usize>(columns: [Self; N], rows: &mut [[f32; N]]) {
            for part in 0..PARTS {
                let mut own = [columns[0].0[part]; N];
                for index in 1..N {
                    own[index] = columns[index].0[part];
                }
                F::store_rows(own, &mut rows[part * WIDTH..]);
            }
        }
    }
}

impl<M: Mask, const PARTS: usize> Mask for Several<M, PARTS> {
    inlined! {
        fn splat(value: bool) -> Self { Self([M::splat(value); _]) }
        fn from_bitmask(bits: u64) -> Self { each!(|part| M::from_bitmask(bits >> (part * WIDTH))) }
        fn to_bitmask(self) -> u64 { each!(|part| self.0[part].to_bitmask() << (part * WIDTH)).0.into_iter().sum() }
        fn any(self) -> bool { (self.0[0] | self.0[1] | (self.0[PARTS - 2] | self.0[PARTS - 1])).any() }
        fn all(self) -> bool { (self.0[0] & self.0[1] & (self.0[PARTS - 2] & self.0[PARTS - 1])).all() }
    }
}

impl<I: IntLanes, const PARTS: usize> IntLanes for Several<I, PARTS> {
    type Mask = Several<I::Mask, PARTS>;

    access!(I, i32);

    by_part! { I:
        fn less_than(self: Self, other: Self) -> Self::Mask;
        fn equals(self: Self, other: Self) -> Self::Mask;
        fn select(mask: Self::Mask, a: Self, b: Self) -> Self;
    }

    inlined! {
        fn lookup(table: &[i32; TABLE], indices: Self) -> Self { each!(|part| I::lookup(table, indices.0[part])) }

        fn gather_rows<const N: usize, const ROWS: usize>(bytes: &[u8], offsets: &Self, stride: usize) -> [[Self; N]; ROWS] {
            zip_rows(each!(|part| I::gather_rows(bytes, &offsets.0[part], stride)))
        }

        fn gather_coherent<const N: usize, const ROWS: usize>(bytes: &[u8], offsets: &Self, stride: usize) -> [[Self; N]; ROWS] {
            zip_rows(each!(|part| I::gather_coherent(bytes, &offsets.0[part], stride)))
        }
    }
}
