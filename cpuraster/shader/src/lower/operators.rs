//! Operators and conversions.

use naga::{BinaryOperator, Expression, Handle, Scalar, ScalarKind, TypeInner, UnaryOperator};

use super::bits::{from_half, half_bits};
use super::math::{dot, trunc};
use super::state::{Lowering, Result, Scalars, zip};
use crate::ir::graph::Term;
use crate::ir::op::{Op, WordOp};
use crate::ir::term::SIGN;

pub fn unary(op: UnaryOperator, kind: ScalarKind, value: Term) -> Term {
    match (op, kind) {
        (UnaryOperator::Negate, ScalarKind::Float) => -value,
        (UnaryOperator::Negate, _) => value.lift(0u32).minus(value),
        _ => !value,
    }
}

pub fn convert(value: Term, from: ScalarKind, to: ScalarKind) -> Term {
    use ScalarKind::{Bool, Float, Sint, Uint};
    /// The greatest float that an `i32` holds, and that a `u32` does.
    const MOST: [f32; 2] = [2_147_483_520.0, 4_294_967_040.0];
    const HALFWAY: f32 = SIGN as f32;
    match (from, to) {
        (Bool, Float) => value & 1.0,
        (Bool, Sint | Uint) => value & 1u32,
        (Float, Bool) => !value.equals(0.0),
        (Sint | Uint, Bool) => !value.same_bits(0u32),
        (Sint, Float) => value.apply(Op::FromInt),
        (Uint, Float) => value.apply(Op::Word(WordOp::FromUnsigned)),
        (Float, Sint) => value.cut(2.0).min(MOST[0]).apply(Op::ToInt),
        (Float, Uint) => {
            let value = value.cut(2.0).clamp(0.0, MOST[1]);
            let upper = (value.max(HALFWAY) - HALFWAY).apply(Op::ToInt) ^ SIGN;
            value.less_than(HALFWAY).select(value.apply(Op::ToInt), upper)
        }
        _ => value,
    }
}

/// The same bits, from one type of scalar to another.
pub fn bitcast(scalars: Scalars, types @ [from, to]: [Option<Scalar>; 2]) -> Scalars {
    const HALF: Option<Scalar> = Some(Scalar::F16);
    let words = match (from, to) {
        (HALF, HALF) => return scalars,
        (HALF, _) => {
            let pairs = scalars.chunks(2);
            pairs.map(|pair| half_bits(pair[0]) | half_bits(pair[1]).shift_left(16u32)).collect()
        }
        (_, HALF) => {
            let halves =
                scalars.into_iter().flat_map(|word| [word, word.shift_right(16u32, false)]);
            halves.map(from_half).collect()
        }
        _ => scalars,
    };
    let has_float = types.contains(&Some(Scalar::F32));
    words.into_iter().map(|word| if has_float { word.read_as_float() } else { word }).collect()
}

impl<'g> Lowering<'g> {
    /// Some `scalars` that were computed in 32 bits, as a value of a type that may have fewer.
    pub(super) fn rounded(&self, scalars: Scalars<'g>, ty: &TypeInner) -> Scalars<'g> {
        match ty.scalar() {
            Some(Scalar::F16) => scalars.into_iter().map(|it| it.apply(Op::RoundToHalf)).collect(),
            _ => scalars,
        }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOperator,
        left: Handle<Expression>,
        right: Handle<Expression>,
    ) -> Result<Scalars<'g>> {
        let (kind, arguments) = (self.kind_of(left), [self.scalars(left)?, self.scalars(right)?]);
        let [a, b] = &arguments;
        Ok(match (op, self.type_of(left), self.type_of(right)) {
            (_, TypeInner::Scalar(_), _) | (_, _, TypeInner::Scalar(_)) => {
                zip(&arguments, |[a, b, ..]| scalar(op, kind, a, b))
            }
            (BinaryOperator::Multiply, &TypeInner::Matrix { columns, rows, .. }, _) => {
                let row = |index| {
                    a.iter().copied().skip(index).step_by(rows as usize).collect::<Vec<_>>()
                };
                let rows: Vec<_> = (0..rows as usize).map(row).collect();
                b.chunks(columns as usize)
                    .flat_map(|column| rows.iter().map(|row| dot(row, column)))
                    .collect()
            }
            (BinaryOperator::Multiply, _, TypeInner::Matrix { .. }) => {
                b.chunks(a.len()).map(|column| dot(a, column)).collect()
            }
            _ => zip(&arguments, |[a, b, ..]| scalar(op, kind, a, b)),
        })
    }
}

fn scalar<'g>(op: BinaryOperator, kind: ScalarKind, a: Term<'g>, b: Term<'g>) -> Term<'g> {
    use BinaryOperator::*;
    let (is_float, is_signed) = (kind == ScalarKind::Float, kind == ScalarKind::Sint);
    let quotient =
        || a.with(Op::Word(if is_signed { WordOp::SignedDiv } else { WordOp::UnsignedDiv }), b);
    match (op, is_float) {
        (Add, true) => (a + b).reassociated([a, b]),
        (Subtract, true) => (a - b).reassociated([a, b]),
        (Multiply, true) => a * b,
        (Divide, true) => a.divide(b),
        (Modulo, true) => {
            let a = a.cut(b.abs() * 0.25);
            a - b * trunc(a.divide(b))
        }
        (Equal, true) => a.equals(b),
        (Less, true) => a.less_than(b),
        (LessEqual, true) => a.at_most(b),
        (Add, false) => a.plus(b),
        (Subtract, false) => a.minus(b),
        (Multiply, false) => a.times(b),
        (Divide, false) => quotient(),
        (Modulo, false) => a.minus(quotient().times(b)).and_not(b.same_bits(0u32)),
        (Equal, false) => a.same_bits(b),
        (Less, false) => a.int_less(b, is_signed),
        (LessEqual, false) => !b.int_less(a, is_signed),
        (NotEqual, _) => !scalar(Equal, kind, a, b),
        (Greater, _) => scalar(Less, kind, b, a),
        (GreaterEqual, _) => scalar(LessEqual, kind, b, a),
        (And | LogicalAnd, _) => a & b,
        (InclusiveOr | LogicalOr, _) => a | b,
        (ExclusiveOr, _) => a ^ b,
        (ShiftLeft, _) => a.shift_left(b),
        (ShiftRight, _) => a.shift_right(b, is_signed),
    }
}
