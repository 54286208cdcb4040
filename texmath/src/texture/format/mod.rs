//! Texel formats.

mod codec;
mod layout;
mod pack;
mod table;

use glam::{UVec2, UVec3, Vec4};

pub(super) use codec::Codec;
pub(super) use layout::{Channels, Layout, Numeric, Stored};
pub use table::Format;

use crate::lanes::{IntLanes, Lanes, Vector4};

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

/// What a shader reads from a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleType {
    /// `texture_2d<f32>` and the like.
    Float,
    /// `texture_depth_2d` and the like.
    Depth,
    /// `texture_2d<u32>` and the like.
    Uint,
    /// `texture_2d<i32>` and the like.
    Sint,
}

impl Format {
    /// The number of channels in a decoded texel.
    #[inline]
    pub const fn channels(self) -> usize {
        self.layout().count()
    }

    /// The size of a texel, or in a compressed format of a [block](Self::block_size).
    #[inline]
    pub const fn bytes_per_texel(self) -> usize {
        match self.description().compression {
            Some(compression) => compression.codec.bytes(self.layout()),
            None => self.layout().bytes(),
        }
    }

    /// The width and height of a block, which is one texel unless the format is compressed.
    #[inline]
    pub const fn block_size(self) -> UVec2 {
        match self.description().compression {
            Some(compression) => UVec2::from_array(compression.size),
            None => UVec2::ONE,
        }
    }

    /// The size of a tightly packed row of texels or blocks.
    pub const fn row_bytes(self, width: u32) -> usize {
        width.div_ceil(self.block_size().x) as usize * self.bytes_per_texel()
    }

    /// The number of such rows in all slices of a level.
    pub const fn row_count(self, extent: UVec3) -> usize {
        extent.y.div_ceil(self.block_size().y) as usize * extent.z as usize
    }

    /// Whether it is BC, ETC2, EAC or ASTC.
    #[inline]
    pub const fn is_compressed(self) -> bool {
        self.description().compression.is_some()
    }

    /// Whether a decoded texel has a channel for alpha.
    pub const fn has_alpha(self) -> bool {
        self.layout().alpha().is_some()
    }

    /// Whether it has a stencil, alone or beside a depth.
    pub const fn has_stencil(self) -> bool {
        matches!(self.layout().channels, Channels::Stencil | Channels::DepthStencil)
    }

    /// Whether it can hold a value below zero.
    pub const fn is_signed(self) -> bool {
        match (self.description().compression, self.layout().numeric) {
            (_, Numeric::Snorm | Numeric::Sint) => true,
            (Some(compression), _) => {
                matches!(compression.codec, Codec::Bc6hSigned | Codec::AstcHdr)
            }
            (None, numeric) => matches!(numeric, Numeric::Float) && self.layout().bits[0] >= 16,
        }
    }

    /// Whether it holds only values from 0 to 1, or if it is signed from −1.
    pub const fn is_normalized(self) -> bool {
        match self.description().compression {
            Some(compression) if matches!(compression.codec, Codec::Astc) => true,
            _ => matches!(self.layout().numeric, Numeric::Unorm | Numeric::Srgb | Numeric::Snorm),
        }
    }

    /// What a shader reads from it.
    pub const fn sample_type(self) -> SampleType {
        match (self.layout().channels, self.layout().numeric) {
            (Channels::Depth | Channels::DepthStencil, _) => SampleType::Depth,
            (_, Numeric::Uint) => SampleType::Uint,
            (_, Numeric::Sint) => SampleType::Sint,
            _ => SampleType::Float,
        }
    }

    /// How its codes relate to light.
    #[inline]
    pub const fn color_space(self) -> ColorSpace {
        match self.layout().numeric {
            Numeric::Srgb => ColorSpace::Srgb,
            _ => ColorSpace::Linear,
        }
    }

    /// The format that has the same bytes in `color_space`, if there is one.
    pub fn in_color_space(self, color_space: ColorSpace) -> Option<Self> {
        // ASTC is decoded to more bits if it is not sRGB.
        let bytes = |format: Self| match format.description().compression {
            Some(compression) => Err((compression.codec, compression.size)),
            None => Ok((format.layout().channels, format.layout().bits)),
        };
        let is_unorm = |format: Self| format.is_normalized() && !format.is_signed();
        let is_twin =
            |other: Self| is_unorm(self) && is_unorm(other) && bytes(other) == bytes(self);
        let mut candidates =
            [self].into_iter().chain(Self::ALL.iter().copied().filter(|&it| is_twin(it)));
        candidates.find(|format| format.color_space() == color_space)
    }

    /// The format that its blocks are decoded to, or this one if it is not compressed.
    #[inline]
    pub const fn decoded(self) -> Self {
        match self.description().compression {
            Some(compression) => compression.decoded,
            None => self,
        }
    }

    /// The smallest format that a GPU has which holds this one with no loss: the format itself,
    /// or RGBA in place of RGB, grey and alpha-only.
    #[inline]
    pub const fn for_gpu(self) -> Self {
        match (self.layout().numeric, self.layout().bits[0]) {
            _ if self.is_on_gpus() => self,
            (Numeric::Srgb, _) => Self::Rgba8Srgb,
            (Numeric::Unorm, 8) => Self::Rgba8,
            (Numeric::Unorm, _) => Self::Rgba16,
            (_, 16) => Self::Rgba16Float,
            _ => Self::Rgba32Float,
        }
    }

    /// How far a correct GPU's decoder may be from this crate's in each channel of any texel,
    /// before the sRGB curve. It is zero where the specification fixes every bit.
    #[inline]
    pub fn decoder_error(self) -> Vec4 {
        let layout = self.layout();
        let codec = self.description().compression.map(|compression| compression.codec);
        let [color, alpha] = codec.map_or([0.0; 2], |codec| codec.error(layout));
        layout.channels.to_rgba([color, color, color, alpha], 0.0, 0.0).into()
    }

    /// The colour of a texel in each lane, from its bytes as little-endian words. A compressed
    /// format's texel is a [decoded](Self::decoded) one.
    ///
    /// Integers come as their [bits](Lanes::bits), and so does a stencil beside a depth, in green.
    ///
    /// ```
    /// use texmath::Format;
    /// use texmath::lanes::{Int1, Vector4};
    ///
    /// let words = Format::Rgb10a2.pack(Vector4::new(1.0, 0.0, 0.5, 1.0));
    /// assert_eq!(words[0], Int1(0b11_1000000000_0000000000_1111111111_u32 as i32));
    /// assert_eq!(Format::Rgb10a2.unpack::<f32>(words).z, 512.0 / 1023.0);
    /// ```
    #[inline(always)]
    pub fn unpack<F: Lanes>(self, words: [F::Int; 4]) -> Vector4<F> {
        let layout = self.layout();
        let one = if layout.is_integer() { F::with_bits(F::Int::splat(1)) } else { F::splat(1.0) };
        let channels =
            if layout.channels == Channels::DepthStencil { Channels::Rg } else { layout.channels };
        Vector4::from_array(channels.to_rgba(layout.unpack(words), F::splat(0.0), one))
    }

    /// The inverse of [`unpack`](Self::unpack), to the nearest code. A finite value out of the
    /// format's range is clamped, and a NaN is 0 unless the format has one.
    #[inline(always)]
    pub fn pack<F: Lanes>(self, color: Vector4<F>) -> [F::Int; 4] {
        let (layout, color) = (self.layout(), color.to_array());
        let mut values = color;
        for (value, &source) in values.iter_mut().zip(layout.channels.sources()) {
            *value = color[source];
        }
        layout.pack(values)
    }
}
