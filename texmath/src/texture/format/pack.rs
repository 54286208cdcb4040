//! From a texel's bits to its channels and back, as in Vulkan's "Fixed-Point Data Conversions"
//! and "Floating-Point Format Conversions". An integer channel is carried as the bits of a float.

use super::layout::{Channels, Layout, Numeric};
use crate::formulas::color::{linear_to_srgb, srgb_to_linear, to_unorm};
use crate::lanes::{IntLanes, Lanes};

const TWO_TO_THE_31: f32 = 2_147_483_648.0;

impl Layout {
    /// The channels of the texel in `words`, in its own order, and then zeros.
    #[inline(always)]
    pub fn unpack<F: Lanes>(self, words: [F::Int; 4]) -> [F; 4] {
        let (mut values, mut start) = ([F::splat(0.0); 4], 0);
        for (channel, value) in values.iter_mut().enumerate().take(self.count()) {
            let bits = u32::from(self.bits[channel]);
            let field = words[start as usize / 32] >> (start % 32) & mask(bits);
            *value = match self.numeric_of(channel) {
                Numeric::Srgb if self.alpha() == Some(channel) => from_unorm16(field << 8 | field),
                // The sampler keeps 16 bits of it.
                Numeric::Srgb => from_unorm16(to_unorm(
                    srgb_to_linear(F::from_int(field) * (1.0 / 255.0)),
                    65535,
                )),
                // The sampler multiplies too. A depth is compared, and so must be rounded correctly.
                Numeric::Unorm if bits % 8 == 0 && self.channels != Channels::Depth => {
                    F::from_int(field) * (1.0 / largest(bits) as f32)
                }
                Numeric::Unorm => F::from_int(field) / largest(bits) as f32,
                Numeric::Snorm => (F::from_int(signed(field, bits)) / largest(bits - 1) as f32)
                    .max(F::splat(-1.0)),
                Numeric::Sint => F::with_bits(signed(field, bits)),
                Numeric::Float if bits < 32 => from_small_float(field, bits),
                Numeric::Uint | Numeric::Float => F::with_bits(field),
                Numeric::SharedExponent => {
                    F::from_int(field) * F::with_bits(((words[0] >> 27) + int(127 - 24)) << 23)
                }
            };
            start += bits;
        }
        values
    }

    /// The inverse of [`unpack`](Self::unpack), to the nearest code.
    #[inline(always)]
    pub fn pack<F: Lanes>(self, mut values: [F; 4]) -> [F::Int; 4] {
        let (mut words, mut start) = ([int(0); 4], 0);
        if self.numeric == Numeric::SharedExponent {
            words[0] = share_exponent(&mut values) << 27;
        }
        for (channel, value) in values.into_iter().enumerate().take(self.count()) {
            let bits = u32::from(self.bits[channel]);
            let field = match self.numeric_of(channel) {
                Numeric::Srgb if self.alpha() != Some(channel) => {
                    to_unorm(linear_to_srgb(value), 255)
                }
                Numeric::Unorm | Numeric::Srgb => to_unorm(value, largest(bits)),
                Numeric::Snorm => {
                    let unit =
                        value.or_zero(value.equals(value)).clamp(F::splat(-1.0), F::splat(1.0));
                    (unit * largest(bits - 1) as f32).round_even().to_int_in_range() & mask(bits)
                }
                Numeric::Uint | Numeric::Sint | Numeric::Float if bits == 32 => value.bits(),
                Numeric::Uint => {
                    F::Int::select((value.bits() >> bits).equals(int(0)), value.bits(), mask(bits))
                }
                Numeric::Sint => {
                    let fits = signed(value.bits() & mask(bits), bits).equals(value.bits());
                    let limit = mask::<F::Int>(bits - 1) + (value.bits() >> 31);
                    F::Int::select(fits, value.bits() & mask(bits), limit)
                }
                Numeric::Float => to_small_float(value, bits),
                Numeric::SharedExponent => (value + 0.5).to_int_in_range(),
            };
            words[start as usize / 32] = words[start as usize / 32] | field << (start % 32);
            start += bits;
        }
        words
    }
}

impl Numeric {
    /// The nearest float to an unpacked `value`.
    #[inline(always)]
    pub fn to_number<F: Lanes>(self, value: F) -> F {
        let bits = value.bits();
        match self {
            Self::Uint => F::from_int(bits >> 16) * 65536.0 + F::from_int(bits & mask(16)),
            Self::Sint => F::from_int(bits),
            _ => value,
        }
    }

