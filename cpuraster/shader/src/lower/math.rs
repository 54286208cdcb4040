//! The built-in functions of floats, each by the formula that WGSL takes its accuracy from, and with
//! the arguments for which it leaves the result open.

use std::f32::consts::{LN_2, LOG2_E, PI};

use naga::common::wgsl::TryToWgsl;
use naga::{MathFunction, ScalarKind, TypeInner};

use super::bits;
use super::state::zip;
use super::state::{Lowering, Result, Scalars};
use crate::ir::Indeterminate;
use crate::ir::graph::Term;
use crate::ir::op::Op;
use crate::ir::term::SIGN;

/// Past this, `exp` overflows.
const LARGEST_EXPONENT: f32 = 88.7;
/// Between these, `exp` is subnormal.
const SUBNORMAL_EXPONENTS: [f32; 2] = [-103.9, -87.3];

impl<'g> Lowering<'g> {
    /// `first` is the type of the first argument.
    pub(super) fn math(
        &self,
        function: MathFunction,
        first: &TypeInner,
        arguments: &[Scalars<'g>],
    ) -> Result<Scalars<'g>> {
        let kind = first.scalar_kind().unwrap_or(ScalarKind::Float);
        let lowered = bits::packing(function, arguments).or_else(|| match (kind, first) {
            (_, &TypeInner::Matrix { rows, .. }) => {
                of_matrix(function, &arguments[0], rows as usize)
            }
            (ScalarKind::Float, _) => of_vectors(function, arguments).or_else(|| {
                let by_component = of_floats(function)?;
                Some(zip(arguments, by_component))
            }),
            _ => bits::of_integers(function, kind == ScalarKind::Sint, arguments),
        });
        lowered.map_or_else(
            || self.refuse(format_args!("`{}`", function.to_wgsl_for_diagnostics())),
            Ok,
        )
    }
}

