//! From an MTL file's Phong material to the nearest metallic-roughness one.

use texmath::glam::Vec3;
use texmath::raster::Blend;

use super::map::MapLine;
use super::mtl::Definition;
use crate::error::LoadError;
use crate::material::{Map, Pbr};
use crate::model::default_material;
use crate::model::image::Usage;
use crate::model::reader::Reader;
use crate::model::texels::{Remap, Transparency};
use crate::table::Named;

/// `bind` gives the map for a line, unless it cannot be drawn.
pub fn convert(
    mtl: &Definition,
    mut bind: impl FnMut(&MapLine, Usage) -> Result<Option<Map>, LoadError>,
) -> Result<Pbr, LoadError> {
    let mut map = |line: Option<&MapLine>, usage| line.map_or(Ok(None), |line| bind(line, usage));
    // Blender names the colour map again to mean its alpha, which counts already.
    let is_own_image = |line: &&MapLine| {
        line.remap != Remap::NONE || mtl.color_map.as_ref().is_none_or(|it| it.path != line.path)
    };
    let color_map = map(mtl.color_map.as_ref(), Usage::Diffuse)?;
    let emissive_map = map(mtl.emissive_map.as_ref(), Usage::Color)?;

    // Some exporters write 0 beside a map that is meant to stand alone.
    let opacity = mtl.opacity.filter(|&opacity| opacity > 0.0 || mtl.opacity_map.is_none());
    let factor = |given: Option<Vec3>, map: &Option<Map>, plain| {
        let given = given.map(|color| color.max(Vec3::ZERO));
        match map {
            Some(_) => given.filter(|&color| color != Vec3::ZERO).unwrap_or(Vec3::ONE),
            None => given.unwrap_or(plain),
        }
    };
    // Walter et al. (2007) match a Phong exponent n with an alpha of √(2 / (n + 2)).
    let of_exponent = |exponent: f32| (2.0 / (exponent.max(0.0) + 2.0)).sqrt().sqrt();
    let (plain, is_matte) = (default_material(), mtl.specular == Some(Vec3::ZERO));
    let roughness = if is_matte { 1.0 } else { mtl.shininess.map_or(plain.roughness, of_exponent) };
    Ok(Pbr {
        color: factor(mtl.diffuse, &color_map, plain.color),
        color_map,
        emissive: factor(mtl.emissive, &emissive_map, Vec3::ZERO),
        emissive_map,
        opacity: opacity.unwrap_or(1.0).clamp(0.0, 1.0),
        opacity_map: map(mtl.opacity_map.as_ref().filter(is_own_image), Usage::Opacity)?,
        normal_map: map(mtl.bump_map.as_ref(), Usage::Bump)?,
        normal_scale: mtl.bump_map.as_ref().map_or(1.0, |line| line.strength * line.remap.gain),
        roughness: mtl.roughness.unwrap_or(roughness).clamp(0.0, 1.0),
        metallic: mtl.metallic.unwrap_or(0.0).clamp(0.0, 1.0),
        unlit: mtl.illumination == Some(0.0),
        ..plain
    })
}

/// MTL has no alpha mode, so each material gets the one that suits its textures.
pub fn follow_alpha(materials: &mut [Pbr], textures: &Named<Transparency>, reader: &mut Reader) {
    if materials.iter().all(|pbr| pbr.opacity == 0.0) {
        reader.warn("every material is wholly clear, which is taken to mean opaque");
        materials.iter_mut().for_each(|pbr| pbr.opacity = 1.0);
    }
    for pbr in materials.iter_mut().filter(|pbr| pbr.opacity == 1.0) {
        let of = |map: &Option<Map>| {
            map.as_ref().map_or(Transparency::Opaque, |it| textures[&it.texture])
        };
        let (raster, transparency) =
            (&mut pbr.raster, of(&pbr.color_map).max(of(&pbr.opacity_map)));
        raster.blend =
            Some(if transparency > Transparency::Cutout { Blend::Alpha } else { Blend::Replace });
        match transparency {
            Transparency::Opaque | Transparency::Translucent => {}
            Transparency::Cutout => raster.alpha_cutoff = Transparency::CUTOFF,
            // Its triangles are not sorted, so its solid parts need the depth test.
            Transparency::Windowed => {
                (raster.depth_write, raster.alpha_cutoff) = (Some(true), 1.0 / 255.0)
            }
        }
    }
}
