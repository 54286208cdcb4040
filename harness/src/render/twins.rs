//! The built-in materials' WGSL, run on the CPU. If that agrees with their Rust twins, a GPU that does
//! not has only its driver and its inputs to blame.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use assets::material::Slot;
use assets::material::wgsl::Attribute;
use assets::{Draw, DrawList, Scene, Texture};
use cpuraster::Frame;
use cpuraster::scene::vertex_buffer;
use cpuraster::wgsl::{self, Compiled, Interpreter, Parsed, Resource};
use gpurender::MaterialShader;
use rayon::prelude::*;
use texmath::{Sampler, ViewDimension};

use super::cpu::Cpu;
use super::shot::Shot;

impl Cpu {
    /// The frame that the CPU draws when the built-in materials are `text`, which is
    /// [`gpurender::shader_text`] or a variant of it, in place of their Rust twins.
    pub fn render_wgsl(&mut self, shot: &Shot, text: &str) -> Result<Frame, wgsl::Error> {
        let (scene, list) = (shot.scene(), &shot.draw_list());
        let (mut files, mut variants, mut materials) = (HashMap::new(), HashMap::new(), Vec::new());
        for (index, draw) in list.draws.iter().enumerate() {
            if scene.materials()[draw.material].module().is_some() {
                continue;
            }
            let MaterialShader { text, overrides, uniforms, .. } =
                MaterialShader::new(text, scene, list, draw);
            // Thousands of materials share a few variants, which differ only at the end of the text.
            let end = text[text.rfind("struct Passed").unwrap_or(0)..].to_owned();
            let file: &Arc<_> = match files.entry(end.clone()) {
                Entry::Occupied(place) => place.into_mut(),
                Entry::Vacant(place) => {
                    place.insert(Parsed::new("the built-in materials", &text, "")?.into())
                }
            };
            let key = (end, Vec::from_iter(overrides.iter().map(|(_, value)| value.to_bits())));
            variants.entry(key.clone()).or_insert((file.clone(), overrides));
            materials.push((index, key, uniforms));
        }
        let compiled = variants.into_par_iter().map(|(key, (file, overrides))| {
            Ok((key, Compiled::from_parsed(file, MaterialShader::ENTRY_POINTS, &overrides, false)?))
        });
        let compiled = compiled.collect::<Result<HashMap<_, _>, wgsl::Error>>()?;
        let blanks =
            [ViewDimension::D2, ViewDimension::D3, ViewDimension::Cube].map(Texture::blank);
        let bound = materials.iter().map(|(index, key, uniforms)| {
            Ok((
                *index,
                bind(&compiled[key], (scene, list, &list.draws[*index]), uniforms, &blanks)?,
            ))
        });
        let (bound, twins) = (bound.collect::<Result<Vec<_>, _>>()?, shot.shaders(list));
        let (mut pass, mut frame) = (twins.pass(), shot.blank_frame());
        for (index, shader) in &bound {
            pass.draws[*index] = pass.draws[*index].with_shader(shader);
        }
        self.rasterizer.try_render(&pass, &mut frame).map(|()| frame)
    }
}

fn bind<'a>(
    compiled: &'a Compiled,
    (scene, list, draw): (&'a Scene, &'a DrawList, &Draw),
    uniforms: &'a [(&str, Vec<u8>)],
    blanks: &'a [Texture],
) -> Result<Interpreter<'a>, wgsl::Error> {
    let resource = |name: &str| {
        if let Some((_, bytes)) = uniforms.iter().find(|(own, _)| *own == name) {
            return Some(Resource::Buffer(bytes.into()));
        }
        let (slot, part) = name.rsplit_once('_')?;
        let slot = Slot::ALL.into_iter().find(|known| known.name() == slot)?;
        let map = scene.bind(&scene.materials()[draw.material], slot);
        let blank = blanks.iter().find(|blank| blank.dimension() == slot.dimension())?;
        Some(match part {
            "map" => Resource::Texture(map.map_or(blank, |map| map.texture).into()),
            _ => Resource::Sampler(map.map_or(Sampler::default(), |map| map.sampler)),
        })
    };
    compiled
        .bind(resource, |name, _| Some(vertex_buffer(Attribute::named(name)?, scene, list, draw)))
}
