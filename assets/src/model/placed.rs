//! The models of a scene, as it keeps them once their meshes, materials and textures have joined its own.

use std::path::PathBuf;

use texmath::glam::Affine3A;

use super::{Model, ModelSource, Pose, Rig};
use crate::error::{Problem, find, require};
use crate::file::SceneFile;

#[derive(Clone, Debug)]
pub struct Placed {
    pub rig: Rig,
    /// Where its meshes start among the scene's.
    pub first_mesh: usize,
    /// Its path in the scene file, and the other files that it names, from its own folder.
    pub files: (PathBuf, Vec<PathBuf>),
    /// What its nodes carry along. With each: the node, and the inverse of its transform at time 0.
    riders: Vec<(Rider, usize, Affine3A)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Rider {
    Camera,
    Light(usize),
}

impl Placed {
    /// Takes the rig of `model`.
    pub fn new(
        source: &ModelSource,
        model: &mut Model,
        first_mesh: usize,
        file: &SceneFile,
    ) -> Result<Self, Problem> {
        let (rig, mut riders) = (std::mem::take(&mut model.rig), Vec::new());
        let (rest, count) = (rig.pose(0.0), rig.node_count());
        let mut carry = |rider, node, key: &str| {
            require(
                node < count,
                key,
                format_args!("one of the model's {count} nodes, not {node}"),
            )?;
            riders.push((rider, node, rest.transform(Some(node)).inverse()));
            Ok(())
        };
        source.camera_node.map_or(Ok(()), |node| carry(Rider::Camera, node, "camera_node"))?;
        for (name, &node) in &source.light_nodes {
            find(&file.lights, name, "light_nodes")?;
            let index = file.lights.keys().take_while(|&known| known != name).count();
            carry(Rider::Light(index), node, "light_nodes")?;
        }
        let files = (source.file.clone(), std::mem::take(&mut model.companions));
        Ok(Self { rig, first_mesh, files, riders })
    }

    /// How each thing that it carries has moved since time 0.
    pub fn motions<'a>(&'a self, pose: &'a Pose) -> impl Iterator<Item = (Rider, Affine3A)> + 'a {
        let motions = self
            .riders
            .iter()
            .map(|&(rider, node, undo)| (rider, pose.transform(Some(node)) * undo));
        // A scale of 0 has no inverse, and leaves no direction.
        motions.filter(|(_, motion)| motion.matrix3.determinant().is_normal())
    }
}
