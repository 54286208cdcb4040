//! From one of a model's images to a texture with its mip levels.

use std::borrow::Cow;
use std::error::Error;
use std::path::PathBuf;

use image::DynamicImage;
use texmath::{Format, MipOptions, ViewDimension};

use super::texels::{Channel, Remap, Transparency, is_grey};
use crate::Texture;
use crate::error::LoadError;
use crate::generate::Normals;
use crate::texture::{Encoded, Reading, texels};

/// An image file of a model.
pub struct ImageFile<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// Its path, or nothing if it is embedded.
    pub path: PathBuf,
    /// Where the model names it.
    pub place: String,
    pub remap: Remap,
}

/// What is made of an image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    /// Colours, whose alpha is no opacity.
    Color,
    /// Colours that are blended by their alpha.
    Blended,
    /// Colours that are cut out at an alpha, which has these bits as an `f32`.
    Cutout(u32),
    /// Colours whose alpha is drawn as suits it.
    Diffuse,
    /// An alpha alone, which is drawn as suits it.
    Opacity,
    Data,
    /// Heights if it is grey, and otherwise normals. MTL files write both alike.
    Bump,
}

impl Usage {
    fn format(self) -> Format {
        match self {
            Self::Color | Self::Blended | Self::Cutout(_) | Self::Diffuse => Format::Rgba8Srgb,
            Self::Opacity => Format::Alpha8,
            Self::Data | Self::Bump => Format::Rgba8,
        }
    }

    /// Plain averages would tint edges with the colour of clear texels, and thin out a cut-out until it is gone.
    fn mip_options(self, found: Transparency) -> MipOptions {
        match (self, found) {
            (Self::Cutout(bits), _) => MipOptions::cut_out(f32::from_bits(bits)),
            (_, Transparency::Cutout) => MipOptions::cut_out(Transparency::CUTOFF),
            (Self::Blended, _) | (_, Transparency::Windowed | Transparency::Translucent) => {
                MipOptions { weight_by_alpha: true, ..MipOptions::default() }
            }
            (_, Transparency::Opaque) => MipOptions::default(),
        }
    }
}

impl ImageFile<'_> {
    /// From its header alone.
    pub fn texel_count(&self) -> Result<u64, LoadError> {
        let size = self.open().map_err(|error| self.problem(error))?.size();
        Ok(u64::from(size.x) * u64::from(size.y))
    }

    /// With its transparency, if the usage leaves that to the image.
    pub fn texture(&self, usage: Usage) -> Result<(Texture, Transparency), LoadError> {
        let (texture, transparency) = self.decode(usage).map_err(|error| self.problem(error))?;
        Ok((texture.with_mipmaps_by(usage.mip_options(transparency)), transparency))
    }

    fn problem(&self, error: Box<dyn Error>) -> LoadError {
        match self.path.as_os_str().is_empty() {
            true => LoadError::new("", format_args!("{}: {error}", self.place)),
            false => {
                LoadError::new("", format!("{}: {}: {error}", self.place, self.path.display()))
            }
        }
    }

    fn open(&self) -> Result<Encoded<'_>, Box<dyn Error>> {
        let encoded = Encoded::open(&self.bytes, &self.path)?;
        if encoded.container().is_some_and(|file| file.dimension() != ViewDimension::D2) {
            return Err("a model's texture must be a single 2D image".into());
        }
        encoded.one_texture()
    }

    fn decode(&self, usage: Usage) -> Result<(Texture, Transparency), Box<dyn Error>> {
        let (encoded, format) = (self.open()?, usage.format());
        let (size, is_plain) = (encoded.size().extend(1), self.remap == Remap::NONE);
        let image = match (encoded.container(), usage) {
            // It keeps its own levels, unless they must be made for a cut-out or from changed texels.
            (Some(file), Usage::Color | Usage::Blended | Usage::Data) if is_plain => {
                let reading = Reading { format: Some(format), ..Reading::default() };
                return Ok((reading.texture(file)?, Transparency::Opaque));
            }
            (Some(file), Usage::Bump) => {
                Reading { is_normal_map: true, ..Reading::default() }.image(file)?
            }
            _ if format == Format::Rgba8Srgb => encoded.decode_colors()?,
            _ => encoded.decode()?,
        };
        let (format, mut texels) = self.texels(image, usage);
        let transparency = match usage {
            Usage::Opacity => Transparency::of(texels.iter()),
            Usage::Diffuse => Transparency::of(texels.iter().skip(3).step_by(4)),
            _ => Transparency::Opaque,
        };
        if (usage, transparency) == (Usage::Diffuse, Transparency::Opaque) {
            texels.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = u8::MAX);
        }
        Ok(match Texture::from_levels(ViewDimension::D2, size, format, &[&texels])? {
            Texture::D2(heights) if format == Format::R8 => {
                (Normals::default().build(&heights), transparency)
            }
            texture => (texture, transparency),
        })
    }

    /// Heights are `R8`.
    fn texels(&self, image: DynamicImage, usage: Usage) -> (Format, Vec<u8>) {
        match (usage, self.remap.channel) {
            (Usage::Opacity, channel) => {
                let mut alphas = channel.unwrap_or_else(|| Channel::of_mask(&image)).pick(image);
                self.remap.apply(alphas.iter_mut());
                (Format::Alpha8, alphas.into_raw())
            }
            (Usage::Bump, channel) if channel.is_some() || is_grey(&image) => {
                (Format::R8, channel.unwrap_or(Channel::Red).pick(image).into_raw())
            }
            (Usage::Data | Usage::Bump, _) => (Format::Rgba8, texels(image, Format::Rgba8)),
            _ => {
                let mut colors = texels(image, Format::Rgba8Srgb);
                self.remap.apply(colors.chunks_exact_mut(4).flat_map(|texel| &mut texel[..3]));
                (Format::Rgba8Srgb, colors)
            }
        }
    }
}
