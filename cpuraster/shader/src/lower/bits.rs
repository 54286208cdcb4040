//! The built-in functions of integers, and those that take floats apart.

use naga::MathFunction;

use super::state::Scalars;
use super::state::zip;
use crate::ir::Indeterminate;
use crate::ir::graph::Term;
use crate::ir::op::{Op, WordOp};

const EXPONENT: u32 = 0xff << 23;

pub fn of_integers<'g>(
    function: MathFunction,
    is_signed: bool,
    arguments: &[Scalars<'g>],
) -> Option<Scalars<'g>> {
    use MathFunction::*;
    let word = |x: Term<'g>, op| x.apply(Op::Word(op));
    let below_lowest = |x: Term<'g>| word(x.minus(1u32).and_not(x), WordOp::CountOnes);
    let each = |operation: &dyn Fn([Term<'g>; 4]) -> Term<'g>| Some(zip(arguments, operation));
    match function {
        Abs => each(&|[x, ..]| x.int_less(0u32, is_signed).select(x.lift(0u32).minus(x), x)),
        Min => each(&|[a, b, ..]| a.int_min(b, is_signed)),
        Max => each(&|[a, b, ..]| a.int_max(b, is_signed)),
        Clamp => each(&|[x, low, high, _]| x.int_max(low, is_signed).int_min(high, is_signed)),
        Sign => each(&|[x, ..]| x.int_max(u32::MAX, true).int_min(1u32, true)),
        Dot => Some(vec![sum(zip(arguments, |[a, b, ..]| a.times(b)))]),
        CountOneBits => each(&|[x, ..]| word(x, WordOp::CountOnes)),
        CountLeadingZeros => each(&|[x, ..]| word(x, WordOp::LeadingZeros)),
        CountTrailingZeros => each(&|[x, ..]| below_lowest(x)),
        ReverseBits => each(&|[x, ..]| word(x, WordOp::ReverseBits)),
        FirstTrailingBit => each(&|[x, ..]| below_lowest(x) | x.same_bits(0u32)),
        FirstLeadingBit => each(&|[x, ..]| {
            x.lift(31u32).minus(word(x ^ x.int_less(0u32, is_signed), WordOp::LeadingZeros))
        }),
        ExtractBits => each(&|[x, offset, count, _]| extract(x, offset, count, is_signed)),
        InsertBits => each(&|[x, new, offset, count]| {
            let mask = extract(x.lift(u32::MAX), offset, count, false).shift_left(offset);
            x.and_not(mask) | (new.shift_left(offset) & mask)
        }),
        _ => None,
    }
}

fn sum(terms: Scalars) -> Term {
    terms[1..].iter().fold(terms[0], |sum, &term| sum.plus(term))
}

fn extract<'g>(x: Term<'g>, offset: Term<'g>, count: Term<'g>, is_signed: bool) -> Term<'g> {
    let all = x.lift(32u32);
    let room = all.minus(offset.int_min(all, false));
    let count = count.int_min(room, false);
    x.shift_left(room.minus(count))
        .shift_right(all.minus(count), is_signed)
        .and_not(count.same_bits(0u32))
}

