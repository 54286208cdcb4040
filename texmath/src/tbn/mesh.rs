//! Per-vertex tangents by MikkTSpace, which glTF names and the common bakers use.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use bevy_mikktspace::{Geometry, Ops, TangentSpace};
use glam::{Vec3, Vec4};

use crate::Packed;
use crate::formulas::tbn::perpendicular;
use crate::lanes::Lanes;
use crate::slices::as_rows;

/// A mesh's tangents, from [`mesh_tangents`].
///
/// A vertex whose triangles disagree, as along a mirror line in uv, needs more than one tangent, and
/// so is split. The original vertices keep their numbers, and the copies come after them.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshTangents {
    /// A unit glTF tangent for each original vertex, and then for each copy.
    pub tangents: Vec<Vec4>,
    /// The triangles, in their old order, using the copies where they must.
    pub indices: Vec<u32>,
    /// For each copy, the vertex that it is a copy of.
    pub copied_from: Vec<u32>,
}

impl MeshTangents {
    /// Appends the copies' values to one of the mesh's attributes, such as its positions.
    /// It is an error unless `attribute` has one value for each original vertex.
    pub fn extend_attribute<T: Clone>(&self, attribute: &mut Vec<T>) -> Result<(), MeshError> {
        let vertices = self.tangents.len().saturating_sub(self.copied_from.len());
        check_length("values", attribute.len(), vertices)?;
        check_indices(&self.copied_from, vertices)?;
        for &source in &self.copied_from {
            attribute.push(attribute[source as usize].clone());
        }
        Ok(())
    }
}

/// Why a mesh's buffers do not fit together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// An attribute does not have one value for each position.
    #[error("the mesh has {vertices} vertices, but {actual} {attribute}")]
    Length {
        /// Which attribute.
        attribute: &'static str,
        /// Its length.
        actual: usize,
        /// The number of positions.
        vertices: usize,
    },
    /// The number of indices is not a multiple of 3.
    #[error("the mesh has {0} indices, which is not a whole number of triangles")]
    PartialTriangle(usize),
    /// An index names no vertex.
    #[error("the mesh has {vertices} vertices, but uses index {index}")]
    Index {
        /// The first such index.
        index: u32,
        /// The number of positions.
        vertices: usize,
    },
}

/// The MikkTSpace tangents of a triangle list, for uv with its origin at the top left.
///
/// Each is finite, has unit length, and is at right angles to its normal. Where the mesh gives no
/// direction (equal uvs, no area, an unused vertex), it is any such vector. A coordinate that is NaN
/// or infinite counts as 0.
///
/// The time grows with the number of triangles, and with the square of the number that meet at one
/// vertex: a single fan of 20,000 takes seconds.
///
/// ```
/// use texmath::glam::Vec4;
/// use texmath::tbn::mesh_tangents;
///
/// let mut positions = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let uvs = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]];
/// let mesh = mesh_tangents(&positions, &[[0.0, 0.0, 1.0]; 3], &uvs, &[0, 1, 2])?;
/// assert_eq!(mesh.tangents, [Vec4::new(1.0, 0.0, 0.0, 1.0); 3]);
///
/// // Do this to each attribute, and draw with `mesh.indices`.
/// mesh.extend_attribute(&mut positions)?;
/// # Ok::<(), texmath::tbn::MeshError>(())
/// ```
pub fn mesh_tangents(
    positions: &[impl Packed<3>],
    normals: &[impl Packed<3>],
    uvs: &[impl Packed<2>],
    indices: &[u32],
) -> Result<MeshTangents, MeshError> {
    generate(as_rows(positions), as_rows(normals), as_rows(uvs), indices)
}

