//! The scene graph: nested transforms, with meshes at any of its nodes.

mod build;

use texmath::glam::{Affine3A, Vec3};
use texmath::raster::State;

use crate::draw_list::Side;
use crate::material::Layer;
use crate::mesh::MeshVariant;
use crate::model::Pose;
use crate::pose::{Between, Rotation};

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

#[derive(Clone, Debug)]
pub struct Graph {
    root: Node,
    pub drawables: Vec<Drawable>,
    placements: Vec<Placement>,
    /// What each mesh after the models' is made from: the place of one of the file's, or none for the sky's.
    pub meshes: Vec<Option<(usize, MeshVariant)>>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    translation: Vec3,
    rotation: Rotation,
    scale: Vec3,
    between: Option<Between>,
    fractal_level: u32,
    cells: Vec<Affine3A>,
    /// One for each of its views.
    drawables: Vec<usize>,
    placement: Option<usize>,
    children: Vec<Node>,
}

/// What a model draws, in some views and at some order. Nodes that agree on those share one.
#[derive(Clone, Debug)]
struct Placement {
    model: usize,
    drawables: Vec<usize>,
    /// For each of those, the model's node that places it.
    nodes: Vec<usize>,
}

/// What a walk over the graph needs at every node.
struct Walk<'a, V> {
    seconds: f64,
    poses: &'a [Pose],
    placements: &'a [Placement],
    visitor: V,
}

impl Graph {
    /// The sum over all nodes, with their fractal copies, of `amount` of the node's drawables.
    pub fn total(&self, amount: impl Fn(&[usize]) -> f64) -> f64 {
        let placed: Vec<_> = self.placements.iter().map(|each| amount(&each.drawables)).collect();
        self.root
            .total(&|node| amount(&node.drawables) + node.placement.map_or(0.0, |at| placed[at]))
    }

    /// Calls `visitor` with the index of each drawable and its transform to the world. `poses` has
    /// one for each model.
    pub fn visit(&self, seconds: f64, poses: &[Pose], visitor: impl FnMut(usize, Affine3A)) {
        let mut walk = Walk { seconds, poses, placements: &self.placements, visitor };
        self.root.visit(Affine3A::IDENTITY, &mut walk);
    }
}

impl Node {
    fn total(&self, amount: &impl Fn(&Self) -> f64) -> f64 {
        let children: f64 = self.children.iter().map(|child| child.total(amount)).sum();
        (amount(self) + children) * (self.cells.len() as f64).powi(self.fractal_level as i32)
    }

    fn visit(&self, parent: Affine3A, walk: &mut Walk<impl FnMut(usize, Affine3A)>) {
        let parent = self.between.map_or(parent, |between| parent * between.at(walk.seconds));
        let rotation = self.rotation.at(walk.seconds).into();
        let local =
            Affine3A::from_scale_rotation_translation(self.scale, rotation, self.translation);
        self.visit_contents(parent * local, self.fractal_level, walk);
    }

    fn visit_contents(
        &self,
        transform: Affine3A,
        level: u32,
        walk: &mut Walk<impl FnMut(usize, Affine3A)>,
    ) {
        if level > 0 {
            for cell in &self.cells {
                self.visit_contents(transform * *cell, level - 1, walk);
            }
            return;
        }
        self.drawables.iter().for_each(|&drawable| (walk.visitor)(drawable, transform));
        if let Some(placement) = self.placement.map(|at| &walk.placements[at]) {
            let pose = &walk.poses[placement.model];
            for (&drawable, &node) in placement.drawables.iter().zip(&placement.nodes) {
                if !pose.hides(node) {
                    // In f64, since this node may be bringing a far model back to the origin.
                    let placed = transform.as_daffine3() * pose.transform(node);
                    (walk.visitor)(drawable, placed.as_affine3a());
                }
            }
        }
        self.children.iter().for_each(|child| child.visit(transform, walk));
    }
}
