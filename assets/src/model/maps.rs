//! A model's textures. They are gathered and checked first, and then decoded together.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::PathBuf;

use image::DynamicImage;
use rayon::prelude::*;
use texmath::glam::UVec3;
use texmath::{Format, Sampler, Shape};

use super::Model;
use crate::Texture;
use crate::error::{Problem, require};
use crate::generate::Normals;
use crate::material::{Map, Slot};
use crate::texture::{Encoded, texels};

/// The most texels in the first levels of one model's textures.
const MAX_TEXELS: u64 = 2_000_000_000;

/// An image file of a model.
pub struct Picture<'a> {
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
    pictures: Vec<(Picture<'a>, Usage)>,
    numbers: HashMap<(String, Usage), usize>,
    samplers: Vec<Sampler>,
    texels: u64,
}

impl<'a> Maps<'a> {
    pub fn new(model: &'a str) -> Self {
        let (pictures, numbers, samplers) = Default::default();
        Self { model, pictures, numbers, samplers, texels: 0 }
    }

    /// A map of the image that `id` stands for. It is fetched once for each usage.
    pub fn map(
        &mut self,
        id: String,
        usage: Usage,
        sampler: Sampler,
        fetch: impl FnOnce() -> Result<Picture<'a>, Problem>,
    ) -> Result<Map, Problem> {
        let next = self.pictures.len();
        let number = *self.numbers.entry((id, usage)).or_insert(next);
        if number == next {
            let picture = fetch()?;
            self.texels += picture.open()?.size().as_i64vec2().element_product() as u64;
            let rule = format_args!("at most {MAX_TEXELS} texels in all");
            require(self.texels <= MAX_TEXELS, "textures", rule)?;
            self.pictures.push((picture, usage));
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
    pub fn finish(self, model: &mut Model) -> Result<(), Problem> {
        let pictures = self.pictures.par_iter().with_max_len(1);
        let built: Vec<_> = pictures.map(|(picture, usage)| picture.texture(*usage)).collect();
        for (number, texture) in built.into_iter().enumerate() {
            model.textures.insert(self.name(number), texture?.into());
        }
        let samplers = self.samplers.iter().enumerate();
        model.samplers = samplers.map(|(number, &sampler)| (self.name(number), sampler)).collect();
        Ok(())
    }
}

impl Picture<'_> {
    fn problem(&self, error: impl std::fmt::Display) -> Problem {
        match self.path.as_os_str().is_empty() {
            true => Problem::new("", format_args!("{}: {error}", self.place)),
            false => Problem::new("", format!("{}: {}: {error}", self.place, self.path.display())),
        }
    }

    fn open(&self) -> Result<Encoded<'_>, Problem> {
        let encoded = Encoded::open(&self.bytes, &self.path).and_then(Encoded::one_texture);
        encoded.map_err(|error| self.problem(error))
    }

    fn texture(&self, usage: Usage) -> Result<Texture, Problem> {
        let image = self.open()?.decode().map_err(|error| self.problem(error))?;
        let size = UVec3::new(image.width(), image.height(), 1);
        let format = match usage {
            Usage::Color => Format::Rgba8Srgb,
            Usage::Opacity => Format::Alpha8,
            Usage::Bump if is_grey(&image) => Format::R8,
            Usage::Data | Usage::Bump => Format::Rgba8,
        };
        let texture = Texture::from_levels(Shape::D2, size, format, &[&texels(image, format)]);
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
