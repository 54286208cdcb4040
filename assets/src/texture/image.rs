//! Textures from image files, and back. Slices and faces lie one below the other in the image.

use std::path::{Path, PathBuf};

use half::f16;
use image::{DynamicImage, GrayImage, Rgba32FImage, RgbaImage};
use texmath::formulas::cube::cube_to_direction;
use texmath::formulas::spherical::direction_to_uv;
use texmath::glam::{UVec2, UVec3};
use texmath::lanes::Exact;
use texmath::{AddressMode, Format, Sampler, Texture2d, ViewDimension};

use super::decode::{Encoded, color_texels, is_f32, is_float, is_srgb, texels};
use super::{ShapeName, Texture, channels, check_format, paint};
use crate::error::{LoadError, require};
use crate::folder::Folder;

table! {
    pub struct Image {
        file: PathBuf = PathBuf::new(),
        face_files: Vec<PathBuf> = Vec::new(),
        format: Option<Format> = None,
        #[serde(with = "ShapeName")]
        shape: ViewDimension = ViewDimension::D2,
        slices: Option<u32> = None,
        mip_files: Vec<PathBuf> = Vec::new(),
    }
}

impl Image {
    pub fn dimension(&self) -> ViewDimension {
        if self.face_files.is_empty() { self.shape } else { ViewDimension::Cube }
    }

    pub fn check(&self) -> Result<(), LoadError> {
        let rule = "left out unless the shape is \"3d\"";
        require(self.slices.is_none() || self.dimension() == ViewDimension::D3, "slices", rule)?;
        require(self.slices != Some(0), "slices", "at least 1")?;
        let faces = if self.file.as_os_str().is_empty() { 6 } else { 0 };
        let rule = "an image with either a `file`, or six `face_files`: +x, -x, +y, -y, +z and -z";
        require(self.face_files.len() == faces, "", rule)?;
        self.format.map_or(Ok(()), check_format)
    }

    pub fn build(&self, folder: Folder) -> Result<Texture, LoadError> {
        let mut format = FormatChoice { given: self.format, found: None };
        let (size, first) = match self.face_files.is_empty() {
            true => level(&self.file, "file", folder, &mut format, |pixels| self.extent(pixels))?,
            false => self.faces(folder, &mut format)?,
        };
        let (mut levels, mut last) = (vec![first], size);
        let is_panorama = self.dimension() == ViewDimension::Cube && size.z == 1;
        require(!is_panorama || self.mip_files.is_empty(), "mip_files", "left out for a panorama")?;
        for (index, path) in self.mip_files.iter().enumerate() {
            let (key, half) = (format!("mip_files.{index}"), (last / 2).max(UVec3::ONE));
            let next = if self.dimension() == ViewDimension::Cube { half.with_z(6) } else { half };
            require(next != last, &key, "left out: the level before it is of one texel")?;
            levels.push(level(path, &key, folder, &mut format, exactly(next))?.1);
            last = next;
        }
        let levels: Vec<_> = levels.iter().map(Vec::as_slice).collect();
        let shape = if is_panorama { ViewDimension::D2 } else { self.dimension() };
        let texture =
            Texture::from_levels(shape, size, format.found.expect("a level was read"), &levels);
        Ok(match texture.map_err(|error| LoadError::new("file", error))? {
            Texture::D2(panorama) if is_panorama => cube_of(&panorama),
            texture => texture,
        })
    }

    /// The size of the texture in an image of these `pixels`. A panorama is of one slice.
    fn extent(&self, pixels: UVec2) -> Result<UVec3, String> {
        let UVec2 { x: width, y: height } = pixels;
        let (slices, fits, rule) = match (self.shape, self.slices) {
            (ViewDimension::D1, _) => (1, height == 1, "one row"),
            (ViewDimension::D2, _) => (1, true, ""),
            (ViewDimension::D3, Some(slices)) => {
                (slices, height % slices == 0, "as many rows for each slice")
            }
            (ViewDimension::D3, None) => {
                (height / width, height % width == 0, "square slices, one below the other")
            }
            (ViewDimension::Cube, _) if width / 2 == height => (1, true, ""),
            (ViewDimension::Cube, _) => {
                let rule = "six squares, one below the other, or a panorama twice as wide as high";
                (6, height / 6 == width && height % 6 == 0, rule)
            }
        };
        let size = fits.then(|| UVec3::new(width, height / slices, slices));
        size.ok_or_else(|| format!("must be an image of {rule}, not of {width}x{height} pixels"))
    }

