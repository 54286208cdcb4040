//! How a texture is read: WebGPU's sampler.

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
}

/// WebGPU's sampler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampler {
    /// The address mode along u.
    pub address_u: AddressMode,
    /// The address mode along v.
    pub address_v: AddressMode,
    /// The filter where the level of detail is at most 0.
    pub mag_filter: Filter,
    /// The filter where the level of detail is above 0.
    pub min_filter: Filter,
    /// The filter between mip levels.
    pub mip_filter: Filter,
    /// The lowest level of detail.
    pub lod_min: f32,
    /// The highest level of detail.
    pub lod_max: f32,
}

impl Sampler {
    /// Linear in and between levels, repeating.
    pub const TRILINEAR_REPEAT: Self = Self::new(Filter::Linear, AddressMode::Repeat);
    /// Linear in and between levels, clamped.
    pub const TRILINEAR_CLAMP: Self = Self::new(Filter::Linear, AddressMode::Clamp);

    /// One filter throughout, one address mode on every axis, and all mip levels.
    pub const fn new(filter: Filter, address: AddressMode) -> Self {
        Self {
            address_u: address,
            address_v: address,
            mag_filter: filter,
            min_filter: filter,
            mip_filter: filter,
            lod_min: 0.0,
            lod_max: 32.0,
        }
    }
}
