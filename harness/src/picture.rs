//! Frames as image files.

use std::io::Cursor;
use std::path::Path;

use cpuraster::{Frame, FrameSizeError};
use image::{ColorType, ExtendedColorType, ImageError, ImageFormat, ImageReader};
use texmath::formulas::color::{pack_srgba8, unpack_srgba8};
use texmath::glam::Vec4;
use texmath::lanes::Int1;

/// Why a picture could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    /// The file could not be opened, decoded or encoded.
    #[error(transparent)]
    Image(#[from] ImageError),
    /// The picture is too large for a frame.
    #[error(transparent)]
    Size(#[from] FrameSizeError),
    /// The name does not say which format to write.
    #[error("the name must end in .png or .exr")]
    Extension,
}

/// A format that frames are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// The frame's own sRGB bytes.
    Png,
    /// Those bytes, decoded to linear floats.
    Exr,
}

impl Encoding {
    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self, PictureError> {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => Ok(Self::Png),
            Ok(ImageFormat::OpenExr) => Ok(Self::Exr),
            _ => Err(PictureError::Extension),
        }
    }

    /// The bytes of the file.
    pub fn encode(self, frame: &Frame) -> Result<Vec<u8>, PictureError> {
        let (mut file, size) = (Cursor::new(Vec::new()), frame.size());
        let mut write = |bytes, color, format| {
            image::write_buffer_with_format(&mut file, bytes, size.x, size.y, color, format)
        };
        match self {
            Self::Png => write(frame.bytes(), ExtendedColorType::Rgba8, ImageFormat::Png)?,
            Self::Exr => {
                let linear =
                    |&pixel| Vec4::from(unpack_srgba8::<f32>(Int1(i32::from_le_bytes(pixel))));
                let pixels: Vec<_> = frame.pixels().iter().map(linear).collect();
                write(
                    bytemuck::cast_slice(&pixels),
                    ExtendedColorType::Rgba32F,
                    ImageFormat::OpenExr,
                )?;
            }
        }
        Ok(file.into_inner())
    }
}

/// Reads a picture. Floats are taken as linear, and whole numbers as sRGB.
pub fn read(path: &Path) -> Result<Frame, PictureError> {
    let image = ImageReader::open(path)
        .and_then(ImageReader::with_guessed_format)
        .map_err(ImageError::from)?
        .decode()?;
    let mut frame = Frame::new(image.width(), image.height())?;
    if matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F) {
        for (pixel, linear) in frame.pixels_mut().iter_mut().zip(image.into_rgba32f().pixels()) {
            *pixel = pack_srgba8::<f32>(Vec4::from(linear.0).into()).0.to_le_bytes();
        }
    } else {
        frame.pixels_mut().as_flattened_mut().copy_from_slice(&image.into_rgba8());
    }
    Ok(frame)
}
