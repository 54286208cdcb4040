//! A model's textures. They are gathered and checked first, and then decoded together.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::PathBuf;

use image::DynamicImage;
use texmath::glam::UVec3;
use texmath::{Format, Sampler, ViewDimension};

use super::Model;
use crate::Texture;
use crate::error::{LoadError, require};
use crate::generate::Normals;
use crate::material::{Map, Slot};
use crate::parallel;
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
}

/// What is made of an image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    Color,
    Data,
    Opacity,
    /// Heights if it is grey, and otherwise normals. MTL files write both alike.
    Bump,
}

impl Usage {
    pub fn of(slot: Slot) -> Self {
        match slot {
            Slot::Color | Slot::Emissive => Self::Color,
            Slot::Opacity => Self::Opacity,
            _ => Self::Data,
        }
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

    /// Decodes the images, and gives `model` its textures and samplers.
    pub fn finish(self, model: &mut Model) -> Result<(), LoadError> {
        let built = parallel::map(&self.images, |(file, usage)| file.texture(*usage));
        for (number, texture) in built.into_iter().enumerate() {
            model.textures.insert(self.name(number), texture?.into());
        }
        let samplers = self.samplers.iter().enumerate();
        model.samplers.extend(samplers.map(|(number, &sampler)| (self.name(number), sampler)));
        Ok(())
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

    fn texture(&self, usage: Usage) -> Result<Texture, LoadError> {
        let image = self.open()?.decode().map_err(|error| self.problem(error))?;
        let size = UVec3::new(image.width(), image.height(), 1);
        let format = match usage {
            Usage::Color => Format::Rgba8Srgb,
            Usage::Opacity => Format::Alpha8,
            Usage::Bump if is_grey(&image) => Format::R8,
            Usage::Data | Usage::Bump => Format::Rgba8,
        };
        let texture =
            Texture::from_levels(ViewDimension::D2, size, format, &[&texels(image, format)]);
        Ok(match texture.map_err(|error| self.problem(error))? {
            Texture::D2(heights) if format == Format::R8 => Normals::default().build(&heights),
            texture => texture,
        }
        .with_mipmaps())
    }
}

/// Normal maps are mostly blue. JPEG leaves a little colour in grey.
fn is_grey(image: &DynamicImage) -> bool {
    let [red, _, blue] = image.thumbnail_exact(1, 1).into_rgb8()[(0, 0)].0;
    blue.abs_diff(red) < 32
}
