//! From an image file's bytes to texels. Its size is known, and checked, before it is decoded.

use std::error::Error;
use std::io::Cursor;
use std::path::Path;

use half::f16;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use texmath::formulas::color::{linear_to_srgb, srgb_to_linear};
use texmath::glam::UVec2;
use texmath::{Format, Texture2d};

use super::channels;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// An image whose header has been read.
pub struct Encoded<'a>(Box<dyn ImageDecoder + 'a>);

impl<'a> Encoded<'a> {
    /// The format is told from the bytes, or else from the `path`.
    pub fn open(bytes: &'a [u8], path: &Path) -> Result<Self> {
        let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(path)).ok();
        let Some(format) = format.filter(ImageFormat::reading_enabled) else {
            return Err("it is not a PNG, JPEG, HDR, EXR, TGA or BMP image".into());
        };
        if format == ImageFormat::Jpeg && !has_jpeg_end(bytes) {
            return Err("it is truncated: the JPEG has no end marker".into());
        }
        let (mut reader, mut limits) =
            (ImageReader::with_format(Cursor::new(bytes), format), Limits::default());
        limits.max_alloc = Some(Texture2d::MAX_BYTES);
        reader.limits(limits);
        let encoded = Self(Box::new(reader.into_decoder()?));
        match (encoded.size().min_element(), encoded.0.total_bytes()) {
            (0, _) => Err("it has no pixels".into()),
            (_, bytes) if bytes > Texture2d::MAX_BYTES => {
                Err(encoded.too_large("take under 4 GiB"))
            }
            _ => Ok(encoded),
        }
    }

    pub fn size(&self) -> UVec2 {
        self.0.dimensions().into()
    }

    /// Fails if it is too large to be a 2D texture.
    pub fn one_texture(self) -> Result<Self> {
        match self.size().max_element() > Texture2d::MAX_SIDE {
            true => Err(self.too_large(&format!("have sides of at most {}", Texture2d::MAX_SIDE))),
            false => Ok(self),
        }
    }

    fn too_large(&self, rule: &str) -> Box<dyn Error> {
        format!("it has {}x{} pixels, but an image must {rule}", self.size().x, self.size().y)
            .into()
    }

    pub fn decode(self) -> Result<DynamicImage> {
        Ok(DynamicImage::from_decoder(self.0)?)
    }
}

/// Whether an end marker follows the first scan. The decoder would paint what is missing grey.
fn has_jpeg_end(mut rest: &[u8]) -> bool {
    // Segments are stepped over, since one may hold a whole thumbnail.
    rest = rest.get(2..).unwrap_or_default();
    while let &[0xff, marker, high, low, ..] = rest
        && marker != 0xda
    {
        let length =
            if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.array_windows().rev().any(|pair| *pair == [0xff, 0xd9])
}

pub fn is_float(format: Format) -> bool {
    format.bytes_per_texel() > format.channels()
}

fn is_srgb(format: Format) -> bool {
    use Format::{Gray8Srgb, GrayAlpha8Srgb, Rgb8Srgb, Rgba8Srgb};
    matches!(format, Gray8Srgb | GrayAlpha8Srgb | Rgb8Srgb | Rgba8Srgb)
}

fn holds_floats(image: &DynamicImage) -> bool {
    matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_))
}

/// A format that holds the colours of `image`, and its texels in that. Integers are taken as sRGB.
pub fn color_texels(image: DynamicImage) -> (Format, Vec<u8>) {
    let is_deep = image.color().bytes_per_pixel() > image.color().channel_count();
    let format = if is_deep { Format::Rgba16Float } else { Format::Rgba8Srgb };
    let image =
        if is_deep && !holds_floats(&image) { recolor(image, srgb_to_linear) } else { image };
    (format, texels(image, format))
}

/// The codes of `image` as they are, in `format`. Floats are linear, so an sRGB format encodes them.
pub fn texels(mut image: DynamicImage, format: Format) -> Vec<u8> {
    if holds_floats(&image) && is_srgb(format) {
        image = recolor(image, linear_to_srgb);
    }
    // An image with no alpha is a mask, and its grey is the alpha.
    let is_mask = format == Format::Alpha8 && !image.color().has_alpha();
    let picked = if is_mask { &[0] } else { channels(format).expect("the format was checked") };
    match (image, picked) {
        (image, _) if is_float(format) => {
            pick(&image.into_rgba32f(), picked, |value| to_finite_f16(value).to_ne_bytes())
                .into_flattened()
        }
        (DynamicImage::ImageLuma8(grey), [0]) => grey.into_raw(),
        (image, [_, _, _, _]) => image.into_rgba8().into_raw(),
        (image, _) => pick(&image.into_rgba8(), picked, |code| code),
    }
}

fn recolor(image: DynamicImage, change: impl Fn(f32) -> f32) -> DynamicImage {
    let mut image = image.into_rgba32f();
    for pixel in image.pixels_mut() {
        pixel.0[..3].iter_mut().for_each(|value| *value = change(*value));
    }
    image.into()
}

/// Filtering would spread an infinity or a NaN, in a way that WebGPU leaves undefined.
pub fn to_finite_f16(value: f32) -> f16 {
    if value.is_nan() { f16::ZERO } else { f16::from_f32(value).clamp(f16::MIN, f16::MAX) }
}

fn pick<T: Copy, U>(rgba: &[T], channels: &[usize], convert: impl Fn(T) -> U) -> Vec<U> {
    let mut picked = Vec::with_capacity(rgba.len() / 4 * channels.len());
    for texel in rgba.chunks_exact(4) {
        picked.extend(channels.iter().map(|&channel| convert(texel[channel])));
    }
    picked
}
