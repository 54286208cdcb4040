//! The functions that a GPU only approximates.
//!
//! The coefficients are minimax fits, lowest power first. Tests hold each stated error against `f64`.

use core::f32::consts::{FRAC_2_PI, FRAC_PI_2, PI, SQRT_2};

use super::{Builtin, IntLanes, Lanes, Mask};

/// WGSL's inexact built-ins. Formulas call them through this trait, so that a caller can perturb
/// each result by as much as a GPU may. Pass [`Exact`] for the plain values.
pub trait Builtins<F: Lanes> {
    /// The angle of (`x`, `y`), from −π to π, within 4e-7. It is 0 at the origin, and π on the
    /// negative x axis whatever the sign of zero. No input gives NaN.
    #[inline(always)]
    fn atan2(&mut self, y: F, x: F) -> F {
        const ATAN: [f32; 7] = [
            -0.33332464,
            0.19975609,
            -0.14050376,
            0.09995456,
            -0.06060978,
            0.025035448,
            -0.004909852,
        ];
        if let Some(call) = F::record(Builtin::Atan2, &[y, x]) {
            return call;
        }
        let zero = F::splat(0.0);
        let (small, large) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
        // `max` turns the NaN of 0/0 and ∞/∞ into 0.
        let ratio = (small / large).max(zero);
        let angle = ratio + ratio * (ratio * ratio) * polynomial(ratio * ratio, ATAN);
        let angle = F::select(x.abs().less_than(y.abs()), F::splat(FRAC_PI_2) - angle, angle);
        let angle = F::select(x.less_than(zero), F::splat(PI) - angle, angle);
        F::select(y.less_than(zero), -angle, angle)
    }

    /// The sine and the cosine, within 2e-7 for angles up to ±10,000.
    #[inline(always)]
    fn sin_cos(&mut self, angle: F) -> (F, F) {
        const SIN: [f32; 4] = [1.0, -0.16666655, 0.008332167, -0.00019515658];
        const COS: [f32; 5] = [1.0, -0.5, 0.041666623, -0.0013886743, 2.4388368e-5];
        if let Some(calls) =
            F::record(Builtin::Sin, &[angle]).zip(F::record(Builtin::Cos, &[angle]))
        {
            return calls;
        }
        // Adding 1.5 × 2²³ rounds to a whole number, and leaves that in the low bits.
        let shifted = angle * FRAC_2_PI + 12_582_912.0;
        let (turns, quadrant) = (shifted - 12_582_912.0, shifted.bits());
        // Cody and Waite: π/2 in three parts, the first two so short that their multiples are exact.
        let rest = angle - turns * 1.5703125 - turns * 4.837513e-4 - turns * 7.54979e-8;
        let (sin, cos) = (rest * polynomial(rest * rest, SIN), polynomial(rest * rest, COS));

        let (one, two) = (F::Int::splat(1), F::Int::splat(2));
        let swap = (quadrant & one).equals(one);
        let (sin, cos) = (F::select(swap, cos, sin), F::select(swap, sin, cos));
        // Adding to the top bit flips the sign.
        (
            F::with_bits(sin.bits() + ((quadrant & two) << 30)),
            F::with_bits(cos.bits() + (((quadrant + one) & two) << 30)),
        )
    }

    /// The base-2 logarithm, within 2e-7 plus the result's rounding, and exact at powers of two.
    /// NaN and anything below 2⁻¹²⁶ give −126; infinity gives 128.
    #[inline(always)]
    fn log2(&mut self, x: F) -> F {
        const LOG2: [f32; 3] = [2.8853905, 0.96158695, 0.59583753];
        if let Some(call) = F::record(Builtin::Log2, &[x]) {
            return call;
        }
        // Splits x into 2^exponent × mantissa, with the mantissa from √½ to √2.
        let low = F::splat(SQRT_2 / 2.0).bits();
        let shifted = x.max(F::splat(f32::MIN_POSITIVE)).bits() - low + F::splat(1.0).bits();
        let exponent = F::from_int((shifted >> 23) - F::Int::splat(127));
        let mantissa = F::with_bits((shifted & F::Int::splat(0x7f_ffff)) + low);
        let s = (mantissa - 1.0) / (mantissa + 1.0);
        exponent + s * polynomial(s * s, LOG2)
    }

    /// 2 to the power `x`, within a relative 3e-7. NaN and `x` ≤ −126 give 0; any other `x`
    /// is clamped to [−125, 127].
    #[inline(always)]
    fn exp2(&mut self, x: F) -> F {
        #[allow(clippy::approx_constant, reason = "the fit is better with its own first slope")]
        const EXP2: [f32; 6] = [1.0, 0.693147, 0.24022242, 0.055507336, 0.009671513, 0.0013264727];
        if let Some(call) = F::record(Builtin::Exp2, &[x]) {
            return call;
        }
        let clamped = x.clamp(F::splat(-125.0), F::splat(127.0));
        // Adding 1.5 × 2²³ rounds to a whole number, and leaves that in the low bits, with its bias.
        let shifted = clamped + (12_582_912.0 + 127.0);
        let (whole, scale) = (shifted - (12_582_912.0 + 127.0), F::with_bits(shifted.bits() << 23));
        (scale * polynomial(clamped - whole, EXP2)).or_zero(x.greater_than(F::splat(-126.0)))
    }

    /// `base` to the power `exponent`, as `exp2(exponent * log2(base))`. It is 0 unless `base` > 0.
    #[inline(always)]
    fn pow(&mut self, base: F, exponent: F) -> F {
        if let Some(call) = F::record(Builtin::Pow, &[base, exponent]) {
            return call;
        } else if !base.is_above_zero().any() {
            return F::splat(0.0);
        }
        Exact.exp2(exponent * Exact.log2(base)).or_zero(base.is_above_zero())
    }
}

/// The built-ins as they are, with nothing perturbed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exact;

impl<F: Lanes> Builtins<F> for Exact {}

/// `coefficients[0] + coefficients[1] * x + …`, by Horner's rule on the even and the odd
/// terms apart, which halves the chain of dependent operations.
#[inline(always)]
pub fn polynomial<F: Lanes, const N: usize>(x: F, coefficients: [f32; N]) -> F {
    let (square, mut sums) = (x * x, [F::splat(0.0); 2]);
    for index in (0..N).rev() {
        let sum = &mut sums[index % 2];
        *sum = if index + 2 < N {
            *sum * square + coefficients[index]
        } else {
            F::splat(coefficients[index])
        };
    }
    sums[0] + sums[1] * x
}
