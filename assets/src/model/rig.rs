//! A model's nodes, and where they are at some time.

use texmath::glam::Affine3A;

use super::deform::{Deformer, Skin};
use super::track::{Clip, Property, rotation};
use crate::Mesh;

#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub parts: Vec<Part>,
    pub nodes: Vec<Node>,
    /// Every node, after its parent.
    pub order: Vec<usize>,
    /// The animations that play.
    pub clips: Vec<Clip>,
    pub skins: Vec<Skin>,
    pub deformers: Vec<Deformer>,
}

/// One of the model's meshes, in one of its materials.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// What places it. Without one, it is in the model's own space.
    pub node: Option<usize>,
    pub mesh: usize,
    pub material: usize,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub parent: Option<usize>,
    /// Stands for the next three, until one of those is animated.
    pub matrix: Option<Affine3A>,
    pub translation: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
    /// Of its mesh's morph targets.
    pub weights: Vec<f32>,
}

/// A rig at one moment.
pub struct Pose {
    nodes: Vec<Node>,
    /// From each node's space to the model's.
    transforms: Vec<Affine3A>,
}

impl Pose {
    /// From a node's space to the model's.
    pub fn transform(&self, node: Option<usize>) -> Affine3A {
        node.map_or(Affine3A::IDENTITY, |node| self.transforms[node])
    }
}

impl Rig {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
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
        let mut transforms = vec![Affine3A::IDENTITY; nodes.len()];
        for &index in &self.order {
            let node = &nodes[index];
            let local = node.matrix.unwrap_or_else(|| {
                let (scale, turn) = (node.scale.into(), rotation(&node.rotation).into());
                Affine3A::from_scale_rotation_translation(scale, turn, node.translation.into())
            });
            transforms[index] = node.parent.map_or(local, |parent| transforms[parent] * local);
        }
        Pose { nodes, transforms }
    }

    /// Those of the model's `meshes` that are skinned or morphed, in `pose`, with their indices.
    pub fn deformed(&self, pose: &Pose, meshes: &[Mesh]) -> Vec<(usize, Mesh)> {
        let matrix =
            |&(node, inverse_bind): &(usize, Affine3A)| pose.transforms[node] * inverse_bind;
        let joints: Vec<Vec<_>> =
            self.skins.iter().map(|skin| skin.joints.iter().map(matrix).collect()).collect();
        let deform = |deformer: &Deformer| {
            let joints = deformer.skin.map_or(&[][..], |skin| &joints[skin]);
            let weights = &pose.nodes[deformer.node].weights;
            (deformer.mesh, deformer.apply(&meshes[deformer.mesh], weights, joints))
        };
        self.deformers.iter().map(deform).collect()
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
