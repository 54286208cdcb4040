//! A loaded scene.

mod draw;
mod models;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use texmath::Sampler;
use texmath::glam::{Vec2, Vec3};
use texmath_wgsl::{Error, Parsed};

pub(crate) use self::models::{Attached, SceneModel};
use crate::camera::Camera;
use crate::graph::Graph;
use crate::light::MovingLight;
use crate::material::wgsl::Module;
use crate::material::{Material, Slot};
use crate::table::Named;
use crate::{DrawList, Light, Lighting, Mesh, Target, Texture};

/// A loaded scene. Every name in it refers to something.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) warnings: Vec<String>,
    /// The files that it was made from.
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) target: Target,
    pub(crate) meshes: Vec<Mesh>,
    /// For each mesh, the name of the entry of `[meshes]` that it was made from.
    pub(crate) mesh_names: Vec<Option<String>>,
    pub(crate) materials: Vec<Material>,
    pub(crate) material_names: Vec<String>,
    pub(crate) textures: Named<Arc<Texture>>,
    pub(crate) samplers: Named<Sampler>,
    /// For the maps that name none.
    pub(crate) default_sampler: Sampler,
    pub(crate) background: Vec3,
    pub(crate) clear_depth: f32,
    pub(crate) ambient: Vec3,
    pub(crate) ground: Vec3,
    /// The camera, and then the views.
    pub(crate) cameras: Vec<Camera>,
    pub(crate) lights: Named<MovingLight>,
    pub(crate) graph: Graph,
    pub(crate) models: Vec<SceneModel>,
    /// The centre of each of the models' meshes, by which blended ones are sorted.
    pub(crate) centres: Vec<Vec3>,
}

/// A loaded scene's data. Changes are not checked, so names and indices must go on referring to something.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parts<'a> {
    /// What it is drawn into.
    pub target: &'a mut Target,
    /// Its meshes.
    pub meshes: &'a mut [Mesh],
    /// Its materials.
    pub materials: &'a mut [Material],
    /// Its samplers, and that of the maps which name none.
    pub samplers: Vec<&'a mut Sampler>,
}

/// A [`Map`](crate::material::Map) with its names looked up.
#[derive(Debug)]
pub struct BoundMap<'a, T = Texture> {
    /// The texture, with its mip levels.
    pub texture: &'a T,
    /// How it is read.
    pub sampler: Sampler,
    /// What uv is multiplied by. For a 1D texture, y is 0.
    pub scale: Vec2,
}

impl<'a> BoundMap<'a> {
    /// This map with its texture's own type, if that is `T`.
    pub fn typed<T>(&self) -> Option<BoundMap<'a, T>>
    where
        &'a T: TryFrom<&'a Texture>,
    {
        Some(BoundMap {
            texture: self.texture.try_into().ok()?,
            sampler: self.sampler,
            scale: self.scale,
        })
    }

    /// The change in a mesh's u that spans one texel of level 0.
    pub fn texel_width(&self) -> f32 {
        (self.texture.level_extent(0).x as f32 * self.scale.x.abs()).max(f32::MIN_POSITIVE).recip()
    }
}

