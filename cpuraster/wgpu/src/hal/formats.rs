//! wgpu's formats as texmath's. texmath has a table of its own, but for one version only.

use texmath::Format;

use super::types::Planes;
use super::version;
use super::wgpu::{AstcBlock, AstcChannel, TextureFormat, VertexFormat};

/// The format of each plane, unless it needs a feature that is not offered.
pub fn planes(format: TextureFormat) -> Option<Planes<Format>> {
    let main = match format {
        TextureFormat::Stencil8 => None,
        TextureFormat::Depth24PlusStencil8 => Some(Format::Depth24Plus),
        TextureFormat::Depth32FloatStencil8 => Some(Format::Depth32Float),
        TextureFormat::Astc { block, channel } => Some(astc(block, channel)),
        _ => Some(single_plane(format)?),
    };
    Some(Planes { main, stencil: format.has_stencil_aspect().then_some(Format::Stencil8) })
}

fn single_plane(format: TextureFormat) -> Option<Format> {
    macro_rules! table {
        ($($Same:ident)*; $($Theirs:ident = $Ours:ident,)*) => {
            match format {
                $(TextureFormat::$Same => Some(Format::$Same),)*
                $(TextureFormat::$Theirs => Some(Format::$Ours),)*
                _ => None,
            }
        };
    }
    table! {
        R8Snorm R8Uint R8Sint Rg8Snorm Rg8Uint Rg8Sint Rgba8Snorm Rgba8Uint Rgba8Sint
        R16Snorm R16Uint R16Sint R16Float Rg16Snorm Rg16Uint Rg16Sint Rg16Float
        Rgba16Snorm Rgba16Uint Rgba16Sint Rgba16Float Rgb10a2Uint
        R32Uint R32Sint R32Float Rg32Uint Rg32Sint Rg32Float Rgba32Uint Rgba32Sint Rgba32Float
        Depth24Plus Depth32Float EacR11Snorm EacRg11Snorm;

        R8Unorm = R8, Rg8Unorm = Rg8, Rgba8Unorm = Rgba8, Rgba8UnormSrgb = Rgba8Srgb,
        Bgra8Unorm = Bgra8, Bgra8UnormSrgb = Bgra8Srgb,
        R16Unorm = R16, Rg16Unorm = Rg16, Rgba16Unorm = Rgba16, Depth16Unorm = Depth16,
        Rgb10a2Unorm = Rgb10a2, Rg11b10Ufloat = Rg11b10Float, Rgb9e5Ufloat = Rgb9e5Float,
        Bc1RgbaUnorm = Bc1, Bc1RgbaUnormSrgb = Bc1Srgb, Bc2RgbaUnorm = Bc2, Bc2RgbaUnormSrgb = Bc2Srgb,
        Bc3RgbaUnorm = Bc3, Bc3RgbaUnormSrgb = Bc3Srgb, Bc4RUnorm = Bc4, Bc4RSnorm = Bc4Snorm,
        Bc5RgUnorm = Bc5, Bc5RgSnorm = Bc5Snorm, Bc6hRgbUfloat = Bc6h, Bc6hRgbFloat = Bc6hSigned,
        Bc7RgbaUnorm = Bc7, Bc7RgbaUnormSrgb = Bc7Srgb,
        Etc2Rgb8Unorm = Etc2Rgb8, Etc2Rgb8UnormSrgb = Etc2Rgb8Srgb,
        Etc2Rgb8A1Unorm = Etc2Rgb8A1, Etc2Rgb8A1UnormSrgb = Etc2Rgb8A1Srgb,
        Etc2Rgba8Unorm = Etc2Rgba8, Etc2Rgba8UnormSrgb = Etc2Rgba8Srgb,
        EacR11Unorm = EacR11, EacRg11Unorm = EacRg11,
    }
}

