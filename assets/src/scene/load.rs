//! Loading: from a scene file to checked data that is ready to draw.

use std::path::Path;

use texmath::Sampler;
use texmath::raster::Compare;

use crate::camera::{Camera, WHOLE_FRAME};
use crate::error::{Problem, each, require, require_within};
use crate::file::{self, Folder, Named, SceneFile, Source};
use crate::graph::{Graph, Side};
use crate::light::MovingLight;
use crate::live::Memory;
use crate::material::Material;
use crate::material::wgsl::Wgsl;
use crate::model::{Model, Placed, has_extension};
use crate::texture::{self, SamplerSettings, TextureSource};
use crate::{MAX_LIGHTS, Mesh, Scene, SceneError, Setting, mesh};

pub const MAX_NODES: f64 = 4e6;
pub const MAX_PRIMITIVES: f64 = 1e8;
const MAX_VIEWS: usize = 256;

impl Scene {
    /// Loads the [built-in](crate::BUILT_IN) scene of this name, or else the scene file, the model
    /// (glTF or OBJ) or the WGSL file at this path.
    pub fn load(name: &str, settings: &[Setting]) -> Result<Self, SceneError> {
        Self::build(name, file::source(name, settings, Some(&Memory::brief()))?)
    }

    /// Loads the text of a scene file, whose paths are relative to `folder`.
    pub fn from_toml(
        name: &str,
        text: &str,
        folder: &Path,
        settings: &[Setting],
    ) -> Result<Self, SceneError> {
        let (memory, settings) = (Memory::brief(), settings.to_vec());
        let folder = Folder { disk: Some(folder), memory: Some(&memory) };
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
        check_cameras(&file)?;
        require(file.lights.len() <= MAX_LIGHTS, "lights", format_args!("at most {MAX_LIGHTS}"))?;
        let lights = each(&file.lights, "lights", MovingLight::new)?;
        let samplers = each(&file.samplers, "samplers", SamplerSettings::sampler)?;
        each(&file.textures, "textures", |texture: &TextureSource| texture.check(&file.textures))?;
        each(&file.materials, "materials", |material| material.check(&file))?;
        Wgsl::load_all(&mut file, folder)?;
        read_models(&file, folder, &mut models)?;
        let (material_names, materials): (_, Vec<_>) = all_materials(&file, &models).unzip();
        let graph = Graph::new(&file, &models, &materials)?;
        let clear_depth = file.clear_depth.unwrap_or_else(|| farthest_depth(&graph));
        require_within(clear_depth, "clear_depth", 0.0..=1.0)?;
        let meshes = own_meshes(&graph, &file, folder, &models)?;

        let mut scene = Self {
            name: name.to_owned(),
            textures: texture::build_all(&file.textures, folder)?,
            description: file.description.clone(),
            warnings: Vec::new(),
            inputs: Vec::new(),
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
        scene.inputs = folder.memory.map_or(Vec::new(), Memory::paths);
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
}

fn check_cameras(file: &SceneFile) -> Result<(), Problem> {
    file.camera.check().map_err(|problem| problem.inside(&["camera"]))?;
    require(file.camera.region == WHOLE_FRAME, "camera.region", "left out: only a view has one")?;
    require(file.views.len() <= MAX_VIEWS, "views", format_args!("at most {MAX_VIEWS}"))?;
    each(&file.views, "views", Camera::check).map(drop)
}

/// Adds to `models` those of the file that it lacks.
fn read_models(file: &SceneFile, folder: Folder, models: &mut Named<Model>) -> Result<(), Problem> {
    for (name, source) in &file.models {
        if !models.contains_key(name) {
            let model = source.load(name, folder).map_err(|it| it.inside(&["models", name]))?;
            models.insert(name.clone(), model);
        }
    }
    Ok(())
}

/// The file's materials and then each model's, with their names.
fn all_materials(
    file: &SceneFile,
    models: &Named<Model>,
) -> impl Iterator<Item = (String, Material)> {
    let of_models = models.iter().flat_map(|(name, model)| {
        let materials = model.materials.iter().map(|pbr| Material::Pbr(Box::new(pbr.clone())));
        materials.enumerate().map(move |(index, material)| (format!("{name}/{index}"), material))
    });
    let own =
        file.materials.clone().into_iter().map(|(name, material)| (name, material.into_drawn()));
    own.chain(of_models)
}

/// Makes the meshes that `graph` has beside the models', if the frame would be within the limits.
fn own_meshes(
    graph: &Graph,
    file: &SceneFile,
    folder: Folder,
    models: &Named<Model>,
) -> Result<Vec<Mesh>, Problem> {
    let nodes = graph.total(|drawables| drawables.len().max(1) as f64);
    let rule = format_args!("at most {MAX_NODES} with their fractal copies, not {nodes}");
    require(nodes <= MAX_NODES, "nodes", rule)?;

    let count = |mesh: &Mesh| mesh.primitives.count();
    let known = models.values().flat_map(|model| &model.meshes).map(count);
    let check =
        |own: Vec<usize>| check_primitives(graph, &Vec::from_iter(known.clone().chain(own)));
    check(mesh::least_counts(&graph.meshes, file)?)?;
    let meshes = mesh::build_all(&graph.meshes, file, folder)?;
    check(meshes.iter().map(count).collect()).map(|()| meshes)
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
