//! The scene file format. `docs/scene-files.md` is its reference.

mod describe;
mod meshes;
mod nodes;
mod parse;
mod setting;
mod swap;
mod textures;

use texmath::glam::Vec3;
use toml::Table;

pub use self::describe::describe;
pub use self::meshes::{MeshEntry, build_meshes, min_primitive_counts};
pub use self::nodes::NodeEntry;
pub use self::parse::{document, parse};
pub use self::setting::{Setting, reference, reference_in};
pub use self::textures::{TextureEntry, build_textures};
use crate::camera::Camera;
use crate::light::LightEntry;
use crate::material::Material;
use crate::model::ModelEntry;
use crate::table::Named;
use crate::texture::SamplerEntry;

/// The tables whose entries have a `type`.
pub const TYPED: [&str; 4] = ["lights", "materials", "meshes", "textures"];

/// What a scene is drawn into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Target {
    /// Whether each pixel has four samples, and not one.
    pub multisample: bool,
    /// Whether colours are stored as linear f16, and not as 8-bit sRGB.
    pub float16: bool,
}

table! {
    pub struct SceneFile {
        version: u32 = 0,
        description: String = String::new(),
        settings: Table = Table::new(),
        target: Target = Target::default(),
        background: Vec3 = Vec3::ZERO,
        clear_depth: Option<f32> = None,
        ambient: Vec3 = Vec3::ZERO,
        ground: Option<Vec3> = None,
        sky: Option<String> = None,
        camera: Camera = Camera::default(),
        views: Named<Camera> = Named::new(),
        lights: Named<LightEntry> = Named::new(),
        textures: Named<TextureEntry> = Named::new(),
        samplers: Named<SamplerEntry> = Named::new(),
        meshes: Named<MeshEntry> = Named::new(),
        materials: Named<Material> = Named::new(),
        models: Named<ModelEntry> = Named::new(),
        nodes: Named<NodeEntry> = Named::new(),
    }
}