fn astc(block: AstcBlock, channel: AstcChannel) -> Format {
    use Format::*;
    let [unorm, srgb, hdr] = match block {
        AstcBlock::B4x4 => [Astc4x4, Astc4x4Srgb, Astc4x4Hdr],
        AstcBlock::B5x4 => [Astc5x4, Astc5x4Srgb, Astc5x4Hdr],
        AstcBlock::B5x5 => [Astc5x5, Astc5x5Srgb, Astc5x5Hdr],
        AstcBlock::B6x5 => [Astc6x5, Astc6x5Srgb, Astc6x5Hdr],
        AstcBlock::B6x6 => [Astc6x6, Astc6x6Srgb, Astc6x6Hdr],
        AstcBlock::B8x5 => [Astc8x5, Astc8x5Srgb, Astc8x5Hdr],
        AstcBlock::B8x6 => [Astc8x6, Astc8x6Srgb, Astc8x6Hdr],
        AstcBlock::B8x8 => [Astc8x8, Astc8x8Srgb, Astc8x8Hdr],
        AstcBlock::B10x5 => [Astc10x5, Astc10x5Srgb, Astc10x5Hdr],
        AstcBlock::B10x6 => [Astc10x6, Astc10x6Srgb, Astc10x6Hdr],
        AstcBlock::B10x8 => [Astc10x8, Astc10x8Srgb, Astc10x8Hdr],
        AstcBlock::B10x10 => [Astc10x10, Astc10x10Srgb, Astc10x10Hdr],
        AstcBlock::B12x10 => [Astc12x10, Astc12x10Srgb, Astc12x10Hdr],
        AstcBlock::B12x12 => [Astc12x12, Astc12x12Srgb, Astc12x12Hdr],
    };
    match channel {
        AstcChannel::Unorm => unorm,
        AstcChannel::UnormSrgb => srgb,
        AstcChannel::Hdr => hdr,
    }
}

/// The texel format that starts with the same bits, and how many of its channels a vertex has.
pub fn vertex(format: VertexFormat) -> (Format, u8) {
    macro_rules! table {
        ($($Theirs:ident = $Ours:ident,)*) => {
            match format {
                VertexFormat::Uint32x3 => (Format::Rgba32Uint, 3),
                VertexFormat::Sint32x3 => (Format::Rgba32Sint, 3),
                $(VertexFormat::$Theirs => (Format::$Ours, Format::$Ours.channels() as u8),)*
                rest => version::vertex_format(rest),
            }
        };
    }
    table! {
        Uint8 = R8Uint, Uint8x2 = Rg8Uint, Uint8x4 = Rgba8Uint,
        Sint8 = R8Sint, Sint8x2 = Rg8Sint, Sint8x4 = Rgba8Sint,
        Unorm8 = R8, Unorm8x2 = Rg8, Unorm8x4 = Rgba8, Unorm8x4Bgra = Bgra8,
        Snorm8 = R8Snorm, Snorm8x2 = Rg8Snorm, Snorm8x4 = Rgba8Snorm,
        Uint16 = R16Uint, Uint16x2 = Rg16Uint, Uint16x4 = Rgba16Uint,
        Sint16 = R16Sint, Sint16x2 = Rg16Sint, Sint16x4 = Rgba16Sint,
        Unorm16 = R16, Unorm16x2 = Rg16, Unorm16x4 = Rgba16,
        Snorm16 = R16Snorm, Snorm16x2 = Rg16Snorm, Snorm16x4 = Rgba16Snorm,
        Float16 = R16Float, Float16x2 = Rg16Float, Float16x4 = Rgba16Float,
        Float32 = R32Float, Float32x2 = Rg32Float, Float32x3 = Rgb32Float, Float32x4 = Rgba32Float,
        Uint32 = R32Uint, Uint32x2 = Rg32Uint, Uint32x4 = Rgba32Uint,
        Sint32 = R32Sint, Sint32x2 = Rg32Sint, Sint32x4 = Rgba32Sint,
        Unorm10_10_10_2 = Rgb10a2,
    }
}
