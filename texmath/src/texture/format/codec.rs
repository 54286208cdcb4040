//! The schemes of block compression, and what their specifications leave free.

use super::layout::{Layout, Numeric};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Codec {
    Bc1,
    /// BC1 whose clear texels are opaque black.
    Bc1Rgb,
    Bc2,
    Bc3,
    /// BC4 for each channel.
    Rgtc,
    Bc6h,
    Bc6hSigned,
    Bc7,
    Etc2Rgb,
    Etc2RgbA1,
    Etc2Rgba,
    /// A block for each channel.
    Eac,
    Astc,
    AstcHdr,
}

impl Codec {
    /// The size of a block whose texels are decoded to `layout`.
    pub const fn bytes(self, layout: Layout) -> usize {
        match self {
            Self::Bc1 | Self::Bc1Rgb | Self::Etc2Rgb | Self::Etc2RgbA1 => 8,
            Self::Rgtc | Self::Eac => 8 * layout.count(),
            _ => 16,
        }
    }

    /// [`Format::decoder_error`](super::Format::decoder_error), in a colour channel and in alpha.
    pub const fn error(self, layout: Layout) -> [f32; 2] {
        // Direct3D 11.3 §19.5.2 allows a step and 3% of the distance between a block's endpoints,
        // from the exact blend. Rounding that to a code here adds half a step.
        const fn direct3d(range: f32, step: f32) -> f32 {
            0.03 * range + 1.5 * step
        }
        let is_signed = matches!(layout.numeric, Numeric::Snorm);
        match self {
            Self::Bc1 | Self::Bc1Rgb | Self::Bc2 => [direct3d(1.0, 1.0 / 255.0), 0.0],
            Self::Bc3 => [direct3d(1.0, 1.0 / 255.0); 2],
            Self::Rgtc if is_signed => [direct3d(2.0, 1.0 / 32767.0), 0.0],
            Self::Rgtc => [direct3d(1.0, 1.0 / 65535.0), 0.0],
            // Khronos fixes 11 bits, and only recommends how to widen them.
            Self::Eac => [if is_signed { 1.0 / 1023.0 } else { 1.0 / 2047.0 }, 0.0],
            // Khronos widened an sRGB block's alpha in another way before version 1.4 of its specification.
            Self::Astc if matches!(layout.numeric, Numeric::Srgb) => [0.0, 1.0 / 255.0],
            // Its `decode_unorm8` mode keeps only the top 8 bits.
            Self::Astc => [1.0 / 255.0; 2],
            _ => [0.0; 2],
        }
    }
}
