//! A value with operators, so that a built-in function is lowered by writing its formula.
//! `+`, `-`, `*` and `/` are those of floats.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

use super::graph::{Graph, Sine, Term};
use super::op::{Op, WordOp};

pub const SIGN: u32 = 1 << 31;

/// A term, a float, or the bits of a word.
pub trait Argument<'g>: Copy {
    fn term(self, graph: &'g Graph) -> Term<'g>;
}

impl<'g> Argument<'g> for Term<'g> {
    fn term(self, _: &'g Graph) -> Self {
        self
    }
}

impl<'g> Argument<'g> for f32 {
    fn term(self, graph: &'g Graph) -> Term<'g> {
        graph.float(self)
    }
}

impl<'g> Argument<'g> for u32 {
    fn term(self, graph: &'g Graph) -> Term<'g> {
        graph.word(self)
    }
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

macro_rules! operators {
    ($($Trait:ident::$method:ident = $op:ident by $apply:ident),*) => {$(
        impl<'g, A: Argument<'g>> $Trait<A> for Term<'g> {
            type Output = Self;

            fn $method(self, other: A) -> Self {
                self.$apply(Op::$op, other)
            }
        }
    )*};
}

operators!(
    Add::add = Add by linear, Sub::sub = Sub by linear, Mul::mul = Mul by linear, Div::div = Div by linear,
    BitAnd::bitand = And by with, BitOr::bitor = Or by with, BitXor::bitxor = Xor by with
);

macro_rules! binary {
    ($($name:ident = $op:expr),*) => {$(
        pub fn $name(self, other: impl Argument<'g>) -> Self {
            self.with($op, other)
        }
    )*};
}

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.linear(Op::Xor, SIGN)
    }
}

impl Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ u32::MAX
    }
}

impl<'g> Term<'g> {
    binary!(
        min = Op::Min,
        max = Op::Max,
        less_than = Op::Less,
        at_most = Op::AtMost,
        equals = Op::Equal,
        and_not = Op::AndNot,
        plus = Op::IntAdd,
        minus = Op::IntSub,
        times = Op::IntMul,
        same_bits = Op::IntEqual,
        shift_left = Op::Word(WordOp::ShiftLeft)
    );

    pub fn constant(self) -> Option<u32> {
        self.graph.constant(self.value)
    }

    /// `other` as a term.
    pub fn lift(self, other: impl Argument<'g>) -> Self {
        other.term(self.graph)
    }

    pub fn apply(self, op: Op) -> Self {
        self.graph.apply(op, &[self])
    }

    pub fn with(self, op: Op, other: impl Argument<'g>) -> Self {
        self.graph.apply(op, &[self, self.lift(other)])
    }

    /// `if_true` where this is set, and `if_false` elsewhere.
    pub fn select(self, if_true: impl Argument<'g>, if_false: impl Argument<'g>) -> Self {
        let (graph, sides) = (self.graph, [self.lift(if_true), self.lift(if_false)]);
        let choose = |[a, b]: [Self; 2]| graph.apply(Op::Select, &[self, a, b]);
        let sine = sides.iter().find_map(|side| side.sine()).map(|sine| {
            let errors =
                sides.map(|side| side.sine().map_or(graph.word(0), |own| graph.term(own.error)));
            Sine { error: choose(errors).value, ..sine }
        });
        choose(sides).with_sine(sine)
    }

    pub fn abs(self) -> Self {
        self.linear(Op::And, !SIGN)
    }

    pub fn greater_than(self, other: impl Argument<'g>) -> Self {
        self.lift(other).less_than(self)
    }

    pub fn clamp(self, low: impl Argument<'g>, high: impl Argument<'g>) -> Self {
        self.graph.apply(Op::Clamp, &[self, self.lift(low), self.lift(high)])
    }

    /// `1 − self`.
    pub fn complement(self) -> Self {
        self.lift(1.0) - self
    }

    pub fn recip(self) -> Self {
        self.lift(1.0) / self
    }

    pub fn int_less(self, other: impl Argument<'g>, is_signed: bool) -> Self {
        let flip = if is_signed { 0 } else { SIGN };
        (self ^ flip).with(Op::IntLess, self.lift(other) ^ flip)
    }

    pub fn int_min(self, other: impl Argument<'g>, is_signed: bool) -> Self {
        self.int_less(other, is_signed).select(self, other)
    }

    pub fn int_max(self, other: impl Argument<'g>, is_signed: bool) -> Self {
        self.int_less(other, is_signed).select(other, self)
    }

    pub fn shift_right(self, bits: impl Argument<'g>, is_signed: bool) -> Self {
        self.with(
            Op::Word(if is_signed { WordOp::SignedShift } else { WordOp::UnsignedShift }),
            bits,
        )
    }

    pub(super) fn sine(self) -> Option<Sine> {
        self.graph.sines.borrow().get(&self.value).copied()
    }

    pub(super) fn with_sine(self, sine: Option<Sine>) -> Self {
        // A constant is shared by all that has its value.
        let sine = sine.filter(|_| self.constant().is_none());
        self.graph.sines.borrow_mut().extend(sine.map(|sine| (self.value, sine)));
        self
    }

    /// Passes its sine, if it has one, on to the `variable` that the lanes of `mask` write it to.
    /// `error` is the variable that goes with that one.
    pub fn pass_sine(self, variable: Self, error: Self, mask: Self) {
        let Some(sine) = self.sine() else { return };
        self.graph.push(Op::Select, &[mask, self.graph.term(sine.error), error], &[error]);
        variable.with_sine(Some(Sine { error: error.value, ..sine }));
    }

    /// A sum, a product, a quotient or a change of sign, which carries a sine's error on.
    fn linear(self, op: Op, other: impl Argument<'g>) -> Self {
        let other = self.lift(other);
        let of_other = other.sine().filter(|_| op != Op::Div).map(|sine| (sine, self));
        let carried =
            self.sine().map(|sine| (sine, other)).or(of_other).map(|(sine, factor)| match op {
                Op::Mul | Op::Div => {
                    Sine { error: self.graph.term(sine.error).with(op, factor.abs()).value, ..sine }
                }
                _ => sine,
            });
        self.with(op, other).with_sine(carried)
    }
}
