//! Textures from image files, and back. Slices and faces lie one below the other in the image.

use std::error::Error;
use std::path::{Path, PathBuf};

use half::f16;
use image::{DynamicImage, GrayImage, Rgba32FImage, RgbaImage};
use texmath::formulas::cube::cube_to_direction;
use texmath::formulas::spherical::direction_to_uv;
use texmath::glam::{UVec2, UVec3};
use texmath::lanes::Exact;
use texmath::{
    AddressMode, ColorSpace, Container, Format, MipOptions, Sampler, Texture2d, ViewDimension,
};

use super::container::{Reading, decoded_bytes};
use super::decode::{Encoded, color_texels, is_float, is_srgb, linear_format, texels};
use super::format::is_f32;
use super::{ShapeName, Texture, channels, check_format, dimension_name, paint};
use crate::error::{LoadError, require};
use crate::folder::Folder;
use crate::limits::IMAGES;

table! {
    pub struct Image {
        file: PathBuf = PathBuf::new(),
        face_files: Vec<PathBuf> = Vec::new(),
        format: Option<Format> = None,
        #[serde(with = "ShapeName")]
        shape: ViewDimension = ViewDimension::D2,
        slices: Option<u32> = None,
        mip_files: Vec<PathBuf> = Vec::new(),
        color_space: Option<ColorSpace> = None,
        mips: MipOptions = MipOptions::default(),
    }
}

impl Image {
    pub fn dimension(&self) -> ViewDimension {
        if self.face_files.is_empty() { self.shape } else { ViewDimension::Cube }
    }

    pub fn check(&self) -> Result<(), LoadError> {
        let has_slices = matches!(self.dimension(), ViewDimension::D3 | ViewDimension::D2Array);
        let rule = "left out unless the shape is \"3d\" or \"2d-array\"";
        require(self.slices.is_none() || has_slices, "slices", rule)?;
        require(
            self.color_space.is_none() || self.format.is_none(),
            "color_space",
            "left out where there is a `format`",
        )?;
        let is_cutoff = self.mips.keep_coverage.is_none_or(|cutoff| cutoff > 0.0 && cutoff <= 1.0);
        require(is_cutoff, "mips.keep_coverage", "an alpha cutoff, above 0 and at most 1")?;
        require(self.slices != Some(0), "slices", "at least 1")?;
        let faces = if self.file.as_os_str().is_empty() { 6 } else { 0 };
        let rule = "an image with either a `file`, or six `face_files`: +x, -x, +y, -y, +z and -z";
        require(self.face_files.len() == faces, "", rule)?;
        self.format.map_or(Ok(()), check_format)
    }

    pub fn build(&self, folder: Folder) -> Result<Texture, LoadError> {
        let is_linear = self.color_space == Some(ColorSpace::Linear)
            || (self.mips.renormalize && self.color_space.is_none());
        let mut format = FormatChoice { given: self.format, is_linear, found: None };
        let texture = if self.face_files.is_empty() {
            let file =
                folder.load(&self.file, "file", |bytes| match Container::is_container(bytes) {
                    true => self.container(bytes).map(File::Whole),
                    false => level(bytes, &self.file, &mut format, |pixels| self.extent(pixels))
                        .map(File::Level),
                })?;
            match file {
                File::Whole(texture) => texture,
                File::Level(first) => self.with_mip_files(first, folder, format)?,
            }
        } else {
            self.with_mip_files(self.faces(folder, &mut format)?, folder, format)?
        };
        let texture = match texture {
            Texture::D2(_) if self.dimension() == ViewDimension::Cube => {
                cube_of((&texture.decoded()).try_into().expect("it is 2D"))
            }
            texture => texture,
        };
        Ok(texture.with_mipmaps_by(self.mips))
    }

    /// The texture in a KTX2, DDS or Basis file, or its panorama.
    fn container(&self, bytes: &[u8]) -> Result<Texture, Box<dyn Error>> {
        let file = Container::open(bytes)?;
        IMAGES.check(decoded_bytes(&file), bytes.len() as u64)?;
        let (found, size) = (file.dimension(), file.extent());
        let is_panorama =
            (self.shape, found, size.x / 2) == (ViewDimension::Cube, ViewDimension::D2, size.y);
        if found != self.shape && !is_panorama {
            return Err(format!(
                "it holds a {0} texture, so give it `shape = {0:?}`",
                dimension_name(found)
            )
            .into());
        } else if !self.mip_files.is_empty() || self.slices.is_some() {
            return Err(
                "it has its own levels and layers, so leave out `mip_files` and `slices`".into()
            );
        }
        let Self { format, color_space, .. } = *self;
        Reading { format, color_space, is_normal_map: self.mips.renormalize }.texture(&file)
    }

