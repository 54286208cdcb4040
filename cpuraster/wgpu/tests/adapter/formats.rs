//! The texture formats that programs use, and how fine each is.

use wgpu::TextureFormat::{self, *};
use wgpu::{TextureFormatFeatureFlags, TextureSampleType};

use crate::gpu::FEATURES;

#[rustfmt::skip]
pub const NORMALIZED: [TextureFormat; 10] = [
    R8Unorm, Rg8Unorm, Rgba8Unorm, Rgba8UnormSrgb, Bgra8Unorm, Bgra8UnormSrgb, Rgb10a2Unorm,
    R16Unorm, Rg16Unorm, Rgba16Unorm,
];
pub const SIGNED_NORMALIZED: [TextureFormat; 6] =
    [R8Snorm, Rg8Snorm, Rgba8Snorm, R16Snorm, Rg16Snorm, Rgba16Snorm];
pub const FLOAT: [TextureFormat; 7] =
    [R16Float, Rg16Float, Rgba16Float, R32Float, Rg32Float, Rgba32Float, Rg11b10Ufloat];
#[rustfmt::skip]
pub const INTEGER: [TextureFormat; 19] = [
    R8Uint, Rg8Uint, Rgba8Uint, R16Uint, Rg16Uint, Rgba16Uint, R32Uint, Rg32Uint, Rgba32Uint, Rgb10a2Uint,
    R8Sint, Rg8Sint, Rgba8Sint, R16Sint, Rg16Sint, Rgba16Sint, R32Sint, Rg32Sint, Rgba32Sint,
];
pub const DEPTH_STENCIL: [TextureFormat; 6] =
    [Stencil8, Depth16Unorm, Depth24Plus, Depth24PlusStencil8, Depth32Float, Depth32FloatStencil8];

/// The WGSL type of a channel of a colour format.
pub fn scalar(format: TextureFormat) -> &'static str {
    match format.sample_type(None, None) {
        Some(TextureSampleType::Uint) => "u32",
        Some(TextureSampleType::Sint) => "i32",
        _ => "f32",
    }
}

/// Whether WebGPU promises `flag` of every device that has our features.
pub fn promises(format: TextureFormat, flag: TextureFormatFeatureFlags) -> bool {
    format.guaranteed_format_features(FEATURES).flags.contains(flag)
}

/// The width of each channel of a colour format. Those that it lacks are given the first one's.
pub fn bits(format: TextureFormat) -> [u32; 4] {
    match format {
        Rgb10a2Unorm | Rgb10a2Uint => [10, 10, 10, 2],
        Rg11b10Ufloat => [11, 11, 10, 11],
        _ => [format.block_copy_size(None).unwrap() * 8 / u32::from(format.components()); 4],
    }
}

/// The distance from `value` to the next that a channel can hold, as a shader reads them.
pub fn step(format: TextureFormat, channel: usize, value: f32) -> f32 {
    let bits = bits(format)[channel] as i32;
    if FLOAT.contains(&format) {
        let mantissa = match bits {
            32 => 23,
            16 => 10,
            unsigned => unsigned - 5,
        };
        (value.abs().log2().floor() - mantissa as f32).exp2()
    } else if format.has_srgb_suffix() && channel < 3 {
        // The slope of the decoding curve, which is straight near black.
        (2.4 / 1.055 * value.powf(1.4 / 2.4)).max(1.0 / 12.92) / 255.0
    } else {
        1.0 / (2_f32.powi(bits - i32::from(SIGNED_NORMALIZED.contains(&format))) - 1.0)
    }
}
