//! Where a texel's channels lie in its bits, and what number each stands for.

/// Which channels a texel has, in the order of its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channels {
    R,
    Rg,
    Rgb,
    Rgba,
    Bgra,
    Gray,
    GrayAlpha,
    Alpha,
    Depth,
    Stencil,
    DepthStencil,
}

/// What a channel's bits stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numeric {
    Unorm,
    /// Alpha is linear.
    Srgb,
    Snorm,
    Uint,
    Sint,
    /// With no sign below 16 bits.
    Float,
    /// Three mantissas, and then their exponent.
    SharedExponent,
}

/// An uncompressed texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub channels: Channels,
    pub numeric: Numeric,
    /// The width of each channel, from the lowest bit up. Any after the last channel are padding.
    pub bits: [u8; 4],
}

/// A texel as the sampler reads it. There are few of these, because each is compiled separately
/// at every SIMD level: the rest are decoded ahead of time, and two or three channels take four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stored {
    Unorm8,
    Unorm8x4,
    Unorm16x4,
    /// Also the bits of an integer.
    Float32,
    Float32x4,
}

impl Channels {
    /// Which of red, green, blue and alpha each channel is written from.
    #[inline(always)]
    pub const fn sources(self) -> &'static [usize] {
        match self {
            Self::R | Self::Gray | Self::Depth | Self::Stencil => &[0],
            Self::Rg | Self::DepthStencil => &[0, 1],
            Self::Rgb => &[0, 1, 2],
            Self::Rgba => &[0, 1, 2, 3],
            Self::Bgra => &[2, 1, 0, 3],
            Self::GrayAlpha => &[0, 3],
            Self::Alpha => &[3],
        }
    }

    /// The colour of a texel that starts with these channels.
    #[inline(always)]
    pub fn to_rgba<T: Copy>(self, [a, b, c, d]: [T; 4], zero: T, one: T) -> [T; 4] {
        match self {
            Self::R | Self::Depth | Self::Stencil | Self::DepthStencil => [a, zero, zero, one],
            Self::Rg => [a, b, zero, one],
            Self::Rgb => [a, b, c, one],
            Self::Rgba => [a, b, c, d],
            Self::Bgra => [c, b, a, d],
            Self::Gray => [a, a, a, one],
            Self::GrayAlpha => [a, a, a, b],
            Self::Alpha => [zero, zero, zero, a],
        }
    }
}

impl Layout {
    /// `bits` has one width for all channels, or one for each.
    pub const fn new(channels: Channels, numeric: Numeric, bits: &[u8]) -> Self {
        let (mut layout, mut index) = (Self { channels, numeric, bits: [0; 4] }, 0);
        while index < layout.count() || index < bits.len() {
            (layout.bits[index], index) = (bits[index % bits.len()], index + 1);
        }
        layout
    }

    /// The number of channels.
    #[inline(always)]
    pub const fn count(self) -> usize {
        self.channels.sources().len()
    }

    #[inline(always)]
    pub const fn bytes(self) -> usize {
        let [a, b, c, d] = self.bits;
        (a + b + c + d) as usize / 8
    }

    /// The channel that holds alpha.
    #[inline(always)]
    pub const fn alpha(self) -> Option<usize> {
        let last = self.count() - 1;
        if self.channels.sources()[last] == 3 { Some(last) } else { None }
    }

    #[inline(always)]
    pub const fn is_integer(self) -> bool {
        matches!(self.numeric, Numeric::Uint | Numeric::Sint)
    }

    /// What the bits of one channel stand for.
    #[inline(always)]
    pub const fn numeric_of(self, channel: usize) -> Numeric {
        let is_stencil = matches!(self.channels, Channels::DepthStencil) && self.bits[channel] == 8;
        if is_stencil { Numeric::Uint } else { self.numeric }
    }

    /// An `f32` for each of these channels.
    pub const fn as_floats(self) -> Self {
        Self::new(self.channels, Numeric::Float, &[32])
    }

    pub const fn stored(self) -> Stored {
        match (self.numeric, self.bits[0], self.count()) {
            (Numeric::Unorm, 8, 1) => Stored::Unorm8,
            (Numeric::Unorm, 8, _) => Stored::Unorm8x4,
            (_, _, 1) => Stored::Float32,
            (Numeric::Srgb, ..) | (Numeric::Unorm, 16, _) => Stored::Unorm16x4,
            _ => Stored::Float32x4,
        }
    }

    /// These channels in their [stored](Self::stored) form.
    pub const fn as_stored(self) -> Self {
        let wide = if self.is_integer() { self.numeric } else { Numeric::Float };
        let (numeric, bits) = match self.stored() {
            Stored::Unorm8 => (Numeric::Unorm, [8, 0, 0, 0]),
            Stored::Unorm8x4 => (Numeric::Unorm, [8; 4]),
            Stored::Unorm16x4 => (Numeric::Unorm, [16; 4]),
            Stored::Float32 => (wide, [32, 0, 0, 0]),
            Stored::Float32x4 => (wide, [32; 4]),
        };
        Self { channels: self.channels, numeric, bits }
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
}
