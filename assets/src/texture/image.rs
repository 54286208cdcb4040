//! Textures from image files, and back. Slices and faces lie one below the other in the image.

use std::path::{Path, PathBuf};

use half::f16;
use image::{DynamicImage, GrayImage, Rgba32FImage, RgbaImage};
use texmath::glam::{UVec2, UVec3};
use texmath::{Format, Shape};

use super::{ShapeName, Texture};
use crate::error::{Problem, require};
use crate::file::Folder;

/// Which of red, green, blue and alpha the channels of `format` hold, if every GPU can filter it.
pub fn channels(format: Format) -> Option<&'static [usize]> {
    Some(match format {
        Format::R8 | Format::Gray8 | Format::Gray8Srgb | Format::R16Float => &[0],
        Format::Rg8 | Format::Rg16Float => &[0, 1],
        Format::Rgb8 | Format::Rgb8Srgb => &[0, 1, 2],
        Format::Rgba8 | Format::Rgba8Srgb | Format::Rgba16Float => &[0, 1, 2, 3],
        Format::GrayAlpha8 | Format::GrayAlpha8Srgb => &[0, 3],
        Format::Alpha8 => &[3],
        _ => return None,
    })
}

pub fn check_format(format: Format) -> Result<(), Problem> {
    require(
        channels(format).is_some(),
        "format",
        "one of 8 bits or of 16-bit floats, which every GPU can filter",
    )
}

fn is_float(format: Format) -> bool {
    format.bytes_per_texel() > format.channels()
}

table! {
    pub struct Image {
        file: PathBuf = PathBuf::new(),
        format: Format = Format::Rgba8Srgb,
        #[serde(with = "ShapeName")]
        shape: Shape = Shape::D2,
        slices: Option<u32> = None,
        mip_files: Vec<PathBuf> = Vec::new(),
    }
}

impl Image {
    pub fn check(&self) -> Result<(), Problem> {
        require(
            self.slices.is_none() || self.shape == Shape::D3,
            "slices",
            "left out unless the shape is \"3d\"",
        )?;
        require(self.slices != Some(0), "slices", "at least 1")?;
        check_format(self.format)
    }

    pub fn build(&self, folder: Folder) -> Result<Texture, Problem> {
        let (pixels, first) = self.level(&self.file, "file", folder)?;
        let size = self.extent(pixels)?;
        let (mut levels, mut last) = (vec![first], size);
        for (index, path) in self.mip_files.iter().enumerate() {
            let (key, half) = (format!("mip_files.{index}"), (last / 2).max(UVec3::ONE));
            let next = if self.shape == Shape::Cube { half.with_z(6) } else { half };
            require(next != last, &key, "left out: the level before it is of one texel")?;
            let (pixels, bytes) = self.level(path, &key, folder)?;
            let wanted = UVec2::new(next.x, next.y * next.z);
            require(
                pixels == wanted,
                &key,
                format_args!("an image of {wanted} pixels, not {pixels}"),
            )?;
            levels.push(bytes);
            last = next;
        }
        let levels: Vec<_> = levels.iter().map(Vec::as_slice).collect();
        Texture::from_levels(self.shape, size, self.format, &levels)
            .map_err(|error| Problem::new("file", error))
    }

    /// The size of the texture in an image of these `pixels`.
    fn extent(&self, pixels: UVec2) -> Result<UVec3, Problem> {
        let UVec2 { x: width, y: height } = pixels;
        let (slices, fits, rule) = match (self.shape, self.slices) {
            (Shape::D1, _) => (1, height == 1, "one row"),
            (Shape::D2, _) => (1, true, ""),
            (Shape::D3, Some(slices)) => {
                (slices, height % slices == 0, "as many rows for each slice")
            }
            (Shape::D3, None) => {
                (height / width, height % width == 0, "square slices, one below the other")
            }
            (Shape::Cube, _) => {
                (6, height / 6 == width && height % 6 == 0, "six squares, one below the other")
            }
        };
        require(fits, "file", format_args!("an image of {rule}, not of {width}x{height} pixels"))?;
        Ok(UVec3::new(width, height / slices, slices))
    }

