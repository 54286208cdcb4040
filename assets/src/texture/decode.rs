//! From an image file's bytes to texels. Its size is known, and checked, before it is decoded.

use std::error::Error;
use std::io::Cursor;
use std::path::Path;

use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, Rgb32FImage};
use texmath::formulas::color::{linear_to_srgb, srgb_to_linear};
use texmath::glam::{UVec2, Vec3};
use texmath::{Container, Format, Texture2d};
use tiff::decoder::Decoder as TiffDecoder;
use tiff::tags::{ExtraSamples, Tag};

use super::channels;
use super::container::{Reading, decoded_bytes};
use super::exr::Exr;
use super::format::{f16_rounds, is_f32, to_finite, to_finite_f16};
use crate::limits::IMAGES;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// An image whose header has been read.
pub struct Encoded<'a> {
    decoder: Decoder<'a>,
    stored: u64,
    is_premultiplied: bool,
}

enum Decoder<'a> {
    Container(Container<'a>),
    Exr(Exr<'a>),
    Radiance(HdrDecoder<Cursor<&'a [u8]>>),
    Other(Box<dyn ImageDecoder + 'a>),
}

impl<'a> Encoded<'a> {
    /// The format is told from the bytes, or else from the `path`.
    pub fn open(bytes: &'a [u8], path: &Path) -> Result<Self> {
        if Container::is_container(bytes) {
            let decoder = Decoder::Container(Container::open(bytes)?);
            return Ok(Self { decoder, stored: bytes.len() as u64, is_premultiplied: false });
        }
        let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(path)).ok();
        let Some(format) = format.filter(ImageFormat::reading_enabled) else {
            return Err(
                "it is not a PNG, JPEG, WebP, TIFF, HDR, EXR, TGA, BMP, KTX2, DDS or Basis image"
                    .into(),
            );
        };
        if format == ImageFormat::Jpeg && !has_jpeg_end(bytes) {
            return Err("it is truncated: the JPEG has no end marker".into());
        }
        let decoder = match format {
            ImageFormat::OpenExr => Decoder::Exr(Exr::open(bytes)?),
            ImageFormat::Hdr => Decoder::Radiance(HdrDecoder::new(Cursor::new(bytes))?),
            _ => {
                let (mut reader, mut limits) =
                    (ImageReader::with_format(Cursor::new(bytes), format), Limits::default());
                limits.max_alloc = Some(Texture2d::MAX_BYTES);
                reader.limits(limits);
                Decoder::Other(Box::new(reader.into_decoder()?))
            }
        };
        let is_premultiplied = format == ImageFormat::OpenExr
            || format == ImageFormat::Tiff && has_associated_alpha(bytes)?;
        let encoded = Self { decoder, stored: bytes.len() as u64, is_premultiplied };
        match (encoded.size().min_element(), encoded.decoded_bytes()) {
            (0, _) => Err("it has no pixels".into()),
            (_, bytes) if bytes > Texture2d::MAX_BYTES => {
                Err(encoded.too_large("take under 4 GiB"))
            }
            _ => Ok(encoded),
        }
    }

    pub fn size(&self) -> UVec2 {
        match &self.decoder {
            Decoder::Container(file) => {
                UVec2::new(file.extent().x, file.extent().y * file.extent().z)
            }
            Decoder::Exr(file) => file.size,
            Decoder::Radiance(decoder) => decoder.dimensions().into(),
            Decoder::Other(decoder) => decoder.dimensions().into(),
        }
    }

    fn decoded_bytes(&self) -> u64 {
        match &self.decoder {
            Decoder::Container(file) => decoded_bytes(file),
            Decoder::Exr(file) => file.area.saturating_mul(16),
            Decoder::Radiance(decoder) => decoder.total_bytes(),
            Decoder::Other(decoder) => decoder.total_bytes(),
        }
    }

    /// The file, if it is one that brings its own levels and layers.
    pub fn container(&self) -> Option<&Container<'a>> {
        if let Decoder::Container(file) = &self.decoder { Some(file) } else { None }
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

    /// Its values as they are stored, but for the exposure that a Radiance file has had.
    pub fn decode(self) -> Result<DynamicImage> {
        IMAGES.check(self.decoded_bytes(), self.stored)?;
        Ok(match self.decoder {
            Decoder::Container(file) => Reading::default().image(&file)?,
            Decoder::Exr(file) => file.decode()?.into(),
            Decoder::Radiance(decoder) => radiance(decoder)?.into(),
            Decoder::Other(decoder) => DynamicImage::from_decoder(decoder)?,
        })
    }

    /// As [`decode`](Self::decode), with straight alpha.
    pub fn decode_colors(self) -> Result<DynamicImage> {
        let is_premultiplied = self.is_premultiplied;
        let image = self.decode()?;
        Ok(if is_premultiplied { unpremultiplied(image) } else { image })
    }
}

/// `EXPOSURE` and `COLORCORR` are what the pixels have been multiplied by.
fn radiance(decoder: HdrDecoder<Cursor<&[u8]>>) -> Result<Rgb32FImage> {
    let header = decoder.metadata();
    let applied =
        header.color_correction.map_or(Vec3::ONE, Vec3::from) * header.exposure.unwrap_or(1.0);
    let mut image = DynamicImage::from_decoder(decoder)?.into_rgb32f();
    // Some writers put 0 for "none".
    if applied != Vec3::ONE && applied.is_finite() && applied.min_element() > 0.0 {
        image.pixels_mut().for_each(|pixel| pixel.0 = (Vec3::from(pixel.0) / applied).into());
    }
    Ok(image)
}

/// Whether a TIFF file's alpha is premultiplied, as Photoshop saves it.
fn has_associated_alpha(bytes: &[u8]) -> Result<bool> {
    let samples =
        TiffDecoder::new(Cursor::new(bytes))?.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?;
    Ok(samples.unwrap_or_default().first() == Some(&ExtraSamples::AssociatedAlpha.to_u16()))
}

/// At the same bit depth. A pixel with no alpha keeps its colour.
fn unpremultiplied(image: DynamicImage) -> DynamicImage {
    let bytes_per_channel = image.color().bytes_per_pixel() / image.color().channel_count();
    let mut floats = image.into_rgba32f();
    for [color @ .., alpha] in
        floats.pixels_mut().map(|pixel| &mut pixel.0).filter(|it| it[3] > 0.0)
    {
        color.iter_mut().for_each(|value| *value /= *alpha);
    }
    match (DynamicImage::from(floats), bytes_per_channel) {
        (image, 1) => image.into_rgba8().into(),
        (image, 2) => image.into_rgba16().into(),
        (image, _) => image,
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

pub fn is_srgb(format: Format) -> bool {
    use Format::{Gray8Srgb, GrayAlpha8Srgb, Rgb8Srgb, Rgba8Srgb};
    matches!(format, Gray8Srgb | GrayAlpha8Srgb | Rgb8Srgb | Rgba8Srgb)
}

fn holds_floats(image: &DynamicImage) -> bool {
    matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_))
}

/// Whether `image` is one channel of floats that f16 would round. Such an image is data, such as depth,
/// whose low bits count. In a colour they cannot be seen.
fn needs_f32(image: &DynamicImage) -> bool {
    let Some(floats) = image.as_flat_samples_f32() else { return false };
    let mut pixels = floats.samples.chunks_exact(image.color().channel_count().into());
    let is_grey = |pixel: &[f32]| pixel[1..3].iter().all(|it| it.to_bits() == pixel[0].to_bits());
    pixels.clone().all(is_grey) && pixels.any(|pixel| f16_rounds(pixel[0]))
}

/// A format that holds the values of `image` as they are.
pub fn linear_format(image: &DynamicImage) -> Format {
    match image.color().bytes_per_pixel() / image.color().channel_count() {
        1 => Format::Rgba8,
        _ if needs_f32(image) => Format::Rgba32Float,
        _ => Format::Rgba16Float,
    }
}

/// A format that holds the colours of `image`, and its texels in that. Integers are taken as sRGB.
pub fn color_texels(image: DynamicImage) -> (Format, Vec<u8>) {
    let (format, image) = match linear_format(&image) {
        Format::Rgba8 => (Format::Rgba8Srgb, image),
        format if holds_floats(&image) => (format, image),
        format => (format, recolor(image, srgb_to_linear)),
    };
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
        (image, _) if is_f32(format) => {
            pick(&image.into_rgba32f(), picked, |value| to_finite(value).to_ne_bytes())
                .into_flattened()
        }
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

fn pick<T: Copy, U>(rgba: &[T], channels: &[usize], convert: impl Fn(T) -> U) -> Vec<U> {
    let mut picked = Vec::with_capacity(rgba.len() / 4 * channels.len());
    for texel in rgba.chunks_exact(4) {
        picked.extend(channels.iter().map(|&channel| convert(texel[channel])));
    }
    picked
}
