//! The sRGB transfer function (IEC 61966-2-1), and 8-bit pixels.

use crate::lanes::{IntLanes, Lanes, TABLE, Vector4, polynomial};

/// Encodes one channel, within 1e-5 and exactly at 0 and 1. The input is clamped to [0, 1].
#[inline(always)]
pub fn linear_to_srgb<F: Lanes>(linear: F) -> F {
    encode::<F, 1>(linear)
}

/// [`linear_to_srgb`] times `MAX`.
#[inline(always)]
fn encode<F: Lanes, const MAX: u32>(linear: F) -> F {
    // A minimax fit of m^(1/2.4) / k for a mantissa m, where k = 0.01082955 saves a product.
    const CURVE: [f32; 5] = [37.97289, 76.5369, -29.390629, 8.221735, -1.0];
    // 1.055 k × 2^(e/2.4), for exponents e up to 0. The last also makes up for the fit's error at 1.
    const SCALES: [f32; TABLE] = [
        0.00015011545,
        0.00020038009,
        0.00026747532,
        0.00035703674,
        0.00047658687,
        0.0006361671,
        0.0008491812,
        0.001133521,
        0.0015130689,
        0.0020197048,
        0.0026959823,
        0.0035987047,
        0.0048036943,
        0.006412163,
        0.00855921,
        0.0114250565,
    ];
    let (linear, max) = (linear.saturate(), MAX as f32);
    let (mantissa, scale) = linear.split_octave(&const { times(SCALES, MAX as f32) });
    // 0.055, rounded so that 1 gives 1.
    let curve = polynomial(mantissa, CURVE) * scale - (1.055 - 1.0) * max;
    F::select(linear.at_most(F::splat(0.0031308)), linear * (12.92 * max), curve)
}

const fn times(mut table: [f32; TABLE], factor: f32) -> [f32; TABLE] {
    let mut index = 0;
    while index < TABLE {
        (table[index], index) = (table[index] * factor, index + 1);
    }
    table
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
    in_low_bits(value.saturate() * max as f32) & F::Int::splat(0x7f_ffff)
}

/// Adding 2²³ rounds to a whole number, and leaves it in the low 23 bits.
#[inline(always)]
fn in_low_bits<F: Lanes>(value: F) -> F::Int {
    (value + 8_388_608.0).bits()
}

/// A linear colour as an sRGB pixel with linear alpha, red in the low byte.
#[inline(always)]
pub fn pack_srgba8<F: Lanes>(color: Vector4<F>) -> F::Int {
    let codes = srgba8_codes(color);
    in_low_bits(codes.x) & F::Int::splat(0xff)
        | in_low_bits(codes.y) << 8
        | in_low_bits(codes.z) << 16
        | in_low_bits(codes.w) << 24
}

/// The codes from 0 to 255 that [`pack_srgba8`] rounds.
#[inline(always)]
pub fn srgba8_codes<F: Lanes>(Vector4 { x, y, z, w }: Vector4<F>) -> Vector4<F> {
    Vector4::new(
        encode::<F, 255>(x),
        encode::<F, 255>(y),
        encode::<F, 255>(z),
        w.saturate() * 255.0,
    )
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
