//! The materials' WGSL, and the Rust side of its interface.

use assets::material::{Material, Slot};
use assets::{DrawList, Light, MAX_LIGHTS, Scene};
use texmath::glam::{Mat4, Vec2, Vec3, Vec4};

/// The WGSL of the built-in materials, for [`Renderer::with_shader`](crate::Renderer::with_shader).
pub fn shader_text() -> String {
    let counts =
        format!("const MAX_LIGHTS = {MAX_LIGHTS}u;\nconst MAP_COUNT = {}u;\n", Slot::ALL.len());
    let slots = Slot::ALL.map(|slot| {
        let (index, name, constant) = (slot as usize, slot.name(), slot.name().to_uppercase());
        let (texture, sampler) = (1 + 2 * index, 2 + 2 * index);
        format!(
            "const {constant} = {index}u;\n\
             override HAS_{constant}_MAP: bool;\n\
             @group(1) @binding({texture}) var {name}_map: texture_2d<f32>;\n\
             @group(1) @binding({sampler}) var {name}_sampler: sampler;\n"
        )
    });
    let materials = concat!(
        include_str!("common.wgsl"),
        include_str!("surface.wgsl"),
        include_str!("atmosphere.wgsl"),
        include_str!("panorama.wgsl"),
    );
    [texmath::wgsl::ALL, &counts, &slots.concat(), materials].concat()
}

/// What a material's entry points are called, before `_vertex` and `_fragment`.
pub fn entry_name(material: &Material) -> &'static str {
    match material {
        Material::Surface(_) => "surface",
        Material::Atmosphere(_) => "atmosphere",
        Material::Panorama(_) => "panorama",
    }
}

/// The overrides that leave only what `material` uses in its pipeline.
pub fn constants(scene: &Scene, material: &Material) -> Vec<(String, f64)> {
    let surface = if let Material::Surface(surface) = material { Some(surface) } else { None };
    let switches = [
        ("SPHERICAL".to_owned(), surface.is_none_or(|surface| surface.spherical)),
        ("SHINY".to_owned(), surface.is_some_and(|surface| surface.is_shiny())),
        ("FADES_AT_NIGHT".to_owned(), surface.is_some_and(|surface| surface.fades_at_night())),
    ];
    let maps = Slot::ALL.map(|slot| {
        (format!("HAS_{}_MAP", slot.name().to_uppercase()), material.map(slot).is_some())
    });
    let counts = [
        ("LIGHT_COUNT", scene.light_count()),
        ("SUN", scene.sun_of(material).unwrap_or(MAX_LIGHTS)),
    ];
    let switches = switches.into_iter().chain(maps).map(|(name, is_on)| (name, f64::from(is_on)));
    switches.chain(counts.map(|(name, count)| (name.to_owned(), count as f64))).collect()
}

/// WGSL's `Frame`.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct FrameUniform {
    clip_from_world: Mat4,
    ray_from_device: [Vec4; 3],
    eye: Vec4,
    ambient: Vec4,
    lights: [Light; MAX_LIGHTS],
}

impl FrameUniform {
    pub fn new(list: &DrawList) -> Self {
        Self {
            clip_from_world: list.clip_from_world,
            ray_from_device: [0, 1, 2].map(|column| list.ray_from_device.col(column).extend(0.0)),
            eye: list.eye.extend(1.0),
            ambient: list.ambient.extend(0.0),
            lights: std::array::from_fn(|index| {
                list.lights.get(index).copied().unwrap_or_default()
            }),
        }
    }
}

/// WGSL's `Material`.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct MaterialUniform {
    color: Vec3,
    opacity: f32,
    specular: Vec3,
    shininess: f32,
    haze: Vec3,
    twilight: f32,
    shadow_offset: Vec2,
    shadow_strength: f32,
    night_intensity: f32,
    height_scale: f32,
    height_level: f32,
    thickness: f32,
    intensity: f32,
    map_scales: [Vec4; Slot::ALL.len()],
}

impl MaterialUniform {
    pub fn new(material: &Material) -> Self {
        let scale =
            |slot| material.map(slot).map_or(Vec4::ZERO, |map| map.scale.extend(0.0).extend(0.0));
        let mut uniform = Self { map_scales: Slot::ALL.map(scale), ..Self::default() };
        match material {
            Material::Surface(surface) => {
                (uniform.color, uniform.opacity) = (surface.color, surface.opacity);
                (uniform.specular, uniform.shininess) = (surface.specular, surface.shininess);
                if let Some(displacement) = &surface.displacement {
                    (uniform.height_scale, uniform.height_level) =
                        (displacement.height_scale, displacement.level);
                }
                if let Some(daylight) = &surface.daylight {
                    (uniform.haze, uniform.twilight) = (daylight.haze, daylight.twilight);
                    uniform.shadow_offset = daylight.shadow_offset;
                    uniform.shadow_strength = daylight.shadow_strength;
                    uniform.night_intensity = daylight.night_intensity;
                }
            }
            Material::Atmosphere(air) => {
                (uniform.color, uniform.thickness) = (air.color, air.thickness)
            }
            Material::Panorama(panorama) => uniform.intensity = panorama.intensity,
        }
        uniform
    }
}
