//! Models: glTF and OBJ files, with their materials and their motion. `docs/models.md` says what is read.

mod deform;
mod gltf;
mod maps;
mod obj;
mod placed;
mod reader;
mod rig;
mod stage;
mod track;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use texmath::Sampler;
use texmath::glam::Vec3;
use toml::Value;

pub use self::placed::{Placed, Rider};
use self::reader::Reader;
pub use self::rig::{Part, Pose, Rig};
pub use self::stage::scene_text;
use crate::error::Problem;
use crate::file::{Folder, Named};
use crate::live::Memory;
use crate::material::Pbr;
use crate::{Mesh, Primitives, Texture};

/// The most vertices in the meshes of one model.
const MAX_VERTICES: u64 = 100_000_000;

table! {
    /// An entry of a scene file's `models`.
    pub struct ModelSource {
        file: PathBuf = PathBuf::new(),
        materials: bool = true,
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
    pub companions: Vec<PathBuf>,
    /// The chosen camera, with its node.
    camera: Option<(usize, Lens)>,
    lamps: Vec<Lamp>,
}

/// A camera that looks along its node's −z.
#[derive(Clone, Copy)]
enum Lens {
    Perspective { fov_degrees: f32, aspect: Option<f32>, near: f32, far: Option<f32> },
    Orthographic { extent: [f32; 2], near: f32, far: f32 },
}

/// A light that shines along its node's −z.
#[derive(Clone)]
struct Lamp {
    node: usize,
    color: Vec3,
    /// In lux if it is directional, and otherwise in candela.
    intensity: f32,
    range: Option<f32>,
    beam: Beam,
}

#[derive(Clone, Copy, PartialEq)]
enum Beam {
    Directional,
    Point,
    /// With its inner and outer angles, in degrees.
    Spot([f32; 2]),
}

/// Whether `path` is named as a model is.
pub fn is_model(path: &Path) -> bool {
    has_extension(path, &["gltf", "glb", "obj"])
}

/// Whether `path` ends in one of these, in any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let found = path.extension().unwrap_or_default();
    extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension))
}

impl ModelSource {
    /// The names of its textures and samplers start with `name` and a slash. A problem's key is a
    /// place in the model's file.
    pub fn read(&self, name: &str, folder: Folder) -> Result<Model, Problem> {
        let decode =
            || self.decode(name, folder).map_err(|problem| Problem::new("", printable(problem)));
        match folder.memory.and_then(Memory::shelves) {
            Some(memory) => memory.models.get_or_make(format!("{name}: {self:?}"), decode),
            None => decode(),
        }
    }

    fn decode(&self, name: &str, folder: Folder) -> Result<Model, Problem> {
        if !is_model(&self.file) {
            return Err(Problem::new("", "a model's name ends in .gltf, .glb or .obj"));
        }
        let bytes = folder.read(&self.file).map_err(|error| Problem::new("", error))?;
        let mut reader = Reader::new(folder, &self.file);
        let read = if has_extension(&self.file, &["obj"]) { obj::read } else { gltf::read };
        let mut model = read(bytes, self, name, &mut reader)?;
        model.rig.settle(&mut model.meshes);
        if !model.meshes.iter().any(can_show) {
            let reason =
                "there is nothing to draw: it has no point, line, or triangle with an area";
            return Err(Problem::new("", reason));
        }
        (model.warnings, model.companions) = reader.finish();
        Ok(model)
    }

    /// As [`read`](Self::read), with a problem at the `file` key of a scene file's entry.
    pub fn load(&self, name: &str, folder: Folder) -> Result<Model, Problem> {
        let file = self.file.display();
        let mut model = self
            .read(name, folder)
            .map_err(|problem| Problem::new("file", format_args!("{file}: {problem}")))?;
        model.warnings.iter_mut().for_each(|warning| *warning = format!("{file}: {warning}"));
        Ok(model)
    }
}

/// A file's own words may hold anything, and must not steer a terminal or start a line.
fn printable(text: impl std::fmt::Display) -> String {
    let escaped = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    text.to_string().chars().map(escaped).collect()
}

fn can_show(mesh: &Mesh) -> bool {
    match &mesh.primitives {
        Primitives::Triangles(triangles) => triangles.iter().any(|triangle| {
            let [a, b, c] = triangle.map(|index| mesh.positions[index as usize].as_dvec3());
            (b - a).cross(c - a).length_squared() > 0.0
        }),
        other => other.count() > 0,
    }
}

/// What a mesh is drawn in when its file gives it no material, or its materials are left out.
fn clay() -> Pbr {
    let mut clay = Pbr { color: Vec3::splat(0.7), roughness: 0.6, ..Pbr::default() };
    clay.raster.cull = texmath::raster::Cull::None;
    clay
}
