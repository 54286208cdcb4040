//! From a file's nodes and models to a graph whose names have been looked up.

use std::collections::HashMap;

use texmath::glam::{Affine3A, Vec3};
use texmath::raster::{Cull, State};

use super::{Drawable, Graph, Node, Placement};
use crate::draw_list::Side;
use crate::error::{LoadError, each, find, require, require_within};
use crate::file::{NodeEntry, SceneFile};
use crate::material::{Layer, Material};
use crate::mesh::MeshVariant;
use crate::model::Model;
use crate::pose::Between;
use crate::table::Named;

/// What a node passes on to its children.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    enabled: bool,
    views: &'a [usize],
    order: i32,
}

struct Builder<'a> {
    /// The scene's: the file's, and then each model's.
    materials: &'a [Material],
    /// The number of each of the file's names.
    view_numbers: Named<usize>,
    mesh_numbers: Named<usize>,
    material_numbers: Named<usize>,
    models: Named<ModelPlace<'a>>,
    /// How many meshes the models have.
    model_meshes: usize,
    drawables: HashMap<Drawable, usize>,
    meshes: HashMap<Option<(usize, MeshVariant)>, usize>,
    placement_numbers: HashMap<(usize, Vec<usize>, i32), usize>,
    placements: Vec<Placement>,
}

/// A model, and where its own start among the scene's lists.
#[derive(Clone, Copy)]
struct ModelPlace<'a> {
    model: &'a Model,
    index: usize,
    first_mesh: usize,
    first_material: usize,
}

impl Graph {
    /// The scene's `materials` are the file's and then the models'. Its meshes start with the models'.
    pub fn new(
        file: &SceneFile,
        models: &Named<Model>,
        materials: &[Material],
    ) -> Result<Self, LoadError> {
        let mut builder = Builder::new(file, models, materials);
        let top = Inherited { enabled: true, views: &[0], order: 0 };
        let children = builder.nodes(&file.nodes, "nodes", top)?;
        let drawables = match &file.sky {
            Some(name) => builder.named_drawables(None, name, "sky", top)?,
            None => Vec::new(),
        };
        Ok(Self {
            root: Node { scale: Vec3::ONE, drawables, children, ..Node::default() },
            drawables: in_order(builder.drawables),
            placements: builder.placements,
            meshes: in_order(builder.meshes),
        })
    }
}

impl<'a> Builder<'a> {
    fn new(file: &'a SceneFile, models: &'a Named<Model>, materials: &'a [Material]) -> Self {
        fn numbers<T>(table: &Named<T>) -> Named<usize> {
            table.keys().cloned().zip(0..).collect()
        }
        let (mut places, mut first_mesh, mut first_material) =
            (Named::new(), 0, file.materials.len());
        for (index, (name, model)) in models.iter().enumerate() {
            places.insert(name.clone(), ModelPlace { model, index, first_mesh, first_material });
            first_mesh += model.meshes.len();
            first_material += model.materials.len();
        }
        Self {
            materials,
            view_numbers: numbers(&file.views),
            mesh_numbers: numbers(&file.meshes),
            material_numbers: numbers(&file.materials),
            models: places,
            model_meshes: first_mesh,
            drawables: HashMap::new(),
            meshes: HashMap::new(),
            placement_numbers: HashMap::new(),
            placements: Vec::new(),
        }
    }

    fn nodes(
        &mut self,
        nodes: &Named<NodeEntry>,
        key: &str,
        parent: Inherited,
    ) -> Result<Vec<Node>, LoadError> {
        Ok(each(nodes, key, |node| self.node(node, parent))?.into_values().collect())
    }