    /// The texture, or the panorama, that starts with this level.
    fn with_mip_files(
        &self,
        (size, first): Level,
        folder: Folder,
        mut format: FormatChoice,
    ) -> Result<Texture, LoadError> {
        let (mut levels, mut last) = (vec![first], size);
        let is_panorama = self.dimension() == ViewDimension::Cube && size.z == 1;
        require(!is_panorama || self.mip_files.is_empty(), "mip_files", "left out for a panorama")?;
        for (index, path) in self.mip_files.iter().enumerate() {
            let (key, half) = (format!("mip_files.{index}"), (last / 2).max(UVec3::ONE));
            let next =
                if self.dimension() == ViewDimension::D3 { half } else { half.with_z(size.z) };
            require(next != last, &key, "left out: the level before it is of one texel")?;
            levels.push(
                folder.load(path, &key, |bytes| level(bytes, path, &mut format, exactly(next)))?.1,
            );
            last = next;
        }
        let levels: Vec<_> = levels.iter().map(Vec::as_slice).collect();
        let shape = if is_panorama { ViewDimension::D2 } else { self.dimension() };
        Texture::from_levels(shape, size, format.found.expect("a level was read"), &levels)
            .map_err(|error| LoadError::new("file", error))
    }

    /// The size of the texture in an image of these `pixels`. A panorama is of one slice.
    fn extent(&self, pixels: UVec2) -> Result<UVec3, String> {
        let UVec2 { x: width, y: height } = pixels;
        let (slices, fits, rule) = match (self.shape, self.slices) {
            (ViewDimension::D1, _) => (1, height == 1, "one row"),
            (ViewDimension::D2, _) => (1, true, ""),
            (ViewDimension::D3 | ViewDimension::D2Array, Some(slices)) => {
                (slices, height % slices == 0, "as many rows for each slice")
            }
            (ViewDimension::D3 | ViewDimension::D2Array, None) => {
                (height / width, height % width == 0, "square slices, one below the other")
            }
            (ViewDimension::CubeArray, _) => (
                height / width,
                height % width == 0 && height / width % 6 == 0,
                "six squares for each cube, one below the other",
            ),
            (ViewDimension::Cube, _) if width / 2 == height => (1, true, ""),
            (ViewDimension::Cube, _) => {
                let rule = "six squares, one below the other, or a panorama twice as wide as high";
                (6, height / 6 == width && height % 6 == 0, rule)
            }
        };
        let size = fits.then(|| UVec3::new(width, height / slices, slices));
        size.ok_or_else(|| format!("must be an image of {rule}, not of {width}x{height} pixels"))
    }

    fn faces(&self, folder: Folder, format: &mut FormatChoice) -> Result<Level, LoadError> {
        let (mut side, mut all) = (None, Vec::new());
        for (index, path) in self.face_files.iter().enumerate() {
            let square = |pixels: UVec2| {
                exactly(UVec3::splat(*side.get_or_insert(pixels.x)).with_z(1))(pixels)
            };
            let face = folder.load(path, &format!("face_files.{index}"), |bytes| {
                level(bytes, path, format, square)
            })?;
            all.extend(face.1);
        }
        Ok((UVec3::splat(side.unwrap_or_default()).with_z(6), all))
    }
}

/// A size and its texels.
type Level = (UVec3, Vec<u8>);

/// What one file holds.
enum File {
    Whole(Texture),
    Level(Level),
}

/// The format that the scene file gives, and the one that the images so far have come out in.
struct FormatChoice {
    given: Option<Format>,
    /// Whether the codes are not sRGB, where no format is given.
    is_linear: bool,
    found: Option<Format>,
}

/// Accepts only an image that holds a texture of this `size`.
fn exactly(size: UVec3) -> impl Fn(UVec2) -> Result<UVec3, String> {
    move |pixels| match UVec2::new(size.x, size.y * size.z) {
        wanted if wanted == pixels => Ok(size),
        wanted => Err(format!("must be an image of {wanted} pixels, not {pixels}")),
    }
}

/// The `extent` of the image in the `bytes` of the file at `path`, and its texels.
fn level(
    bytes: &[u8],
    path: &Path,
    format: &mut FormatChoice,
    extent: impl FnOnce(UVec2) -> Result<UVec3, String>,
) -> Result<Level, Box<dyn Error>> {
    let mut encoded = Encoded::open(bytes, path)?;
    let size = extent(encoded.size())?;
    if size.max_element() > Texture2d::MAX_SIDE {
        encoded = encoded.one_texture()?;
    }
    let is_color = format.given.map_or(!format.is_linear, is_srgb);
    let image = if is_color { encoded.decode_colors()? } else { encoded.decode()? };
    let (made, texels) = match format.given.or(format.is_linear.then(|| linear_format(&image))) {
        Some(given) => (given, texels(image, given)),
        None => color_texels(image),
    };
    if *format.found.get_or_insert(made) != made {
        return Err("it has another bit depth than the first image, so give a `format`".into());
    }
    Ok((size, texels))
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
    /// to the same bytes. Floats need an EXR file, and the rest fit in a PNG. A compressed texture
    /// is [decoded](Self::decoded).
    ///
    /// # Panics
    /// If there is no such level, or if a scene could not have the texture's format.
    pub fn level_image(&self, level: u32) -> DynamicImage {
        if self.format().is_compressed() {
            return self.decoded().level_image(level);
        }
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

/// Texels as RGBA. A grey is repeated, a missing blue is 0, and a missing alpha is `opaque`.
fn spread<T: Copy + Default>(texels: &[T], channels: &[usize], opaque: T) -> Vec<T> {
    let pixels = texels.chunks_exact(channels.len()).flat_map(|texel| {
        let blue = if channels.contains(&1) { T::default() } else { texel[0] };
        let mut rgba = [texel[0], texel[0], blue, opaque];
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