fn of_floats<'g>(function: MathFunction) -> Option<fn([Term<'g>; 4]) -> Term<'g>> {
    use MathFunction::*;
    Some(match function {
        Abs => |[x, ..]| x.abs(),
        Min => |[a, b, ..]| a.min(b),
        Max => |[a, b, ..]| a.max(b),
        Clamp => |[x, low, high, _]| {
            let median = x.clamp(high, low);
            x.clamp(low, high).indeterminate_among(
                Indeterminate::ReversedClamp,
                high.less_than(low),
                [median; 3],
            )
        },
        Saturate => |[x, ..]| x.clamp(0.0, 1.0),
        Sign => |[x, ..]| (x.greater_than(0.0) & 1.0) | (x.less_than(0.0) & -1.0),
        Step => |[edge, x, ..]| edge.at_most(x) & 1.0,
        SmoothStep => |[low, high, x, _]| {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            let others = [f32::NAN, 0.0, 1.0].map(|number| x.lift(number));
            (t * t * (t * -2.0 + 3.0)).indeterminate_among(
                Indeterminate::EqualEdges,
                low.equals(high),
                others,
            )
        },
        Mix => |[a, b, t, _]| a.graph.apply(Op::Mix, &[a, b, t]),
        Fma => |[a, b, c, _]| a * b + c,
        Radians => |[x, ..]| x * (PI / 180.0),
        Degrees => |[x, ..]| x * (180.0 / PI),

        Floor => |[x, ..]| x.cut(2.0).apply(Op::Floor),
        Ceil => |[x, ..]| -(-x.cut(2.0)).apply(Op::Floor),
        Round => |[x, ..]| x.cut(2.0).apply(Op::Round),
        Trunc => |[x, ..]| trunc(x.cut(2.0)),
        Fract => |[x, ..]| x.cut(0.25).apply(Op::Fract),
        Ldexp => |[x, exponent, ..]| bits::ldexp(x, exponent),
        QuantizeToF16 => |[x, ..]| bits::from_half(bits::to_half(x)),

        Sin => |[x, ..]| x.wave(Op::Sin),
        Cos => |[x, ..]| x.wave(Op::Cos),
        Tan => |[x, ..]| x.wave(Op::Sin) / x.wave(Op::Cos),
        Atan => |[x, ..]| x.with(Op::Atan2, 1.0),
        Atan2 => |[y, x, ..]| {
            y.with(Op::Atan2, x)
                .indeterminate(Indeterminate::Atan2OfZero, y.equals(0.0) & x.equals(0.0))
        },
        Asin => |[x, ..]| arc(x.with(Op::Atan2, cathetus(x)), x),
        Acos => |[x, ..]| arc(cathetus(x).with(Op::Atan2, x), x),
        Sinh => |[x, ..]| exponential((exp(x) - exp(-x)) * 0.5, x.abs()),
        Cosh => |[x, ..]| exponential((exp(x) + exp(-x)) * 0.5, x.abs()),
        Tanh => |[x, ..]| {
            let (up, down) = (exp(x), exp(-x));
            let others = [f32::NAN, 0.0, 0.5].map(|number| x.lift(number));
            let overflows = x.abs().greater_than(LARGEST_EXPONENT);
            let value = ((up - down) / (up + down)).within(1e-5);
            value.indeterminate_among(Indeterminate::Tanh, overflows, others)
        },
        // Drivers may take the formula as it stands, which cancels for a negative argument.
        Asinh => |[x, ..]| {
            let sum = x.abs() + root(x * x + 1.0);
            (ln(sum) | (x & SIGN)).within((sum * sum * (2.0 * f32::EPSILON)) & x.less_than(0.0))
        },
        Acosh => |[x, ..]| {
            ln(x + root(x * x - 1.0)).indeterminate(Indeterminate::OutsideDomain, x.less_than(1.0))
        },
        Atanh => |[x, ..]| {
            (ln((x + 1.0) / x.complement()) * 0.5)
                .indeterminate(Indeterminate::OutsideDomain, !x.abs().less_than(1.0))
        },

        Exp => |[x, ..]| exponential(exp(x), x),
        Exp2 => |[x, ..]| exponential(x.apply(Op::Exp2), x * LN_2),
        Log => |[x, ..]| logarithm(x) * LN_2,
        Log2 => |[x, ..]| logarithm(x),
        Pow => |[base, exponent, ..]| {
            let (logarithm, is_zero) = (exponent * base.apply(Op::Log2), base.at_most(0.0));
            let power = exponential(
                logarithm.apply(Op::Exp2).and_not(is_zero),
                (logarithm * LN_2).and_not(is_zero),
            );
            let applies = base.less_than(0.0) | (base.equals(0.0) & exponent.at_most(0.0));
            power.indeterminate(Indeterminate::Power, applies)
        },
        Sqrt => |[x, ..]| root(x).indeterminate(Indeterminate::Root, x.less_than(0.0)),
        InverseSqrt => |[x, ..]| {
            x.lift(1.0).divide(root(x)).indeterminate(Indeterminate::Root, x.less_than(0.0))
        },
        _ => return None,
    })
}

fn of_vectors<'g>(function: MathFunction, arguments: &[Scalars<'g>]) -> Option<Scalars<'g>> {
    use MathFunction::*;
    Some(match (function, arguments) {
        (Dot, [a, b]) => vec![dot(a, b)],
        (Length, [v]) => vec![length(v)],
        (Distance, _) => vec![length(&zip(arguments, |[a, b, ..]| a - b))],
        (Cross, [a, b]) => {
            [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]).to_vec()
        }
        (Normalize, [v]) => {
            let square = dot(v, v);
            let (scale, is_zero) = (root(square).recip(), square.less_than(f32::MIN_POSITIVE));
            let others =
                [f32::NAN, 0.0, (v.len() as f32).sqrt().recip()].map(|number| scale.lift(number));
            v.iter()
                .map(|&x| {
                    (x * scale).indeterminate_among(Indeterminate::NormalizeOfZero, is_zero, others)
                })
                .collect()
        }
        (FaceForward, [normal, incident, reference]) => {
            let faces = dot(incident, reference).less_than(0.0);
            normal.iter().map(|&x| faces.select(x, -x)).collect()
        }
        (Reflect, [incident, normal]) => {
            let twice = dot(normal, incident) * 2.0;
            zip(arguments, |[incident, normal, ..]| incident - twice * normal)
        }
        (Refract, [incident, normal, ratio]) => {
            let (cosine, ratio) = (dot(normal, incident), ratio[0]);
            let square = (ratio * ratio * (cosine * cosine).complement()).complement();
            let along = ratio * cosine + root(square);
            zip(arguments, |[incident, normal, ..]| {
                (ratio * incident - along * normal).and_not(square.less_than(0.0))
            })
        }
        (Modf, [v]) => v
            .iter()
            .map(|&x| x.cut(0.25) - trunc(x.cut(0.25)))
            .chain(v.iter().map(|&x| trunc(x)))
            .collect(),
        (Frexp, [v]) => {
            let (fractions, exponents): (Vec<_>, _) = v.iter().map(|&x| bits::frexp(x)).unzip();
            [fractions, exponents].concat()
        }
        _ => return None,
    })
}

