//! How a texture is read: WebGPU's sampler.

use crate::raster::Compare;

/// How neighbouring texels, or mip levels, are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Filter {
    /// The closest one, unchanged.
    Nearest,
    /// A blend of the two closest on each axis.
    Linear,
}

/// What lies outside [0, 1] on one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum AddressMode {
    /// The edge texel.
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture again, reversed every other time.
    Mirror,
    /// The sampler's [border colour](Sampler::border_color). It is wgpu's, and not part of WebGPU.
    Border,
}

/// What lies outside with [`AddressMode::Border`]. Channels that the format lacks stay (0, 0, 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum BorderColor {
    /// (0, 0, 0, 0).
    TransparentBlack,
    /// (0, 0, 0, 1).
    OpaqueBlack,
    /// (1, 1, 1, 1).
    OpaqueWhite,
}

impl BorderColor {
    pub(super) const fn to_array(self) -> [f32; 4] {
        match self {
            Self::TransparentBlack => [0.0; 4],
            Self::OpaqueBlack => [0.0, 0.0, 0.0, 1.0],
            Self::OpaqueWhite => [1.0; 4],
        }
    }
}

/// WebGPU's sampler. The default is WebGPU's too: nearest and clamped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Sampler {
    /// The address mode along u.
    pub address_u: AddressMode,
    /// The address mode along v.
    pub address_v: AddressMode,
    /// The address mode along w, in a 3D texture.
    pub address_w: AddressMode,
    /// The filter where the level of detail is at most 0.
    pub mag_filter: Filter,
    /// The filter where the level of detail is above 0.
    pub min_filter: Filter,
    /// The filter between mip levels.
    pub mip_filter: Filter,
    /// The lowest level of detail.
    pub lod_min: f32,
    /// The highest level of detail. It wins if it is below `lod_min`.
    pub lod_max: f32,
    /// The most samples to take along a long footprint, from 1 to 16. It counts only where
    /// gradients are given and all three filters are linear.
    pub max_anisotropy: u16,
    /// The test of a reference against each texel. Only the functions that compare read it, and
    /// they take `None` as `LessEqual`.
    pub compare: Option<Compare>,
    /// What lies outside, on the axes whose address mode is `Border`.
    pub border_color: BorderColor,
    /// Whether the weights of neighbouring texels are rounded to 8 bits, as Direct3D has it (11.3 §7.18.16).
    /// A sample near a texel's centre then has nothing of its neighbours, which some shaders rely on.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub rounds_weights: bool,
}

impl Sampler {
    /// Linear in and between levels, repeating.
    pub const TRILINEAR_REPEAT: Self = Self::new(Filter::Linear, AddressMode::Repeat);
    /// Linear in and between levels, clamped.
    pub const TRILINEAR_CLAMP: Self = Self::new(Filter::Linear, AddressMode::Clamp);
    /// Linear in level 0 alone, repeating.
    pub const BILINEAR_REPEAT: Self = Self { lod_max: 0.0, ..Self::TRILINEAR_REPEAT };
    /// Linear in level 0 alone, clamped.
    pub const BILINEAR_CLAMP: Self = Self { lod_max: 0.0, ..Self::TRILINEAR_CLAMP };
    /// The nearest texel of the nearest level, repeating.
    pub const NEAREST_REPEAT: Self = Self::new(Filter::Nearest, AddressMode::Repeat);
    /// The nearest texel of the nearest level, clamped.
    pub const NEAREST_CLAMP: Self = Self::new(Filter::Nearest, AddressMode::Clamp);

    /// One filter throughout, one address mode on every axis, and all mip levels.
    pub const fn new(filter: Filter, address: AddressMode) -> Self {
        Self {
            address_u: address,
            address_v: address,
            address_w: address,
            mag_filter: filter,
            min_filter: filter,
            mip_filter: filter,
            lod_min: 0.0,
            lod_max: 32.0,
            max_anisotropy: 1,
            compare: None,
            border_color: BorderColor::TransparentBlack,
            rounds_weights: false,
        }
    }

    /// The limit on anisotropy that is in force, from 1 to 16.
    #[inline]
    pub fn anisotropy(&self) -> u16 {
        let filters = [self.mag_filter, self.min_filter, self.mip_filter];
        if filters == [Filter::Linear; 3] { self.max_anisotropy.clamp(1, 16) } else { 1 }
    }

    /// Whether any axis has [`AddressMode::Border`].
    #[inline(always)]
    pub fn has_border(&self) -> bool {
        use AddressMode::Border;
        matches!(self.address_u, Border)
            | matches!(self.address_v, Border)
            | matches!(self.address_w, Border)
    }

    /// This sampler with all three filters nearest.
    #[cold]
    #[inline(never)]
    pub(super) fn unfiltered(&self) -> Self {
        let (mag_filter, min_filter, mip_filter) =
            (Filter::Nearest, Filter::Nearest, Filter::Nearest);
        Self { mag_filter, min_filter, mip_filter, ..*self }
    }
}

impl Default for Sampler {
    fn default() -> Self {
        Self::NEAREST_CLAMP
    }
}
