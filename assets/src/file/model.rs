//! The tables of a scene file, other than [materials](crate::material).

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use texmath::glam::Vec3;
use texmath::{AddressMode, Filter, Sampler};

use crate::material::Material;

pub type Named<T> = BTreeMap<String, T>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneFile {
    pub description: String,
    pub background: Vec3,
    pub ambient: Vec3,
    pub sky: Option<String>,
    pub target: Target,
    pub camera: Camera,
    pub lights: Named<Light>,
    pub textures: Named<Texture>,
    pub samplers: Named<SamplerSettings>,
    pub meshes: Named<Mesh>,
    pub materials: Named<Material>,
    pub nodes: Named<Node>,
}

/// What a scene is drawn into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    /// Whether each pixel has four samples, and not one.
    pub multisample: bool,
    /// Whether colours are stored as linear f16, and not as 8-bit sRGB.
    pub float16: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    pub position: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    pub fov_degrees: f32,
    pub near: f32,
    pub far: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            position: Vec3::Z * 3.0,
            target: Vec3::ZERO,
            up: Vec3::Y,
            fov_degrees: 45.0,
            near: 0.1,
            far: 100.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Light {
    Directional {
        to_light: Vec3,
        #[serde(default = "white")]
        color: Vec3,
        #[serde(default = "one")]
        intensity: f32,
    },
    Point {
        position: Vec3,
        radius: f32,
        #[serde(default = "white")]
        color: Vec3,
        #[serde(default = "one")]
        intensity: f32,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Texture {
    Image {
        file: PathBuf,
        #[serde(default)]
        format: ImageFormat,
    },
    Heights {
        file: PathBuf,
        #[serde(default)]
        sea_level: f32,
    },
    Normals {
        heights: String,
        height_scale: f32,
        #[serde(default)]
        spherical: bool,
    },
    Checker {
        size: u32,
        squares: u32,
        colors: [Vec3; 2],
    },
    Stars {
        width: u32,
        count: u32,
        #[serde(default)]
        seed: u32,
    },
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ImageFormat {
    #[default]
    Srgb,
    Linear,
    Mask,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SamplerSettings {
    address_u: AddressMode,
    address_v: AddressMode,
    mag_filter: Filter,
    min_filter: Filter,
    mip_filter: Filter,
    pub lod_min: f32,
    pub lod_max: f32,
}

impl Default for SamplerSettings {
    fn default() -> Self {
        let Sampler {
            address_u,
            address_v,
            mag_filter,
            min_filter,
            mip_filter,
            lod_min,
            lod_max,
            ..
        } = Sampler::TRILINEAR_REPEAT;
        Self { address_u, address_v, mag_filter, min_filter, mip_filter, lod_min, lod_max }
    }
}

impl From<SamplerSettings> for Sampler {
    fn from(settings: SamplerSettings) -> Self {
        let SamplerSettings {
            address_u,
            address_v,
            mag_filter,
            min_filter,
            mip_filter,
            lod_min,
            lod_max,
        } = settings;
        Self {
            address_u,
            address_v,
            mag_filter,
            min_filter,
            mip_filter,
            lod_min,
            lod_max,
            ..Self::TRILINEAR_REPEAT
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Mesh {
    Sphere {
        tessellation: u32,
    },
    Plane {
        #[serde(default = "one")]
        size: f32,
        #[serde(default = "one")]
        divisions: u32,
    },
    Cube {},
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    pub mesh: Option<String>,
    pub material: Option<String>,
    pub translation: Vec3,
    pub rotation: Option<Rotation>,
    pub spin: Option<Spin>,
    pub scale: Vec3,
    pub fractal: Option<Fractal>,
    pub children: Named<Node>,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            mesh: None,
            material: None,
            translation: Vec3::ZERO,
            rotation: None,
            spin: None,
            scale: Vec3::ONE,
            fractal: None,
            children: Named::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rotation {
    pub axis: Vec3,
    pub degrees: f64,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spin {
    pub axis: Vec3,
    pub degrees_per_second: f64,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fractal {
    pub level: u32,
    pub divisions: u32,
    pub cells: Vec<Vec3>,
}

pub fn white() -> Vec3 {
    Vec3::ONE
}

pub fn one<T: From<u8>>() -> T {
    T::from(1)
}