fn of_matrix<'g>(function: MathFunction, matrix: &[Term<'g>], rows: usize) -> Option<Scalars<'g>> {
    match function {
        MathFunction::Transpose => {
            Some((0..rows).flat_map(|row| matrix.iter().copied().skip(row).step_by(rows)).collect())
        }
        MathFunction::Determinant => Some(vec![determinant(matrix, rows)]),
        _ => None,
    }
}

/// By expansion along the first column.
fn determinant<'g>(matrix: &[Term<'g>], rows: usize) -> Term<'g> {
    if rows == 1 {
        return matrix[0];
    }
    let cofactor = |row: usize| {
        let kept = (rows..matrix.len()).filter(|index| index % rows != row);
        let minor = determinant(&kept.map(|index| matrix[index]).collect::<Vec<_>>(), rows - 1);
        if row.is_multiple_of(2) { minor } else { -minor }
    };
    dot(&matrix[..rows], &(0..rows).map(cofactor).collect::<Vec<_>>())
}

pub fn dot<'g>(a: &[Term<'g>], b: &[Term<'g>]) -> Term<'g> {
    a.iter().zip(b).skip(1).fold(a[0] * b[0], |sum, (&a, &b)| sum + a * b)
}

fn length<'g>(v: &[Term<'g>]) -> Term<'g> {
    if let [x] = v { x.abs() } else { root(dot(v, v)) }
}

pub fn trunc(x: Term) -> Term {
    x.abs().apply(Op::Floor) | (x & SIGN)
}

fn root(x: Term) -> Term {
    x.apply(Op::Sqrt)
}

fn exp(x: Term) -> Term {
    (x * LOG2_E).apply(Op::Exp2)
}

fn ln(x: Term) -> Term {
    x.apply(Op::Log2) * LN_2
}

/// At 0, only its being hugely negative can be relied on.
fn logarithm(x: Term) -> Term {
    let is_negative = x.less_than(0.0);
    let others = [f32::NAN, 1.0, -0.6].map(|number| is_negative.select(number, -1e30));
    x.apply(Op::Log2).indeterminate_among(Indeterminate::Logarithm, x.at_most(0.0), others)
}

/// `value`, which is found from e to this `power`. What becomes of an infinity depends on the formula.
fn exponential<'g>(value: Term<'g>, power: Term<'g>) -> Term<'g> {
    let or_infinite = |other| value.abs().at_most(2.0).select(other, value * f32::INFINITY);
    let others = [f32::NAN, 0.0, 0.5].map(or_infinite);
    let [least, most] = SUBNORMAL_EXPONENTS;
    let is_tiny = power.greater_than(least) & power.less_than(most);
    value
        .indeterminate_among(Indeterminate::Overflow, power.greater_than(LARGEST_EXPONENT), others)
        .indeterminate_among(
            Indeterminate::Subnormal,
            is_tiny,
            [0.0, 1e-39, 0.0].map(|it| value.lift(it)),
        )
}

/// √(1 − x²).
fn cathetus(x: Term) -> Term {
    root(x.complement() * (x + 1.0))
}

/// The `angle` whose sine or cosine is `x`. WGSL allows it 4096 units in the last place, and for a
/// small one 6.81e-5; drivers use polynomials that are less exact than their `atan2`.
fn arc<'g>(angle: Term<'g>, x: Term<'g>) -> Term<'g> {
    let error = (angle.abs() * (4096.0 * f32::EPSILON)).max(6.81e-5);
    angle.within(error).indeterminate(Indeterminate::OutsideDomain, x.abs().greater_than(1.0))
}
