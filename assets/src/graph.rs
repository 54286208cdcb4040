//! The scene graph: nested transforms, with meshes at any of its nodes.

use std::collections::HashMap;

use texmath::glam::{Affine3A, Vec3};
use texmath::raster::{Cull, State};

use crate::error::{Problem, each, find, require, require_within};
use crate::file::{Named, SceneFile};
use crate::material::{Layer, Material};
use crate::mesh::Form;
use crate::pose::{Between, Rotation};

table! {
    pub struct NodeSource {
        mesh: Option<String> = None,
        material: Option<String> = None,
        enabled: bool = true,
        views: Option<Vec<String>> = None,
        order: Option<i32> = None,
        translation: Vec3 = Vec3::ZERO,
        rotation: Rotation = Rotation::default(),
        scale: Vec3 = Vec3::ONE,
        between: Option<Between> = None,
        fractal: Fractal = Fractal::default(),
        children: Named<NodeSource> = Named::new(),
    }
}

table! {
    /// The contents of a node are replaced by a copy in each of `cells`, `level` times over.
    pub struct Fractal {
        level: u32 = 0,
        divisions: u32 = 1,
        cells: Vec<Vec3> = Vec::new(),
    }
}

/// All that the instances of one draw have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Drawable {
    pub mesh: usize,
    pub material: usize,
    pub view: usize,
    pub order: i32,
    pub layer: Layer,
    pub state: State,
    pub side: Side,
}

/// A two-sided [`Material::Pbr`] is drawn once for each side, with the other one culled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Front,
    Back,
}

#[derive(Debug)]
pub struct Graph {
    root: Node,
    pub drawables: Vec<Drawable>,
    /// What each mesh is made from: the place of one of the file's, or none for the sky's.
    pub meshes: Vec<Option<(usize, Form)>>,
}

#[derive(Debug, Default)]
struct Node {
    translation: Vec3,
    rotation: Rotation,
    scale: Vec3,
    between: Option<Between>,
    fractal_level: u32,
    cells: Vec<Affine3A>,
    /// One for each of its views.
    drawables: Vec<usize>,
    children: Vec<Node>,
}

/// What a node passes on to its children.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    enabled: bool,
    views: &'a [usize],
    order: i32,
}

struct Builder<'a> {
    file: &'a SceneFile,
    drawables: HashMap<Drawable, usize>,
    meshes: HashMap<Option<(usize, Form)>, usize>,
}

impl Graph {
    pub fn new(file: &SceneFile) -> Result<Self, Problem> {
        let mut builder = Builder { file, drawables: HashMap::new(), meshes: HashMap::new() };
        let top = Inherited { enabled: true, views: &[0], order: 0 };
        let children = builder.nodes(&file.nodes, "nodes", top)?;
        let drawables = match &file.sky {
            Some(name) => builder.drawables(None, name, "sky", top)?,
            None => Vec::new(),
        };
        Ok(Self {
            root: Node { scale: Vec3::ONE, drawables, children, ..Node::default() },
            drawables: in_order(builder.drawables),
            meshes: in_order(builder.meshes),
        })
    }

    /// The sum over all nodes, with their fractal copies, of `amount` of the node's drawables.
    pub fn total(&self, amount: impl Fn(&[usize]) -> f64) -> f64 {
        self.root.total(&amount)
    }

    /// Calls `visitor` with the index of each drawable and its transform to the world.
    pub fn visit(&self, seconds: f64, mut visitor: impl FnMut(usize, Affine3A)) {
        self.root.visit(Affine3A::IDENTITY, seconds, &mut visitor);
    }
}