fn generate(
    positions: &[[f32; 3]],
    normals: &[[f32; 3]],
    uvs: &[[f32; 2]],
    indices: &[u32],
) -> Result<MeshTangents, MeshError> {
    check_length("normals", normals.len(), positions.len())?;
    check_length("uvs", uvs.len(), positions.len())?;
    if !indices.len().is_multiple_of(3) {
        return Err(MeshError::PartialTriangle(indices.len()));
    }
    check_indices(indices, positions.len())?;

    // In f64, no finite normal is too short or too long to square.
    let unit = |&normal| Vec3::from(finite(normal)).as_dvec3().normalize_or_zero().as_vec3();
    let normals = normals.iter().map(unit).collect();
    // MikkTSpace would search the whole mesh for each triangle that has two corners in one place.
    let has_three_corners = |&start: &usize| {
        let [a, b, c] = [0, 1, 2].map(|at| finite(positions[indices[start + at] as usize]));
        a != b && b != c && c != a
    };
    let faces = (0..indices.len()).step_by(3).filter(has_three_corners).collect();
    let corners = vec![None; indices.len()];
    let mut mesh = Mesh { positions, normals, uvs, indices, faces, corners };
    bevy_mikktspace::generate_tangents(&mut mesh).expect("its error type has no values");
    Ok(mesh.share_corners())
}

fn check_length(attribute: &'static str, actual: usize, vertices: usize) -> Result<(), MeshError> {
    if actual == vertices { Ok(()) } else { Err(MeshError::Length { attribute, actual, vertices }) }
}

fn check_indices(indices: &[u32], vertices: usize) -> Result<(), MeshError> {
    let stray = indices.iter().find(|&&index| index as usize >= vertices);
    stray.map_or(Ok(()), |&index| Err(MeshError::Index { index, vertices }))
}

fn finite<const N: usize>(values: [f32; N]) -> [f32; N] {
    values.map(|value| if value.is_finite() { value } else { 0.0 })
}

struct Mesh<'a> {
    positions: &'a [[f32; 3]],
    normals: Vec<Vec3>,
    uvs: &'a [[f32; 2]],
    indices: &'a [u32],
    /// Where each triangle that MikkTSpace is shown starts in `indices`.
    faces: Vec<usize>,
    /// The tangent at each index, where the mesh gives one.
    corners: Vec<Option<Vec4>>,
}

impl Mesh<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.indices[self.faces[face] + corner] as usize
    }

    /// Gives each vertex the tangent of its first corner, and a copy for each other tangent.
    fn share_corners(self) -> MeshTangents {
        let mut originals = vec![None; self.positions.len()];
        let (mut copies, mut copied_from, mut numbers) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut indices = self.indices.to_vec();
        for (index, corner) in indices.iter_mut().zip(self.corners) {
            let (source, Some(tangent)) = (*index, corner) else { continue };
            if *originals[source as usize].get_or_insert(tangent) != tangent {
                let key = (source, tangent.to_array().map(f32::to_bits));
                *index = *numbers.entry(key).or_insert_with(|| {
                    copies.push(tangent);
                    copied_from.push(source);
                    (self.positions.len() + copies.len() - 1) as u32
                });
            }
        }
        let originals = originals.into_iter().zip(self.normals);
        let tangents =
            originals.map(|(given, normal)| given.unwrap_or_else(|| any_tangent(normal)));
        MeshTangents { tangents: tangents.chain(copies).collect(), indices, copied_from }
    }
}

fn any_tangent(normal: Vec3) -> Vec4 {
    Vec3::from(perpendicular(normal.into())).normalize_or(Vec3::X).extend(1.0)
}

impl Geometry<Portable> for Mesh<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        finite(self.positions[self.vertex(face, corner)])
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.normals[self.vertex(face, corner)].to_array()
    }

    /// MikkTSpace's bitangent runs along +v, and ours up the image.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = finite(self.uvs[self.vertex(face, corner)]);
        [u, -v]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        // Degenerate input can leave a tangent that is zero, NaN, or nothing but rounding error.
        const SLACK: f32 = 1e-4;
        let normal = self.normals[self.vertex(face, corner)];
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded()));
        self.corners[self.faces[face] + corner] = tangent.filter(|tangent| {
            let axis = tangent.truncate();
            (axis.length_squared() - 1.0).abs() < SLACK && axis.dot(normal).abs() < SLACK
        });
    }
}

/// Functions that give the same bits on every platform, and need no `std`.
struct Portable;

impl Ops for Portable {
    fn sqrt(x: f32) -> f32 {
        Lanes::sqrt(x)
    }

    fn acos(x: f32) -> f32 {
        libm::acos(x.into()) as f32
    }
}
