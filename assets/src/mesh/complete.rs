//! The normals and tangents that a file leaves out.

use std::collections::HashMap;

use texmath::glam::{Vec2, Vec3};
use texmath::tbn::mesh_tangents;

use super::{Mesh, Primitives};
use crate::error::LoadError;

/// The most normals at one position. A face that fits none of them then joins the last smoothing group.
const MAX_CREASES: usize = 16;
/// MikkTSpace's time grows with the square of the number of triangles that meet at a point.
const MAX_VALENCE: u32 = 5_000;
const NONE: u32 = u32::MAX;

/// The faces at one position that are smoothed together.
struct SmoothingGroup {
    /// Of their normals, each as long as its area.
    sum: Vec3,
    /// Another at the same position.
    next: u32,
}

/// The normal at each corner of triangles that share no vertex.
pub fn facet_normals(corners: &[Vec3]) -> Vec<Vec3> {
    let normal = |&[a, b, c]: &[Vec3; 3]| [(b - a).cross(c - a).normalize_or(Vec3::Z); 3];
    corners.as_chunks().0.iter().map(normal).collect::<Vec<_>>().into_flattened()
}

impl Mesh {
    /// A triangle's normal, twice as long as its area.
    pub(crate) fn doubled_area(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
        (b - a).cross(c - a)
    }

    /// Gives each triangle vertices of its own, with its normal.
    pub(crate) fn add_facet_normals(&mut self) {
        let corners = std::mem::take(&mut self.primitives);
        self.copy_vertices(corners.indices(), false);
        self.primitives = Primitives::new(3, (0..self.positions.len() as u32).collect());
        self.normals = facet_normals(&self.positions);
    }

    /// Gives each vertex the area-weighted normal of the triangles at its position. Where the cosine
    /// between them is below `crease`, they are not smoothed together, and the vertex is split.
    pub(crate) fn add_smooth_normals(&mut self, crease: f32) {
        let (places, mut indices) = (self.places(), self.primitives.indices().to_vec());
        let (mut groups, mut first_groups) =
            (Vec::<SmoothingGroup>::new(), vec![NONE; places.len()]);
        let (mut own_groups, mut copies, mut copied) =
            (first_groups.clone(), HashMap::new(), Vec::new());
        for triangle in indices.as_chunks_mut::<3>().0 {
            let area = self.doubled_area(*triangle);
            for index in triangle {
                let group = join(
                    &mut groups,
                    &mut first_groups[places[*index as usize] as usize],
                    area,
                    crease,
                );
                let own = &mut own_groups[*index as usize];
                if *own == NONE {
                    *own = group;
                } else if *own != group {
                    *index = *copies.entry((*index, group)).or_insert_with(|| {
                        copied.push(*index);
                        own_groups.push(group);
                        own_groups.len() as u32 - 1
                    });
                }
            }
        }
        self.copy_vertices(&copied, true);
        let sum = |&group: &u32| groups.get(group as usize).map_or(Vec3::ZERO, |group| group.sum);
        self.normals = own_groups.iter().map(|group| sum(group).normalize_or(Vec3::Z)).collect();
        self.primitives = Primitives::new(3, indices);
    }

    /// Gives each corner whose normal is zero a vertex of its own, with its triangle's normal. Returns
    /// the vertex that each new one is a copy of.
    pub(crate) fn mend_normals(&mut self) -> Vec<u32> {
        let (mut copied, mut normals) = (Vec::new(), Vec::new());
        if !self.normals.contains(&Vec3::ZERO) {
            return copied;
        }
        let count = self.positions.len();
        if let Primitives::Triangles(triangles) = &self.primitives {
            let mut triangles = triangles.clone();
            for triangle in &mut triangles {
                let normal = self.doubled_area(*triangle).normalize_or_zero();
                for index in
                    triangle.iter_mut().filter(|at| self.normals[**at as usize] == Vec3::ZERO)
                {
                    copied.push(std::mem::replace(index, (count + normals.len()) as u32));
                    normals.push(normal);
                }
            }
            self.primitives = Primitives::Triangles(triangles);
        }
        self.copy_vertices(&copied, true);
        self.normals[count..].copy_from_slice(&normals);
        self.normals.iter_mut().filter(|it| **it == Vec3::ZERO).for_each(|it| *it = Vec3::Z);
        copied
    }

