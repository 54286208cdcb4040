//! Texel formats.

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

/// Which channels a texel has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channels {
    R,
    Rg,
    Rgb,
    Rgba,
    Gray,
    GrayAlpha,
    Alpha,
}

/// How each channel is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Unorm8,
    Srgb8,
    Unorm16,
    Float16,
    Float32,
}

macro_rules! formats {
    ($($(#[$doc:meta])* $Name:ident = $channels:ident $encoding:ident,)*) => {
        /// The layout of a texel. Values of more than a byte are in the machine's byte order.
        ///
        /// Missing channels sample as they do on a GPU, (r, 0, 0, 1), except in the grey and
        /// alpha-only formats.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$doc])* $Name,)*
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$Name),*];

            #[inline(always)]
            pub(super) const fn parts(self) -> (Channels, Encoding) {
                match self {
                    $(Self::$Name => (Channels::$channels, Encoding::$encoding),)*
                }
            }
        }
    };
}

formats! {
    /// One byte.
    R8 = R Unorm8,
    /// Two bytes.
    Rg8 = Rg Unorm8,
    /// Three bytes.
    Rgb8 = Rgb Unorm8,
    /// Four bytes.
    Rgba8 = Rgba Unorm8,
    /// One byte, sampled as (l, l, l, 1).
    Gray8 = Gray Unorm8,
    /// Two bytes, sampled as (l, l, l, a).
    GrayAlpha8 = GrayAlpha Unorm8,
    /// One byte, sampled as (0, 0, 0, a).
    Alpha8 = Alpha Unorm8,
    /// Three sRGB bytes.
    Rgb8Srgb = Rgb Srgb8,
    /// Three sRGB bytes and a linear alpha.
    Rgba8Srgb = Rgba Srgb8,
    /// One sRGB byte, sampled as (l, l, l, 1).
    Gray8Srgb = Gray Srgb8,
    /// One sRGB byte and a linear alpha, sampled as (l, l, l, a).
    GrayAlpha8Srgb = GrayAlpha Srgb8,
    /// One `u16`.
    R16 = R Unorm16,
    /// Two `u16`.
    Rg16 = Rg Unorm16,
    /// Three `u16`.
    Rgb16 = Rgb Unorm16,
    /// Four `u16`.
    Rgba16 = Rgba Unorm16,
    /// One `u16`, sampled as (l, l, l, 1).
    Gray16 = Gray Unorm16,
    /// Two `u16`, sampled as (l, l, l, a).
    GrayAlpha16 = GrayAlpha Unorm16,
    /// One half-precision float.
    R16Float = R Float16,
    /// Two half-precision floats.
    Rg16Float = Rg Float16,
    /// Four half-precision floats.
    Rgba16Float = Rgba Float16,
    /// One `f32`.
    R32Float = R Float32,
    /// Two `f32`.
    Rg32Float = Rg Float32,
    /// Three `f32`.
    Rgb32Float = Rgb Float32,
    /// Four `f32`.
    Rgba32Float = Rgba Float32,
}

/// A texel as the sampler reads it. There are few of these, because each is compiled separately
/// at every SIMD level: sRGB and f16 are decoded ahead of time, and two or three channels take four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stored {
    Unorm8,
    Unorm8x4,
    Unorm16x4,
    Float32,
    Float32x4,
}

impl Format {
    /// The number of channels.
    #[inline]
    pub const fn channels(self) -> usize {
        self.parts().0.sources().len()
    }

    /// The size of a texel.
    #[inline]
    pub const fn bytes_per_texel(self) -> usize {
        self.channels()
            * match self.parts().1 {
                Encoding::Unorm8 | Encoding::Srgb8 => 1,
                Encoding::Unorm16 | Encoding::Float16 => 2,
                Encoding::Float32 => 4,
            }
    }

    /// The smallest format that a GPU has which holds this one with no loss: the format itself,
    /// or RGBA in place of RGB, grey and alpha-only.
    #[inline]
    pub const fn for_gpu(self) -> Self {
        match self.parts() {
            (Channels::R | Channels::Rg | Channels::Rgba, _) => self,
            (_, Encoding::Unorm8) => Self::Rgba8,
            (_, Encoding::Srgb8) => Self::Rgba8Srgb,
            (_, Encoding::Unorm16) => Self::Rgba16,
            (_, Encoding::Float16) => Self::Rgba16Float,
            (_, Encoding::Float32) => Self::Rgba32Float,
        }
    }

    #[inline]
    pub(super) const fn stored(self) -> Stored {
        match (self.parts().1, self.channels()) {
            (Encoding::Unorm8, 1) => Stored::Unorm8,
            (Encoding::Unorm8, _) => Stored::Unorm8x4,
            (_, 1) => Stored::Float32,
            (Encoding::Srgb8 | Encoding::Unorm16, _) => Stored::Unorm16x4,
            (Encoding::Float16 | Encoding::Float32, _) => Stored::Float32x4,
        }
    }
}

impl Channels {
    /// Which of red, green, blue and alpha each channel is written from.
    const fn sources(self) -> &'static [usize] {
        match self {
            Self::R | Self::Gray => &[0],
            Self::Rg => &[0, 1],
            Self::Rgb => &[0, 1, 2],
            Self::Rgba => &[0, 1, 2, 3],
            Self::GrayAlpha => &[0, 3],
            Self::Alpha => &[3],
        }
    }

    /// These channels of a colour.
    pub fn pick(self, rgba: [f32; 4]) -> impl Iterator<Item = f32> {
        self.sources().iter().map(move |&source| rgba[source])
    }

    /// The colour of a texel that starts with these channels.
    #[inline(always)]
    pub fn to_rgba<T: Copy>(self, [a, b, c, d]: [T; 4], zero: T, one: T) -> [T; 4] {
        match self {
            Self::R => [a, zero, zero, one],
            Self::Rg => [a, b, zero, one],
            Self::Rgb => [a, b, c, one],
            Self::Rgba => [a, b, c, d],
            Self::Gray => [a, a, a, one],
            Self::GrayAlpha => [a, a, a, b],
            Self::Alpha => [zero, zero, zero, a],
        }
    }
}

impl Stored {
    /// The size of a texel.
    #[inline(always)]
    pub const fn bytes(self) -> usize {
        match self {
            Self::Unorm8 => 1,
            Self::Unorm8x4 | Self::Float32 => 4,
            Self::Unorm16x4 => 8,
            Self::Float32x4 => 16,
        }
    }

    /// Whether each of these texels has a fourth channel that is 1.
    pub fn is_opaque(self, texels: &[u8]) -> bool {
        #[inline(always)]
        fn all_end_with<const BYTES: usize>(texels: &[u8], one: &[u8]) -> bool {
            // With no early exit, this is vectorized.
            texels.as_chunks::<BYTES>().0.iter().fold(true, |all, texel| all & texel.ends_with(one))
        }
        match self {
            Self::Unorm8 | Self::Float32 => false,
            Self::Unorm8x4 => all_end_with::<4>(texels, &[u8::MAX]),
            Self::Unorm16x4 => all_end_with::<8>(texels, &[u8::MAX; 2]),
            Self::Float32x4 => all_end_with::<16>(texels, &1_f32.to_le_bytes()),
        }
    }

    /// The linear value of a stored 1.
    #[inline(always)]
    pub const fn unit(self) -> f32 {
        match self {
            Self::Unorm8 | Self::Unorm8x4 => 1.0 / 255.0,
            Self::Unorm16x4 => 1.0 / 65535.0,
            Self::Float32 | Self::Float32x4 => 1.0,
        }
    }
}
