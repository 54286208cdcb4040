//! From a scene file to checked data that is ready to draw.

use std::path::Path;
use std::sync::Arc;

use texmath::Sampler;
use texmath::raster::Compare;

use super::SceneText;
use crate::cache::Cache;
use crate::camera::{Camera, Cameras, WHOLE_FRAME};
use crate::draw_list::Side;
use crate::error::{LoadError, each, require, require_within};
use crate::file::{self, SceneFile, TextureEntry};
use crate::folder::{Folder, has_extension};
use crate::graph::Graph;
use crate::light::MovingLight;
use crate::limits::{MAX_NODES, MAX_PRIMITIVES};
use crate::material::{Declared, Material};
use crate::model::Model;
use crate::scene::SceneModel;
use crate::table::Named;
use crate::texture::SamplerEntry;
use crate::{MAX_LIGHTS, Mesh, Scene, SceneError, Texture};

const MAX_VIEWS: usize = 256;

pub struct Caches {
    pub textures: Cache<Arc<Texture>>,
    pub models: Cache<Model>,
}

impl Caches {
    pub fn new(is_enabled: bool) -> Self {
        Self { textures: Cache::new(is_enabled), models: Cache::new(is_enabled) }
    }
}

pub fn build(name: &str, mut source: SceneText, caches: &Caches) -> Result<Scene, SceneError> {
    let models = std::mem::take(&mut source.models);
    let (SceneText { text, settings, .. }, folder) = (&source, source.folder());
    // Line numbers would mean nothing to the user in text that was generated.
    let is_generated = !models.is_empty() || has_extension(Path::new(name), &["wgsl"]);
    let scene =
        file::parse(text, settings).and_then(|file| assemble(name, file, folder, models, caches));
    scene.map_err(|error| SceneError {
        scene: name.to_owned(),
        problem: if is_generated {
            error.to_string()
        } else {
            file::describe(&error, text, settings)
        },
    })
}

/// All that is quick to check comes before anything large is made. Some `models` may have been read.
fn assemble(
    name: &str,
    mut file: SceneFile,
    folder: Folder,
    mut models: Named<Model>,
    caches: &Caches,
) -> Result<Scene, LoadError> {
    check_cameras(&file)?;
    require(file.lights.len() <= MAX_LIGHTS, "lights", format_args!("at most {MAX_LIGHTS}"))?;
    let lights = each(&file.lights, "lights", MovingLight::new)?;
    let samplers = each(&file.samplers, "samplers", SamplerEntry::sampler)?;
    each(&file.textures, "textures", |texture: &TextureEntry| texture.check(&file.textures))?;
    load_materials(&mut file, &samplers, folder)?;
    read_models(&file, folder, &caches.models, &mut models)?;
    let (material_names, materials): (_, Vec<_>) = all_materials(&file, &models).unzip();
    let graph = Graph::new(&file, &models, &materials)?;
    let clear_depth = file.clear_depth.unwrap_or_else(|| farthest_depth(&graph));
    require_within(clear_depth, "clear_depth", 0.0..=1.0)?;
    let meshes = own_meshes(&graph, &file, folder, &caches.models, &models)?;
    let names: Vec<_> = file.meshes.keys().collect();
    let own_names = graph.meshes.iter().map(|mesh| mesh.map(|(index, _)| names[index].clone()));
    let of_models = models.values().flat_map(|model| &model.meshes).map(|_| None);
    let mesh_names = of_models.chain(own_names).collect();

    let mut scene = Scene {
        name: name.to_owned(),
        textures: file::build_textures(&file.textures, folder, &caches.textures)?,
        description: file.description.clone(),
        warnings: Vec::new(),
        inputs: Vec::new(),
        target: file.target,
        meshes: Vec::new(),
        mesh_names,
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
        add_model(&mut scene, &name, model, &file)
            .map_err(|problem| problem.inside(&["models", &name]))?;
    }
    scene.meshes.extend(meshes);
    scene.inputs = folder.watcher.paths();
    Ok(scene)
}

