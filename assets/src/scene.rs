//! Loading: from a scene file to checked data that is ready to draw.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use texmath::Sampler;
use texmath::glam::{Vec2, Vec3};
use texmath::raster::Compare;

use crate::camera::{Camera, WHOLE_FRAME};
use crate::error::{Problem, each, require, require_within};
use crate::file::{self, Folder, Named, SceneFile, Source};
use crate::graph::{Graph, Side};
use crate::light::MovingLight;
use crate::material::wgsl::Wgsl;
use crate::material::{Material, Slot};
use crate::model::{Model, Placed, has_extension};
use crate::texture::{self, SamplerSettings, TextureSource};
use crate::{DrawList, Light, Lighting, MAX_LIGHTS, Mesh, SceneError, Setting, Texture, mesh};

pub(crate) const MAX_NODES: f64 = 4e6;
pub(crate) const MAX_PRIMITIVES: f64 = 1e8;
const MAX_VIEWS: usize = 256;

/// A loaded scene. Every name in it refers to something.
#[derive(Clone, Debug)]
pub struct Scene {
    name: String,
    description: String,
    warnings: Vec<String>,
    target: Target,
    meshes: Vec<Mesh>,
    materials: Vec<Material>,
    material_names: Vec<String>,
    textures: Named<Arc<Texture>>,
    samplers: Named<Sampler>,
    /// For the maps that name none.
    default_sampler: Sampler,
    pub(crate) background: Vec3,
    pub(crate) clear_depth: f32,
    pub(crate) ambient: Vec3,
    pub(crate) ground: Vec3,
    /// The camera, and then the views.
    pub(crate) cameras: Vec<Camera>,
    pub(crate) lights: Named<MovingLight>,
    pub(crate) graph: Graph,
    pub(crate) models: Vec<Placed>,
    /// The centre of each of the models' meshes, by which blended ones are sorted.
    pub(crate) centres: Vec<Vec3>,
}

/// What a scene is drawn into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Target {
    /// Whether each pixel has four samples, and not one.
    pub multisample: bool,
    /// Whether colours are stored as linear f16, and not as 8-bit sRGB.
    pub float16: bool,
}

