//! WGSL's operators and built-in functions on `f32`, each with its rule from the specification's
//! "Floating Point Accuracy". Derivatives have no rule, and are probed as a behaviour.

use std::f64::consts::PI;

use half::f16;
use texmath::lanes::{Builtins, Lanes, Vector3};

use super::domain::*;
use super::function::Function;
use super::interval::{Interval, Specification, ulp};

/// `ulps` comes before a function whose rule is in that unit. Arguments are scalars unless they say.
macro_rules! functions {
    ($($($ulps:ident)? $wgsl:literal($($name:ident $(: $Type:ty)? = $domain:ident),*) => $allowed:expr;)*) => {
        vec![$(Function {
            wgsl: $wgsl,
            domains: &[$($domain),*],
            approximation: 0.0,
            allowed: |call| {
                $(let $name = call.argument::<Interval, functions!(@type $($Type)?)>();)*
                call.result::<Interval, _>($allowed)
            },
            is_in_ulps: !stringify!($($ulps)?).is_empty(),
        }),*]
    };
    (@type) => { Interval };
    (@type $Type:ty) => { $Type };
}

type Vector = Vector3<Interval>;

pub fn all() -> Vec<Function> {
    [arithmetic(), transcendental(), geometric(), exact(), packing()]
        .into_iter()
        .flatten()
        .collect()
}

fn arithmetic() -> Vec<Function> {
    functions! {
        ulps "a + b"(a = NONZERO, b = NUMBER) => rounded(a.corners(b, |a, b| a + b));
        ulps "a - b"(a = NONZERO, b = NUMBER) => rounded(a.corners(b, |a, b| a - b));
        ulps "a * b"(a = NONZERO, b = NUMBER) => rounded(a.corners(b, |a, b| a * b));
        ulps "a / b"(a = NONZERO, b = NONZERO) => a / b;
        "a % b"(a = NUMBER, b = NONZERO) => a - b * (a / b).map(f64::trunc);
        "fma"(a = NUMBER, b = NUMBER, c = NUMBER) => a * b + c;
        "fract"(a = NUMBER) => a - a.floor();
        "mix"(a = NUMBER, b = NUMBER, t = FRACTION) => a.mix(b, t);
        "smoothstep(a, a + b, c)"(low = NUMBER, span = POSITIVE, x = NUMBER) => {
            let t = ((x - low) / ((low + span) - low)).saturate();
            t * t * (t * -2.0 + 3.0)
        };
        "degrees"(a = ANGLE) => a * rounded(Interval::point(180.0 / PI));
        "radians"(a = ANGLE) => a * rounded(Interval::point(PI / 180.0));
        ulps "sqrt"(a = MAGNITUDE) => a.sqrt();
        ulps "inverseSqrt"(a = MAGNITUDE) => a.map(|a| a.sqrt().recip()).ulps(2.0);
    }
}

fn transcendental() -> Vec<Function> {
    functions! {
        "sin"(a = HALF_TURN) => sine(a, f64::sin);
        "cos"(a = HALF_TURN) => sine(a, f64::cos);
        "tan"(a = HALF_TURN) => sine(a, f64::sin) / sine(a, f64::cos);
        "asin"(a = COSINE) => Specification.atan2(a, other_side(a)).hull(a.map(f64::asin).widen(6.81e-5));
        "acos"(a = COSINE) => Specification.atan2(other_side(a), a).hull(a.map(f64::acos).widen(6.77e-5));
        ulps "atan"(a = NONZERO) => a.map(f64::atan).ulps(4096.0);
        ulps "atan2"(y = NONZERO, x = NONZERO) => Specification.atan2(y, x);
        "sinh"(a = NUMBER) => (exp(a) - exp(-a)) * 0.5;
        "cosh"(a = NUMBER) => (exp(a) + exp(-a)) * 0.5;
        "tanh"(a = NUMBER) => ((exp(a) - exp(-a)) / (exp(a) + exp(-a))).hull(a.map(f64::tanh).widen(1e-5));
        "asinh"(a = NUMBER) => log(a + (a * a + 1.0).sqrt(), f64::ln);
        "acosh"(a = ABOVE_ONE) => log(a + (a * a - 1.0).sqrt(), f64::ln);
        "atanh"(a = BELOW_ONE) => log((a + 1.0) / a.complement(), f64::ln) * 0.5;
        ulps "exp"(a = NUMBER) => exp(a);
        ulps "exp2"(a = NUMBER) => Specification.exp2(a);
        "log"(a = MAGNITUDE) => log(a, f64::ln);
        "log2"(a = MAGNITUDE) => log(a, f64::log2);
        "pow"(a = POSITIVE, b = NUMBER) => Specification.pow(a, b);
    }
}

