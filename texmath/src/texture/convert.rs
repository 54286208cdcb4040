//! Rows of texels in three forms: the format's bytes, the stored form, and linear values.
//!
//! ```text
//! values ─ encode ─▶ bytes ─ store ─▶ stored ─ decode ─▶ values
//!                      ▲────restore─────┘
//! ```

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use half::f16;
use half::slice::HalfFloatSliceExt;

use super::format::{Encoding, Format, Stored};
use crate::formulas::color::{linear_to_srgb, srgb_to_linear, to_unorm};
use crate::lanes::{IntLanes, Kernel, Lanes, Mask, SimdLevel, WIDTH};

/// Converts rows of one format.
pub(super) struct Converter {
    format: Format,
    /// The linear value of each sRGB code, in 16 bits: within 0.03 of a step.
    srgb_to_stored: [u16; 256],
    /// The inverse, by the top 12 bits. Neighbouring codes are at least 19 apart.
    srgb_from_stored: [u8; 4096],
}

impl Converter {
    pub fn new(format: Format) -> Self {
        let mut converter = Self { format, srgb_to_stored: [0; 256], srgb_from_stored: [0; 4096] };
        if format.parts().1 == Encoding::Srgb8 {
            for (code, stored) in (0..=255).zip(&mut converter.srgb_to_stored) {
                *stored = unorm16(srgb_to_linear(f32::from(code) / 255.0));
                converter.srgb_from_stored[usize::from(*stored >> 4)] = code;
            }
        }
        converter
    }

    /// Turns the format's bytes into the stored form.
    pub fn store(&self, bytes: &[u8], stored: &mut [u8]) {
        let channels = (self.format.channels(), stored_channels(self.format));
        let linear = |code| self.srgb_to_stored[code as usize];
        let float = |code: u16| f32::from(code) * Stored::Unorm16x4.unit();
        match (self.format.parts().1, self.format.channels()) {
            (Encoding::Srgb8, 1) => map(bytes, stored, |code: u8| float(linear(code))),
            (Encoding::Unorm16, 1) => map(bytes, stored, float),
            (Encoding::Unorm8, _) => repack(channels, bytes, stored, |code: u8, _| code),
            (Encoding::Srgb8, _) => repack(channels, bytes, stored, |code: u8, is_alpha| {
                if is_alpha { u16::from(code) * 257 } else { linear(code) }
            }),
            (Encoding::Unorm16, _) => repack(channels, bytes, stored, |code: u16, _| code),
            (Encoding::Float16, _) => repack(channels, bytes, stored, |half, _| widen_half(half)),
            (Encoding::Float32, _) => repack(channels, bytes, stored, |bits: u32, _| bits),
        }
    }

    /// The exact inverse of [`store`](Self::store).
    pub fn restore(&self, stored: &[u8], bytes: &mut [u8]) {
        let channels = (stored_channels(self.format), self.format.channels());
        let srgb = |linear: u16| self.srgb_from_stored[usize::from(linear >> 4)];
        let srgb_or_alpha = |code: u16, is_alpha| if is_alpha { code as u8 } else { srgb(code) };
        match (self.format.parts().1, self.format.channels()) {
            (Encoding::Srgb8, 1) => map(stored, bytes, |value| srgb(unorm16(value))),
            (Encoding::Unorm16, 1) => map(stored, bytes, unorm16),
            (Encoding::Unorm8, _) => repack(channels, stored, bytes, |code: u8, _| code),
            (Encoding::Srgb8, _) => repack(channels, stored, bytes, srgb_or_alpha),
            (Encoding::Unorm16, _) => repack(channels, stored, bytes, |code: u16, _| code),
            (Encoding::Float16, _) => repack(channels, stored, bytes, |bits, _| narrow_half(bits)),
            (Encoding::Float32, _) => repack(channels, stored, bytes, |bits: u32, _| bits),
        }
    }
}

/// Turns stored texels into a linear value for each channel of `format`.
pub(super) fn decode(format: Format, stored: &[u8], values: &mut [f32]) {
    let channels = (stored_channels(format), format.channels());
    let (unit, values) = (format.stored().unit(), cast_slice_mut(values));
    match format.stored() {
        Stored::Unorm8 | Stored::Unorm8x4 => {
            repack(channels, stored, values, |code: u8, _| f32::from(code) * unit);
        }
        Stored::Unorm16x4 => {
            repack(channels, stored, values, |code: u16, _| f32::from(code) * unit)
        }
        Stored::Float32 | Stored::Float32x4 => {
            repack(channels, stored, values, |bits: u32, _| bits)
        }
    }
}

/// Rounds linear values to the bytes of `format`.
pub(super) fn encode(format: Format, values: &[f32], bytes: &mut [u8]) {
    match format.parts().1 {
        Encoding::Unorm8 => map(cast_slice(values), bytes, |x: f32| to_unorm(x, 255).0 as u8),
        Encoding::Unorm16 => map(cast_slice(values), bytes, unorm16),
        Encoding::Float32 => bytes.copy_from_slice(cast_slice(values)),
        Encoding::Float16 => {
            let mut halves = [f16::ZERO; 256];
            for (values, bytes) in values.chunks(256).zip(bytes.chunks_mut(size_of_val(&halves))) {
                halves[..values.len()].convert_from_f32_slice(values);
                bytes.copy_from_slice(cast_slice(&halves[..values.len()]));
            }
        }
        Encoding::Srgb8 => {
            let channels = format.channels();
            let alphas = (0..WIDTH).filter(|lane| is_alpha(lane % channels, channels));
            let alpha_lanes = alphas.map(|lane| 1 << lane).sum();
            SimdLevel::best().run(EncodeSrgb { values, bytes, alpha_lanes });
        }
    }
}

