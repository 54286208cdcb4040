//! The formats that a scene's textures may have.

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
