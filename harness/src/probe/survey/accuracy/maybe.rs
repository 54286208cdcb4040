//! The mask and the integers that go with [`Interval`](super::interval::Interval) as a lane.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use texmath::lanes::{IntLanes, Mask, TABLE};

/// Marks methods that no formula with a twin calls.
macro_rules! without_a_twin {
    ($(fn $name:ident $(<$(const $N:ident),*>)? ($($this:ident)? $(; $($Argument:ty),*)?) -> $Result:ty;)*) => {$(
        fn $name $(<$(const $N: usize),*>)? ($($this,)? $($(_: $Argument),*)?) -> $Result {
            unimplemented!("intervals have no `{}`", stringify!($name))
        }
    )*};
}

pub(super) use without_a_twin;

/// The outcome of comparing intervals.
#[derive(Clone, Copy, Debug)]
pub struct Maybe {
    pub surely: bool,
    pub possibly: bool,
    /// The outcome for the exact values.
    pub exactly: bool,
}

impl Not for Maybe {
    type Output = Self;

    fn not(self) -> Self {
        Self { surely: !self.possibly, possibly: !self.surely, exactly: !self.exactly }
    }
}

impl BitAnd for Maybe {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self {
            surely: self.surely & other.surely,
            possibly: self.possibly & other.possibly,
            exactly: self.exactly & other.exactly,
        }
    }
}

impl BitOr for Maybe {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl BitXor for Maybe {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        (self | other) & !(self & other)
    }
}

impl Mask for Maybe {
    fn splat(value: bool) -> Self {
        Self { surely: value, possibly: value, exactly: value }
    }

    fn any(self) -> bool {
        self.possibly
    }

    fn all(self) -> bool {
        self.surely
    }

    without_a_twin! {
        fn from_bitmask(; u64) -> Self;
        fn to_bitmask(self) -> u64;
    }
}

/// No twin computes with integers.
#[derive(Clone, Copy, Debug)]
pub enum NoInt {}

macro_rules! no_operators {
    ($($Trait:ident<$Other:ty>::$method:ident),*) => {$(
        impl std::ops::$Trait<$Other> for NoInt {
            type Output = Self;

            fn $method(self, _: $Other) -> Self {
                self
            }
        }
    )*};
}

no_operators!(Add<Self>::add, Sub<Self>::sub, Mul<Self>::mul, Shl<u32>::shl, Shr<u32>::shr);
no_operators!(BitAnd<Self>::bitand, BitOr<Self>::bitor, BitXor<Self>::bitxor);

impl IntLanes for NoInt {
    type Mask = Maybe;

    without_a_twin! {
        fn splat(; i32) -> Self;
        fn load(; &[i32]) -> Self;
        fn store(self; &mut [i32]) -> ();
        fn lane(self; usize) -> i32;
        fn less_than(self; Self) -> Maybe;
        fn equals(self; Self) -> Maybe;
        fn select(; Maybe, Self, Self) -> Self;
        fn gather_rows<const N, const ROWS>(; &[u8], &Self, usize) -> [[Self; N]; ROWS];
        fn lookup(; &[i32; TABLE], Self) -> Self;
    }
}
