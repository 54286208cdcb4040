//! A model's nodes, and where they are at some time. Transforms are in f64, since a model may be placed
//! in map or Earth-centred coordinates, where a step of f32 is half a metre.

use texmath::glam::{DAffine3, DQuat, DVec3, DVec4};

use super::deform::{Deformer, Skin};
use super::track::{Clip, Property};
use crate::Mesh;

#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub parts: Vec<Part>,
    pub nodes: Vec<Node>,
    /// Every node, after its parent.
    pub order: Vec<usize>,
    /// Nodes that we add, such as instances, each with its parent. They are numbered after the file's,
    /// and are never animated.
    pub fixed_nodes: Vec<(Option<usize>, DAffine3)>,
    /// The point of the file's space that is the origin of the model's.
    pub origin: DVec3,
    /// The animations that play.
    pub clips: Vec<Clip>,
    pub skins: Vec<Skin>,
    pub deformers: Vec<Deformer>,
}

/// One of the model's meshes, in one of its materials.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// What places it.
    pub node: usize,
    pub mesh: usize,
    pub material: usize,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub parent: Option<usize>,
    /// Stands for the next three, until one of those is animated.
    pub matrix: Option<DAffine3>,
    pub translation: [f64; 3],
    pub rotation: [f64; 4],
    pub scale: [f64; 3],
    /// Of its mesh's morph targets.
    pub weights: Vec<f64>,
}

/// A rig at one moment.
pub struct Pose {
    nodes: Vec<Node>,
    /// From each node's space to the model's.
    transforms: Vec<DAffine3>,
}

impl Pose {
    /// From a node's space to the model's.
    pub fn transform(&self, node: usize) -> DAffine3 {
        self.transforms[node]
    }

    /// Whether a node has a scale of 0, which is how files hide one.
    pub fn hides(&self, node: usize) -> bool {
        self.transforms[node].matrix3 == DAffine3::ZERO.matrix3
    }
}

/// Scales, turns by the unit quaternion nearest to `rotation`, and then moves.
pub fn compose(translation: DVec3, rotation: DVec4, scale: DVec3) -> DAffine3 {
    let rotation = DQuat::from_vec4(rotation.normalize_or(DVec4::W));
    DAffine3::from_scale_rotation_translation(scale, rotation, translation)
}

impl Rig {
    /// How many nodes the file has.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Adds a fixed node, and returns its number.
    pub fn add_node(&mut self, parent: Option<usize>, transform: DAffine3) -> usize {
        self.fixed_nodes.push((parent, transform));
        self.nodes.len() + self.fixed_nodes.len() - 1
    }

    pub fn pose(&self, seconds: f64) -> Pose {
        let mut nodes = self.nodes.clone();
        for clip in &self.clips {
            let time = clip.time(seconds);
            for track in &clip.tracks {
                let node = &mut nodes[track.node];
                node.matrix = node.matrix.filter(|_| track.property == Property::Weights);
                let value = match track.property {
                    Property::Translation => &mut node.translation[..],
                    Property::Rotation => &mut node.rotation,
                    Property::Scale => &mut node.scale,
                    Property::Weights => &mut node.weights,
                };
                track.sample(time, value);
            }
        }
        let own = self.order.iter().map(|&index| {
            let Node { parent, matrix, translation, rotation, scale, .. } = nodes[index];
            let composed = || compose(translation.into(), rotation.into(), scale.into());
            (index, (parent, matrix.unwrap_or_else(composed)))
        });
        let root = DAffine3::from_translation(-self.origin);
        let mut transforms = vec![root; nodes.len() + self.fixed_nodes.len()];
        for (index, (parent, local)) in
            own.chain((nodes.len()..).zip(self.fixed_nodes.iter().copied()))
        {
            transforms[index] = parent.map_or(root, |parent| transforms[parent]) * local;
        }
        Pose { nodes, transforms }
    }

    /// Those of the model's `meshes` that are skinned or morphed, in `pose`, with their indices.
    pub fn deformed(&self, pose: &Pose, meshes: &[Mesh]) -> Vec<(usize, Mesh)> {
        let matrices = |skin: &Skin| -> Vec<_> {
            let skin_from_model = pose.transforms[skin.node].inverse();
            let matrix = |&(node, inverse_bind): &(usize, DAffine3)| {
                (skin_from_model * pose.transforms[node] * inverse_bind).as_affine3a()
            };
            skin.joints.iter().map(matrix).collect()
        };
        let joints: Vec<_> = self.skins.iter().map(matrices).collect();
        let deform = |deformer: &Deformer| {
            let joints = deformer.skin.map_or(&[][..], |skin| &joints[skin]);
            let weights = &pose.nodes[deformer.node].weights;
            (deformer.mesh, deformer.apply(&meshes[deformer.mesh], weights, joints))
        };
        self.deformers.iter().map(deform).collect()
    }

    /// What `measure` gives for each of `meshes`, as it is in `pose`. At rest, a skinned one may be at any scale.
    pub fn measure<T>(&self, pose: &Pose, meshes: &[Mesh], measure: impl Fn(&Mesh) -> T) -> Vec<T> {
        let mut measures: Vec<_> = meshes.iter().map(&measure).collect();
        for (index, mesh) in self.deformed(pose, meshes) {
            measures[index] = measure(&mesh);
        }
        measures
    }

    /// If nothing is animated, deforms the meshes once and for all.
    pub fn settle(&mut self, meshes: &mut [Mesh]) {
        if self.clips.is_empty() {
            for (index, mesh) in self.deformed(&self.pose(0.0), meshes) {
                meshes[index] = mesh;
            }
            (self.deformers, self.skins) = Default::default();
        }
    }

    /// The length of its longest animation.
    pub fn duration(&self) -> f32 {
        self.clips.iter().map(|clip| clip.duration).fold(0.0, f32::max)
    }

    /// For each node, whether an animation moves it or a node above it.
    pub fn moving(&self) -> Vec<bool> {
        let mut moving = vec![false; self.nodes.len()];
        for track in self.clips.iter().flat_map(|clip| &clip.tracks) {
            moving[track.node] |= track.property != Property::Weights;
        }
        for &index in &self.order {
            moving[index] |= self.nodes[index].parent.is_some_and(|parent| moving[parent]);
        }
        moving
    }
}
