//! The one description of each format.

use super::codec::Codec;
use super::layout::{Channels, Layout, Numeric};

/// A row of the table.
pub(crate) struct Description {
    /// Of a texel, once it is decoded.
    pub layout: Layout,
    pub compression: Option<Compression>,
    /// Its `VkFormat`, by which a KTX2 file names it, or 0.
    #[cfg_attr(not(feature = "containers"), expect(dead_code))]
    pub vulkan: u32,
    /// Its `DXGI_FORMAT`, by which a DDS file names it, or 0.
    #[cfg_attr(not(feature = "containers"), expect(dead_code))]
    pub dxgi: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Compression {
    pub codec: Codec,
    /// The width and height of a block.
    pub size: [u32; 2],
    pub decoded: Format,
}

#[cfg(feature = "wgpu-types")]
macro_rules! wgpu_format {
    () => {
        None
    };
    (Astc($block:ident, $channel:ident)) => {
        Some(wgpu_types::TextureFormat::Astc {
            block: wgpu_types::AstcBlock::$block,
            channel: wgpu_types::AstcChannel::$channel,
        })
    };
    ($Name:ident) => {
        Some(wgpu_types::TextureFormat::$Name)
    };
}

macro_rules! formats {
    (
        texels {$(
            $Plain:ident = $channels:ident $numeric:ident $bits:tt,
            $vulkan:literal, $dxgi:literal $(, $Wgpu:ident)?;
        )*}
        blocks {$(
            $Block:ident = $codec:ident $size:tt $Decoded:ident,
            $block_vulkan:literal, $block_dxgi:literal $(, $BlockWgpu:ident $(($($astc:tt)*))?)?;
        )*}
    ) => {
        /// The layout of a texel, or of a block of them. Values of more than a byte are little-endian.
        ///
        /// A name is WebGPU's without its `unorm`. Missing channels sample as they do on a GPU,
        /// (r, 0, 0, 1). Beyond WebGPU's formats there are:
        ///
        /// | Name | Samples as |
        /// |---|---|
        /// | `Rgb…`, `Bc1Rgb…` | (r, g, b, 1) |
        /// | `Gray…` | (l, l, l, 1) |
        /// | `GrayAlpha…` | (l, l, l, a) |
        /// | `Rgb10a2Snorm`, which is a vertex format | (r, g, b, a) |
        /// | `Alpha8` | (0, 0, 0, a) |
        ///
        /// `Depth24Plus` is an `f32`, as WebGPU allows. A depth with a stencil is followed by that
        /// byte and three of padding, and samples as the depth.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
        #[allow(missing_docs, reason = "the names say it all")]
        #[non_exhaustive]
        pub enum Format {
            $($Plain,)*
            $($Block,)*
        }

        const TEXELS: &[Layout] = &[$(Layout::new(Channels::$channels, Numeric::$numeric, &$bits)),*];

        static TABLE: &[Description] = &[
            $(Description {
                layout: TEXELS[Format::$Plain as usize],
                compression: None,
                vulkan: $vulkan,
                dxgi: $dxgi,
            },)*
            $(Description {
                layout: TEXELS[Format::$Decoded as usize],
                compression: Some(Compression { codec: Codec::$codec, size: $size, decoded: Format::$Decoded }),
                vulkan: $block_vulkan,
                dxgi: $block_dxgi,
            },)*
        ];

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$Plain,)* $(Self::$Block,)*];

            /// Whether wgpu has it.
            pub(super) const fn is_on_gpus(self) -> bool {
                let wgpu_name = match self {
                    $(Self::$Plain => stringify!($($Wgpu)?),)*
                    $(Self::$Block => stringify!($($BlockWgpu)?),)*
                };
                !wgpu_name.is_empty()
            }

            #[cfg(feature = "wgpu-types")]
            pub(crate) const fn to_wgpu(self) -> Option<wgpu_types::TextureFormat> {
                match self {
                    $(Self::$Plain => wgpu_format!($($Wgpu)?),)*
                    $(Self::$Block => wgpu_format!($($BlockWgpu $(($($astc)*))?)?),)*
                }
            }
        }
    };
}

impl Format {
    #[inline(always)]
    pub(crate) const fn description(self) -> &'static Description {
        &TABLE[self as usize]
    }

    /// Another crate cannot see into a static, so only this way does a constant format fold away there.
    #[inline(always)]
    pub(in crate::texture) const fn layout(self) -> Layout {
        if (self as usize) < TEXELS.len() {
            TEXELS[self as usize]
        } else {
            self.description().layout
        }
    }
}

