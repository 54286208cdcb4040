//! The materials' WGSL, and the overrides that specialise it.

use std::fmt::Debug;

use assets::material::{Material, Shading, Show, Slot, Surface, TangentFrame, Unlit};
use assets::{Draw, DrawList, MAX_LIGHTS, Scene};
use texmath::raster::Blend;
use texmath::shading::Combine;
use texmath::{Format, ViewDimension};

/// Declares a WGSL constant for each of an enum's variants, such as `SHOW_COLOR`.
macro_rules! variants {
    ($Enum:ident: $($Variant:ident),*) => {
        [$(variant(stringify!($Enum), $Enum::$Variant, $Enum::$Variant as u32)),*].concat()
    };
}

fn variant(kind: &str, name: impl Debug, value: u32) -> String {
    format!("const {} = {value}u;\n", format!("{kind}_{name:?}").to_uppercase())
}

/// The WGSL of the built-in materials, for [`Renderer::with_shader`](crate::Renderer::with_shader).
pub fn shader_text() -> String {
    let constants = [
        format!("const MAX_LIGHTS = {MAX_LIGHTS}u;\nconst MAP_COUNT = {}u;\n", Slot::ALL.len()),
        variants!(Show: Color, Uv, Depth, NormalMap),
        variants!(Combine: Modulate, Decal, Composite),
        variants!(Shading: Flat, Phong),
    ];
    let materials = concat!(
        include_str!("common.wgsl"),
        include_str!("lights.wgsl"),
        include_str!("surface.wgsl"),
        include_str!("pbr.wgsl"),
        include_str!("unlit.wgsl"),
        include_str!("water.wgsl"),
        include_str!("atmosphere.wgsl"),
        include_str!("sky.wgsl"),
    );
    [texmath::wgsl::ALL, &constants.concat(), &Slot::ALL.map(slot_bindings).concat(), materials]
        .concat()
}

fn slot_bindings(slot: Slot) -> String {
    let (index, name, constant) = (slot as usize, slot.name(), slot.name().to_uppercase());
    let (texture, sampler) = (1 + 2 * index, 2 + 2 * index);
    let dimension = match slot.dimension() {
        ViewDimension::D1 | ViewDimension::D2 => "2d",
        ViewDimension::D3 => "3d",
        ViewDimension::Cube => "cube",
        ViewDimension::D2Array => "2d_array",
        ViewDimension::CubeArray => "cube_array",
    };
    format!(
        "const {constant} = {index}u;\n\
         override HAS_{constant}_MAP: bool;\n\
         @group(1) @binding({texture}) var {name}_map: texture_{dimension}<f32>;\n\
         @group(1) @binding({sampler}) var {name}_sampler: sampler;\n"
    )
}

/// The overrides that leave only what `draw` uses in its pipeline.
pub fn overrides(scene: &Scene, list: &DrawList, draw: &Draw) -> Vec<(String, f64)> {
    let material = &scene.materials()[draw.material];
    let (lighting, raster) = (scene.lighting(material), material.raster());
    let (plain_surface, plain_unlit) = (Surface::default(), Unlit::default());
    let surface = if let Material::Surface(surface) = material { surface } else { &plain_surface };
    let unlit = if let Material::Unlit(unlit) = material { unlit } else { &plain_unlit };
    let pbr = if let Material::Pbr(pbr) = material { Some(pbr) } else { None };
    let combine = if let Material::Unlit(_) = material { unlit.combine } else { surface.combine };
    let color_format = scene.bind(material, Slot::Color).map(|map| map.texture.format());
    let (is_sky, has_normal_map) =
        (matches!(material, Material::Sky(_)), material.map(Slot::Normal).is_some());

    let switches = [
        (
            "OWN_GRADIENTS",
            is_sky || surface.spherical || unlit.footprint_from_mesh || unlit.pixels > 0,
        ),
        ("ALPHA_ONLY", color_format == Some(Format::Alpha8)),
        ("HAS_CUTOFF", raster.alpha_cutoff > 0.0),
        ("ROUNDS_DEPTH", raster.depth_steps().is_some()),
        ("BLENDS", draw.state.blend == Blend::Alpha),
        ("SHINY", surface.is_shiny()),
        ("IN_TANGENT_SPACE", surface.frame == TangentFrame::TangentSpace && has_normal_map),
        ("DERIVATIVE_FRAME", surface.frame == TangentFrame::Derivative),
        ("SPHERICAL", surface.spherical),
        ("VERTEX_COLORS", surface.vertex_colors || pbr.is_some_and(|pbr| pbr.vertex_colors)),
        ("UNLIT", pbr.is_some_and(|pbr| pbr.unlit)),
        ("SPECULAR_GLOSSINESS", pbr.is_some_and(|pbr| pbr.specular.is_some())),
        ("SEPARATE_SPECULAR", surface.separate_specular),
        ("FADES_AT_NIGHT", surface.fades_at_night()),
        ("FOOTPRINT_FROM_MESH", unlit.footprint_from_mesh),
        ("HAS_CELLS", unlit.pixels > 0),
    ];
    let numbers = [
        ("COMBINE", combine as u32),
        ("SHOW", material.show() as u32),
        ("SHADING", surface.shading as u32),
        ("LIGHT_COUNT", list.lights.len() as u32),
        ("SHINING", lighting.shining),
        ("PLACED", lighting.placed),
        ("SPOTS", lighting.spots),
        ("SUN", lighting.sun.unwrap_or(MAX_LIGHTS) as u32),
    ];
    let maps = Slot::ALL.map(|slot| {
        (format!("HAS_{}_MAP", slot.name().to_uppercase()), f64::from(material.map(slot).is_some()))
    });
    let switches = switches.map(|(name, is_on)| (name.to_owned(), f64::from(is_on)));
    let numbers = numbers.map(|(name, number)| (name.to_owned(), f64::from(number)));
    [&maps[..], &switches, &numbers].concat()
}