    fn faces(
        &self,
        folder: Folder,
        format: &mut FormatChoice,
    ) -> Result<(UVec3, Vec<u8>), LoadError> {
        let (mut side, mut all) = (None, Vec::new());
        for (index, path) in self.face_files.iter().enumerate() {
            let square = |pixels: UVec2| {
                exactly(UVec3::splat(*side.get_or_insert(pixels.x)).with_z(1))(pixels)
            };
            all.extend(level(path, &format!("face_files.{index}"), folder, format, square)?.1);
        }
        Ok((UVec3::splat(side.unwrap_or_default()).with_z(6), all))
    }
}

/// The format that the scene file gives, and the one that the images so far have come out in.
struct FormatChoice {
    given: Option<Format>,
    found: Option<Format>,
}

/// Accepts only an image that holds a texture of this `size`.
fn exactly(size: UVec3) -> impl Fn(UVec2) -> Result<UVec3, String> {
    move |pixels| match UVec2::new(size.x, size.y * size.z) {
        wanted if wanted == pixels => Ok(size),
        wanted => Err(format!("must be an image of {wanted} pixels, not {pixels}")),
    }
}

/// The `extent` of the image at `path`, and its texels.
fn level(
    path: &Path,
    key: &str,
    folder: Folder,
    format: &mut FormatChoice,
    extent: impl FnOnce(UVec2) -> Result<UVec3, String>,
) -> Result<(UVec3, Vec<u8>), LoadError> {
    folder.load(path, key, |bytes| {
        let mut encoded = Encoded::open(bytes, path)?;
        let size = extent(encoded.size())?;
        if size.max_element() > Texture2d::MAX_SIDE {
            encoded = encoded.one_texture()?;
        }
        let (made, texels) = match format.given {
            Some(given) if is_srgb(given) => (given, texels(encoded.decode_colors()?, given)),
            Some(given) => (given, texels(encoded.decode()?, given)),
            None => color_texels(encoded.decode_colors()?),
        };
        if *format.found.get_or_insert(made) != made {
            return Err("it has another bit depth than the first image, so give a `format`".into());
        }
        Ok((size, texels))
    })
}

/// The cube map that a sky shows as it does `panorama`.
fn cube_of(panorama: &Texture2d) -> Texture {
    let sampler = Sampler { address_v: AddressMode::Clamp, ..Sampler::TRILINEAR_REPEAT };
    let size = UVec3::splat(panorama.size().x.div_ceil(4)).with_z(6);
    paint(ViewDimension::Cube, size, panorama.format(), |place| {
        let direction = cube_to_direction(place.with_z((place.z * 6.0).floor()).into());
        panorama.sample_lanes(&sampler, direction_to_uv(&mut Exact, direction), 0.0).into()
    })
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
            let values: Vec<_> = match is_f32(self.format()) {
                true => bytemuck::pod_collect_to_vec(&bytes),
                false => bytes
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&half| f16::from_ne_bytes(half).to_f32())
                    .collect(),
            };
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

/// Texels as RGBA. Missing colours repeat the first, and a missing alpha is `opaque`.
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
    pub fn check(&self) -> Result<(), LoadError> {
        require((0.0..1.0).contains(&self.sea_level), "sea_level", "at least 0 and below 1")
    }

    pub fn build(&self, folder: Folder) -> Result<Texture, LoadError> {
        let decode = |bytes: &[u8]| Encoded::open(bytes, &self.file)?.one_texture()?.decode();
        let (image, sea) = (folder.load(&self.file, "file", decode)?.into_luma16(), self.sea_level);
        let above_sea = |&code: &u16| (f32::from(code) / 65535.0 - sea).max(0.0) / (1.0 - sea);
        let heights: Vec<_> = image.iter().map(above_sea).collect();
        let size = UVec3::new(image.width(), image.height(), 1);
        Texture::from_linear(ViewDimension::D2, size, Format::R16Float, &heights)
            .map_err(|error| LoadError::new("file", error))
    }
}
