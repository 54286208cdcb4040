//! A model's textures. They are gathered and checked first, and then decoded together.

use std::collections::HashMap;

use texmath::Sampler;

use super::Model;
use super::image::{ImageFile, Usage};
use super::texels::Transparency;
use crate::error::{LoadError, require};
use crate::limits::IMAGES;
use crate::material::Map;
use crate::parallel;
use crate::table::Named;

/// The most texels in the first levels of one model's textures.
const MAX_TEXELS: u64 = 2_000_000_000;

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
            self.texels += file.texel_count()?;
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