    /// The size of the image at `path`, and its texels.
    fn level(&self, path: &Path, key: &str, folder: Folder) -> Result<(UVec2, Vec<u8>), Problem> {
        let image = load(path, key, folder)?;
        let size = UVec2::new(image.width(), image.height());
        // An image with no alpha is a mask, and its grey is the alpha.
        let is_mask = self.format == Format::Alpha8 && !image.color().has_alpha();
        let picked =
            if is_mask { &[0] } else { channels(self.format).expect("the format was checked") };
        let bytes = match (image, picked) {
            (image, _) if is_float(self.format) => {
                let values = pick(&image.into_rgba32f(), picked);
                values.into_iter().flat_map(|value| to_finite_f16(value).to_ne_bytes()).collect()
            }
            (DynamicImage::ImageLuma8(grey), [0]) => grey.into_raw(),
            (image, [_, _, _, _]) => image.into_rgba8().into_raw(),
            (image, _) => pick(&image.into_rgba8(), picked),
        };
        Ok((size, bytes))
    }
}

/// Filtering would spread an infinity or a NaN, and no two GPUs alike.
fn to_finite_f16(value: f32) -> f16 {
    if value.is_nan() { f16::ZERO } else { f16::from_f32(value).clamp(f16::MIN, f16::MAX) }
}

fn pick<T: Copy>(rgba: &[T], channels: &[usize]) -> Vec<T> {
    rgba.chunks_exact(4).flat_map(|texel| channels.iter().map(|&channel| texel[channel])).collect()
}

fn load(path: &Path, key: &str, folder: Folder) -> Result<DynamicImage, Problem> {
    let image = folder.load(path, key, |bytes| Ok(image::load_from_memory(bytes)?))?;
    require(image.width() > 0 && image.height() > 0, key, "an image with some pixels")?;
    Ok(image)
}

impl Texture {
    /// A level as an image that a texture of type `image`, with this one's format and shape, loads
    /// to the same bytes. Floats need an EXR file, and the rest fit in a PNG.
    ///
    /// # Panics
    /// If there is no such level, or if a scene could not have the texture's format.
    pub fn level_image(&self, level: u32) -> DynamicImage {
        let (size, bytes) = (self.level_extent(level), self.level_bytes(level));
        let (width, height) = (size.x, size.y * size.z);
        let picked = channels(self.format()).expect("a format of a scene");
        let image = if is_float(self.format()) {
            let values: Vec<_> =
                bytes.as_chunks().0.iter().map(|&half| f16::from_ne_bytes(half).to_f32()).collect();
            Rgba32FImage::from_raw(width, height, spread(&values, picked, 1.0))
                .map(DynamicImage::from)
        } else if picked.len() == 1 {
            GrayImage::from_raw(width, height, bytes).map(DynamicImage::from)
        } else {
            RgbaImage::from_raw(width, height, spread(&bytes, picked, u8::MAX))
                .map(DynamicImage::from)
        };
        image.expect("there is a pixel for each texel")
    }
}

/// The inverse of [`pick`]. Missing colours repeat the first, and a missing alpha is `opaque`.
fn spread<T: Copy>(texels: &[T], channels: &[usize], opaque: T) -> Vec<T> {
    let pixels = texels.chunks_exact(channels.len()).flat_map(|texel| {
        let mut rgba = [texel[0], texel[0], texel[0], opaque];
        channels.iter().zip(texel).for_each(|(&channel, &value)| rgba[channel] = value);
        rgba
    });
    pixels.collect()
}

table! {
    /// The grey of an image as f16 heights, from 0 at `sea_level` and below to 1 at white.
    pub struct Heights {
        file: PathBuf = PathBuf::new(),
        sea_level: f32 = 0.0,
    }
}

impl Heights {
    pub fn check(&self) -> Result<(), Problem> {
        require((0.0..1.0).contains(&self.sea_level), "sea_level", "at least 0 and below 1")
    }

    pub fn build(&self, folder: Folder) -> Result<Texture, Problem> {
        let (image, sea) = (load(&self.file, "file", folder)?.into_luma16(), self.sea_level);
        let above_sea = |&code: &u16| (f32::from(code) / 65535.0 - sea).max(0.0) / (1.0 - sea);
        let heights: Vec<_> = image.iter().map(above_sea).collect();
        let size = UVec3::new(image.width(), image.height(), 1);
        Texture::from_linear(Shape::D2, size, Format::R16Float, &heights)
            .map_err(|error| Problem::new("file", error))
    }
}
