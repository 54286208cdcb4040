//! What a GPU does on its way to a pixel.
//!
//! The renderer's own shader text is compiled a second time, with `name` functions that append to
//! a buffer. So one pipeline for each material logs every value of every fragment at a pixel,
//! whether it is blended, hidden or on one sample of four.

mod log;
mod passes;
mod pipelines;
mod user;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use assets::material::Slot;
use assets::{BoundMap, Texture};
use half::f16;
use texmath::Format;
use texmath::glam::{UVec2, Vec4};

use self::log::Logged;
pub use self::log::{TracedFragment, TracedSample};
use self::passes::Part;
pub use self::passes::Passes;
use self::pipelines::PICTURE_FORMAT;
pub use self::pipelines::Tracer;
use super::resources::Resources;
use super::uniforms::MaterialUniform;
use super::{materials, textures};
use crate::GpuError;
use crate::target::RenderTarget;

/// Each fragment at `pixel`, in draw order.
pub fn fragments_at(passes: &mut Passes, pixel: UVec2) -> Result<Vec<TracedFragment>, GpuError> {
    let parts = passes.primitives_at(pixel)?;
    let mut fragments = passes.fragments(&parts, pixel)?;
    passes.measure_levels(&parts, pixel, &mut fragments)?;
    Ok(fragments.into_values().collect())
}

/// The value of this `name`, or with none the depth, at each pixel.
pub fn picture(passes: &mut Passes, name: Option<&str>) -> Result<Vec<Vec4>, GpuError> {
    let gpu = &passes.resources.gpu;
    let target = RenderTarget::new(gpu, passes.list.size, PICTURE_FORMAT)?;
    passes.picture(name, &target)?;
    let inverted = target.read(gpu)?.into_iter().map(|byte| !byte);
    Ok(bytemuck::pod_collect_to_vec(&inverted.collect::<Vec<_>>()))
}

impl Passes<'_> {
    /// A part for each primitive that makes a fragment at `pixel`. Not every driver tells a fragment
    /// its primitive, but all tell it one vertex. The primitives around that are then drawn singly.
    fn primitives_at(&mut self, pixel: UVec2) -> Result<Vec<Part>, GpuError> {
        let list = self.list;
        let mut draws = self.whole_draws();
        draws.retain(|part| {
            let [start, end] = list.views[list.draws[part.draw].view].scissor(list.size);
            pixel.cmpge(start).all() && pixel.cmplt(end).all()
        });
        let mut vertices = BTreeMap::<_, BTreeSet<_>>::new();
        for Logged { part, vertex, fragment, .. } in self.log(&draws, pixel, None)? {
            vertices.entry((draws[part].draw, fragment.instance)).or_default().insert(vertex);
        }

        let mut around = Vec::new();
        for ((draw, instance), vertices) in vertices {
            let primitives = self.primitives(draw);
            for (index, corners) in primitives.indices().chunks(primitives.corners()).enumerate() {
                if corners.iter().any(|corner| vertices.contains(corner)) {
                    let (instances, primitives) = (instance..instance + 1, index..index + 1);
                    around.push(Part { draw, instances, primitives });
                }
            }
        }
        let found: BTreeSet<_> =
            self.log(&around, pixel, None)?.iter().map(|each| each.part).collect();
        Ok(found.into_iter().map(|part| around[part].clone()).collect())
    }

    /// The fragment of each of `parts`, which are single primitives.
    fn fragments(
        &mut self,
        parts: &[Part],
        pixel: UVec2,
    ) -> Result<BTreeMap<usize, TracedFragment>, GpuError> {
        let gpu = &self.resources.gpu;
        let queries = gpu.occlusion_queries(parts.len().max(1))?;
        let logged = self.log(parts, pixel, Some(&queries))?;
        let passed = gpu.read_queries(&queries, parts.len())?;

        let (mut fragments, is_multisampled) =
            (BTreeMap::new(), self.resources.scene.target().multisample);
        for Logged { part, mask, fragment, .. } in logged {
            let (draw, primitive) = (parts[part].draw, parts[part].primitives.start);
            let whole = TracedFragment { draw, primitive, is_drawn: passed[part] > 0, ..fragment };
            // The pieces of a clipped triangle may share a pixel's samples.
            let samples = &mut fragments.entry(part).or_insert(whole).samples;
            *samples = match (is_multisampled, self.tracer.has_masks) {
                (false, _) => Some(1),
                (true, true) => Some(samples.unwrap_or(0) + mask.count_ones()),
                (true, false) => None,
            };
        }
        Ok(fragments)
    }

    /// WGSL cannot ask which level a sample reads. So the parts are drawn again with textures
    /// whose texels are the number of their level.
    fn measure_levels(
        &mut self,
        parts: &[Part],
        pixel: UVec2,
        fragments: &mut BTreeMap<usize, TracedFragment>,
    ) -> Result<(), GpuError> {
        let Resources { gpu, scene, layouts, .. } = self.resources;
        let mut views = HashMap::new();
        let mut view = |slot, texture: &Texture| {
            // The vertex stage must read what it read before.
            if slot == Slot::Height {
                return textures::upload(gpu, texture);
            }
            let key = (texture.dimension(), texture.level_extent(0), texture.level_count());
            let known = views.get(&key).cloned();
            let view = known.map_or_else(|| textures::upload(gpu, &level_numbers(texture)), Ok)?;
            Ok(views.entry(key).or_insert(view).clone())
        };
        let mut bind =
            |slot, map: &BoundMap| Ok((view(slot, map.texture)?, gpu.sampler(&map.sampler)));
        let sampling = fragments.values().filter(|fragment| !fragment.sampled.is_empty());
        for index in BTreeSet::from_iter(sampling.map(|each| self.list.draws[each.draw].material)) {
            let material = &scene.materials()[index];
            let mut group = materials::material_group(gpu, scene, material, layouts, &mut bind)?;
            group.update(gpu, MaterialUniform::new(scene, self.list, material));
            self.substitutes.insert(index, group.group);
        }
        if self.substitutes.is_empty() {
            return Ok(());
        }

        for again in self.log(parts, pixel, None)? {
            let samples = fragments.get_mut(&again.part).into_iter().flat_map(|f| &mut f.sampled);
            for (sample, again) in samples.zip(again.fragment.sampled) {
                // One that depends on another's result has moved, and so tells nothing.
                if (sample.point, sample.derivatives) == (again.point, again.derivatives) {
                    sample.level = Some(again.color.x);
                }
            }
        }
        Ok(())
    }
}

fn level_numbers(like: &Texture) -> Texture {
    let level = |level: u32| {
        let texels = like.level_extent(level).element_product() as usize;
        f16::from_f32(level as f32).to_ne_bytes().repeat(texels)
    };
    let levels: Vec<_> = (0..like.level_count()).map(level).collect();
    let levels: Vec<_> = levels.iter().map(Vec::as_slice).collect();
    Texture::from_levels(like.dimension(), like.level_extent(0), Format::R16Float, &levels)
        .expect("it has the levels of another texture")
}