/// A loaded scene's data. Changes are not checked, so names and indices must go on referring to something.
#[derive(Debug)]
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
    /// Loads the [built-in](crate::BUILT_IN) scene of this name, or else the scene file, the model
    /// (glTF or OBJ) or the WGSL file at this path.
    pub fn load(name: &str, settings: &[Setting]) -> Result<Self, SceneError> {
        Self::build(name, file::source(name, settings, None)?)
    }

    /// Loads the text of a scene file, whose paths are relative to `folder`.
    pub fn from_toml(
        name: &str,
        text: &str,
        folder: &Path,
        settings: &[Setting],
    ) -> Result<Self, SceneError> {
        let (folder, settings) = (Folder { disk: Some(folder), memory: None }, settings.to_vec());
        Self::build(name, Source { text: text.into(), folder, settings, models: Named::new() })
    }

    pub(crate) fn build(name: &str, source: Source) -> Result<Self, SceneError> {
        let Source { text, folder, settings, models } = source;
        let is_written = models.is_empty() && !has_extension(Path::new(name), &["wgsl"]);
        let scene = file::parse(&text, &settings)
            .and_then(|file| Self::prepare(name, file, folder, models));
        scene.map_err(|problem| SceneError {
            scene: name.to_owned(),
            problem: if is_written {
                file::describe(&problem, &text, &settings)
            } else {
                problem.to_string()
            },
        })
    }

    /// All that is quick to check comes before anything large is made. Some `models` may have been read.
    fn prepare(
        name: &str,
        mut file: SceneFile,
        folder: Folder,
        mut models: Named<Model>,
    ) -> Result<Self, Problem> {
        file.camera.check().map_err(|problem| problem.inside(&["camera"]))?;
        require(
            file.camera.region == WHOLE_FRAME,
            "camera.region",
            "left out: only a view has one",
        )?;
        require(file.views.len() <= MAX_VIEWS, "views", format_args!("at most {MAX_VIEWS}"))?;
        each(&file.views, "views", Camera::check)?;
        require(file.lights.len() <= MAX_LIGHTS, "lights", format_args!("at most {MAX_LIGHTS}"))?;
        let lights = each(&file.lights, "lights", MovingLight::new)?;
        let samplers = each(&file.samplers, "samplers", SamplerSettings::sampler)?;
        each(&file.textures, "textures", |texture: &TextureSource| texture.check(&file.textures))?;
        each(&file.materials, "materials", |material| material.check(&file))?;
        Wgsl::load_all(&mut file, folder)?;
        for (name, source) in &file.models {
            if !models.contains_key(name) {
                let model = source
                    .load(name, folder)
                    .map_err(|problem| problem.inside(&["models", name]))?;
                models.insert(name.clone(), model);
            }
        }
        let of_models = models.values().flat_map(|model| &model.materials);
        let of_models = of_models.map(|pbr| Material::Pbr(Box::new(pbr.clone())));
        let materials: Vec<_> = file.materials.values().cloned().chain(of_models).collect();
        let numbered = models.iter().flat_map(|(name, model)| {
            (0..model.materials.len()).map(move |index| format!("{name}/{index}"))
        });
        let material_names = file.materials.keys().cloned().chain(numbered).collect();
        let graph = Graph::new(&file, &models, &materials)?;
        let clear_depth = file.clear_depth.unwrap_or_else(|| farthest_depth(&graph));
        require_within(clear_depth, "clear_depth", 0.0..=1.0)?;

        let nodes = graph.total(|drawables| drawables.len().max(1) as f64);
        let rule = format_args!("at most {MAX_NODES} with their fractal copies, not {nodes}");
        require(nodes <= MAX_NODES, "nodes", rule)?;
        let count = |mesh: &Mesh| mesh.primitives.count();
        let known: Vec<_> = models.values().flat_map(|model| &model.meshes).map(count).collect();
        check_primitives(
            &graph,
            &[known.clone(), mesh::least_counts(&graph.meshes, &file)?].concat(),
        )?;
        let meshes = mesh::build_all(&graph.meshes, &file, folder)?;
        check_primitives(&graph, &[known, meshes.iter().map(count).collect()].concat())?;

        let mut scene = Self {
            name: name.to_owned(),
            textures: texture::build_all(&file.textures, folder)?,
            description: file.description.clone(),
            warnings: Vec::new(),
            target: file.target,
            meshes: Vec::new(),
            materials,
            material_names,
            samplers,
            default_sampler: Sampler::TRILINEAR_REPEAT,
            background: file.background,
            clear_depth,
            ambient: file.ambient,
            ground: file.ground.unwrap_or(file.ambient),
            cameras: [&file.camera].into_iter().chain(file.views.values()).cloned().collect(),
            lights,
            graph,
            models: Vec::new(),
            centres: Vec::new(),
        };
        for (name, model) in models {
            scene
                .adopt(&name, model, &file)
                .map_err(|problem| problem.inside(&["models", &name]))?;
        }
        scene.meshes.extend(meshes);
        Ok(scene)
    }

    /// Takes in all of a model but its materials, which it has already.
    fn adopt(&mut self, name: &str, mut model: Model, file: &SceneFile) -> Result<(), Problem> {
        self.models.push(Placed::new(&file.models[name], &mut model, self.meshes.len(), file)?);
        let bounds = model.meshes.iter().map(|mesh| mesh::bounds(&mesh.positions));
        self.centres.extend(bounds.map(|[low, high]| low.midpoint(high)));
        self.meshes.extend(model.meshes);
        self.warnings.extend(model.warnings);
        let is_free = !model.textures.keys().any(|name| self.textures.contains_key(name))
            && !model.samplers.keys().any(|name| self.samplers.contains_key(name));
        self.textures.extend(model.textures);
        self.samplers.extend(model.samplers);
        require(is_free, "", format_args!("the only source of names such as \"{name}/0\""))
    }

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

    /// The materials that [draws](crate::Draw) refer to.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The name of one of those. A model's are numbered.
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
            if let Some(new) = change(name, texture).filter(|new| new.shape() == texture.shape()) {
                *texture = new.into();
            }
        }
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
        name.map_or(Sampler::TRILINEAR_REPEAT, |name| self.samplers[name])
    }

    /// The map in `slot` of one of this scene's materials, if it has one. Its texture has one of
    /// the shapes that the slot takes. Panics on a name that the scene lacks.
    pub fn bind(&self, material: &Material, slot: Slot) -> Option<BoundMap<'_>> {
        let map = material.map(slot)?;
        let texture = &*self.textures[&map.texture];
        let mut sampler =
            map.sampler.as_ref().map_or(self.default_sampler, |name| self.samplers[name]);
        // A sample at a given level has no footprint, but Mesa 22.3 would make one up.
        if slot == Slot::Height || matches!(material, Material::Water(_)) {
            sampler.max_anisotropy = 1;
        }
        // Water reads level 0. SwiftShader's texel offsets are wrong in any other.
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

/// The depth that everything wins against: 0 where only greater depths win, and otherwise 1.
fn farthest_depth(graph: &Graph) -> f32 {
    let uses = |tests: [Compare; 2]| {
        graph.drawables.iter().any(|each| tests.contains(&each.state.depth_compare))
    };
    let is_reversed = uses([Compare::Greater, Compare::GreaterEqual])
        && !uses([Compare::Less, Compare::LessEqual]);
    if is_reversed { 0.0 } else { 1.0 }
}

/// Fails if there are no primitives or too many, when each mesh has its entry of `counts`.
fn check_primitives(graph: &Graph, counts: &[usize]) -> Result<(), Problem> {
    let count = |&index: &usize| {
        let drawable = graph.drawables[index];
        if drawable.side == Side::Front { counts[drawable.mesh] as f64 } else { 0.0 }
    };
    let total = graph.total(|drawables| drawables.iter().map(count).sum());
    if total == 0.0 {
        return Err(Problem::new(
            "",
            "there is nothing to draw: it has no sky, and no node with a mesh or a model",
        ));
    }
    let rule = format_args!("at most {MAX_PRIMITIVES} triangles, lines and points, not {total}");
    require(total <= MAX_PRIMITIVES, "nodes", rule)
}
