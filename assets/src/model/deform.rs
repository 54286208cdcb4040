//! Morphing and skinning. A draw list holds the vertices that result.

use std::ops::{AddAssign, Mul};

use rayon::prelude::*;
use texmath::glam::{Affine3A, DAffine3, Mat3A, Vec2, Vec3, Vec3A, Vec4};

use crate::Mesh;
use crate::material::Map;
use crate::mesh::facet_normals;

/// Fewer vertices than this are not worth another thread.
const BATCH: usize = 4096;

#[derive(Clone, Debug)]
pub struct Skin {
    /// Each joint's node, and its inverse bind matrix.
    pub joints: Vec<(usize, DAffine3)>,
    /// The node in whose space its vertices come out. It is near the joints, so that f32 can hold them.
    pub node: usize,
}

/// Four joints of a vertex, with their weights.
pub type Influence = [(u16, f32); 4];

/// How one mesh moves.
#[derive(Clone, Debug, Default)]
pub struct Deformer {
    pub mesh: usize,
    /// The node that has the weights of its targets.
    pub node: usize,
    pub targets: Vec<MorphTarget>,
    pub skin: Option<usize>,
    /// Each set has one for each vertex.
    pub influences: Vec<Vec<Influence>>,
    /// Whether its triangles share no vertex, and have their own normals.
    pub is_faceted: bool,
}

/// What a weight of 1 adds to each vertex. One that adds nothing is empty.
#[derive(Clone, Debug, Default)]
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
    pub colors: Vec<Vec4>,
    pub uvs: [Vec<Vec2>; Map::UV_SETS],
}

impl Deformer {
    /// `rest`, morphed by `weights` and then skinned by the matrices of its `joints`.
    pub fn apply(&self, rest: &Mesh, weights: &[f64], joints: &[Affine3A]) -> Mesh {
        let mut mesh = rest.clone();
        for (target, &weight) in self.targets.iter().zip(weights).filter(|(_, w)| **w != 0.0) {
            add(&mut mesh.positions, &target.positions, weight);
            add(&mut mesh.normals, &target.normals, weight);
            add(&mut mesh.tangents, &target.tangents, weight);
            add(&mut mesh.colors, &target.colors, weight);
            for (uvs, deltas) in mesh.uv_sets_mut().into_iter().zip(&target.uvs) {
                add(uvs, deltas, weight);
            }
        }
        mesh.colors.iter_mut().for_each(|color| *color = color.clamp(Vec4::ZERO, Vec4::ONE));
        if !self.influences.is_empty() {
            self.skin(&mut mesh, joints);
        }
        if self.is_faceted {
            mesh.normals = facet_normals(&mesh.positions);
        } else {
            mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Z));
        }
        mesh
    }

    fn skin(&self, mesh: &mut Mesh, joints: &[Affine3A]) {
        let vertices = (0..mesh.positions.len()).into_par_iter().with_min_len(BATCH);
        let matrices: Vec<_> = vertices.map(|vertex| self.blend(vertex, joints)).collect();
        for (position, matrix) in mesh.positions.iter_mut().zip(&matrices) {
            *position = matrix.transform_point3(*position);
        }
        for (normal, matrix) in mesh.normals.iter_mut().zip(&matrices) {
            // The cofactors are the inverse transpose, times the determinant.
            let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
            let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
            *normal = cofactors * *normal * x.dot(cofactors.x_axis).signum();
        }
        for (tangent, matrix) in mesh.tangents.iter_mut().zip(&matrices) {
            *tangent = matrix.transform_vector3(tangent.truncate()).extend(tangent.w);
        }
    }

    /// Weights are scaled to a sum of 1, which quantised ones miss. With none, a vertex stays.
    fn blend(&self, vertex: usize, joints: &[Affine3A]) -> Affine3A {
        let (mut matrix3, mut translation, mut sum) = (Mat3A::ZERO, Vec3A::ZERO, 0.0);
        let influences = self.influences.iter().flat_map(|set| set[vertex]);
        for (joint, weight) in influences.filter(|&(_, weight)| weight > 0.0) {
            matrix3 += joints[usize::from(joint)].matrix3 * weight;
            translation += joints[usize::from(joint)].translation * weight;
            sum += weight;
        }
        match sum > 0.0 {
            true => Affine3A { matrix3: matrix3 / sum, translation: translation / sum },
            false => Affine3A::IDENTITY,
        }
    }
}

fn add<T: AddAssign + Copy + Mul<f32, Output = T>>(values: &mut [T], deltas: &[T], weight: f64) {
    values.iter_mut().zip(deltas).for_each(|(value, &delta)| *value += delta * weight as f32);
}
