//! The sRGB transfer function (IEC 61966-2-1), and 8-bit pixels.

use crate::lanes::{IntLanes, Lanes, TABLE, Vector4, polynomial};

/// Encodes one channel, within 1e-5 and exactly at 0 and 1. The input is clamped to [0, 1].
#[inline(always)]
pub fn linear_to_srgb<F: Lanes>(linear: F) -> F {
    // A minimax fit of m^(1/2.4), for a mantissa m.
    const CURVE: [f32; 5] = [0.4112293, 0.8288602, -0.31828728, 0.08903769, -0.01082955];
    // 1.055 × 2^(e/2.4), for exponents e up to 0. The last also makes up for the fit's error at 1.
    const SCALES: [f32; TABLE] = [
        0.0138616515,
        0.018503085,
        0.024698656,
        0.03296875,
        0.044008,
        0.058743633,
        0.078413345,
        0.10466926,
        0.1397167,
        0.18649942,
        0.24894685,
        0.33230418,
        0.44357285,
        0.5920987,
        0.790357,
        1.0549889,
    ];
    let linear = linear.saturate();
    let (mantissa, scale) = linear.split_octave(&SCALES);
    // 0.055, rounded so that 1 gives 1.
    let curve = polynomial(mantissa, CURVE) * scale - (1.055 - 1.0);
    F::select(linear.at_most(F::splat(0.0031308)), linear * 12.92, curve)
}

/// Decodes one channel, within 5e-6 and exactly at 0 and 1. The input is clamped to [0, 1].
#[inline(always)]
pub fn srgb_to_linear<F: Lanes>(srgb: F) -> F {
    // A minimax fit of ((c + 0.055) / 1.055)^2.4, weighted toward the dark end.
    const CURVE: [f32; 9] = [
        0.00084397255,
        0.035759807,
        0.47842982,
        0.9115486,
        -1.0493398,
        1.3317153,
        -1.1858351,
        0.61398536,
        -0.13711151,
    ];
    let (srgb, one) = (srgb.max(F::splat(0.0)), F::splat(1.0));
    let curve = F::select(srgb.less_than(one), polynomial(srgb, CURVE), one);
    F::select(srgb.at_most(F::splat(0.04045)), srgb * (1.0 / 12.92), curve)
}

/// The nearest of the codes 0 to `max`, which is below 2²³, to `value` clamped to [0, 1].
#[inline(always)]
pub fn to_unorm<F: Lanes>(value: F, max: u32) -> F::Int {
    in_low_bits(value.saturate(), max) & F::Int::splat(0x7f_ffff)
}

/// Adding 2²³ rounds to a whole number, and leaves it in the low 23 bits.
#[inline(always)]
fn in_low_bits<F: Lanes>(fraction: F, max: u32) -> F::Int {
    (fraction * max as f32 + 8_388_608.0).bits()
}

/// A linear colour as an sRGB pixel with linear alpha, red in the low byte.
#[inline(always)]
pub fn pack_srgba8<F: Lanes>(color: Vector4<F>) -> F::Int {
    in_low_bits(linear_to_srgb(color.x), 255) & F::Int::splat(0xff)
        | in_low_bits(linear_to_srgb(color.y), 255) << 8
        | in_low_bits(linear_to_srgb(color.z), 255) << 16
        | in_low_bits(color.w.saturate(), 255) << 24
}

/// The linear colour of an sRGB pixel with linear alpha, red in the low byte.
#[inline(always)]
pub fn unpack_srgba8<F: Lanes>(pixel: F::Int) -> Vector4<F> {
    let byte = F::Int::splat(0xff);
    let codes = Vector4::new(
        F::from_int(pixel & byte),
        F::from_int(pixel >> 8 & byte),
        F::from_int(pixel >> 16 & byte),
        F::from_int(pixel >> 24),
    );
    let c = codes * F::splat(1.0 / 255.0);
    Vector4::new(srgb_to_linear(c.x), srgb_to_linear(c.y), srgb_to_linear(c.z), c.w)
}
