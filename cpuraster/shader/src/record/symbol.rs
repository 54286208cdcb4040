//! Lane types that record each operation, and compute nothing.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};
use std::panic::Location;

use texmath::glam::IVec3;
use texmath::lanes::{Builtin, IntLanes, Lanes, Mask, TABLE, Vector3, Vector4};
use texmath::{AnyTexture, Sampler};

use super::recording::{Entry, Id, RECORDING, Recording};
use crate::Resource;
use crate::ir::op::WordOp;
use crate::ir::term::SIGN;
use crate::ir::{Input, Label, Op, SampleKind, Sampling, ScalarKind};
use crate::run::LevelOfDetail;

/// A float in the IR. It means something only inside [`Recorder::record`](super::Recorder::record).
#[derive(Clone, Copy, Debug)]
pub struct Symbol(pub(super) Id);

/// An integer in the IR.
#[derive(Clone, Copy, Debug)]
pub struct IntSymbol(Id);

/// A `bool` in the IR.
#[derive(Clone, Copy, Debug)]
pub struct MaskSymbol(Id);

fn with<T>(work: impl FnOnce(&mut Recording) -> T) -> T {
    RECORDING.with_borrow_mut(work)
}

fn apply(op: Op, operands: &[Id]) -> Id {
    with(|recording| recording.apply(op, operands))
}

fn literal(bits: u32) -> Id {
    with(|recording| recording.literal(bits))
}

/// A symbol has no value that could be read.
#[track_caller]
fn refuse_to_read<T: Default>() -> T {
    let place = Location::caller();
    with(|recording| recording.refuse(place, "it reads the values of single lanes"));
    T::default()
}

impl Symbol {
    pub fn input(input: Input) -> Self {
        Self(with(|recording| recording.input(input)))
    }

    pub fn sample(
        texture: AnyTexture,
        sampler: &Sampler,
        point: Vector3<Self>,
        lod: LevelOfDetail<Self>,
        offset: Option<IVec3>,
    ) -> Vector4<Self> {
        let (vectors, last) = match lod {
            LevelOfDetail::Level(level) => (vec![point], level),
            LevelOfDetail::Gradients([dx, dy], bias) => (vec![point, dx, dy], bias),
        };
        let operands = vectors.iter().flat_map(|vector| vector.to_array()).chain([last]);
        let operands: Vec<_> = operands.map(|operand| operand.0).collect();
        with(|recording| {
            let sampling = Sampling {
                texture: recording.add_resource(Resource::Texture(texture)),
                sampler: Some(recording.add_resource(Resource::Sampler(*sampler))),
                is_unfiltered: false,
                offset: offset.map(Into::into),
                kind: SampleKind::Plain,
            };
            recording.apply(Op::Sample(recording.structure.samplings.len() as u32), &operands);
            recording.structure.samplings.push(sampling);
            let channel = |channel| Self(recording.push(Entry::Channel(channel), None));
            Vector4::from_array([0, 1, 2, 3].map(channel))
        })
    }

    /// Whether to do work that a lane may need: always, unless a loop on that has filled the recording.
    #[track_caller]
    pub fn may_be_needed() -> bool {
        let place = Location::caller();
        with(|recording| recording.has_room(place))
    }

    /// Reports up to four components of `value` to a trace.
    pub fn name(name: &str, value: &[Self]) {
        let components = value.iter().take(4).map(|component| component.0);
        let operands: Vec<_> = [literal(u32::MAX)].into_iter().chain(components).collect();
        let label = Label { name: name.to_owned(), line: None, kind: ScalarKind::Float };
        with(|recording| {
            recording.apply(Op::Name(recording.structure.labels.len() as u32), &operands);
            recording.structure.labels.push(label);
        });
    }
}

/// Functions that record one operation on all their arguments.
macro_rules! recorded {
    ($(fn $name:ident($($argument:ident: $Type:ty),*) -> $Output:ident = $op:ident;)*) => {$(
        fn $name($($argument: $Type),*) -> $Output {
            $Output(apply(Op::$op, &[$($argument.0),*]))
        }
    )*};
}