formats! {
    // Channels, what their bits stand for, and how many there are; the names in Vulkan, DXGI and wgpu.
    texels {
        R8 = R Unorm [8], 9, 61, R8Unorm;
        Rg8 = Rg Unorm [8], 16, 49, Rg8Unorm;
        Rgb8 = Rgb Unorm [8], 23, 0;
        Rgba8 = Rgba Unorm [8], 37, 28, Rgba8Unorm;
        Gray8 = Gray Unorm [8], 0, 0;
        GrayAlpha8 = GrayAlpha Unorm [8], 0, 0;
        Alpha8 = Alpha Unorm [8], 1000470001, 65;
        Rgb8Srgb = Rgb Srgb [8], 29, 0;
        Rgba8Srgb = Rgba Srgb [8], 43, 29, Rgba8UnormSrgb;
        Gray8Srgb = Gray Srgb [8], 15, 0;
        GrayAlpha8Srgb = GrayAlpha Srgb [8], 0, 0;
        R16 = R Unorm [16], 70, 56, R16Unorm;
        Rg16 = Rg Unorm [16], 77, 35, Rg16Unorm;
        Rgb16 = Rgb Unorm [16], 84, 0;
        Rgba16 = Rgba Unorm [16], 91, 11, Rgba16Unorm;
        Gray16 = Gray Unorm [16], 0, 0;
        GrayAlpha16 = GrayAlpha Unorm [16], 0, 0;
        R16Float = R Float [16], 76, 54, R16Float;
        Rg16Float = Rg Float [16], 83, 34, Rg16Float;
        Rgb16Float = Rgb Float [16], 90, 0;
        Rgba16Float = Rgba Float [16], 97, 10, Rgba16Float;
        R32Float = R Float [32], 100, 41, R32Float;
        Rg32Float = Rg Float [32], 103, 16, Rg32Float;
        Rgb32Float = Rgb Float [32], 106, 6;
        Rgba32Float = Rgba Float [32], 109, 2, Rgba32Float;
        Bgra8 = Bgra Unorm [8], 44, 87, Bgra8Unorm;
        Bgra8Srgb = Bgra Srgb [8], 50, 91, Bgra8UnormSrgb;
        R8Snorm = R Snorm [8], 10, 63, R8Snorm;
        Rg8Snorm = Rg Snorm [8], 17, 51, Rg8Snorm;
        Rgba8Snorm = Rgba Snorm [8], 38, 31, Rgba8Snorm;
        R16Snorm = R Snorm [16], 71, 58, R16Snorm;
        Rg16Snorm = Rg Snorm [16], 78, 37, Rg16Snorm;
        Rgba16Snorm = Rgba Snorm [16], 92, 13, Rgba16Snorm;
        R8Uint = R Uint [8], 13, 62, R8Uint;
        Rg8Uint = Rg Uint [8], 20, 50, Rg8Uint;
        Rgba8Uint = Rgba Uint [8], 41, 30, Rgba8Uint;
        R16Uint = R Uint [16], 74, 57, R16Uint;
        Rg16Uint = Rg Uint [16], 81, 36, Rg16Uint;
        Rgba16Uint = Rgba Uint [16], 95, 12, Rgba16Uint;
        R32Uint = R Uint [32], 98, 42, R32Uint;
        Rg32Uint = Rg Uint [32], 101, 17, Rg32Uint;
        Rgba32Uint = Rgba Uint [32], 107, 3, Rgba32Uint;
        R8Sint = R Sint [8], 14, 64, R8Sint;
        Rg8Sint = Rg Sint [8], 21, 52, Rg8Sint;
        Rgba8Sint = Rgba Sint [8], 42, 32, Rgba8Sint;
        R16Sint = R Sint [16], 75, 59, R16Sint;
        Rg16Sint = Rg Sint [16], 82, 38, Rg16Sint;
        Rgba16Sint = Rgba Sint [16], 96, 14, Rgba16Sint;
        R32Sint = R Sint [32], 99, 43, R32Sint;
        Rg32Sint = Rg Sint [32], 102, 18, Rg32Sint;
        Rgba32Sint = Rgba Sint [32], 108, 4, Rgba32Sint;
        Rgb10a2 = Rgba Unorm [10, 10, 10, 2], 64, 24, Rgb10a2Unorm;
        Rgb10a2Snorm = Rgba Snorm [10, 10, 10, 2], 65, 0;
        Rgb10a2Uint = Rgba Uint [10, 10, 10, 2], 68, 25, Rgb10a2Uint;
        Rg11b10Float = Rgb Float [11, 11, 10], 122, 26, Rg11b10Ufloat;
        Rgb9e5Float = Rgb SharedExponent [9, 9, 9, 5], 123, 67, Rgb9e5Ufloat;
        Stencil8 = Stencil Uint [8], 127, 0, Stencil8;
        Depth16 = Depth Unorm [16], 124, 55, Depth16Unorm;
        Depth24Plus = Depth Float [32], 0, 0, Depth24Plus;
        Depth24PlusStencil8 = DepthStencil Float [32, 8, 24], 0, 0, Depth24PlusStencil8;
        Depth32Float = Depth Float [32], 126, 40, Depth32Float;
        Depth32FloatStencil8 = DepthStencil Float [32, 8, 24], 130, 20, Depth32FloatStencil8;
    }
    // The codec, a block's size, and the format that it decodes to; the same three names.
    blocks {
        Bc1 = Bc1 [4, 4] Rgba8, 133, 71, Bc1RgbaUnorm;
        Bc1Srgb = Bc1 [4, 4] Rgba8Srgb, 134, 72, Bc1RgbaUnormSrgb;
        Bc1Rgb = Bc1Rgb [4, 4] Rgba8, 131, 0;
        Bc1RgbSrgb = Bc1Rgb [4, 4] Rgba8Srgb, 132, 0;
        Bc2 = Bc2 [4, 4] Rgba8, 135, 74, Bc2RgbaUnorm;
        Bc2Srgb = Bc2 [4, 4] Rgba8Srgb, 136, 75, Bc2RgbaUnormSrgb;
        Bc3 = Bc3 [4, 4] Rgba8, 137, 77, Bc3RgbaUnorm;
        Bc3Srgb = Bc3 [4, 4] Rgba8Srgb, 138, 78, Bc3RgbaUnormSrgb;
        Bc4 = Rgtc [4, 4] R16, 139, 80, Bc4RUnorm;
        Bc4Snorm = Rgtc [4, 4] R16Snorm, 140, 81, Bc4RSnorm;
        Bc5 = Rgtc [4, 4] Rg16, 141, 83, Bc5RgUnorm;
        Bc5Snorm = Rgtc [4, 4] Rg16Snorm, 142, 84, Bc5RgSnorm;
        Bc6h = Bc6h [4, 4] Rgb16Float, 143, 95, Bc6hRgbUfloat;
        Bc6hSigned = Bc6hSigned [4, 4] Rgb16Float, 144, 96, Bc6hRgbFloat;
        Bc7 = Bc7 [4, 4] Rgba8, 145, 98, Bc7RgbaUnorm;
        Bc7Srgb = Bc7 [4, 4] Rgba8Srgb, 146, 99, Bc7RgbaUnormSrgb;
        Etc2Rgb8 = Etc2Rgb [4, 4] Rgba8, 147, 0, Etc2Rgb8Unorm;
        Etc2Rgb8Srgb = Etc2Rgb [4, 4] Rgba8Srgb, 148, 0, Etc2Rgb8UnormSrgb;
        Etc2Rgb8A1 = Etc2RgbA1 [4, 4] Rgba8, 149, 0, Etc2Rgb8A1Unorm;
        Etc2Rgb8A1Srgb = Etc2RgbA1 [4, 4] Rgba8Srgb, 150, 0, Etc2Rgb8A1UnormSrgb;
        Etc2Rgba8 = Etc2Rgba [4, 4] Rgba8, 151, 0, Etc2Rgba8Unorm;
        Etc2Rgba8Srgb = Etc2Rgba [4, 4] Rgba8Srgb, 152, 0, Etc2Rgba8UnormSrgb;
        EacR11 = Eac [4, 4] R16, 153, 0, EacR11Unorm;
        EacR11Snorm = Eac [4, 4] R16Snorm, 154, 0, EacR11Snorm;
        EacRg11 = Eac [4, 4] Rg16, 155, 0, EacRg11Unorm;
        EacRg11Snorm = Eac [4, 4] Rg16Snorm, 156, 0, EacRg11Snorm;
        Astc4x4 = Astc [4, 4] Rgba16Float, 157, 0, Astc(B4x4, Unorm);
        Astc4x4Srgb = Astc [4, 4] Rgba8Srgb, 158, 0, Astc(B4x4, UnormSrgb);
        Astc4x4Hdr = AstcHdr [4, 4] Rgba16Float, 1000066000, 0, Astc(B4x4, Hdr);
        Astc5x4 = Astc [5, 4] Rgba16Float, 159, 0, Astc(B5x4, Unorm);
        Astc5x4Srgb = Astc [5, 4] Rgba8Srgb, 160, 0, Astc(B5x4, UnormSrgb);
        Astc5x4Hdr = AstcHdr [5, 4] Rgba16Float, 1000066001, 0, Astc(B5x4, Hdr);
        Astc5x5 = Astc [5, 5] Rgba16Float, 161, 0, Astc(B5x5, Unorm);
        Astc5x5Srgb = Astc [5, 5] Rgba8Srgb, 162, 0, Astc(B5x5, UnormSrgb);
        Astc5x5Hdr = AstcHdr [5, 5] Rgba16Float, 1000066002, 0, Astc(B5x5, Hdr);
        Astc6x5 = Astc [6, 5] Rgba16Float, 163, 0, Astc(B6x5, Unorm);
        Astc6x5Srgb = Astc [6, 5] Rgba8Srgb, 164, 0, Astc(B6x5, UnormSrgb);
        Astc6x5Hdr = AstcHdr [6, 5] Rgba16Float, 1000066003, 0, Astc(B6x5, Hdr);
        Astc6x6 = Astc [6, 6] Rgba16Float, 165, 0, Astc(B6x6, Unorm);
        Astc6x6Srgb = Astc [6, 6] Rgba8Srgb, 166, 0, Astc(B6x6, UnormSrgb);
        Astc6x6Hdr = AstcHdr [6, 6] Rgba16Float, 1000066004, 0, Astc(B6x6, Hdr);
        Astc8x5 = Astc [8, 5] Rgba16Float, 167, 0, Astc(B8x5, Unorm);
        Astc8x5Srgb = Astc [8, 5] Rgba8Srgb, 168, 0, Astc(B8x5, UnormSrgb);
        Astc8x5Hdr = AstcHdr [8, 5] Rgba16Float, 1000066005, 0, Astc(B8x5, Hdr);
        Astc8x6 = Astc [8, 6] Rgba16Float, 169, 0, Astc(B8x6, Unorm);
        Astc8x6Srgb = Astc [8, 6] Rgba8Srgb, 170, 0, Astc(B8x6, UnormSrgb);
        Astc8x6Hdr = AstcHdr [8, 6] Rgba16Float, 1000066006, 0, Astc(B8x6, Hdr);
        Astc8x8 = Astc [8, 8] Rgba16Float, 171, 0, Astc(B8x8, Unorm);
        Astc8x8Srgb = Astc [8, 8] Rgba8Srgb, 172, 0, Astc(B8x8, UnormSrgb);
        Astc8x8Hdr = AstcHdr [8, 8] Rgba16Float, 1000066007, 0, Astc(B8x8, Hdr);
        Astc10x5 = Astc [10, 5] Rgba16Float, 173, 0, Astc(B10x5, Unorm);
        Astc10x5Srgb = Astc [10, 5] Rgba8Srgb, 174, 0, Astc(B10x5, UnormSrgb);
        Astc10x5Hdr = AstcHdr [10, 5] Rgba16Float, 1000066008, 0, Astc(B10x5, Hdr);
        Astc10x6 = Astc [10, 6] Rgba16Float, 175, 0, Astc(B10x6, Unorm);
        Astc10x6Srgb = Astc [10, 6] Rgba8Srgb, 176, 0, Astc(B10x6, UnormSrgb);
        Astc10x6Hdr = AstcHdr [10, 6] Rgba16Float, 1000066009, 0, Astc(B10x6, Hdr);
        Astc10x8 = Astc [10, 8] Rgba16Float, 177, 0, Astc(B10x8, Unorm);
        Astc10x8Srgb = Astc [10, 8] Rgba8Srgb, 178, 0, Astc(B10x8, UnormSrgb);
        Astc10x8Hdr = AstcHdr [10, 8] Rgba16Float, 1000066010, 0, Astc(B10x8, Hdr);
        Astc10x10 = Astc [10, 10] Rgba16Float, 179, 0, Astc(B10x10, Unorm);
        Astc10x10Srgb = Astc [10, 10] Rgba8Srgb, 180, 0, Astc(B10x10, UnormSrgb);
        Astc10x10Hdr = AstcHdr [10, 10] Rgba16Float, 1000066011, 0, Astc(B10x10, Hdr);
        Astc12x10 = Astc [12, 10] Rgba16Float, 181, 0, Astc(B12x10, Unorm);
        Astc12x10Srgb = Astc [12, 10] Rgba8Srgb, 182, 0, Astc(B12x10, UnormSrgb);
        Astc12x10Hdr = AstcHdr [12, 10] Rgba16Float, 1000066012, 0, Astc(B12x10, Hdr);
        Astc12x12 = Astc [12, 12] Rgba16Float, 183, 0, Astc(B12x12, Unorm);
        Astc12x12Srgb = Astc [12, 12] Rgba8Srgb, 184, 0, Astc(B12x12, UnormSrgb);
        Astc12x12Hdr = AstcHdr [12, 12] Rgba16Float, 1000066013, 0, Astc(B12x12, Hdr);
    }
}
