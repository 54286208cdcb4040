//! The `meshes` table of a scene file.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::camera::Cameras;
use crate::error::{LoadError, each};
use crate::folder::Folder;
use crate::mesh::{
    Cube, Cylinder, Fan, Frustum, List, Mesh, MeshVariant, Midpoints, MipLevels, Plane, Scatter,
    Segments, Sphere, Text, screen,
};
use crate::model::{Model, ModelEntry};
use crate::parallel;
use crate::table::Named;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MeshEntry {
    Sphere(Sphere),
    Plane(Plane),
    Cube(Cube),
    Cylinder(Cylinder),
    List(List),
    Model(ModelMesh),
    Fan(Fan),
    Scatter(Scatter),
    Text(Text),
    MipLevels(MipLevels),
    Frustum(Frustum),
    Segments(Segments),
    Midpoints(Midpoints),
}

impl MeshEntry {
    /// Checks it, and gives the least number of primitives that it will have.
    fn min_primitives(&self, cameras: Cameras) -> Result<u32, LoadError> {
        match self {
            Self::Sphere(shape) => shape.count(),
            Self::Plane(shape) => shape.count(),
            Self::Cube(shape) => shape.count(),
            Self::Cylinder(shape) => shape.count(),
            Self::List(shape) => shape.count(),
            Self::Model(_) => Ok(1),
            Self::Fan(shape) => shape.count(),
            Self::Scatter(shape) => shape.count(),
            Self::Text(shape) => shape.count(),
            Self::MipLevels(shape) => shape.count(),
            Self::Frustum(shape) => shape.count(cameras),
            Self::Segments(shape) => shape.count(),
            Self::Midpoints(shape) => shape.count(cameras),
        }
    }

    fn build(
        &self,
        cameras: Cameras,
        folder: Folder,
        cache: &Cache<Model>,
    ) -> Result<Mesh, LoadError> {
        Ok(match self {
            Self::Sphere(shape) => shape.build(),
            Self::Plane(shape) => shape.build(),
            Self::Cube(shape) => shape.build(),
            Self::Cylinder(shape) => shape.build(),
            Self::List(shape) => shape.build(),
            Self::Model(shape) => shape.build(folder, cache)?,
            Self::Fan(shape) => shape.build(),
            Self::Scatter(shape) => shape.build(),
            Self::Text(shape) => shape.build(),
            Self::MipLevels(shape) => shape.build(),
            Self::Frustum(shape) => shape.build(cameras)?,
            Self::Segments(shape) => shape.build(),
            Self::Midpoints(shape) => shape.build(cameras)?,
        })
    }
}

/// Checks all of the file's meshes, and gives the least number of primitives of each that is
/// `wanted`: one of the file's as some variant, or else the sky's.
pub fn min_primitive_counts(
    wanted: &[Option<(usize, MeshVariant)>],
    meshes: &Named<MeshEntry>,
    cameras: Cameras,
) -> Result<Vec<usize>, LoadError> {
    let counts: Vec<_> =
        each(meshes, "meshes", |mesh| mesh.min_primitives(cameras))?.into_values().collect();
    Ok(wanted.iter().map(|mesh| mesh.map_or(1, |(index, _)| counts[index] as usize)).collect())
}

/// Makes the checked meshes that are `wanted`.
pub fn build_meshes(
    wanted: &[Option<(usize, MeshVariant)>],
    meshes: &Named<MeshEntry>,
    cameras: Cameras,
    folder: Folder,
    cache: &Cache<Model>,
) -> Result<Vec<Mesh>, LoadError> {
    let entries: Vec<_> = meshes.iter().collect();
    let build = |mesh: &Option<(usize, MeshVariant)>| {
        let Some((index, variant)) = *mesh else { return Ok(screen()) };
        let (name, entry) = entries[index];
        let built = entry.build(cameras, folder, cache).and_then(|mesh| variant.apply(mesh));
        built.map_err(|problem| problem.inside(&["meshes", name]))
    };
    parallel::map(wanted, build).into_iter().collect()
}

table! {
    /// The triangles of a model at time 0, as one mesh.
    pub struct ModelMesh {
        file: PathBuf = PathBuf::new(),
        centre: bool = false,
    }
}

impl ModelMesh {
    fn build(&self, folder: Folder, cache: &Cache<Model>) -> Result<Mesh, LoadError> {
        let (file, centre, crease_degrees) = (self.file.clone(), self.centre, 180.0);
        let entry =
            ModelEntry { file, materials: false, centre, crease_degrees, ..ModelEntry::default() };
        let mut model = entry.load("", folder, cache)?;
        let (pose, mut list) = (model.rig.pose(0.0), List::default());
        for (index, mesh) in model.rig.deformed(&pose, &model.meshes) {
            model.meshes[index] = mesh;
        }
        let has_uvs = model.meshes.iter().any(|mesh| !mesh.uvs.is_empty());
        for part in &model.rig.parts {
            list.append(&model.meshes[part.mesh], pose.transform(part.node).as_affine3a(), has_uvs);
        }
        let problem =
            |cause| LoadError::new("file", format_args!("{}: {cause}", self.file.display()));
        match (
            list.triangles.is_empty(),
            list.positions.iter().all(|position| position.is_finite()),
        ) {
            (true, _) => Err(problem("it has no triangles")),
            (_, false) => Err(problem("a node's transform is not finite")),
            _ => Ok(list.build()),
        }
    }
}