/// Makes each stored channel of `texel` the mean of that channel in three others.
pub(super) fn mean_of_three(stored: Stored, others: [&[u8]; 3], texel: &mut [u8]) {
    fn mean<T: Pod + Into<f64>>(others: [&[u8]; 3], texel: &mut [u8], round: fn(f64) -> T) {
        for (index, channel) in texel.chunks_exact_mut(size_of::<T>()).enumerate() {
            let read = |other: &[u8]| -> f64 {
                bytemuck::pod_read_unaligned::<T>(&other[index * channel.len()..][..channel.len()])
                    .into()
            };
            let sum: f64 = others.into_iter().map(read).sum();
            channel.copy_from_slice(bytemuck::bytes_of(&round(sum / 3.0)));
        }
    }
    match stored {
        Stored::Unorm8 | Stored::Unorm8x4 => mean(others, texel, |mean| (mean + 0.5) as u8),
        Stored::Unorm16x4 => mean(others, texel, |mean| (mean + 0.5) as u16),
        Stored::Float32 | Stored::Float32x4 => mean(others, texel, |mean| mean as f32),
    }
}

struct EncodeSrgb<'a> {
    values: &'a [f32],
    bytes: &'a mut [u8],
    /// The same in each run of lanes, since a texel with alpha has two or four channels.
    alpha_lanes: u16,
}

impl Kernel for EncodeSrgb<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let is_alpha = F::Mask::from_bitmask(self.alpha_lanes.into());
        let ((values, last_values), (bytes, last_bytes)) =
            (self.values.as_chunks::<WIDTH>(), self.bytes.as_chunks_mut::<WIDTH>());
        let (mut padded_values, mut padded_bytes) = ([0.0; WIDTH], [0; WIDTH]);
        padded_values[..last_values.len()].copy_from_slice(last_values);
        for (values, bytes) in values.iter().zip(bytes).chain([(&padded_values, &mut padded_bytes)])
        {
            let (linear, mut codes) = (F::load(values), [0; WIDTH]);
            to_unorm(F::select(is_alpha, linear, linear_to_srgb(linear)), 255).store(&mut codes);
            for (byte, code) in bytes.iter_mut().zip(codes) {
                *byte = code as u8;
            }
        }
        last_bytes.copy_from_slice(&padded_bytes[..last_bytes.len()]);
    }
}

#[inline(always)]
fn unorm16(value: f32) -> u16 {
    to_unorm(value, 65535).0 as u16
}

/// 2¹¹², the difference between the exponent biases of `f32` and `f16`.
const HALF_BIAS: f32 = f32::from_bits((127 + 112) << 23);

/// The bits of an `f16` as those of an `f32`. Unlike `half`'s conversion, it keeps a signalling NaN.
#[inline(always)]
fn widen_half(half: u16) -> u32 {
    let (sign, magnitude) = (u32::from(half & 0x8000) << 16, u32::from(half & 0x7fff) << 13);
    let not_finite = if half & 0x7c00 == 0x7c00 { f32::INFINITY.to_bits() } else { 0 };
    sign | not_finite | (f32::from_bits(magnitude) * HALF_BIAS).to_bits()
}

/// The inverse of [`widen_half`].
#[inline(always)]
fn narrow_half(bits: u32) -> u16 {
    let magnitude = f32::from_bits(bits).abs();
    let rebiased = if magnitude.is_finite() { magnitude * (1.0 / HALF_BIAS) } else { magnitude };
    (bits >> 16 & 0x8000 | rebiased.to_bits() >> 13 & 0x7fff) as u16
}

/// Whether a colour texel of `channels` has its alpha at `channel`.
#[inline(always)]
pub(super) const fn is_alpha(channel: usize, channels: usize) -> bool {
    channels.is_multiple_of(2) && channel == channels - 1
}

/// Maps unaligned values of one type to unaligned values of another.
fn map<A: Pod, B: Pod>(from: &[u8], to: &mut [u8], convert: impl Fn(A) -> B) {
    map_texels::<A, B, 1, 1>(from, to, |value, _| convert(value));
}

/// The number of channels in a stored texel.
fn stored_channels(format: Format) -> usize {
    if format.channels() == 1 { 1 } else { 4 }
}

/// Maps texels of one number of channels to those of another. `convert` is told whether the
/// channel is alpha.
fn repack<A: Pod, B: Pod>(
    channels: (usize, usize),
    from: &[u8],
    to: &mut [u8],
    convert: impl Fn(A, bool) -> B,
) {
    match channels {
        (1, _) => map_texels::<A, B, 1, 1>(from, to, convert),
        (2, _) => map_texels::<A, B, 2, 4>(from, to, convert),
        (3, _) => map_texels::<A, B, 3, 4>(from, to, convert),
        (_, 2) => map_texels::<A, B, 4, 2>(from, to, convert),
        (_, 3) => map_texels::<A, B, 4, 3>(from, to, convert),
        _ => map_texels::<A, B, 4, 4>(from, to, convert),
    }
}

#[inline(always)]
fn map_texels<A: Pod, B: Pod, const FROM: usize, const TO: usize>(
    from: &[u8],
    to: &mut [u8],
    convert: impl Fn(A, bool) -> B,
) {
    let (a, b, channels) = (size_of::<A>(), size_of::<B>(), FROM.min(TO));
    for (from, to) in from.chunks_exact(a * FROM).zip(to.chunks_exact_mut(b * TO)) {
        for channel in 0..channels {
            let value = bytemuck::pod_read_unaligned(&from[channel * a..][..a]);
            let converted = convert(value, is_alpha(channel, channels));
            to[channel * b..][..b].copy_from_slice(bytemuck::bytes_of(&converted));
        }
    }
}
