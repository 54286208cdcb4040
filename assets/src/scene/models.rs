//! The models of a scene, as it keeps them once their meshes, materials and textures have joined its own.

use std::path::PathBuf;

use texmath::glam::{Affine3A, DAffine3};

use crate::error::{LoadError, find, require};
use crate::file::SceneFile;
use crate::model::{Model, ModelEntry, Pose, Rig};

#[derive(Clone, Debug)]
pub struct SceneModel {
    pub rig: Rig,
    /// Where its meshes start among the scene's.
    pub first_mesh: usize,
    /// Its path in the scene file, and the other files that it names, from its own folder.
    pub files: (PathBuf, Vec<PathBuf>),
    /// The cameras and lights that are attached to its nodes. With each: the node, and the inverse of its transform at time 0.
    attached: Vec<(Attached, usize, DAffine3)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Attached {
    Camera,
    Light(usize),
}

impl SceneModel {
    /// Takes the rig of `model`.
    pub fn new(
        source: &ModelEntry,
        model: &mut Model,
        first_mesh: usize,
        file: &SceneFile,
    ) -> Result<Self, LoadError> {
        let (rig, mut attached) = (std::mem::take(&mut model.rig), Vec::new());
        let (rest, count) = (rig.pose(0.0), rig.node_count());
        let mut carry = |item, node, key: &str| {
            require(
                node < count,
                key,
                format_args!("one of the model's {count} nodes, not {node}"),
            )?;
            attached.push((item, node, rest.transform(node).inverse()));
            Ok(())
        };
        source.camera_node.map_or(Ok(()), |node| carry(Attached::Camera, node, "camera_node"))?;
        for (name, &node) in &source.light_nodes {
            find(&file.lights, "lights", name, "light_nodes")?;
            let index = file.lights.keys().take_while(|&known| known != name).count();
            carry(Attached::Light(index), node, "light_nodes")?;
        }
        let files = (source.file.clone(), std::mem::take(&mut model.dependencies));
        Ok(Self { rig, first_mesh, files, attached })
    }

    /// How each thing that it carries has moved since time 0.
    pub fn motions<'a>(
        &'a self,
        pose: &'a Pose,
    ) -> impl Iterator<Item = (Attached, Affine3A)> + 'a {
        let motions = self
            .attached
            .iter()
            .map(|&(item, node, undo)| (item, (pose.transform(node) * undo).as_affine3a()));
        // A scale of 0 has no inverse, and leaves no direction.
        motions.filter(|(_, motion)| motion.matrix3.determinant().is_normal())
    }
}
