//! The operations that need nothing but their arguments.

use half::f16;
use texmath::lanes::{Builtins, Exact, IntLanes, Lanes, Mask, WIDTH};

use super::op::{Op, WordOp};
use super::registers::{LANES, Register, Registers, from_mask, is_set};

/// Does `op` in every lane, and returns whether it is one of these.
#[inline(always)]
pub fn compute<F: Lanes>(
    registers: &mut Registers,
    op: Op,
    target: Register,
    sources: &[Register; 3],
) -> bool {
    macro_rules! floats {
        (|$($name:ident),*| $value:expr) => {{
            let [$($name,)* ..] = *sources;
            registers.each::<F>(target, #[inline(always)] |registers, lane| {
                $(let $name: F = registers.get($name, lane);)*
                registers.set::<F>(target, lane, $value);
            })
        }};
    }
    macro_rules! ints {
        (|$($name:ident),*| $value:expr) => {
            floats!(|$($name),*| {
                $(let $name = $name.bits();)*
                F::with_bits($value)
            })
        };
    }
    match op {
        Op::Constant(bits) => registers.set(target, 0, F::with_bits(F::Int::splat(bits as i32))),
        Op::Copy | Op::Indeterminate(..) | Op::Inexact | Op::Reassociated => floats!(|a| a),
        Op::Add => floats!(|a, b| a + b),
        Op::Sub => floats!(|a, b| a - b),
        Op::Mul => floats!(|a, b| a * b),
        Op::Div => floats!(|a, b| a / b),
        Op::MulAdd => floats!(|a, b, c| a * b + c),
        Op::Min => floats!(|a, b| a.min(b)),
        Op::Max => floats!(|a, b| a.max(b)),
        Op::Clamp => floats!(|a, b, c| a.clamp(b, c)),
        Op::Mix => floats!(|a, b, t| a * t.complement() + b * t),
        Op::Sqrt => floats!(|a| a.sqrt()),
        Op::Floor => floats!(|a| a.floor()),
        Op::Fract => floats!(|a| a - a.floor()),
        Op::Round => floats!(|a| a.round_even()),
        Op::RoundToHalf => floats!(|a| round_to_half(a)),
        Op::Sin => floats!(|a| or_nan(Exact.sin_cos(a).0, a)),
        Op::Cos => floats!(|a| or_nan(Exact.sin_cos(a).1, a)),
        Op::Atan2 => floats!(|y, x| or_nan(or_nan(Exact.atan2(y, x), y), x)),
        Op::Exp2 => floats!(|a| or_nan(exp2(a), a)),
        Op::Log2 => floats!(|a| or_nan(Exact.log2(a), a)),
        Op::Less => floats!(|a, b| from_mask(a.less_than(b))),
        Op::AtMost => floats!(|a, b| from_mask(a.at_most(b))),
        Op::Equal => floats!(|a, b| from_mask(a.equals(b))),
        Op::IntAdd => ints!(|a, b| a + b),
        Op::IntSub => ints!(|a, b| a - b),
        Op::IntMul => ints!(|a, b| a * b),
        Op::IntLess => floats!(|a, b| from_mask(a.bits().less_than(b.bits()))),
        Op::IntEqual => floats!(|a, b| from_mask(a.bits().equals(b.bits()))),
        Op::And => ints!(|a, b| a & b),
        Op::AndNot => ints!(|a, b| a & (b ^ F::Int::splat(-1))),
        Op::Or => ints!(|a, b| a | b),
        Op::Xor => ints!(|a, b| a ^ b),
        Op::Select => floats!(|a, b, c| F::select(is_set(a), b, c)),
        Op::ToInt => floats!(|a| F::with_bits(a.to_int())),
        Op::FromInt => floats!(|a| F::from_int(a.bits())),
        Op::Word(op) => by_word::<F>(registers, op, target, sources),
        _ => return false,
    }
    true
}

/// The result of an [arithmetic](Op::is_arithmetic) operation on constants.
pub fn evaluate(op: Op, arguments: [u32; 3]) -> u32 {
    let mut words = [0.0; LANES + 3];
    words[..3].copy_from_slice(&arguments.map(f32::from_bits));
    let [sources @ .., target] = [0, 1, 2, 3].map(|start| Register { start, lane_mask: 0 });
    compute::<f32>(&mut Registers { words: &mut words, lanes: 1 }, op, target, &sources);
    words[3].to_bits()
}

