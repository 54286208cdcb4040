//! Conversions to and from the `image` crate.

use alloc::vec;

use bytemuck::cast_slice;
use image::{ColorType, DynamicImage, Rgba32FImage};

use super::{ColorSpace, Format, Texture2d, TextureError};
use crate::formulas::color::srgb_to_linear;

impl Texture2d {
    /// A texture of one level, with the image's channels and precision.
    ///
    /// Float images are always linear. A 16-bit sRGB image is decoded here, to 16 linear bits,
    /// since no GPU has that format.
    pub fn from_image(image: &DynamicImage, color_space: ColorSpace) -> Result<Self, TextureError> {
        let (width, height, is_srgb) =
            (image.width(), image.height(), color_space == ColorSpace::Srgb);
        let format = match (image.color(), is_srgb) {
            (ColorType::L8, false) => Format::Gray8,
            (ColorType::L8, true) => Format::Gray8Srgb,
            (ColorType::La8, false) => Format::GrayAlpha8,
            (ColorType::La8, true) => Format::GrayAlpha8Srgb,
            (ColorType::Rgb8, false) => Format::Rgb8,
            (ColorType::Rgb8, true) => Format::Rgb8Srgb,
            (ColorType::Rgba8, false) => Format::Rgba8,
            (ColorType::Rgba8, true) => Format::Rgba8Srgb,
            (ColorType::L16, _) => Format::Gray16,
            (ColorType::La16, _) => Format::GrayAlpha16,
            (ColorType::Rgb16, _) => Format::Rgb16,
            (ColorType::Rgba16, _) => Format::Rgba16,
            (ColorType::Rgb32F, _) => Format::Rgb32Float,
            (ColorType::Rgba32F, _) => Format::Rgba32Float,
            _ => return Self::from_image(&image.to_rgba32f().into(), color_space),
        };
        // An image's buffer may be longer than its pixels.
        let channels = format.channels();
        let bytes =
            &image.as_bytes()[..width as usize * height as usize * format.bytes_per_texel()];
        if !is_srgb || format.bytes_per_texel() != 2 * channels {
            return Self::new(width, height, format, bytes);
        }
        let mut values = vec![0.0; bytes.len() / 2];
        for (index, (value, &code)) in
            values.iter_mut().zip(cast_slice::<_, u16>(bytes)).enumerate()
        {
            let unit = f32::from(code) / 65535.0;
            *value = if format.layout().alpha() == Some(index % channels) {
                unit
            } else {
                srgb_to_linear(unit)
            };
        }
        Self::from_linear(width, height, format, &values)
    }

    /// The linear colours of a level. Panics if there is no such level.
    pub fn to_image(&self, level: u32) -> Rgba32FImage {
        let size = self.level_size(level);
        Rgba32FImage::from_fn(size.x, size.y, |x, y| {
            self.load([x as i32, y as i32], level).to_array().into()
        })
    }
}