    fn node(&mut self, node: &NodeEntry, parent: Inherited) -> Result<Node, LoadError> {
        let NodeEntry { translation, rotation, scale, between, ref fractal, .. } = *node;
        rotation.check("rotation")?;
        between.iter().try_for_each(Between::check)?;
        require(scale.cmpne(Vec3::ZERO).all(), "scale", "other than 0 on each axis")?;
        require_within(fractal.level, "fractal.level", 0..=24)?;
        require(fractal.divisions > 0, "fractal.divisions", "at least 1")?;
        let shrink = Affine3A::from_scale(Vec3::splat((fractal.divisions as f32).recip()));
        let cells =
            fractal.cells.iter().map(|&cell| shrink * Affine3A::from_translation(cell)).collect();

        // View 0 is the camera's.
        let view = |name: &String| Ok(find(&self.view_numbers, "views", name, "views")? + 1);
        let views = node.views.as_ref().map(|names| names.iter().map(view).collect());
        let views: Option<Vec<_>> = views.transpose()?;
        let own = Inherited {
            enabled: parent.enabled && node.enabled,
            views: views.as_deref().unwrap_or(parent.views),
            order: node.order.unwrap_or(parent.order),
        };
        let drawables = match (&node.mesh, &node.material) {
            (None, None) => Vec::new(),
            (None, Some(_)) => {
                return Err(LoadError::new("mesh", "a node with a material needs one"));
            }
            (Some(_), None) => {
                return Err(LoadError::new("material", "a node with a mesh needs one"));
            }
            (Some(mesh), Some(material)) => {
                let mesh = *find(&self.mesh_numbers, "meshes", mesh, "mesh")?;
                self.named_drawables(Some(mesh), material, "material", own)?
            }
        };
        let placement = node.model.as_ref().map(|name| self.placement(name, own)).transpose()?;
        let (children, fractal_level) =
            (self.nodes(&node.children, "children", own)?, fractal.level);
        Ok(Node {
            translation,
            rotation,
            scale,
            between,
            fractal_level,
            cells,
            drawables,
            placement: placement.filter(|_| own.enabled),
            children,
        })
    }

    /// The drawables of a mesh, or else the sky, in the material that is named at `key`.
    fn named_drawables(
        &mut self,
        mesh: Option<usize>,
        name: &str,
        key: &str,
        own: Inherited,
    ) -> Result<Vec<usize>, LoadError> {
        let material = *find(&self.material_numbers, "materials", name, key)?;
        let found = &self.materials[material];
        let is_sky = found.layer() == Layer::Sky;
        match mesh {
            Some(_) => require(!is_sky, key, "other than a sky, which only `sky` takes")?,
            None => require(is_sky, key, "a material of type \"sky\", or one with `whole_frame`")?,
        }
        if !own.enabled || own.views.is_empty() {
            return Ok(Vec::new());
        }
        let mesh = self.model_meshes
            + number(&mut self.meshes, mesh.map(|mesh| (mesh, found.mesh_variant())));
        Ok(self.drawables(mesh, material, own))
    }

    fn drawables(&mut self, mesh: usize, material: usize, own: Inherited) -> Vec<usize> {
        let found = &self.materials[material];
        let (layer, state, order) = (found.layer(), found.state(), own.order);
        let sides: &[_] = match (found, state.cull) {
            (Material::Pbr(_), Cull::None) => {
                &[(Side::Front, Cull::Back), (Side::Back, Cull::Front)]
            }
            (_, cull) => &[(Side::Front, cull)],
        };
        let mut drawables = Vec::new();
        for &view in own.views {
            for &(side, cull) in sides {
                let state = State { cull, ..state };
                let drawable = Drawable { mesh, material, view, order, layer, state, side };
                drawables.push(number(&mut self.drawables, drawable));
            }
        }
        drawables
    }

    /// The number of the placement of the model called `name`.
    fn placement(&mut self, name: &str, own: Inherited) -> Result<usize, LoadError> {
        let ModelPlace { model, index, first_mesh, first_material } =
            *find(&self.models, "models", name, "model")?;
        let number = number(&mut self.placement_numbers, (index, own.views.to_vec(), own.order));
        if number == self.placements.len() {
            let mut placement =
                Placement { model: index, drawables: Vec::new(), nodes: Vec::new() };
            for part in &model.rig.parts {
                let drawables =
                    self.drawables(first_mesh + part.mesh, first_material + part.material, own);
                placement.nodes.extend(drawables.iter().map(|_| part.node));
                placement.drawables.extend(drawables);
            }
            self.placements.push(placement);
        }
        Ok(number)
    }
}

/// The number of `key`. Keys are numbered in the order of their first use.
fn number<K: Eq + std::hash::Hash>(numbers: &mut HashMap<K, usize>, key: K) -> usize {
    let next = numbers.len();
    *numbers.entry(key).or_insert(next)
}

fn in_order<K>(numbers: HashMap<K, usize>) -> Vec<K> {
    let mut entries: Vec<_> = numbers.into_iter().collect();
    entries.sort_unstable_by_key(|&(_, number)| number);
    entries.into_iter().map(|(key, _)| key).collect()
}