    /// As [`uv_sets`](Self::uv_sets), to fill or to change.
    pub(crate) fn uv_sets_mut(&mut self) -> [&mut Vec<Vec2>; 3] {
        [&mut self.uvs, &mut self.second_uvs, &mut self.height_uvs]
    }

    /// Adds the MikkTSpace tangents for `uvs`. Returns the vertex that each new one is a copy of.
    pub(crate) fn add_tangents(&mut self, uvs: &[Vec2]) -> Result<Vec<u32>, LoadError> {
        let Primitives::Triangles(triangles) = &self.primitives else {
            self.tangents =
                self.normals.iter().map(|n| n.any_orthonormal_vector().extend(1.0)).collect();
            return Ok(Vec::new());
        };
        let (places, mut counts) = (self.places(), vec![0; self.positions.len()]);
        triangles.as_flattened().iter().for_each(|&at| counts[places[at as usize] as usize] += 1);
        if let Some(count) = counts.into_iter().find(|&count| count > MAX_VALENCE) {
            let message =
                format!("{count} triangles meet at a point, but tangents for a normal map");
            return Err(LoadError::new(
                "",
                format_args!("{message} are made for at most {MAX_VALENCE}"),
            ));
        }
        let split = mesh_tangents(&self.positions, &self.normals, uvs, triangles.as_flattened())
            .map_err(|error| LoadError::new("", error))?;
        self.copy_vertices(&split.copied_from, true);
        (self.tangents, self.primitives) = (split.tangents, Primitives::new(3, split.indices));
        Ok(split.copied_from)
    }

    /// For each vertex, the first that has its position.
    fn places(&self) -> Vec<u32> {
        let mut firsts = HashMap::with_capacity(self.positions.len());
        // Adding 0 makes −0 the same place as 0.
        let bits = |position: Vec3| (position + 0.0).to_array().map(f32::to_bits);
        (0..).zip(&self.positions).map(|(at, &it)| *firsts.entry(bits(it)).or_insert(at)).collect()
    }

    /// Puts a copy of each of `sources` after its vertices, or else in their place.
    fn copy_vertices(&mut self, sources: &[u32], keeps: bool) {
        fn copy<T: Copy>(buffer: &mut Vec<T>, sources: &[u32], keeps: bool) {
            if !buffer.is_empty() {
                let copies: Vec<_> = sources.iter().map(|&index| buffer[index as usize]).collect();
                if keeps { buffer.extend(copies) } else { *buffer = copies }
            }
        }
        for buffer in [&mut self.positions, &mut self.normals] {
            copy(buffer, sources, keeps);
        }
        for buffer in self.uv_sets_mut() {
            copy(buffer, sources, keeps);
        }
        copy(&mut self.colors, sources, keeps);
    }
}

/// Adds a face's `area` to the first group from `first` on that it is smooth with, or else to a new one.
fn join(groups: &mut Vec<SmoothingGroup>, first: &mut u32, area: Vec3, crease: f32) -> u32 {
    let mut at = *first;
    for tried in 1.. {
        let Some(group) = groups.get_mut(at as usize) else { break };
        let is_sharp = group.sum.dot(area) < crease * group.sum.length() * area.length();
        if !is_sharp || tried == MAX_CREASES {
            group.sum += area;
            return at;
        }
        at = group.next;
    }
    groups.push(SmoothingGroup { sum: area, next: *first });
    *first = groups.len() as u32 - 1;
    *first
}
