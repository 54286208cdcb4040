//! Texel formats, and the form in which each is kept for sampling.

use half::f16;

use crate::formulas::color::{linear_to_srgb, srgb_to_linear, to_unorm};

/// How a colour texture's codes relate to light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum ColorSpace {
    /// In proportion. Normal, height and mask maps are linear.
    Linear,
    /// Through the sRGB curve, as in photographs. Alpha stays linear.
    Srgb,
}

/// The layout of a texel. Missing channels sample as they do on a GPU: (r, 0, 0, 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One byte.
    R8,
    /// Four bytes.
    Rgba8,
    /// Three sRGB bytes and a linear alpha.
    Rgba8Srgb,
    /// One half-precision float.
    R16Float,
}

/// A channel as the sampler reads it. sRGB and f16 are decoded ahead of time, with no loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stored {
    Unorm8,
    Unorm16,
    Float32,
}

impl Format {
    /// The number of channels.
    pub const fn channels(self) -> usize {
        match self {
            Self::R8 | Self::R16Float => 1,
            Self::Rgba8 | Self::Rgba8Srgb => 4,
        }
    }

    /// The size of a texel.
    pub const fn bytes_per_texel(self) -> usize {
        match self {
            Self::R8 => 1,
            Self::R16Float => 2,
            Self::Rgba8 | Self::Rgba8Srgb => 4,
        }
    }

    pub(super) const fn stored(self) -> Stored {
        match self {
            Self::R8 | Self::Rgba8 => Stored::Unorm8,
            Self::Rgba8Srgb => Stored::Unorm16,
            Self::R16Float => Stored::Float32,
        }
    }

    pub(super) const fn stored_bytes_per_texel(self) -> usize {
        self.channels()
            * match self.stored() {
                Stored::Unorm8 => 1,
                Stored::Unorm16 => 2,
                Stored::Float32 => 4,
            }
    }

    /// Turns a row of this format into its stored form.
    pub(super) fn store_row(self, row: &[u8], stored: &mut [u8], srgb: &[u16; 256]) {
        match self {
            Self::R8 | Self::Rgba8 => stored.copy_from_slice(row),
            Self::Rgba8Srgb => convert(row, stored, |[r, g, b, a]: [u8; 4]| {
                [srgb[r as usize], srgb[g as usize], srgb[b as usize], u16::from(a) * 257]
            }),
            Self::R16Float => convert(row, stored, f16::to_f32),
        }
    }

    /// Turns a stored row into linear values.
    pub(super) fn decode_stored_row(self, stored: &[u8], values: &mut [f32]) {
        let values = bytemuck::cast_slice_mut(values);
        match self.stored() {
            Stored::Unorm8 => convert(stored, values, |code: u8| f32::from(code) / 255.0),
            Stored::Unorm16 => convert(stored, values, |code: u16| f32::from(code) / 65535.0),
            Stored::Float32 => values.copy_from_slice(stored),
        }
    }

    /// Rounds a row of linear values to this format.
    pub(super) fn encode_row(self, values: &[f32], row: &mut [u8]) {
        let values = bytemuck::cast_slice(values);
        let byte = |value: f32| to_unorm(value, 255).0 as u8;
        match self {
            Self::R8 | Self::Rgba8 => convert(values, row, byte),
            Self::Rgba8Srgb => convert(values, row, |[r, g, b, a]: [f32; 4]| {
                [linear_to_srgb(r), linear_to_srgb(g), linear_to_srgb(b), a].map(byte)
            }),
            Self::R16Float => convert(values, row, f16::from_f32),
        }
    }
}

/// The linear value of each sRGB code, in 16 bits: within 0.03 of a code.
pub(super) fn srgb_table() -> [u16; 256] {
    core::array::from_fn(|code| to_unorm(srgb_to_linear(code as f32 / 255.0), 65535).0 as u16)
}

/// Maps unaligned values of one type to unaligned values of another.
#[inline(always)]
fn convert<A: bytemuck::Pod, B: bytemuck::Pod>(from: &[u8], to: &mut [u8], map: impl Fn(A) -> B) {
    for (from, to) in from.chunks_exact(size_of::<A>()).zip(to.chunks_exact_mut(size_of::<B>())) {
        to.copy_from_slice(bytemuck::bytes_of(&map(bytemuck::pod_read_unaligned(from))));
    }
}