macro_rules! operators {
    ($Type:ident: $($Trait:ident::$method:ident = $op:ident),*) => {$(
        impl $Trait for $Type {
            type Output = Self;
            recorded! { fn $method(self: Self, other: Self) -> Self = $op; }
        }
    )*};
    ($Type:ident with $Rhs:ty, |$a:ident, $b:ident|: $($Trait:ident::$method:ident = $value:expr),*) => {$(
        impl $Trait<$Rhs> for $Type {
            type Output = Self;
            fn $method(self, $b: $Rhs) -> Self {
                let $a = self;
                $value
            }
        }
    )*};
}

operators!(Symbol: Add::add = Add, Sub::sub = Sub, Mul::mul = Mul, Div::div = Div);
operators!(IntSymbol: Add::add = IntAdd, Sub::sub = IntSub, Mul::mul = IntMul);
operators!(IntSymbol: BitAnd::bitand = And, BitOr::bitor = Or, BitXor::bitxor = Xor);
operators!(MaskSymbol: BitAnd::bitand = And, BitOr::bitor = Or, BitXor::bitxor = Xor);
operators!(Symbol with f32, |a, b|:
    Add::add = a + Self::splat(b), Sub::sub = a - Self::splat(b),
    Mul::mul = a * Self::splat(b), Div::div = a / Self::splat(b)
);
operators!(IntSymbol with u32, |a, bits|:
    Shl::shl = a * Self::splat(1 << bits),
    Shr::shr = Self(apply(Op::Word(WordOp::UnsignedShift), &[a.0, literal(bits)]))
);

impl Neg for Symbol {
    type Output = Self;

    fn neg(self) -> Self {
        Self(apply(Op::Xor, &[self.0, literal(SIGN)]))
    }
}

impl Not for MaskSymbol {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self::splat(true)
    }
}

impl Lanes for Symbol {
    const COUNT: usize = 1;
    const RECORDS: bool = true;
    type Mask = MaskSymbol;
    type Int = IntSymbol;
    type Interleaved = Self;
    type Part = Self;

    recorded! {
        fn less_than(self: Self, other: Self) -> MaskSymbol = Less;
        fn at_most(self: Self, other: Self) -> MaskSymbol = AtMost;
        fn equals(self: Self, other: Self) -> MaskSymbol = Equal;
        fn select(mask: MaskSymbol, a: Self, b: Self) -> Self = Select;
        fn min(self: Self, other: Self) -> Self = Min;
        fn max(self: Self, other: Self) -> Self = Max;
        fn clamp(self: Self, low: Self, high: Self) -> Self = Clamp;
        fn mix(self: Self, other: Self, t: Self) -> Self = Mix;
        fn sqrt(self: Self) -> Self = Sqrt;
        fn floor(self: Self) -> Self = Floor;
        fn round_even(self: Self) -> Self = Round;
        fn to_int(self: Self) -> IntSymbol = ToInt;
        fn from_int(value: IntSymbol) -> Self = FromInt;
    }

    /// Their polynomials round on purpose, which replay must not take for an error.
    fn record(function: Builtin, arguments: &[Self]) -> Option<Self> {
        let (x, last) = (arguments[0], arguments[arguments.len() - 1]);
        let call = |op, x: Self| Self(apply(op, &[x.0]));
        // The IR's pass a NaN on, and these do not.
        let log2 = |x: Self| call(Op::Log2, x.max(Self::splat(f32::MIN_POSITIVE)));
        let exp2 = |x: Self| call(Op::Exp2, x.max(Self::splat(-126.0)));
        Some(match function {
            Builtin::Atan2 => Self(apply(Op::Atan2, &[x.0, last.0])),
            Builtin::Sin => call(Op::Sin, x),
            Builtin::Cos => call(Op::Cos, x),
            Builtin::Log2 => log2(x),
            Builtin::Exp2 => exp2(x),
            Builtin::Pow => exp2(last * log2(x)).or_zero(x.is_above_zero()),
        })
    }