/// Gives `scene` all of a model but its materials, which it has already.
fn add_model(
    scene: &mut Scene,
    name: &str,
    mut model: Model,
    file: &SceneFile,
) -> Result<(), LoadError> {
    let bounds = model.rig.measure(&model.rig.pose(0.0), &model.meshes, Mesh::bounds);
    scene.centres.extend(bounds.into_iter().map(|[low, high]| low.midpoint(high)));
    scene.models.push(SceneModel::new(&file.models[name], &mut model, scene.meshes.len(), file)?);
    scene.meshes.extend(model.meshes);
    scene.warnings.extend(model.warnings);
    let is_free = !model.textures.keys().any(|name| scene.textures.contains_key(name))
        && !model.samplers.keys().any(|name| scene.samplers.contains_key(name));
    scene.textures.extend(model.textures);
    scene.samplers.extend(model.samplers);
    require(is_free, "", format_args!("the only source of names such as \"{name}/0\""))
}

/// Checks the file's materials, and then reads the shaders that they name.
fn load_materials(
    file: &mut SceneFile,
    samplers: &Named<Sampler>,
    folder: Folder,
) -> Result<(), LoadError> {
    let textures = each(&file.textures, "textures", |texture| Ok(texture.dimension()))?;
    let declared = Declared { textures, samplers, lights: &file.lights };
    each(&file.materials, "materials", |material| material.check(&declared))?;
    for (name, material) in &mut file.materials {
        if let Material::Wgsl(wgsl) = material {
            let module =
                wgsl.load(&declared, folder).map_err(|it| it.inside(&["materials", name]))?;
            wgsl.loaded = Some(Arc::new(module));
        }
    }
    Ok(())
}

fn check_cameras(file: &SceneFile) -> Result<(), LoadError> {
    file.camera.check().map_err(|problem| problem.inside(&["camera"]))?;
    require(file.camera.region == WHOLE_FRAME, "camera.region", "left out: only a view has one")?;
    require(file.views.len() <= MAX_VIEWS, "views", format_args!("at most {MAX_VIEWS}"))?;
    each(&file.views, "views", Camera::check).map(drop)
}

/// Adds to `models` those of the file that it lacks.
fn read_models(
    file: &SceneFile,
    folder: Folder,
    cache: &Cache<Model>,
    models: &mut Named<Model>,
) -> Result<(), LoadError> {
    for (name, source) in &file.models {
        if !models.contains_key(name) {
            let model =
                source.load(name, folder, cache).map_err(|it| it.inside(&["models", name]))?;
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
    let own = file
        .materials
        .clone()
        .into_iter()
        .map(|(name, material)| (name, material.with_usable_tangents()));
    own.chain(of_models)
}

/// Makes the meshes that `graph` has beside the models', if the frame would be within the limits.
fn own_meshes(
    graph: &Graph,
    file: &SceneFile,
    folder: Folder,
    cache: &Cache<Model>,
    models: &Named<Model>,
) -> Result<Vec<Mesh>, LoadError> {
    let nodes = graph.total(|drawables| drawables.len().max(1) as f64);
    let rule = format_args!("at most {MAX_NODES} with their fractal copies, not {nodes}");
    require(nodes <= MAX_NODES, "nodes", rule)?;

    let count = |mesh: &Mesh| mesh.primitives.count();
    let known = models.values().flat_map(|model| &model.meshes).map(count);
    let check =
        |own: Vec<usize>| check_primitives(graph, &Vec::from_iter(known.clone().chain(own)));
    let cameras = Cameras { main: &file.camera, views: &file.views };
    check(file::min_primitive_counts(&graph.meshes, &file.meshes, cameras)?)?;
    let meshes = file::build_meshes(&graph.meshes, &file.meshes, cameras, folder, cache)?;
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
fn check_primitives(graph: &Graph, counts: &[usize]) -> Result<(), LoadError> {
    let count = |&index: &usize| {
        let drawable = graph.drawables[index];
        if drawable.side == Side::Front { counts[drawable.mesh] as f64 } else { 0.0 }
    };
    let total = graph.total(|drawables| drawables.iter().map(count).sum());
    if total == 0.0 {
        return Err(LoadError::new(
            "",
            "there is nothing to draw: it has no sky, and no node with a mesh or a model",
        ));
    }
    let rule = format_args!("at most {MAX_PRIMITIVES} triangles, lines and points, not {total}");
    require(total <= MAX_PRIMITIVES, "nodes", rule)
}
