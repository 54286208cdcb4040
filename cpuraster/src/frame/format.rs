//! How a pixel is stored.

use texmath::formulas::color::{pack_srgba8, to_unorm, unpack_srgba8};
use texmath::glam::Vec4;
use texmath::lanes::{Int1, IntLanes, Lanes, Vector4};

/// How a frame stores red, green, blue and alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FrameFormat {
    /// Four bytes: sRGB, with linear alpha.
    #[default]
    Srgb8,
    /// Four linear half-precision floats. Larger values become ±65504, and NaN becomes 0.
    Float16,
}

/// The code of a [`FrameFormat::Float16`] zero. Codes rise with the value.
pub(crate) const FLOAT16_ZERO: u16 = 0x8000;

impl FrameFormat {
    /// The size of a pixel.
    pub const fn bytes_per_pixel(self) -> usize {
        4 * self.words()
    }

    /// The number that a code stands for: itself for 8 bits, and the value for a float.
    pub fn number(self, code: u16) -> f32 {
        match self {
            Self::Srgb8 => code.into(),
            Self::Float16 => {
                let magnitude = from_half::<f32>(Int1(code.abs_diff(FLOAT16_ZERO).into()));
                if code < FLOAT16_ZERO { -magnitude } else { magnitude }
            }
        }
    }

    /// How many 32-bit words a pixel has.
    #[inline(always)]
    pub(crate) const fn words(self) -> usize {
        match self {
            Self::Srgb8 => 1,
            Self::Float16 => 2,
        }
    }

    /// A linear colour as a pixel's words. Any that it lacks are 0.
    #[inline(always)]
    pub(crate) fn pack<F: Lanes>(self, color: Vector4<F>) -> [F::Int; 2] {
        match self {
            Self::Srgb8 => [pack_srgba8(color), F::Int::splat(0)],
            Self::Float16 => [
                to_half(color.x) | to_half(color.y) << 16,
                to_half(color.z) | to_half(color.w) << 16,
            ],
        }
    }

    #[inline(always)]
    pub(crate) fn unpack<F: Lanes>(self, [low, high]: [F::Int; 2]) -> Vector4<F> {
        match self {
            Self::Srgb8 => unpack_srgba8(low),
            Self::Float16 => Vector4::new(
                from_half(low),
                from_half(low >> 16),
                from_half(high),
                from_half(high >> 16),
            ),
        }
    }

    /// The [codes](crate::Frame::codes) that a linear colour is rounded to.
    #[inline]
    pub fn encode(self, color: Vec4) -> [u16; 4] {
        self.codes(self.pack::<f32>(color.into()))
    }

    /// The channels of a pixel, as whole numbers that are one apart for neighbouring values.
    #[inline]
    pub(crate) fn codes(self, [low, high]: [Int1; 2]) -> [u16; 4] {
        match self {
            Self::Srgb8 => low.0.to_le_bytes().map(u16::from),
            Self::Float16 => {
                [low.0, low.0 >> 16, high.0, high.0 >> 16].map(|half| match half as u16 {
                    positive @ ..0x8000 => FLOAT16_ZERO + positive,
                    negative => FLOAT16_ZERO - (negative & 0x7fff),
                })
            }
        }
    }

    /// [`Blend::Alpha`](crate::Blend::Alpha): `source` over `backdrop`.
    #[inline(always)]
    #[doc(hidden)]
    pub fn over<F: Lanes>(self, source: Vector4<F>, backdrop: Vector4<F>) -> Vector4<F> {
        let source = if self == Self::Srgb8 { source.saturate() } else { source };
        backdrop.mix(source.xyz().extend(F::splat(1.0)), source.w)
    }
}

/// The difference of the exponent biases of f32 and f16, in place.
const REBIAS: i32 = (127 - 15) << 23;
const SMALLEST_NORMAL: f32 = 1.0 / 16_384.0;

/// The nearest f16, ties to even.
#[inline(always)]
fn to_half<F: Lanes>(value: F) -> F::Int {
    let magnitude = value.abs().clamp(F::splat(0.0), F::splat(65_504.0));
    let (bits, one) = (magnitude.bits(), F::Int::splat(1));
    let normal = (bits + F::Int::splat(0xfff - REBIAS) + (bits >> 13 & one)) >> 13;
    let subnormal = to_unorm(magnitude / SMALLEST_NORMAL, 1024);
    let half = F::Int::select(magnitude.less_than(F::splat(SMALLEST_NORMAL)), subnormal, normal);
    F::Int::select(value.less_than(F::splat(0.0)), half | F::Int::splat(0x8000), half)
}

/// The finite f16 in the low bits.
#[inline(always)]
fn from_half<F: Lanes>(bits: F::Int) -> F {
    let half = bits & F::Int::splat(0x7fff);
    let normal = F::with_bits((half << 13) + F::Int::splat(REBIAS));
    let subnormal = F::from_int(half) * (SMALLEST_NORMAL / 1024.0);
    F::with_bits(
        F::select(half.less_than(F::Int::splat(1024)), subnormal, normal).bits() | bits >> 15 << 31,
    )
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::*;

    #[test]
    fn halves_agree_with_the_half_crate_at_and_between_all_finite_values() {
        for bits in 0..0x7bff {
            let (here, next) = (f16::from_bits(bits).to_f32(), f16::from_bits(bits + 1).to_f32());
            let tie = here.midpoint(next);
            assert_eq!(from_half::<f32>(Int1(i32::from(bits) | 0x8000)), -here);
            for value in [here, tie.next_down(), tie, -tie.next_up()] {
                assert_eq!(to_half(value).0, i32::from(f16::from_f32(value).to_bits()), "{value}");
            }
        }
        assert_eq!([to_half(f32::NAN).0, to_half(f32::INFINITY).0], [0, 0x7bff]);
    }
}
