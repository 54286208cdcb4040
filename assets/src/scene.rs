//! Loading: from a scene file to checked data that is ready to draw.

use std::path::Path;

use texmath::glam::{Vec2, Vec3};
use texmath::{Sampler, Texture2d};

use crate::error::{Problem, find, inside, require, require_within};
use crate::file::model::{self, Named, SceneFile};
use crate::material::{Map, Material, Slot};
use crate::textures::{self, Folder};
use crate::{BUILT_IN, Light, MAX_LIGHTS, Mesh, SceneError, Setting, file, graph};

const MAX_NODES: f64 = 4e6;
const MAX_TRIANGLES: f64 = 1e8;
const MAX_DIVISIONS: u32 = 2048;

/// A loaded scene. Every name in it refers to something.
#[derive(Debug)]
pub struct Scene {
    name: String,
    description: String,
    target: model::Target,
    meshes: Vec<Mesh>,
    materials: Vec<Material>,
    textures: Named<Texture2d>,
    samplers: Named<Sampler>,
    pub(crate) background: Vec3,
    pub(crate) ambient: Vec3,
    pub(crate) camera: model::Camera,
    pub(crate) lights: Named<Light>,
    pub(crate) graph: graph::Node,
}

/// A [`Map`] with its names looked up.
#[derive(Clone, Copy, Debug)]
pub struct BoundMap<'a> {
    /// The texture, with all of its mip levels.
    pub texture: &'a Texture2d,
    /// How it is read.
    pub sampler: Sampler,
    /// What uv is multiplied by.
    pub scale: Vec2,
}

impl Scene {
    /// Loads the [built-in](BUILT_IN) scene of this name, or else the file at this path.
    pub fn load(name: &str, settings: &[Setting]) -> Result<Self, SceneError> {
        if let Some(built_in) = BUILT_IN.iter().find(|scene| scene.name == name) {
            return Self::build(name, built_in.text, Folder::BuiltIn, settings);
        }
        let text =
            textures::read_file(Path::new(name), std::fs::read_to_string).map_err(|error| {
                let names: Vec<_> = BUILT_IN.iter().map(|scene| scene.name).collect();
                let problem = format!("{error}; the built-in scenes are {}", names.join(", "));
                SceneError { scene: name.to_owned(), problem }
            })?;
        Self::from_toml(name, &text, Path::new(name).parent().unwrap_or(Path::new("")), settings)
    }

    /// Loads the text of a scene file, whose paths are relative to `folder`.
    pub fn from_toml(
        name: &str,
        text: &str,
        folder: &Path,
        settings: &[Setting],
    ) -> Result<Self, SceneError> {
        Self::build(name, text, Folder::Disk(folder), settings)
    }

    fn build(
        name: &str,
        text: &str,
        folder: Folder,
        settings: &[Setting],
    ) -> Result<Self, SceneError> {
        file::parse(text, settings)
            .and_then(|file| Self::prepare(name, file, folder))
            .map_err(|problem| SceneError { scene: name.to_owned(), problem })
    }

    /// All that is quick to check comes before anything large is made.
    fn prepare(name: &str, file: SceneFile, folder: Folder) -> Result<Self, Problem> {
        check_camera(&file.camera).map_err(|problem| format!("camera.{problem}"))?;
        require(file.lights.len() <= MAX_LIGHTS, "lights", &format!("at most {MAX_LIGHTS}"))?;
        let lights = each(&file.lights, "lights", |light| Light::new(*light))?;
        let samplers = each(&file.samplers, "samplers", |sampler| {
            require(
                (0.0..=sampler.lod_max).contains(&sampler.lod_min),
                "lod_min",
                "from 0 to lod_max",
            )?;
            Ok(Sampler::from(*sampler))
        })?;
        each(&file.materials, "materials", |material| check_material(material, &file))?;
        let graph = graph::Node::root(&file)?;
        check_size(
            &graph,
            &each(&file.meshes, "meshes", triangle_count)?.into_values().collect::<Vec<_>>(),
        )?;

        let textures = textures::build_all(&file.textures, folder)?;
        let meshes = file.meshes.values().map(|mesh| match *mesh {
            model::Mesh::Sphere { tessellation } => Mesh::sphere(tessellation),
            model::Mesh::Plane { size, divisions } => Mesh::plane(size, divisions),
            model::Mesh::Cube {} => Mesh::cube(),
        });
        Ok(Self {
            name: name.to_owned(),
            description: file.description,
            target: file.target,
            meshes: meshes.chain([Mesh::screen()]).collect(),
            materials: file.materials.into_values().collect(),
            textures,
            samplers,
            background: file.background,
            ambient: file.ambient,
            camera: file.camera,
            lights,
            graph,
        })
    }

    /// The built-in name or the path that it was loaded from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it shows, in one line.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// What it is drawn into.
    pub fn target(&self) -> model::Target {
        self.target
    }

