//! Frames as image files.

use std::io::Cursor;
use std::path::Path;

use cpuraster::{Frame, FrameFormat, FrameSizeError};
use image::ExtendedColorType::{Rgba8, Rgba32F};
use image::codecs::{openexr::OpenExrEncoder, png::PngEncoder, tga::TgaDecoder};
use image::{ColorType, DynamicImage, ImageDecoder, ImageEncoder, ImageError, ImageFormat};
use texmath::glam::{UVec2, Vec4};

use super::file::{OutputError, OutputFile};

/// Why a picture could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    /// The file could not be opened, decoded or encoded.
    #[error(transparent)]
    Image(#[from] ImageError),
    /// The picture is too large for a frame.
    #[error(transparent)]
    Size(#[from] FrameSizeError),
    /// This pixel is NaN. A frame would store that as 0, which might pass.
    #[error("its pixel ({}, {}) is not a number", .0.x, .0.y)]
    NotANumber(UVec2),
    /// Blending and resolving give other values in a float target, so the two cannot be compared.
    #[error(
        "it holds whole numbers, but the scene has an f16 target. Give an EXR, or, if it was drawn in 8 bits, add --set target.float16=false"
    )]
    NotFloats,
    /// The picture's size, and the one that it should have.
    #[error("it is {}x{}, not {}x{}", .0.x, .0.y, .1.x, .1.y)]
    OtherSize(UVec2, UVec2),
}

/// A format that frames are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// 8-bit sRGB.
    Png,
    /// Linear floats.
    Exr,
}

impl FileFormat {
    /// The format that loses nothing of `frame`.
    pub fn exact(frame: &Frame) -> Self {
        if frame.format() == FrameFormat::Srgb8 { Self::Png } else { Self::Exr }
    }

    /// The file name extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Exr => "exr",
        }
    }

    /// The bytes of the file.
    pub fn encode(self, frame: &Frame) -> Result<Vec<u8>, PictureError> {
        match self {
            Self::Png => self.encode_bytes(frame.size(), frame.to_srgb8().bytes()),
            Self::Exr => {
                let pixels: Vec<_> = frame.coordinates().map(|pixel| frame.color(pixel)).collect();
                self.encode_bytes(frame.size(), bytemuck::cast_slice(&pixels))
            }
        }
    }

    /// The file of RGBA pixels, which are bytes for a PNG and `f32` for an EXR.
    pub fn encode_bytes(self, size: UVec2, pixels: &[u8]) -> Result<Vec<u8>, PictureError> {
        let mut file = Cursor::new(Vec::new());
        let UVec2 { x, y } = size;
        match self {
            Self::Png => PngEncoder::new(&mut file).write_image(pixels, x, y, Rgba8)?,
            Self::Exr => OpenExrEncoder::new(&mut file).write_image(pixels, x, y, Rgba32F)?,
        }
        Ok(file.into_inner())
    }
}

/// Writes `frame` in its [exact](FileFormat::exact) format.
pub fn write_exact(output: &OutputFile, frame: &Frame) -> Result<(), OutputError> {
    let file = FileFormat::exact(frame).encode(frame).map_err(std::io::Error::other);
    output.write(&file.map_err(OutputError::at(output.path()))?)
}

/// `frame`, unless it should have another size.
pub fn of_size(frame: Frame, wanted: Option<UVec2>) -> Result<Frame, PictureError> {
    match wanted {
        Some(size) if size != frame.size() => Err(PictureError::OtherSize(frame.size(), size)),
        _ => Ok(frame),
    }
}

/// Reads a picture that was drawn in a `target` of some format. Whole numbers are taken as 8-bit sRGB,
/// which only such a target gives. Floats are taken as linear, and are rounded to the target's format.
pub fn read(path: &Path, target: FrameFormat) -> Result<Frame, PictureError> {
    // Opening a pipe would wait for ever.
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        return Err(ImageError::from(std::io::Error::other("it is not a regular file")).into());
    }
    let image = decode(path)?;
    let (width, height) = (image.width(), image.height());
    if !matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F) {
        if target != FrameFormat::Srgb8 {
            return Err(PictureError::NotFloats);
        }
        let mut frame = Frame::new(width, height)?;
        frame.bytes_mut().copy_from_slice(&image.into_rgba8());
        return Ok(frame);
    }
    let mut frame = Frame::with_format(width, height, target)?;
    for (pixel, linear) in frame.coordinates().zip(image.into_rgba32f().pixels()) {
        let color = Some(Vec4::from(linear.0)).filter(|color| !color.is_nan());
        frame.set_color(pixel, color.ok_or(PictureError::NotANumber(pixel))?);
    }
    Ok(frame)
}

/// `load_from_memory` is not generic, so this crate compiles no copy of every decoder, as it would
/// for `ImageReader`.
fn decode(path: &Path) -> Result<DynamicImage, ImageError> {
    let bytes = std::fs::read(path)?;
    // TGA has no signature, so only the name tells it.
    match (image::guess_format(&bytes), ImageFormat::from_path(path)) {
        (Err(_), Ok(ImageFormat::Tga)) => {
            let decoder = TgaDecoder::new(Cursor::new(bytes))?;
            image::Limits::default().reserve(decoder.total_bytes())?;
            DynamicImage::from_decoder(decoder)
        }
        _ => image::load_from_memory(&bytes),
    }
}