/// `texmath`'s functions swallow a NaN, which has to reach the output to be found.
#[inline(always)]
fn or_nan<F: Lanes>(value: F, argument: F) -> F {
    F::select(argument.equals(argument), value, argument)
}

/// `texmath`'s leaves out the first and the last octave of normal numbers, and WGSL does not.
#[inline(always)]
fn exp2<F: Lanes>(x: F) -> F {
    let is_at_end = ((x - 1.0).abs() - 126.5).abs().at_most(F::splat(0.5));
    if !is_at_end.any() {
        return Exact.exp2(x);
    }
    let step = x.nonzero_sign().or_zero(is_at_end);
    let scale = F::with_bits(F::splat(1.0).bits() + (step.to_int() << 23));
    (Exact.exp2(x - step) * scale).min(F::splat(f32::MAX))
}

/// Adding a power of two that is 2¹³ times as large leaves 10 bits after the first, or fewer in a
/// subnormal number.
#[inline(always)]
fn round_to_half<F: Lanes>(value: F) -> F {
    let size = F::splat(65_536.0).min(value.abs());
    let octave = size.max(F::splat(1.0 / 16_384.0)).bits() & F::splat(f32::INFINITY).bits();
    let large = F::with_bits(octave) * 8192.0;
    let rounded = size + large - large;
    F::select(rounded.equals(F::splat(65_536.0)), F::splat(f32::INFINITY), rounded)
        .times_sign_of(value)
}

/// The operations that lanes lack, as loops that the compiler turns into vector code.
#[inline(always)]
fn by_word<F: Lanes>(
    registers: &mut Registers,
    op: WordOp,
    target: Register,
    &[left, right, _]: &[Register; 3],
) {
    macro_rules! words {
        (|$a:ident, $b:pat_param| $value:expr) => {
            registers.each::<F>(
                target,
                #[inline(always)]
                |registers, first| {
                    for first in (first..first + F::COUNT).step_by(WIDTH) {
                        let [mut words, mut others] = [[0; WIDTH]; 2];
                        registers.get::<F::Part>(left, first).bits().store(&mut words);
                        registers.get::<F::Part>(right, first).bits().store(&mut others);
                        for lane in 0..F::Part::COUNT {
                            let ($a, $b) = (words[lane] as u32, others[lane] as u32);
                            words[lane] = $value as i32;
                        }
                        registers.set(target, first, F::Part::with_bits(IntLanes::load(&words)));
                    }
                },
            )
        };
    }
    match op {
        WordOp::SignedDiv => words!(|a, b| quotient((a as i32).into(), (b as i32).into())),
        WordOp::UnsignedDiv => words!(|a, b| quotient(a.into(), b.into())),
        WordOp::ShiftLeft => words!(|a, b| a.wrapping_shl(b)),
        WordOp::SignedShift => words!(|a, b| (a as i32).wrapping_shr(b)),
        WordOp::UnsignedShift => words!(|a, b| a.wrapping_shr(b)),
        WordOp::CountOnes => words!(|a, _| a.count_ones()),
        WordOp::LeadingZeros => words!(|a, _| a.leading_zeros()),
        WordOp::ReverseBits => words!(|a, _| a.reverse_bits()),
        WordOp::FromUnsigned => words!(|a, _| (a as f32).to_bits()),
        WordOp::ToHalf => words!(|a, _| to_half(a)),
        WordOp::FromHalf => words!(|a, _| from_half(a)),
    }
}

/// Processors divide vectors of `f64`, which is exact here, and none of integers. For a divisor of 0
/// WGSL gives the dividend.
#[inline(always)]
fn quotient(dividend: f64, divisor: f64) -> u32 {
    // Adding 1.5 × 2⁵² leaves a whole number in the low bits.
    ((dividend / if divisor == 0.0 { 1.0 } else { divisor }).trunc() + 6_755_399_441_055_744.0)
        .to_bits() as u32
}

#[inline(never)]
fn to_half(bits: u32) -> u16 {
    f16::from_f32(f32::from_bits(bits)).to_bits()
}

#[inline(never)]
fn from_half(bits: u32) -> u32 {
    f16::from_bits(bits as u16).to_f32().to_bits()
}
