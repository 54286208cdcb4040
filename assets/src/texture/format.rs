//! The formats that a scene's textures may have.

use half::f16;
use texmath::Format;

use crate::error::{LoadError, require};

/// Which of red, green, blue and alpha the channels of `format` hold, if a scene may have it.
pub fn channels(format: Format) -> Option<&'static [usize]> {
    Some(match format {
        Format::R8 | Format::Gray8 | Format::Gray8Srgb | Format::R16Float | Format::R32Float => {
            &[0]
        }
        Format::Rg8 | Format::Rg16Float | Format::Rg32Float => &[0, 1],
        Format::Rgb8 | Format::Rgb8Srgb => &[0, 1, 2],
        Format::Rgba8 | Format::Rgba8Srgb | Format::Rgba16Float | Format::Rgba32Float => {
            &[0, 1, 2, 3]
        }
        Format::GrayAlpha8 | Format::GrayAlpha8Srgb => &[0, 3],
        Format::Alpha8 => &[3],
        _ => return None,
    })
}

pub fn check_format(format: Format) -> Result<(), LoadError> {
    require(channels(format).is_some(), "format", "one of 8 bits, or of 1, 2 or 4 floats")
}

/// The nearest format to `format`'s decoded texels that a scene's texture may have, and that WebGPU can always filter.
pub fn filterable(format: Format) -> Format {
    match (format.decoded(), format.channels()) {
        (format, _) if channels(format).is_some() && !is_f32(format) => format,
        (Format::Bgra8, _) => Format::Rgba8,
        (Format::Bgra8Srgb, _) => Format::Rgba8Srgb,
        (Format::Gray16 | Format::GrayAlpha16, _) | (_, 3..) => Format::Rgba16Float,
        (_, 2) => Format::Rg16Float,
        _ => Format::R16Float,
    }
}

/// Filtering would spread an infinity or a NaN, in a way that WebGPU leaves undefined.
pub fn to_finite(value: f32) -> f32 {
    // Small enough that the texels of a filter's footprint can be summed.
    const MAX: f32 = 1e30;
    if value.is_nan() { 0.0 } else { value.clamp(-MAX, MAX) }
}

pub fn to_finite_f16(value: f32) -> f16 {
    f16::from_f32(to_finite(value)).clamp(f16::MIN, f16::MAX)
}

/// Whether `value` is finite, and no f16.
pub fn f16_rounds(value: f32) -> bool {
    value.is_finite() && f16::from_f32(value).to_f32() != value
}

pub fn is_f32(format: Format) -> bool {
    format.bytes_per_texel() == 4 * format.channels()
}