    /// The meshes that [draws](crate::Draw) refer to.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The materials that [draws](crate::Draw) refer to.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// Looks up a map of one of this scene's materials. Panics on a name that the scene lacks.
    pub fn bind(&self, map: &Map) -> BoundMap<'_> {
        let sampler =
            map.sampler.as_ref().map_or(Sampler::TRILINEAR_REPEAT, |name| self.samplers[name]);
        BoundMap { texture: &self.textures[&map.texture], sampler, scale: map.scale }
    }

    /// How many lights a [`DrawList`](crate::DrawList) of this scene has.
    pub fn light_count(&self) -> usize {
        self.lights.len()
    }

    /// The index among those lights of a material's sun, if it has one.
    pub fn sun_of(&self, material: &Material) -> Option<usize> {
        self.lights.keys().position(|name| Some(name.as_str()) == material.sun())
    }
}

/// Converts each entry of the table at `key`.
fn each<A, B>(
    table: &Named<A>,
    key: &str,
    convert: impl Fn(&A) -> Result<B, Problem>,
) -> Result<Named<B>, Problem> {
    table
        .iter()
        .map(|(name, entry)| Ok((name.clone(), convert(entry).map_err(inside(key, name))?)))
        .collect()
}

fn check_camera(camera: &model::Camera) -> Result<(), Problem> {
    let forward = (camera.target - camera.position).normalize_or_zero();
    require(forward != Vec3::ZERO, "target", "away from the camera's position")?;
    require(
        forward.cross(camera.up).try_normalize().is_some(),
        "up",
        "a direction other than the line of sight",
    )?;
    require(
        camera.fov_degrees > 0.0 && camera.fov_degrees < 180.0,
        "fov_degrees",
        "above 0 and below 180",
    )?;
    require(camera.near > 0.0, "near", "above 0")?;
    require(camera.far > camera.near, "far", "beyond near")
}

fn check_material(material: &Material, file: &SceneFile) -> Result<(), Problem> {
    for slot in Slot::ALL {
        let Some(map) = material.map(slot) else { continue };
        let key = match (material, slot) {
            (Material::Panorama(_), _) => "map".to_owned(),
            (_, Slot::Height) => "displacement.map".to_owned(),
            (_, Slot::Night | Slot::Shadow) => format!("daylight.{}_map", slot.name()),
            _ => format!("{}_map", slot.name()),
        };
        find(file.textures.keys(), &map.texture, &format!("{key}.texture"))?;
        map.sampler.iter().try_for_each(|name| {
            find(file.samplers.keys(), name, &format!("{key}.sampler")).map(drop)
        })?;
    }
    let check_sun = |name: &str, key| {
        find(file.lights.keys(), name, key)?;
        require(
            matches!(file.lights[name], model::Light::Directional { .. }),
            key,
            "a directional light",
        )
    };
    match material {
        Material::Surface(surface) => {
            require_within(surface.opacity, "opacity", 0.0..=1.0)?;
            require(surface.shininess >= 0.0, "shininess", "at least 0")?;
            surface.daylight.iter().try_for_each(|daylight| {
                require(daylight.twilight > 0.0, "daylight.twilight", "above 0")?;
                check_sun(&daylight.light, "daylight.light")
            })
        }
        Material::Atmosphere(atmosphere) => {
            require(atmosphere.thickness > 0.0, "thickness", "above 0")?;
            check_sun(&atmosphere.light, "light")
        }
        Material::Panorama(_) => Ok(()),
    }
}

fn triangle_count(mesh: &model::Mesh) -> Result<f64, Problem> {
    Ok(match *mesh {
        model::Mesh::Sphere { tessellation } => {
            require_within(tessellation, "tessellation", 2..=MAX_DIVISIONS)?;
            4.0 * f64::from(tessellation * (tessellation - 1))
        }
        model::Mesh::Plane { size, divisions } => {
            require(size > 0.0, "size", "above 0")?;
            require_within(divisions, "divisions", 1..=MAX_DIVISIONS)?;
            2.0 * f64::from(divisions * divisions)
        }
        model::Mesh::Cube {} => 12.0,
    })
}

fn check_size(graph: &graph::Node, mesh_triangles: &[f64]) -> Result<(), Problem> {
    let nodes = graph.total(&|_| 1.0);
    require(
        nodes <= MAX_NODES,
        "nodes",
        &format!("at most {MAX_NODES} with their fractal copies, not {nodes}"),
    )?;
    let triangles = graph
        .total(&|drawable| drawable.map_or(0.0, |it| *mesh_triangles.get(it.mesh).unwrap_or(&1.0)));
    require(
        triangles <= MAX_TRIANGLES,
        "nodes",
        &format!("at most {MAX_TRIANGLES} triangles, not {triangles}"),
    )?;
    if triangles == 0.0 {
        Err("there is nothing to draw: it has no sky, and no node with a mesh".into())
    } else {
        Ok(())
    }
}
