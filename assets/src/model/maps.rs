//! A model's textures. They are gathered and checked first, and then decoded together.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::PathBuf;

use texmath::{Format, Sampler, ViewDimension};

use super::Model;
use super::texels::{Channel, Remap, Transparency, is_grey};
use crate::Texture;
use crate::error::{LoadError, require};
use crate::generate::Normals;
use crate::limits::IMAGES;
use crate::material::{Map, Slot};
use crate::parallel;
use crate::table::Named;
use crate::texture::{Encoded, texels};

/// The most texels in the first levels of one model's textures.
const MAX_TEXELS: u64 = 2_000_000_000;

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
    Color,
    /// Colours, with an alpha that counts if there is one.
    Diffuse,
    Data,
    Opacity,
    /// Heights if it is grey, and otherwise normals. MTL files write both alike.
    Bump,
}

impl Usage {
    pub fn of(slot: Slot) -> Self {
        match slot {
            Slot::Color | Slot::Emissive | Slot::Specular => Self::Color,
            _ => Self::Data,
        }
    }

    fn is_color(self) -> bool {
        matches!(self, Self::Color | Self::Diffuse)
    }
}

pub struct Maps<'a> {
    model: &'a str,
    images: Vec<(ImageFile<'a>, Usage)>,
    numbers: HashMap<(String, Usage), usize>,
    samplers: Vec<Sampler>,
    texels: u64,
}

impl<'a> Maps<'a> {
    pub fn new(model: &'a str) -> Self {
        let (images, numbers, samplers) = Default::default();
        Self { model, images, numbers, samplers, texels: 0 }
    }

    /// A map of the image that `id` stands for. It is fetched once for each usage.
    pub fn map(
        &mut self,
        id: String,
        usage: Usage,
        sampler: Sampler,
        fetch: impl FnOnce() -> Result<ImageFile<'a>, LoadError>,
    ) -> Result<Map, LoadError> {
        let next = self.images.len();
        let number = *self.numbers.entry((id, usage)).or_insert(next);
        if number == next {
            let file = fetch()?;
            self.texels += file.open()?.size().as_i64vec2().element_product() as u64;
            let rule = format_args!("at most {MAX_TEXELS} texels in all");
            require(self.texels <= MAX_TEXELS, "textures", rule)?;
            self.images.push((file, usage));
        }
        if !self.samplers.contains(&sampler) {
            self.samplers.push(sampler);
        }
        let sampler = self.samplers.iter().position(|known| *known == sampler);
        let (texture, sampler) = (self.name(number), sampler.map(|number| self.name(number)));
        Ok(Map { texture, sampler, ..Map::default() })
    }

    fn name(&self, number: usize) -> String {
        format!("{}/{number}", self.model)
    }

    /// Decodes the images, and gives `model` its textures and samplers. Returns each texture's transparency.
    pub fn finish(self, model: &mut Model) -> Result<Named<Transparency>, LoadError> {
        let stored = self.images.iter().map(|(file, _)| file.bytes.len() as u64).sum();
        IMAGES.check(4 * self.texels, stored).map_err(|cause| LoadError::new("textures", cause))?;
        let mut transparencies = Named::new();
        let built = parallel::map(&self.images, |(file, usage)| file.texture(*usage));
        for (number, texture) in built.into_iter().enumerate() {
            let (texture, transparency) = texture?;
            model.textures.insert(self.name(number), texture.into());
            transparencies.insert(self.name(number), transparency);
        }
        let samplers = self.samplers.iter().enumerate();
        model.samplers.extend(samplers.map(|(number, &sampler)| (self.name(number), sampler)));
        Ok(transparencies)
    }
}

impl ImageFile<'_> {
    fn problem(&self, error: impl std::fmt::Display) -> LoadError {
        match self.path.as_os_str().is_empty() {
            true => LoadError::new("", format_args!("{}: {error}", self.place)),
            false => {
                LoadError::new("", format!("{}: {}: {error}", self.place, self.path.display()))
            }
        }
    }

    fn open(&self) -> Result<Encoded<'_>, LoadError> {
        let encoded = Encoded::open(&self.bytes, &self.path).and_then(Encoded::one_texture);
        encoded.map_err(|error| self.problem(error))
    }

    /// With its transparency, if the usage leaves that to the image.
    fn texture(&self, usage: Usage) -> Result<(Texture, Transparency), LoadError> {
        let (encoded, remap) = (self.open()?, self.remap);
        let size = encoded.size().extend(1);
        let image = if usage.is_color() { encoded.decode_colors() } else { encoded.decode() };
        let image = image.map_err(|error| self.problem(error))?;
        let (format, mut texels) = match (usage, remap.channel) {
            (Usage::Color | Usage::Diffuse, _) => {
                (Format::Rgba8Srgb, texels(image, Format::Rgba8Srgb))
            }
            (Usage::Opacity, channel) => {
                let channel = channel.unwrap_or_else(|| Channel::of_mask(&image));
                (Format::Alpha8, channel.pick(image).into_raw())
            }
            (Usage::Bump, channel) if channel.is_some() || is_grey(&image) => {
                (Format::R8, channel.unwrap_or(Channel::Red).pick(image).into_raw())
            }
            (Usage::Data | Usage::Bump, _) => (Format::Rgba8, texels(image, Format::Rgba8)),
        };
        let mut transparency = Transparency::Opaque;
        if usage == Usage::Opacity {
            remap.apply(texels.iter_mut());
            transparency = Transparency::of(texels.iter());
        } else if usage.is_color() {
            remap.apply(texels.chunks_exact_mut(4).flat_map(|texel| &mut texel[..3]));
        }
        if usage == Usage::Diffuse {
            transparency = Transparency::of(texels.iter().skip(3).step_by(4));
            if transparency == Transparency::Opaque {
                texels.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = u8::MAX);
            }
        }
        let texture = Texture::from_levels(ViewDimension::D2, size, format, &[&texels]);
        drop(texels);
        let texture = match texture.map_err(|error| self.problem(error))? {
            Texture::D2(heights) if format == Format::R8 => Normals::default().build(&heights),
            texture => texture,
        };
        Ok((texture.with_mipmaps(), transparency))
    }
}