pub fn packing<'g>(function: MathFunction, arguments: &[Scalars<'g>]) -> Option<Scalars<'g>> {
    use MathFunction::*;
    let (first, word) = (&arguments[0], arguments[0][0]);
    let is_signed = matches!(
        function,
        Pack4x8snorm | Pack2x16snorm | Unpack4x8snorm | Unpack2x16snorm | Unpack4xI8 | Dot4I8Packed
    );
    let most = |count: usize| ((1u32 << (32 / count - usize::from(is_signed))) - 1) as f32;
    let pack = |part: &dyn Fn(Term<'g>) -> Term<'g>| {
        let bits = 32 / first.len() as u32;
        let placed = (0..)
            .zip(first)
            .map(|(index, &x)| (part(x) & (u32::MAX >> (32 - bits))).shift_left(index * bits));
        vec![sum(placed.collect())]
    };
    let unpack = |word: Term<'g>, count: u32| {
        let part = |index| {
            word.shift_left(32 - (index + 1) * 32 / count).shift_right(32 - 32 / count, is_signed)
        };
        (0..count).map(part).collect::<Vec<_>>()
    };
    let normalized = |count: u32| {
        let float = |code: Term<'g>| (code.apply(Op::FromInt) / most(count as usize)).max(-1.0);
        unpack(word, count).into_iter().map(float).collect()
    };
    Some(match function {
        Pack4x8snorm | Pack2x16snorm | Pack4x8unorm | Pack2x16unorm => pack(&|x| {
            let scaled = x.clamp(if is_signed { -1.0 } else { 0.0 }, 1.0) * most(first.len());
            // Drivers round a tie either way.
            (scaled.within(scaled.abs() * f32::EPSILON) + 0.5).apply(Op::Floor).apply(Op::ToInt)
        }),
        Pack2x16float => pack(&to_half),
        Pack4xI8 | Pack4xU8 => pack(&|x| x),
        Pack4xI8Clamp => pack(&|x| x.int_max(-128i32 as u32, true).int_min(127u32, true)),
        Pack4xU8Clamp => pack(&|x| x.int_min(255u32, false)),
        Unpack4x8snorm | Unpack4x8unorm => normalized(4),
        Unpack2x16snorm | Unpack2x16unorm => normalized(2),
        Unpack2x16float => {
            unpack(word, 2).into_iter().map(|bits| from_half(bits).read_as_float()).collect()
        }
        Unpack4xI8 | Unpack4xU8 => unpack(word, 4),
        Dot4I8Packed | Dot4U8Packed => {
            vec![sum(zip(&[unpack(word, 4), unpack(arguments[1][0], 4)], |[a, b, ..]| a.times(b)))]
        }
        _ => return None,
    })
}

/// A GPU may round to either neighbour, and flush what is too small to be normal.
pub fn to_half(x: Term) -> Term {
    let is_tiny = x.abs().less_than(half::f16::MIN_POSITIVE.to_f32());
    let error =
        is_tiny.select(x.abs(), (x.abs() / 2048.0).and_not(x.apply(Op::RoundToHalf).equals(x)));
    let others = [0x7e00u32, 0, 0x3c00].map(|bits| x.lift(bits));
    half_bits(x.within(error)).indeterminate_among(
        Indeterminate::Overflow,
        x.abs().greater_than(half::f16::MAX.to_f32()),
        others,
    )
}

/// The bits of the nearest `f16`.
pub fn half_bits(x: Term) -> Term {
    x.apply(Op::Word(WordOp::ToHalf))
}

/// The value of the `f16` in the low 16 bits.
pub fn from_half(bits: Term) -> Term {
    bits.apply(Op::Word(WordOp::FromHalf))
}

/// In three steps, since 2 to the exponent need not be a float, and 2⁻²⁵² still leaves the largest normal.
pub fn ldexp<'g>(x: Term<'g>, exponent: Term<'g>) -> Term<'g> {
    let at_least = |exponent: Term<'g>, least: i32| exponent.int_max(least as u32, true);
    let most = at_least(exponent, -252).int_min(254u32, true);
    let rest = at_least(exponent, -378).int_min(254u32, true).minus(most);
    let (half, power) =
        (most.shift_right(1u32, true), |e: Term<'g>| e.plus(127u32).shift_left(23u32));
    x * power(rest) * power(half) * power(most.minus(half))
}

/// The fraction and the exponent. What is too small to be normal counts as 0.
pub fn frexp(x: Term) -> (Term, Term) {
    let is_zero = (x & EXPONENT).same_bits(0u32);
    let exponent = (x & EXPONENT).shift_right(23u32, false).minus(126u32);
    ((x.and_not(EXPONENT) | 0.5).and_not(is_zero), exponent.and_not(is_zero))
}
