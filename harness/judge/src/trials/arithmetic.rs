//! How far a GPU may get each operation wrong, and moving its result by that much.

use core::f32::consts::{LN_2, PI};

use cpuraster::wgsl::ir::{Instruction, Op, Registers, Watch};
use texmath::lanes::{IntLanes, Lanes, Mask, WIDTH};

use super::trial::{Moves, Trial};
use crate::Precision;
use crate::margins::{
    DIVISION_ERROR, F32_ERROR, HASHED_FLOOR, HASHED_FRACT, OVERDRIVE, ROOT_ERROR,
};

/// Moves the result of an `instruction` that has just run, in each of one bank's `trials`.
#[inline(always)]
pub fn perturb<F: Lanes>(
    trials: &[Trial],
    precision: &Precision,
    instruction: &Instruction,
    registers: &mut Registers,
) {
    let (&Instruction { op, target, sources: [a, b, c], watch, .. }, site) =
        (instruction, instruction.operands.start);
    let registers = &mut Registers { words: registers.words, lanes: registers.lanes };
    if op == Op::Floor {
        return seek_ends::<F>(trials, instruction, registers);
    }
    if watch == Watch::Rounded {
        // This test costs more than all the rest, so the bank's first trial takes it for all.
        let (value, arguments) = (
            registers.get(target, 0),
            [registers.get(a, 0), registers.get(b, 0), registers.get(c, 0)],
        );
        let (is_rounded, term) = rounding::<F>(op, value, arguments);
        let unit = F::splat(f32::EPSILON * OVERDRIVE);
        for (trial, lane) in with_lanes(trials).filter(|it| it.0.perturbs == Watch::Rounded) {
            let value: F = registers.get(target, lane);
            let moved = value + term.unwrap_or(value) * (trial.direction(site, value) * unit);
            registers.set(target, lane, F::select(is_rounded, moved, value));
        }
        if op == Op::Fract {
            seek_ends::<F>(trials, instruction, registers);
        }
        return;
    }
    for (trial, lane) in with_lanes(trials) {
        let mut value: F = registers.get(target, lane);
        if op == Op::Sqrt && trial.moves != Moves::Nothing {
            // An argument that only the trial has pushed below 0 counts as 0.
            value = value.max(F::splat(0.0));
        }
        if trial.perturbs <= watch {
            let arguments =
                [registers.get::<F>(a, lane), registers.get(b, lane), registers.get(c, lane)];
            let direction = trial.builtin_direction(site, value);
            let mut moved = value + error(op, value, arguments, precision) * direction;
            if op == Op::Atan2 {
                // On the negative x axis, the sign of a zero decides between π and −π.
                let is_flipped = arguments[0].equals(F::splat(0.0)) & direction.is_above_zero();
                moved = F::select(is_flipped, -moved, moved);
            }
            // An infinity has no error that can be added, and a zero keeps its sign.
            let is_moved =
                (moved - value).abs().is_above_zero() & moved.abs().at_most(F::splat(f32::MAX));
            value = F::select(is_moved, moved, value);
        }
        registers.set(target, lane, value);
    }
}

fn with_lanes(trials: &[Trial]) -> impl Iterator<Item = (&Trial, usize)> {
    trials.iter().zip((0..).step_by(WIDTH))
}

/// Whether the finite `value` of a sum, a product or a conversion may be rounded. If not, it is exact on
/// any GPU, so whole numbers stay whole. With that comes the term that is rounded, if it is not the value.
#[inline(always)]
fn rounding<F: Lanes>(op: Op, value: F, [a, b, c]: [F; 3]) -> (F::Mask, Option<F>) {
    let (is_rounded, term) = match op {
        Op::Add => (is_rounded_sum(a, b, value), None),
        Op::Sub => (is_rounded_sum(a, -b, value), None),
        Op::Fract => (is_rounded_sum(a, -a.floor(), value), None),
        Op::Mul => (is_rounded_product(a, b, value), None),
        Op::Reassociated => (is_rounded_sum(b, c.abs(), b + c.abs()), Some(b)),
        _ => (value.abs().greater_than(F::splat(16_777_216.0)), None),
    };
    (is_rounded & term.unwrap_or(value).abs().at_most(F::splat(f32::MAX)), term)
}

/// Where rounding decides all of a fractional part, some trials take it to 0 or to almost 1. Chance alone
/// would not meet a rare star.
#[inline(always)]
fn seek_ends<F: Lanes>(trials: &[Trial], instruction: &Instruction, registers: &mut Registers) {
    let &Instruction { op, target, sources: [argument, ..], .. } = instruction;
    let [mut least, mut most] = [registers.get::<F>(argument, 0); 2];
    for (_, lane) in with_lanes(trials) {
        let value = registers.get(argument, lane);
        (least, most) = (least.min(value), most.max(value));
    }
    let is_hashed = (most - least).greater_than(F::splat(if op == Op::Fract {
        HASHED_FRACT
    } else {
        HASHED_FLOOR
    }));
    if !is_hashed.any() {
        return;
    }
    for (trial, lane) in with_lanes(trials) {
        let Some(end) = trial.hash_end(instruction.operands.start) else { continue };
        let fraction = F::splat(end * 1f32.next_down());
        let result =
            if op == Op::Fract { fraction } else { registers.get::<F>(argument, lane) - fraction };
        registers.set(target, lane, F::select(is_hashed, result, registers.get(target, lane)));
    }
}

/// How far the `value` of an approximate operation may be off.
#[inline(always)]
fn error<F: Lanes>(op: Op, value: F, [a, b, c]: [F; 3], precision: &Precision) -> F {
    let (zero, ulp) = (F::splat(0.0), value.abs() * f32::EPSILON);
    match op {
        // A power of two has an exact reciprocal.
        Op::Div => (ulp * DIVISION_ERROR).or_zero(!(b.bits() << 9).equals(F::Int::splat(0))),
        Op::Sqrt => ulp * ROOT_ERROR,
        // Either formula may be used.
        Op::Mix => {
            let terms = ((a * c.complement()).abs() + (b * c).abs()) * f32::EPSILON;
            (a.mix(b, c) - value).abs() + terms.or_zero(!c.equals(zero) & !c.equals(F::splat(1.0)))
        }
        // These have the rounding of their argument and of their result besides.
        Op::Sin | Op::Cos => (a.abs() + 1.0) * F32_ERROR + precision.sin_cos,
        Op::Atan2 => F::splat(precision.atan2 + PI * F32_ERROR),
        Op::Exp2 => value * ((a.abs() * LN_2 + 1.0) * F32_ERROR + precision.exp2),
        Op::Log2 => (value.abs() + 1.0 / LN_2) * F32_ERROR + precision.log2,
        Op::Inexact => b,
        _ => zero,
    }
}

/// By Knuth's two-sum.
#[inline(always)]
fn is_rounded_sum<F: Lanes>(a: F, b: F, sum: F) -> F::Mask {
    let from_b = sum - a;
    !((a - (sum - from_b)) + (b - from_b)).equals(F::splat(0.0))
}

/// By Dekker's product of halves.
#[inline(always)]
fn is_rounded_product<F: Lanes>(a: F, b: F, product: F) -> F::Mask {
    let (a_high, b_high) = (a * 4097.0 - (a * 4097.0 - a), b * 4097.0 - (b * 4097.0 - b));
    let (a_low, b_low) = (a - a_high, b - b_high);
    !(a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low)
        .equals(F::splat(0.0))
}
