//! Making textures, views and samplers.

use std::sync::Arc;

use texmath::glam::UVec3;
use texmath::{AddressMode, BorderColor, Filter, Format, ViewDimension};

use super::types::{Object, Planes, Sampler, Texture, TextureView};
use super::wgpu::{hal, wgt};
use super::{formats, state};
use crate::resource::{self, Extent, Heap, OutOfMemory, View};

pub fn texture(heap: &Arc<Heap>, desc: &hal::TextureDescriptor) -> Result<Texture, OutOfMemory> {
    let wgt::Extent3d { width, height, depth_or_array_layers } = desc.size;
    let extent = Extent {
        size: UVec3::new(width, height, depth_or_array_layers),
        is_3d: desc.dimension == wgt::TextureDimension::D3,
        levels: desc.mip_level_count,
        samples: desc.sample_count,
    };
    allocate(heap, desc.format, extent)
}

pub fn allocate(
    heap: &Arc<Heap>,
    format: wgt::TextureFormat,
    extent: Extent,
) -> Result<Texture, OutOfMemory> {
    let plane = |format: Option<Format>| {
        format.map(|format| resource::Texture::new(heap, format, extent)).transpose()
    };
    let Planes { main, stencil } = formats::planes(format).expect("it is one that is offered");
    Ok(Object(Planes { main: plane(main)?, stencil: plane(stencil)? }))
}

pub fn view(texture: &Texture, desc: &hal::TextureViewDescriptor) -> TextureView {
    let dimension = match desc.dimension {
        wgt::TextureViewDimension::D1 => ViewDimension::D1,
        wgt::TextureViewDimension::D2 => ViewDimension::D2,
        wgt::TextureViewDimension::D2Array => ViewDimension::D2Array,
        wgt::TextureViewDimension::Cube => ViewDimension::Cube,
        wgt::TextureViewDimension::CubeArray => ViewDimension::CubeArray,
        wgt::TextureViewDimension::D3 => ViewDimension::D3,
    };
    let view = |plane: Option<&Arc<resource::Texture>>, format: Option<Format>| {
        let (plane, range) = (plane?, &desc.range);
        let (levels, layers) =
            (range.mip_range(plane.extent.levels), range.layer_range(plane.extent.size.z));
        Some(View::new(plane, format?, dimension, levels, layers))
    };
    let planes = texture.0.select(hal::FormatAspects::new(desc.format, desc.range.aspect));
    let formats = formats::planes(desc.format).expect("it is one that is offered");
    Object(Planes {
        main: view(planes.main, formats.main),
        stencil: view(planes.stencil, formats.stencil),
    })
}

pub fn sampler(desc: &hal::SamplerDescriptor) -> Sampler {
    let [address_u, address_v, address_w] = desc.address_modes.map(|mode| match mode {
        wgt::AddressMode::ClampToEdge => AddressMode::Clamp,
        wgt::AddressMode::Repeat => AddressMode::Repeat,
        wgt::AddressMode::MirrorRepeat => AddressMode::Mirror,
        wgt::AddressMode::ClampToBorder => AddressMode::Border,
    });
    let filter = |is_linear| if is_linear { Filter::Linear } else { Filter::Nearest };
    Object(texmath::Sampler {
        address_u,
        address_v,
        address_w,
        mag_filter: filter(desc.mag_filter == wgt::FilterMode::Linear),
        min_filter: filter(desc.min_filter == wgt::FilterMode::Linear),
        mip_filter: filter(desc.mipmap_filter == wgt::MipmapFilterMode::Linear),
        lod_min: desc.lod_clamp.start,
        lod_max: desc.lod_clamp.end,
        max_anisotropy: desc.anisotropy_clamp,
        compare: desc.compare.map(state::compare),
        border_color: match desc.border_color {
            Some(wgt::SamplerBorderColor::OpaqueBlack) => BorderColor::OpaqueBlack,
            Some(wgt::SamplerBorderColor::OpaqueWhite) => BorderColor::OpaqueWhite,
            _ => BorderColor::TransparentBlack,
        },
        // As GPUs do. Shaders such as SMAA's rely on it.
        rounds_weights: true,
    })
}