    fn derivative(self, is_down: bool, is_fine: bool) -> Self {
        Self(apply(Op::Derivative { is_down, is_fine }, &[self.0]))
    }

    fn vectorize<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    fn splat(value: f32) -> Self {
        Self(with(|recording| recording.constant(value.to_bits())))
    }

    fn load(values: &[f32]) -> Self {
        Self::splat(values[0])
    }

    fn load_rows<const N: usize>(rows: &[[f32; N]]) -> [Self; N] {
        rows[0].map(Self::splat)
    }

    #[track_caller]
    fn store(self, _: &mut [f32]) {
        refuse_to_read()
    }

    #[track_caller]
    fn store_rows<const N: usize>(_: [Self; N], _: &mut [[f32; N]]) {
        refuse_to_read()
    }

    #[track_caller]
    fn lane(self, _: usize) -> f32 {
        refuse_to_read()
    }

    fn parts(&self) -> &[Self] {
        std::slice::from_ref(self)
    }

    fn parts_mut(&mut self) -> &mut [Self] {
        std::slice::from_mut(self)
    }

    fn int_parts(value: &IntSymbol) -> &[IntSymbol] {
        std::slice::from_ref(value)
    }

    fn abs(self) -> Self {
        Self(apply(Op::And, &[self.0, literal(!SIGN)]))
    }

    fn bits(self) -> IntSymbol {
        IntSymbol(self.0)
    }

    fn with_bits(bits: IntSymbol) -> Self {
        Self(bits.0)
    }
}

impl Mask for MaskSymbol {
    fn splat(value: bool) -> Self {
        Self(literal(if value { u32::MAX } else { 0 }))
    }

    fn from_bitmask(bits: u64) -> Self {
        Self::splat(bits & 1 != 0)
    }

    #[track_caller]
    fn to_bitmask(self) -> u64 {
        refuse_to_read()
    }

    #[track_caller]
    fn any(self) -> bool {
        let place = Location::caller();
        with(|recording| recording.any(self.0, place))
    }

    #[track_caller]
    fn all(self) -> bool {
        !(!self).any()
    }
}

impl IntLanes for IntSymbol {
    type Mask = MaskSymbol;

    recorded! {
        fn less_than(self: Self, other: Self) -> MaskSymbol = IntLess;
        fn equals(self: Self, other: Self) -> MaskSymbol = IntEqual;
        fn select(mask: MaskSymbol, a: Self, b: Self) -> Self = Select;
    }

    fn splat(value: i32) -> Self {
        Self(with(|recording| recording.constant(value as u32)))
    }

    fn load(values: &[i32]) -> Self {
        Self::splat(values[0])
    }

    #[track_caller]
    fn store(self, _: &mut [i32]) {
        refuse_to_read()
    }

    #[track_caller]
    fn lane(self, _: usize) -> i32 {
        refuse_to_read()
    }

    fn lookup(table: &[i32; TABLE], indices: Self) -> Self {
        let offsets = (indices & Self::splat(TABLE as i32 - 1)) << 2;
        Self::gather::<1>(bytemuck::cast_slice(table), &offsets)[0]
    }

    fn gather_rows<const N: usize, const ROWS: usize>(
        bytes: &[u8],
        offsets: &Self,
        stride: usize,
    ) -> [[Self; N]; ROWS] {
        let last = bytes.len().checked_sub(stride * (ROWS - 1) + 4 * N);
        let last = last.expect("too few bytes to gather from").min(u32::MAX as usize) as u32;
        let word = |skip| Self(with(|recording| recording.load(bytes, offsets.0, last, skip)));
        std::array::from_fn(|row| std::array::from_fn(|index| word(row * stride + 4 * index)))
    }

    fn gather_coherent<const N: usize, const ROWS: usize>(
        bytes: &[u8],
        offsets: &Self,
        stride: usize,
    ) -> [[Self; N]; ROWS] {
        Self::gather_rows(bytes, offsets, stride)
    }
}