impl Scene {
    /// The built-in name or the path that it was loaded from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it shows, in one line.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// What its models hold that is not drawn as it should be, such as an extension that is ignored.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether the file at `path`, by whatever name, is one that it was made from, or that its scene file
    /// or one of its models names.
    pub fn is_made_from(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        self.inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == path))
    }

    /// What it is drawn into.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The meshes that [draws](crate::Draw) refer to.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// One of the [`meshes`](Self::meshes), as it is in `list`: skinned and morphed, if it moves.
    pub fn mesh<'a>(&'a self, list: &'a DrawList, index: usize) -> &'a Mesh {
        list.posed.get(&index).unwrap_or(&self.meshes[index])
    }

    /// The name in `[meshes]` of one of the [`meshes`](Self::meshes). A model's and the sky's have none.
    pub fn mesh_name(&self, index: usize) -> Option<&str> {
        self.mesh_names[index].as_deref()
    }

    /// Its `[camera]` and then its `[views]` by name, as in [`DrawList::views`].
    pub fn cameras(&self) -> &[Camera] {
        &self.cameras
    }

    /// The materials that [draws](crate::Draw) refer to.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The name of one of the [`materials`](Self::materials). A model's are numbered.
    pub fn material_name(&self, index: usize) -> &str {
        &self.material_names[index]
    }

    /// Its data, to change in place.
    pub fn parts_mut(&mut self) -> Parts<'_> {
        Parts {
            target: &mut self.target,
            meshes: &mut self.meshes,
            materials: &mut self.materials,
            samplers: self.samplers.values_mut().chain([&mut self.default_sampler]).collect(),
        }
    }

    /// Replaces each texture, given with its name, for which `change` has another of its shape.
    pub fn replace_textures(&mut self, change: impl Fn(&str, &Texture) -> Option<Texture>) {
        for (name, texture) in &mut self.textures {
            if let Some(new) =
                change(name, texture).filter(|new| new.dimension() == texture.dimension())
            {
                *texture = new.into();
            }
        }
    }

    /// Gives each WGSL material the text that `change` makes of its own, which must have the same
    /// entry points, inputs and bindings.
    pub fn replace_shaders(&mut self, change: impl Fn(&str) -> String) -> Result<(), Error> {
        for material in &mut self.materials {
            if let Material::Wgsl(wgsl) = material
                && let Some(module) = &mut wgsl.loaded
            {
                let old = &module.parsed;
                let parsed = Parsed::new(&old.path, &change(old.text()), old.library())?;
                *module = Module { parsed: parsed.into(), ..(**module).clone() }.into();
            }
        }
        Ok(())
    }

    /// Its textures, by name.
    pub fn textures(&self) -> impl Iterator<Item = (&str, &Texture)> {
        self.textures.iter().map(|(name, texture)| (name.as_str(), &**texture))
    }

    /// The texture of this name. Panics if there is none.
    pub fn texture(&self, name: &str) -> &Texture {
        &self.textures[name]
    }

    /// The sampler of this name, or with none, the default. Panics on a name that the scene lacks.
    pub fn sampler(&self, name: Option<&str>) -> Sampler {
        name.map_or(self.default_sampler, |name| self.samplers[name])
    }

    /// The map in `slot` of one of this scene's materials, if it has one. Its texture has one of
    /// the shapes that the slot takes. Panics on a name that the scene lacks.
    pub fn bind(&self, material: &Material, slot: Slot) -> Option<BoundMap<'_>> {
        let map = material.map(slot)?;
        let texture = &*self.textures[&map.texture];
        let mut sampler = self.sampler(map.sampler.as_deref());
        // The water material is defined to read level 0, whatever its samplers allow.
        if matches!(material, Material::Water(_)) {
            sampler.lod_min = 0.0;
        }
        let scale =
            if matches!(texture, Texture::D1(_)) { map.scale.with_y(0.0) } else { map.scale };
        Some(BoundMap { texture, sampler, scale })
    }

    /// How one of this scene's materials is lit by the lights of a [`DrawList`](crate::DrawList).
    pub fn lighting(&self, material: &Material) -> Lighting {
        let bits = |holds: &dyn Fn(&str, &Light) -> bool| {
            let lights = self.lights.iter().enumerate();
            lights
                .map(|(index, (name, moving))| u32::from(holds(name, &moving.light)) << index)
                .sum()
        };
        Lighting {
            shining: bits(&|name, _| material.takes_light(name)),
            placed: bits(&|_, light| light.position.w != 0.0),
            spots: bits(&|_, light| light.axis.truncate() != Vec3::ZERO),
            sun: self.lights.keys().position(|name| Some(name.as_str()) == material.sun()),
        }
    }
}