    /// The nearest unpacked value to `number`.
    #[inline(always)]
    pub fn nearest<F: Lanes>(self, number: F) -> F {
        match self {
            Self::Uint => {
                let whole = number.max(F::splat(0.0)).round_even();
                let high = (whole - TWO_TO_THE_31).to_int() | int(i32::MIN);
                let is_high = whole.at_least(F::splat(TWO_TO_THE_31));
                F::with_bits(F::Int::select(is_high, high, whole.to_int()))
            }
            Self::Sint => F::with_bits(number.round_even().to_int()),
            _ => number,
        }
    }
}

#[inline(always)]
const fn largest(bits: u32) -> u32 {
    u32::MAX >> (32 - bits)
}

#[inline(always)]
fn int<I: IntLanes>(value: i32) -> I {
    I::splat(value)
}

#[inline(always)]
fn mask<I: IntLanes>(bits: u32) -> I {
    int(largest(bits) as i32)
}

/// Extends the sign of a `field` of so many `bits`.
#[inline(always)]
fn signed<I: IntLanes>(field: I, bits: u32) -> I {
    let sign = int(1 << (bits - 1));
    (field ^ sign) - sign
}

#[inline(always)]
fn from_unorm16<F: Lanes>(code: F::Int) -> F {
    F::from_int(code) * (1.0 / 65535.0)
}

#[inline(always)]
fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((127 + exponent) as u32) << 23)
}

/// A float of 16, 11 or 10 bits has 5 of exponent, and only the first has a sign.
#[inline(always)]
fn mantissa_bits(bits: u32) -> u32 {
    bits.min(15) - 5
}

/// It keeps the payload of a NaN.
#[inline(always)]
fn from_small_float<F: Lanes>(field: F::Int, bits: u32) -> F {
    let magnitude = (field & mask(15)) << (23 - mantissa_bits(bits));
    let is_finite = magnitude.less_than(int(31 << 23));
    // 112 is the difference between the two biases.
    let finite = (F::with_bits(magnitude) * power_of_two(112)).bits();
    let other = magnitude | F::splat(f32::INFINITY).bits();
    F::with_bits(F::Int::select(is_finite, finite, other) | field >> 15 << 31)
}

/// Ties go to even. A finite value stays finite, so that it cannot spoil what it is filtered with.
#[inline(always)]
fn to_small_float<F: Lanes>(value: F, bits: u32) -> F::Int {
    let mantissa = mantissa_bits(bits);
    let (dropped, highest) = (23 - mantissa, 65536.0 - power_of_two(15 - mantissa as i32));
    let magnitude = if bits == 16 { value.abs() } else { F::splat(0.0).max(value).abs() };
    let finite = magnitude.min(F::splat(highest));

    // The last place of this sum is that of a subnormal.
    let carrier = F::splat(power_of_two(9 - mantissa as i32));
    let subnormal = (finite + carrier).bits() - carrier.bits();
    let half = mask::<F::Int>(dropped - 1) + (finite.bits() >> dropped & int(1));
    let normal = (finite.bits() - int(112 << 23) + half) >> dropped;
    let finite = F::Int::select(finite.less_than(F::splat(power_of_two(-14))), subnormal, normal);

    let other = magnitude.bits() >> dropped & mask(mantissa + 5);
    let has_lost_payload = (other & mask(mantissa)).equals(int(0)) & !magnitude.equals(magnitude);
    let other = F::Int::select(has_lost_payload, other | int(1 << (mantissa - 1)), other);
    let field = F::Int::select(magnitude.at_most(F::splat(f32::MAX)), finite, other);
    if bits == 16 { field | value.bits() >> 31 << 15 } else { field }
}

/// Scales three channels to mantissas of 9 bits, and gives the exponent that they share.
#[inline(always)]
fn share_exponent<F: Lanes>(values: &mut [F; 4]) -> F::Int {
    let mut brightest = F::splat(power_of_two(-16));
    for value in &mut values[..3] {
        *value = value.clamp(F::splat(0.0), F::splat(65408.0));
        brightest = brightest.max(*value);
    }
    // Rounding the mantissa may carry into the exponent.
    let exponent = ((brightest.bits() + int(1 << 14)) >> 23) - int(127 - 16);
    for value in &mut values[..3] {
        *value = *value * F::with_bits((int::<F::Int>(127 + 24) - exponent) << 23);
    }
    exponent
}
