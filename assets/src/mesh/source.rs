//! The `meshes` table of a scene file.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::diagrams::{Frustum, Midpoints, MipLevels, Segments, Text};
use super::model::{List, Model};
use super::patterns::{Fan, Scatter};
use super::shapes::{Cube, Cylinder, Plane, Sphere, screen};
use super::{Form, Mesh};
use crate::error::{Problem, each};
use crate::file::{Folder, SceneFile};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MeshSource {
    Sphere(Sphere),
    Plane(Plane),
    Cube(Cube),
    Cylinder(Cylinder),
    List(List),
    Model(Model),
    Fan(Fan),
    Scatter(Scatter),
    Text(Text),
    MipLevels(MipLevels),
    Frustum(Frustum),
    Segments(Segments),
    Midpoints(Midpoints),
}

impl MeshSource {
    /// If it is made from what a view sees, that view's name, or none for the camera.
    pub fn view(&self) -> Option<Option<&String>> {
        match self {
            Self::Frustum(shape) => Some(shape.view.as_ref()),
            Self::Midpoints(shape) => shape.after_projection.then_some(shape.view.as_ref()),
            _ => None,
        }
    }

    /// Checks it, and gives the least number of primitives that it will have.
    fn least_count(&self, file: &SceneFile) -> Result<u32, Problem> {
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
            Self::Frustum(shape) => shape.count(file),
            Self::Segments(shape) => shape.count(),
            Self::Midpoints(shape) => shape.count(file),
        }
    }

    fn build(&self, file: &SceneFile, folder: Folder) -> Result<Mesh, Problem> {
        Ok(match self {
            Self::Sphere(shape) => shape.build(),
            Self::Plane(shape) => shape.build(),
            Self::Cube(shape) => shape.build(),
            Self::Cylinder(shape) => shape.build(),
            Self::List(shape) => shape.build(),
            Self::Model(shape) => shape.build(folder)?,
            Self::Fan(shape) => shape.build(),
            Self::Scatter(shape) => shape.build(),
            Self::Text(shape) => shape.build(),
            Self::MipLevels(shape) => shape.build(),
            Self::Frustum(shape) => shape.build(file)?,
            Self::Segments(shape) => shape.build(),
            Self::Midpoints(shape) => shape.build(file)?,
        })
    }
}

/// Checks all of the file's meshes, and gives the least number of primitives of each that is
/// `wanted`: one of the file's in some form, or else the sky's.
pub fn least_counts(
    wanted: &[Option<(usize, Form)>],
    file: &SceneFile,
) -> Result<Vec<usize>, Problem> {
    let counts: Vec<_> =
        each(&file.meshes, "meshes", |mesh| mesh.least_count(file))?.into_values().collect();
    Ok(wanted.iter().map(|mesh| mesh.map_or(1, |(index, _)| counts[index] as usize)).collect())
}

/// Makes the checked meshes that are `wanted`.
pub fn build_all(
    wanted: &[Option<(usize, Form)>],
    file: &SceneFile,
    folder: Folder,
) -> Result<Vec<Mesh>, Problem> {
    let sources: Vec<_> = file.meshes.iter().collect();
    let build = |mesh: &Option<(usize, Form)>| {
        let Some((index, form)) = *mesh else { return Ok(screen()) };
        let (name, source) = sources[index];
        let built = source.build(file, folder).and_then(|mesh| form.apply(mesh));
        built.map_err(|problem| problem.inside(&["meshes", name]))
    };
    // Collected twice, so that the problem that is reported is always the first.
    wanted.par_iter().map(build).collect::<Vec<_>>().into_iter().collect()
}
