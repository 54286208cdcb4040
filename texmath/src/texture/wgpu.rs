//! Conversions to and from `wgpu-types`, so that one description serves the CPU and the GPU.

use wgpu_types as wgt;

use super::{AddressMode, BorderColor, Dimension, Filter, Format, Sampler, Texture, ViewDimension};

/// A value that only one of texmath and wgpu has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoEquivalent {
    /// A format that GPUs lack.
    #[error("wgpu has no {0:?} textures: convert to {nearest:?}", nearest = .0.for_gpu())]
    Format(Format),
    /// A format that texmath lacks.
    #[error("texmath has no {0:?} textures")]
    WgpuFormat(wgt::TextureFormat),
}

macro_rules! filters {
    ($($From:ty => $To:ty),*) => {$(
        impl From<$From> for $To {
            fn from(filter: $From) -> Self {
                if filter == <$From>::Linear { Self::Linear } else { Self::Nearest }
            }
        }
    )*};
}

filters!(Filter => wgt::FilterMode, wgt::FilterMode => Filter);
filters!(Filter => wgt::MipmapFilterMode, wgt::MipmapFilterMode => Filter);

impl From<AddressMode> for wgt::AddressMode {
    fn from(mode: AddressMode) -> Self {
        match mode {
            AddressMode::Clamp => Self::ClampToEdge,
            AddressMode::Repeat => Self::Repeat,
            AddressMode::Mirror => Self::MirrorRepeat,
            AddressMode::Border => Self::ClampToBorder,
        }
    }
}

impl From<wgt::AddressMode> for AddressMode {
    fn from(mode: wgt::AddressMode) -> Self {
        match mode {
            wgt::AddressMode::ClampToEdge => Self::Clamp,
            wgt::AddressMode::Repeat => Self::Repeat,
            wgt::AddressMode::MirrorRepeat => Self::Mirror,
            wgt::AddressMode::ClampToBorder => Self::Border,
        }
    }
}

impl From<BorderColor> for wgt::SamplerBorderColor {
    fn from(color: BorderColor) -> Self {
        match color {
            BorderColor::TransparentBlack => Self::TransparentBlack,
            BorderColor::OpaqueBlack => Self::OpaqueBlack,
            BorderColor::OpaqueWhite => Self::OpaqueWhite,
        }
    }
}

impl From<wgt::SamplerBorderColor> for BorderColor {
    fn from(color: wgt::SamplerBorderColor) -> Self {
        match color {
            wgt::SamplerBorderColor::TransparentBlack | wgt::SamplerBorderColor::Zero => {
                Self::TransparentBlack
            }
            wgt::SamplerBorderColor::OpaqueBlack => Self::OpaqueBlack,
            wgt::SamplerBorderColor::OpaqueWhite => Self::OpaqueWhite,
        }
    }
}

/// Always a valid descriptor: settings that wgpu would refuse become those that texmath acts on.
impl<L: Default> From<Sampler> for wgt::SamplerDescriptor<L> {
    fn from(sampler: Sampler) -> Self {
        let lod_max_clamp = sampler.lod_max.max(0.0);
        Self {
            address_mode_u: sampler.address_u.into(),
            address_mode_v: sampler.address_v.into(),
            address_mode_w: sampler.address_w.into(),
            mag_filter: sampler.mag_filter.into(),
            min_filter: sampler.min_filter.into(),
            mipmap_filter: sampler.mip_filter.into(),
            lod_min_clamp: sampler.lod_min.max(0.0).min(lod_max_clamp),
            lod_max_clamp,
            anisotropy_clamp: sampler.anisotropy(),
            compare: sampler.compare.map(Into::into),
            border_color: sampler.has_border().then(|| sampler.border_color.into()),
            ..Self::default()
        }
    }
}

impl<L> From<&wgt::SamplerDescriptor<L>> for Sampler {
    fn from(descriptor: &wgt::SamplerDescriptor<L>) -> Self {
        Self {
            address_u: descriptor.address_mode_u.into(),
            address_v: descriptor.address_mode_v.into(),
            address_w: descriptor.address_mode_w.into(),
            mag_filter: descriptor.mag_filter.into(),
            min_filter: descriptor.min_filter.into(),
            mip_filter: descriptor.mipmap_filter.into(),
            lod_min: descriptor.lod_min_clamp,
            lod_max: descriptor.lod_max_clamp,
            max_anisotropy: descriptor.anisotropy_clamp,
            compare: descriptor.compare.map(Into::into),
            border_color: descriptor.border_color.map_or(BorderColor::TransparentBlack, Into::into),
            rounds_weights: false,
        }
    }
}

impl TryFrom<Format> for wgt::TextureFormat {
    type Error = NoEquivalent;

    fn try_from(format: Format) -> Result<Self, NoEquivalent> {
        format.to_wgpu().ok_or(NoEquivalent::Format(format))
    }
}

impl TryFrom<wgt::TextureFormat> for Format {
    type Error = NoEquivalent;

    fn try_from(format: wgt::TextureFormat) -> Result<Self, NoEquivalent> {
        let ours = Self::ALL.iter().find(|ours| ours.to_wgpu() == Some(format));
        ours.copied().ok_or(NoEquivalent::WgpuFormat(format))
    }
}

/// A 1D texture is viewed as a 2D one of one row, since WebGPU's 1D textures have no mip levels.
impl From<ViewDimension> for wgt::TextureViewDimension {
    fn from(dimension: ViewDimension) -> Self {
        match dimension {
            ViewDimension::D1 | ViewDimension::D2 => Self::D2,
            ViewDimension::D3 => Self::D3,
            ViewDimension::Cube => Self::Cube,
            ViewDimension::D2Array => Self::D2Array,
            ViewDimension::CubeArray => Self::CubeArray,
        }
    }
}

impl<D: Dimension> Texture<D> {
    /// Describes a texture to sample that can take each of [`level_bytes`](Self::level_bytes).
    /// A 1D texture is a 2D one of one row.
    pub fn wgpu_descriptor<L: Default, V: Default>(
        &self,
    ) -> Result<wgt::TextureDescriptor<L, V>, NoEquivalent> {
        let (size, view) =
            (self.level_extent(0), wgt::TextureViewDimension::from(D::VIEW_DIMENSION));
        Ok(wgt::TextureDescriptor {
            label: L::default(),
            size: wgt::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
            mip_level_count: self.level_count(),
            sample_count: 1,
            dimension: view.compatible_texture_dimension(),
            format: self.format().try_into()?,
            usage: wgt::TextureUsages::TEXTURE_BINDING | wgt::TextureUsages::COPY_DST,
            view_formats: V::default(),
            // GL refuses a cube map without this.
            texture_binding_view_dimension: Some(view),
        })
    }
}
