//! How a pixel is held while its tile is drawn.

use texmath::Format;
use texmath::lanes::{IntLanes, Lanes, Vector4, outlined};

use crate::FrameFormat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    /// These have tuned paths.
    Frame(FrameFormat),
    Texel(Format),
}

impl Default for Encoding {
    fn default() -> Self {
        Self::Frame(FrameFormat::Srgb8)
    }
}

impl Encoding {
    /// That of an image in some `format`. See [`to_tile`].
    pub fn of(format: Format) -> Self {
        match format {
            Format::Rgba8Srgb | Format::Bgra8Srgb => Self::Frame(FrameFormat::Srgb8),
            Format::Bgra8 => Self::Texel(Format::Rgba8),
            Format::Depth16 => Self::Texel(Format::Depth32Float),
            other => Self::Texel(other),
        }
    }

    /// How many 32-bit words a pixel takes.
    #[inline(always)]
    pub fn words(self) -> usize {
        match self {
            Self::Frame(format) => format.words(),
            Self::Texel(format) => format.bytes_per_texel().div_ceil(4),
        }
    }

    /// The least and the greatest value, if blending's inputs are clamped to those.
    pub fn bounds(self) -> Option<[f32; 2]> {
        match self {
            Self::Frame(format) => (format == FrameFormat::Srgb8).then_some([0.0, 1.0]),
            Self::Texel(format) => {
                format.is_normalized().then(|| [-f32::from(format.is_signed()), 1.0])
            }
        }
    }

    #[inline(always)]
    pub fn pack<F: Lanes>(self, color: Vector4<F>) -> [F::Int; 4] {
        match self {
            Self::Frame(format) => {
                let [low, high] = format.pack(color);
                [low, high, low, high]
            }
            // The usual formats get copies with the choices folded away.
            Self::Texel(format) => outlined!(match format {
                Format::Rgba8 => Format::Rgba8.pack(color),
                Format::Rgba16Float => Format::Rgba16Float.pack(color),
                other => other.pack(color),
            }),
        }
    }

    #[inline(always)]
    pub fn unpack<F: Lanes>(self, words: [F::Int; 4]) -> Vector4<F> {
        match self {
            Self::Frame(format) => format.unpack([words[0], words[1]]),
            Self::Texel(format) => outlined!(match format {
                Format::Rgba8 => Format::Rgba8.unpack(words),
                Format::Rgba16Float => Format::Rgba16Float.unpack(words),
                other => other.unpack(words),
            }),
        }
    }
}

/// Whether a tile holds this `format`'s one word in another form than its image does.
pub fn is_converted(format: Format) -> bool {
    matches!(format, Format::Bgra8 | Format::Bgra8Srgb | Format::Depth16)
}

/// Such a `word` as a tile holds it: with red first, or as an `f32` depth.
#[inline(always)]
pub fn to_tile<F: Lanes>(format: Format, word: F::Int) -> F::Int {
    if format == Format::Depth16 {
        return Format::Depth16.unpack::<F>([word; 4]).x.bits();
    }
    let changes = (word ^ word >> 16) & F::Int::splat(0xff);
    word ^ (changes | changes << 16)
}

/// The inverse of [`to_tile`].
#[inline(always)]
pub fn to_image<F: Lanes>(format: Format, word: F::Int) -> F::Int {
    match format {
        Format::Depth16 => Format::Depth16.pack(Vector4::repeat(F::with_bits(word)))[0],
        _ => to_tile::<F>(format, word),
    }
}