fn geometric() -> Vec<Function> {
    functions! {
        "dot"(a: Vector = VECTOR, b: Vector = VECTOR) => a.dot(b);
        "cross"(a: Vector = VECTOR, b: Vector = VECTOR) => a.cross(b);
        "length"(a: Vector = VECTOR) => a.length();
        "distance"(a: Vector = VECTOR, b: Vector = VECTOR) => (a - b).length();
        "normalize"(a: Vector = VECTOR) => Vector::from_array(a.to_array().map(|part| part / a.length()));
        "faceForward"(a: Vector = VECTOR, b: Vector = DIRECTION, c: Vector = DIRECTION) => {
            Vector::select(c.dot(b).less_than(Interval::splat(0.0)), a, -a)
        };
        "reflect"(a: Vector = VECTOR, normal: Vector = DIRECTION) => a - normal * (a.dot(normal) * 2.0);
        "refract"(a: Vector = DIRECTION, normal: Vector = DIRECTION, ratio = POSITIVE) => {
            let cosine = normal.dot(a);
            let k = (ratio * ratio * (cosine * cosine).complement()).complement();
            let bent = a * ratio - normal * (ratio * cosine + k.sqrt());
            Vector::select(k.less_than(Interval::splat(0.0)), Vector::zero(), bent)
        };
        // WGSL asks only that it be useful, which is taken as within a thousandth.
        "determinant"(m: [Vector; 3] = MODEL) => m[0].dot(m[1].cross(m[2])).widen(1e-3);
    }
}

/// The functions whose results need no rounding.
fn exact() -> Vec<Function> {
    functions! {
        "abs"(a = NUMBER) => a.abs();
        "sign"(a = NUMBER) => a.map(|a| if a == 0.0 { 0.0 } else { a.signum() });
        "floor"(a = NUMBER) => a.floor();
        "ceil"(a = NUMBER) => a.map(f64::ceil);
        "round"(a = NUMBER) => a.round_even();
        "trunc"(a = NUMBER) => a.map(f64::trunc);
        "min"(a = NUMBER, b = NUMBER) => a.min(b);
        "max"(a = NUMBER, b = NUMBER) => a.max(b);
        "clamp(a, -b, b)"(a = NUMBER, b = POSITIVE) => a.clamp(-b, b);
        "saturate"(a = NUMBER) => a.saturate();
        "step"(edge = NUMBER, x = NUMBER) => Interval::splat(1.0).or_zero(edge.at_most(x));
        "modf(a).fract"(a = NUMBER) => a.map(f64::fract);
        "frexp(a).fract"(a = NONZERO) => a.map(|a| a / ulp(a) / 2f64.powi(24));
        "ldexp(a, i32(b))"(a = NONZERO, b = NUMBER) => a.corners(b, |a, b| a * b.trunc().exp2());
        "transpose(a)[0]"(m: [Vector; 3] = MODEL) => Vector::from_array(m.map(|column| column.x));
    }
}

fn packing() -> Vec<Function> {
    functions! {
        "quantizeToF16"(a = NONZERO) => a.widen(ulp(a.exact) * 2f64.powi(13));
        "f32(pack4x8unorm(vec4f(a)) & 0xff)"(a = FRACTION) => packed(a, 255.0);
        "f32(pack4x8snorm(vec4f(a)) & 0xff)"(a = FRACTION) => packed(a, 127.0);
        "f32(pack2x16unorm(vec2f(a, 0)))"(a = FRACTION) => packed(a, 65_535.0);
        "f32(pack2x16snorm(vec2f(a, 0)))"(a = FRACTION) => packed(a, 32_767.0);
        "f32(pack2x16float(vec2f(a, 0)))"(a = POSITIVE) => a.map(|a| f16::from_f64(a).to_bits().into()).widen(1.0);
        ulps "unpack4x8unorm(u32(a)).x"(a = SEVEN_BITS) => a.map(|a| a / 255.0).ulps(3.0);
        ulps "unpack4x8snorm(u32(a)).x"(a = SEVEN_BITS) => a.map(|a| a / 127.0).ulps(3.0);
        ulps "unpack2x16unorm(u32(a)).x"(a = FIFTEEN_BITS) => a.map(|a| a / 65_535.0).ulps(3.0);
        ulps "unpack2x16snorm(u32(a)).x"(a = FIFTEEN_BITS) => a.map(|a| a / 32_767.0).ulps(3.0);
        "unpack2x16float(u32(a)).x"(a = FIFTEEN_BITS) => a.map(|a| f16::from_bits(a as u16).into());
    }
}

/// Either neighbouring float.
fn rounded(exact: Interval) -> Interval {
    exact.ulps(1.0)
}

fn sine(angle: Interval, function: fn(f64) -> f64) -> Interval {
    angle.map(function).widen(2f64.powi(-11))
}

/// The cosine that goes with a sine, or the reverse.
fn other_side(side: Interval) -> Interval {
    (side * side).complement().sqrt()
}

fn exp(a: Interval) -> Interval {
    a.map(f64::exp).ulps(3.0 + 2.0 * a.magnitude())
}

fn log(a: Interval, function: fn(f64) -> f64) -> Interval {
    let (exact, is_near_one) = (a.map(function), a.low <= 2.0 && a.high >= 0.5);
    exact.ulps(3.0).hull(exact.widen(if is_near_one { 2f64.powi(-21) } else { 0.0 }))
}

fn packed(a: Interval, largest: f32) -> Interval {
    (a * largest + 0.5).floor()
}
