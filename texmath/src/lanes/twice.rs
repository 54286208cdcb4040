//! Two vectors that move in step. Lane code is mostly one long chain of dependent instructions, and
//! a second chain beside it fills the waits.

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use super::scalar::inlined;
use super::{IntLanes, Lanes, Mask, WIDTH};

/// The first [`WIDTH`] lanes, and the second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Twice<T>(T, T);

macro_rules! operators {
    (binary: $($Trait:ident::$method:ident),*) => {$(
        impl<T: $Trait<Output = T>> $Trait for Twice<T> {
            type Output = Self;
            inlined! { fn $method(self, rhs: Self) -> Self { Self(self.0.$method(rhs.0), self.1.$method(rhs.1)) } }
        }
    )*};
    (with $Rhs:ty: $($Trait:ident::$method:ident),*) => {$(
        impl<T: $Trait<$Rhs, Output = T>> $Trait<$Rhs> for Twice<T> {
            type Output = Self;
            inlined! { fn $method(self, rhs: $Rhs) -> Self { Self(self.0.$method(rhs), self.1.$method(rhs)) } }
        }
    )*};
    (unary: $($Trait:ident::$method:ident),*) => {$(
        impl<T: $Trait<Output = T>> $Trait for Twice<T> {
            type Output = Self;
            inlined! { fn $method(self) -> Self { Self(self.0.$method(), self.1.$method()) } }
        }
    )*};
}

operators!(binary: Add::add, Sub::sub, Mul::mul, Div::div, BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
operators!(with f32: Add::add, Sub::sub, Mul::mul, Div::div);
operators!(with u32: Shl::shl, Shr::shr);
operators!(unary: Neg::neg, Not::not);

/// Functions that do the same to each half of each argument.
macro_rules! halves {
    ($T:ident: $(fn $name:ident($($argument:ident: $Type:ty),*) -> $Output:ty;)*) => {$(
        #[inline(always)]
        fn $name($($argument: $Type),*) -> $Output {
            Twice($T::$name($($argument.0),*), $T::$name($($argument.1),*))
        }
    )*};
}

/// Access to memory and to single lanes, for floats and integers alike.
macro_rules! access {
    ($T:ident, $Element:ty) => {
        inlined! {
            fn splat(value: $Element) -> Self { Self($T::splat(value), $T::splat(value)) }
            fn load(values: &[$Element]) -> Self { Self($T::load(values), $T::load(&values[WIDTH..])) }
            fn lane(self, index: usize) -> $Element { if index < WIDTH { self.0 } else { self.1 }.lane(index % WIDTH) }
            fn store(self, values: &mut [$Element]) {
                self.0.store(values);
                self.1.store(&mut values[WIDTH..]);
            }
        }
    };
}

#[inline(always)]
fn zip<T: Copy, const N: usize>(first: [T; N], second: [T; N]) -> [Twice<T>; N] {
    let mut both = [Twice(first[0], second[0]); N];
    for index in 1..N {
        both[index] = Twice(first[index], second[index]);
    }
    both
}

impl<F: Lanes> Lanes for Twice<F> {
    const COUNT: usize = 2 * WIDTH;
    type Mask = Twice<F::Mask>;
    type Int = Twice<F::Int>;
    type Interleaved = Self;

    access!(F, f32);

    halves! { F:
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
        fn from_int(value: Self::Int) -> Self;
        fn bits(self: Self) -> Self::Int;
        fn with_bits(bits: Self::Int) -> Self;
    }

    inlined! {
        fn vectorize<R>(body: impl FnOnce() -> R) -> R { F::vectorize(body) }

        fn load_rows<const N: usize>(rows: &[[f32; N]]) -> [Self; N] {
            zip(F::load_rows(rows), F::load_rows(&rows[WIDTH..]))
        }

        fn store_rows<const N: usize>(columns: [Self; N], rows: &mut [[f32; N]]) {
            let (mut first, mut second) = ([columns[0].0; N], [columns[0].1; N]);
            for index in 1..N {
                Twice(first[index], second[index]) = columns[index];
            }
            F::store_rows(first, rows);
            F::store_rows(second, &mut rows[WIDTH..]);
        }
    }
}

impl<M: Mask> Mask for Twice<M> {
    inlined! {
        fn splat(value: bool) -> Self { Self(M::splat(value), M::splat(value)) }
        fn from_bitmask(bits: u32) -> Self { Self(M::from_bitmask(bits), M::from_bitmask(bits >> WIDTH)) }
        fn to_bitmask(self) -> u32 { self.0.to_bitmask() | self.1.to_bitmask() << WIDTH }
        fn any(self) -> bool { (self.0 | self.1).any() }
        fn all(self) -> bool { (self.0 & self.1).all() }
    }
}

impl<I: IntLanes> IntLanes for Twice<I> {
    type Mask = Twice<I::Mask>;

    access!(I, i32);

    halves! { I:
        fn less_than(self: Self, other: Self) -> Self::Mask;
        fn equals(self: Self, other: Self) -> Self::Mask;
        fn select(mask: Self::Mask, a: Self, b: Self) -> Self;
    }

    inlined! {
        fn gather<const N: usize>(bytes: &[u8], offsets: Self) -> [Self; N] {
            zip(I::gather(bytes, offsets.0), I::gather(bytes, offsets.1))
        }

        fn gather_coherent<const N: usize>(bytes: &[u8], offsets: Self) -> [Self; N] {
            zip(I::gather_coherent(bytes, offsets.0), I::gather_coherent(bytes, offsets.1))
        }
    }
}