impl Builder<'_> {
    fn nodes(
        &mut self,
        nodes: &Named<NodeSource>,
        key: &str,
        parent: Inherited,
    ) -> Result<Vec<Node>, Problem> {
        Ok(each(nodes, key, |node| self.node(node, parent))?.into_values().collect())
    }

    fn node(&mut self, node: &NodeSource, parent: Inherited) -> Result<Node, Problem> {
        let NodeSource { translation, rotation, scale, between, ref fractal, .. } = *node;
        rotation.check("rotation")?;
        between.iter().try_for_each(Between::check)?;
        require(scale.cmpne(Vec3::ZERO).all(), "scale", "other than 0 on each axis")?;
        require_within(fractal.level, "fractal.level", 0..=24)?;
        require(fractal.divisions > 0, "fractal.divisions", "at least 1")?;
        let shrink = Affine3A::from_scale(Vec3::splat((fractal.divisions as f32).recip()));
        let cells =
            fractal.cells.iter().map(|&cell| shrink * Affine3A::from_translation(cell)).collect();

        // View 0 is the camera's.
        let view = |name: &String| Ok(find(&self.file.views, name, "views")?.0 + 1);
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
                return Err(Problem::new("mesh", "a node with a material needs one"));
            }
            (Some(_), None) => {
                return Err(Problem::new("material", "a node with a mesh needs one"));
            }
            (Some(mesh), Some(material)) => {
                let mesh = find(&self.file.meshes, mesh, "mesh")?.0;
                self.drawables(Some(mesh), material, "material", own)?
            }
        };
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
            children,
        })
    }

    /// The drawables of a mesh, or else the sky, in the material that is named at `key`.
    fn drawables(
        &mut self,
        mesh: Option<usize>,
        name: &str,
        key: &str,
        Inherited { enabled, views, order }: Inherited,
    ) -> Result<Vec<usize>, Problem> {
        let (material, found) = find(&self.file.materials, name, key)?;
        let (layer, state) = (found.layer(), found.state());
        match mesh {
            Some(_) => {
                require(layer != Layer::Sky, key, "other than a sky, which only `sky` takes")?
            }
            None => require(layer == Layer::Sky, key, "a material of type \"sky\"")?,
        }
        let sides: &[_] = match (found, state.cull) {
            (Material::Pbr(_), Cull::None) => {
                &[(Side::Front, Cull::Back), (Side::Back, Cull::Front)]
            }
            (_, cull) => &[(Side::Front, cull)],
        };
        let mut drawables = Vec::new();
        for &view in views.iter().filter(|_| enabled) {
            let mesh = number(&mut self.meshes, mesh.map(|mesh| (mesh, found.form())));
            for &(side, cull) in sides {
                let state = State { cull, ..state };
                let drawable = Drawable { mesh, material, view, order, layer, state, side };
                drawables.push(number(&mut self.drawables, drawable));
            }
        }
        Ok(drawables)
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

impl Node {
    fn total(&self, amount: &impl Fn(&[usize]) -> f64) -> f64 {
        let children: f64 = self.children.iter().map(|child| child.total(amount)).sum();
        (amount(&self.drawables) + children)
            * (self.cells.len() as f64).powi(self.fractal_level as i32)
    }

    fn visit(&self, parent: Affine3A, seconds: f64, visitor: &mut impl FnMut(usize, Affine3A)) {
        let parent = self.between.map_or(parent, |between| parent * between.at(seconds));
        let rotation = self.rotation.at(seconds).into();
        let local =
            Affine3A::from_scale_rotation_translation(self.scale, rotation, self.translation);
        self.visit_contents(parent * local, self.fractal_level, seconds, visitor);
    }

    fn visit_contents(
        &self,
        transform: Affine3A,
        level: u32,
        seconds: f64,
        visitor: &mut impl FnMut(usize, Affine3A),
    ) {
        if level > 0 {
            for cell in &self.cells {
                self.visit_contents(transform * *cell, level - 1, seconds, visitor);
            }
            return;
        }
        self.drawables.iter().for_each(|&drawable| visitor(drawable, transform));
        self.children.iter().for_each(|child| child.visit(transform, seconds, visitor));
    }
}
