//! Models: glTF and OBJ files, with their materials and their motion. `docs/models.md` says what is read.

mod centre;
mod deform;
mod gltf;
mod image;
mod load;
mod maps;
mod obj;
mod preview;
mod reader;
mod rig;
mod texels;
mod track;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use texmath::Sampler;
use texmath::glam::Vec3;
use toml::Value;

pub use self::preview::scene_text;
pub use self::rig::{Part, Pose, Rig};
use crate::folder::has_extension;
use crate::material::Pbr;
use crate::table::Named;
use crate::{Mesh, Texture};

/// The most vertices in the meshes of one model.
const MAX_VERTICES: u64 = 100_000_000;

table! {
    /// An entry of a scene file's `models`.
    pub struct ModelEntry {
        file: PathBuf = PathBuf::new(),
        materials: bool = true,
        centre: bool = false,
        crease_degrees: f32 = 53.0,
        scene: Option<usize> = None,
        animation: Option<Value> = None,
        camera: Option<Value> = None,
        camera_node: Option<usize> = None,
        light_nodes: Named<usize> = Named::new(),
    }
}

/// All that a scene takes from a model's file.
#[derive(Clone, Default)]
pub struct Model {
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Pbr>,
    pub textures: Named<Arc<Texture>>,
    pub samplers: Named<Sampler>,
    pub rig: Rig,
    /// What is in the file, and is not drawn as it should be.
    pub warnings: Vec<String>,
    /// The other files that it names, relative to its folder.
    pub dependencies: Vec<PathBuf>,
    /// The chosen camera, with its node.
    camera: Option<(usize, ModelCamera)>,
    lights: Vec<PunctualLight>,
}

/// A camera that looks along its node's −z.
#[derive(Clone, Copy)]
enum ModelCamera {
    Perspective { fov_degrees: f32, aspect: Option<f32>, near: f32, far: Option<f32> },
    Orthographic { extent: [f32; 2], near: f32, far: f32 },
}

/// A light that shines along its node's −z.
#[derive(Clone)]
struct PunctualLight {
    node: usize,
    color: Vec3,
    /// In lux if it is directional, and otherwise in candela.
    intensity: f32,
    range: Option<f32>,
    kind: LightKind,
}

#[derive(Clone, Copy, PartialEq)]
enum LightKind {
    Directional,
    Point,
    /// With its inner and outer angles, in degrees.
    Spot([f32; 2]),
}

/// Whether `path` is named as a model is.
pub fn is_model(path: &Path) -> bool {
    has_extension(path, &["gltf", "glb", "obj"])
}

/// What a mesh is drawn in when its file gives it no material, or its materials are left out.
fn default_material() -> Pbr {
    let mut default_material = Pbr { color: Vec3::splat(0.7), roughness: 0.6, ..Pbr::default() };
    default_material.raster.cull = texmath::raster::Cull::None;
    default_material
}
