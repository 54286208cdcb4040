//! Conversions to and from `wgpu-types`, so that one description serves the CPU and the GPU.

use wgpu_types as wgt;

use super::{AddressMode, Dimension, Filter, Format, Sampler, Texture, ViewDimension};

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
    /// `ClampToBorder`, which is not part of WebGPU.
    #[error("texmath has no border colour")]
    Border,
    /// A comparison sampler.
    #[error("texmath has no comparison samplers")]
    Comparison,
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
        }
    }
}

impl TryFrom<wgt::AddressMode> for AddressMode {
    type Error = NoEquivalent;

    fn try_from(mode: wgt::AddressMode) -> Result<Self, NoEquivalent> {
        match mode {
            wgt::AddressMode::ClampToEdge => Ok(Self::Clamp),
            wgt::AddressMode::Repeat => Ok(Self::Repeat),
            wgt::AddressMode::MirrorRepeat => Ok(Self::Mirror),
            wgt::AddressMode::ClampToBorder => Err(NoEquivalent::Border),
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
            ..Self::default()
        }
    }
}

impl<L> TryFrom<&wgt::SamplerDescriptor<L>> for Sampler {
    type Error = NoEquivalent;

    fn try_from(descriptor: &wgt::SamplerDescriptor<L>) -> Result<Self, NoEquivalent> {
        if descriptor.compare.is_some() {
            return Err(NoEquivalent::Comparison);
        }
        Ok(Self {
            address_u: descriptor.address_mode_u.try_into()?,
            address_v: descriptor.address_mode_v.try_into()?,
            address_w: descriptor.address_mode_w.try_into()?,
            mag_filter: descriptor.mag_filter.into(),
            min_filter: descriptor.min_filter.into(),
            mip_filter: descriptor.mipmap_filter.into(),
            lod_min: descriptor.lod_min_clamp,
            lod_max: descriptor.lod_max_clamp,
            max_anisotropy: descriptor.anisotropy_clamp,
        })
    }
}

const FORMATS: [(Format, wgt::TextureFormat); 13] = [
    (Format::R8, wgt::TextureFormat::R8Unorm),
    (Format::Rg8, wgt::TextureFormat::Rg8Unorm),
    (Format::Rgba8, wgt::TextureFormat::Rgba8Unorm),
    (Format::Rgba8Srgb, wgt::TextureFormat::Rgba8UnormSrgb),
    (Format::R16, wgt::TextureFormat::R16Unorm),
    (Format::Rg16, wgt::TextureFormat::Rg16Unorm),
    (Format::Rgba16, wgt::TextureFormat::Rgba16Unorm),
    (Format::R16Float, wgt::TextureFormat::R16Float),
    (Format::Rg16Float, wgt::TextureFormat::Rg16Float),
    (Format::Rgba16Float, wgt::TextureFormat::Rgba16Float),
    (Format::R32Float, wgt::TextureFormat::R32Float),
    (Format::Rg32Float, wgt::TextureFormat::Rg32Float),
    (Format::Rgba32Float, wgt::TextureFormat::Rgba32Float),
];

impl TryFrom<Format> for wgt::TextureFormat {
    type Error = NoEquivalent;

    fn try_from(format: Format) -> Result<Self, NoEquivalent> {
        let pair = FORMATS.iter().find(|pair| pair.0 == format);
        pair.map(|pair| pair.1).ok_or(NoEquivalent::Format(format))
    }
}

impl TryFrom<wgt::TextureFormat> for Format {
    type Error = NoEquivalent;

    fn try_from(format: wgt::TextureFormat) -> Result<Self, NoEquivalent> {
        let pair = FORMATS.iter().find(|pair| pair.1 == format);
        pair.map(|pair| pair.0).ok_or(NoEquivalent::WgpuFormat(format))
    }
}

/// A 1D texture is viewed as a 2D one of one row, since WebGPU's 1D textures have no mip levels.
impl From<ViewDimension> for wgt::TextureViewDimension {
    fn from(dimension: ViewDimension) -> Self {
        match dimension {
            ViewDimension::D1 | ViewDimension::D2 => Self::D2,
            ViewDimension::D3 => Self::D3,
            ViewDimension::Cube => Self::Cube,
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
