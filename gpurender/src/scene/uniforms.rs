//! The Rust side of the materials' uniforms.

use assets::material::{Map, Material, Slot};
use assets::{DrawList, Light, MAX_LIGHTS, Scene, View};
use texmath::glam::{Mat4, Vec2, Vec3, Vec4};

/// WGSL's `Frame`. Each view has its own.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct FrameUniform {
    clip_from_world: Mat4,
    ray_from_device: [Vec4; 3],
    eye: Vec4,
    ambient: Vec4,
    ground: Vec4,
    lights: [Light; MAX_LIGHTS],
}

impl FrameUniform {
    pub fn new(list: &DrawList, view: &View) -> Self {
        Self {
            clip_from_world: view.clip_from_world,
            ray_from_device: [0, 1, 2].map(|column| view.ray_from_device.col(column).extend(0.0)),
            eye: view.eye.extend(1.0),
            ambient: list.ambient.extend(0.0),
            ground: list.ground.extend(0.0),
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
    ambient: f32,
    diffuse: f32,
    alpha_cutoff: f32,
    depth_steps: f32,
    strength: f32,
    calm_distance: f32,
    reflectance: f32,
    phase: f32,
    map_scales: [Vec4; Slot::ALL.len()],
    cell_side: Vec4,
    emissive: Vec3,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    padding: f32,
    map_rows: [[Vec4; 2]; Slot::ALL.len()],
}

impl MaterialUniform {
    pub fn new(scene: &Scene, list: &DrawList, material: &Material) -> Self {
        let scale = |slot| {
            scene
                .bind(material, slot)
                .map_or(Vec4::ZERO, |map| map.scale.extend(map.texel_width()).extend(0.0))
        };
        let common = Self {
            map_scales: Slot::ALL.map(scale),
            alpha_cutoff: material.raster().alpha_cutoff,
            depth_steps: material.raster().depth_steps().unwrap_or_default(),
            ..Self::default()
        };
        match material {
            Material::Surface(surface) => {
                let daylight = surface.daylight.clone().unwrap_or_default();
                let displacement = surface.displacement.clone().unwrap_or_default();
                Self {
                    color: surface.color,
                    opacity: surface.opacity,
                    ambient: surface.ambient,
                    diffuse: surface.diffuse,
                    specular: surface.specular,
                    shininess: surface.shininess,
                    height_scale: displacement.height_scale,
                    height_level: displacement.level,
                    haze: daylight.haze,
                    twilight: daylight.twilight,
                    shadow_offset: daylight.shadow_offset,
                    shadow_strength: daylight.shadow_strength,
                    night_intensity: daylight.night_intensity,
                    ..common
                }
            }
            Material::Pbr(pbr) => Self {
                color: pbr.color,
                opacity: pbr.opacity,
                emissive: pbr.emissive,
                metallic: pbr.metallic,
                roughness: pbr.roughness,
                specular: pbr.specular.unwrap_or_default(),
                normal_scale: pbr.normal_scale,
                occlusion_strength: pbr.occlusion_strength,
                map_rows: Slot::ALL.map(|slot| material.map(slot).map_or([Vec4::ZERO; 2], rows)),
                ..common
            },
            Material::Unlit(unlit) => {
                let cell_side = Vec4::splat(unlit.cell_side(list.size.y).unwrap_or_default());
                Self { color: unlit.color, opacity: unlit.opacity, cell_side, ..common }
            }
            Material::Water(water) => Self {
                color: water.color,
                strength: water.strength,
                calm_distance: water.calm_distance,
                reflectance: water.reflectance,
                phase: water.phase(list.seconds),
                ..common
            },
            Material::Atmosphere(air) => {
                Self { color: air.color, thickness: air.thickness, ..common }
            }
            Material::Wgsl(_) => common,
            Material::Sky(sky) => Self { intensity: sky.intensity, ..common },
        }
    }
}

fn rows(map: &Map) -> [Vec4; 2] {
    map.transform.unwrap_or_default().rows().map(|row| row.extend(map.uv_set as f32))
}
