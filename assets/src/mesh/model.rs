//! Meshes that are written out: in the scene file, or in an OBJ file.

use std::collections::HashMap;
use std::error::Error;
use std::path::PathBuf;

use texmath::formulas::spherical::direction_to_uv;
use texmath::glam::{Vec2, Vec3, vec2};
use texmath::lanes::Exact;
use texmath::tbn::mesh_tangents;

use super::{Mesh, Primitives, Vertex};
use crate::error::{Problem, require};
use crate::file::Folder;

table! {
    /// Vertices, and one list of primitives.
    pub struct List {
        positions: Vec<Vec3> = Vec::new(),
        normals: Vec<Vec3> = Vec::new(),
        uvs: Vec<Vec2> = Vec::new(),
        second_uvs: Vec<Vec2> = Vec::new(),
        colors: Vec<Vec3> = Vec::new(),
        triangles: Vec<[u32; 3]> = Vec::new(),
        lines: Vec<[u32; 2]> = Vec::new(),
        points: Vec<u32> = Vec::new(),
    }
}

impl List {
    pub fn count(&self) -> Result<u32, Problem> {
        let count = self.positions.len();
        let lengths = [
            ("normals", self.normals.len()),
            ("uvs", self.uvs.len()),
            ("second_uvs", self.second_uvs.len()),
            ("colors", self.colors.len()),
        ];
        for (key, length) in lengths {
            require(
                length == 0 || length == count,
                key,
                format_args!("one for each of the {count} positions"),
            )?;
        }
        let lists = [
            ("triangles", self.triangles.as_flattened()),
            ("lines", self.lines.as_flattened()),
            ("points", &self.points),
        ];
        for (key, indices) in lists {
            let rule = format_args!("indices below {count}, the number of positions");
            require(indices.iter().all(|&index| (index as usize) < count), key, rule)?;
        }
        let given = lists.iter().filter(|(_, indices)| !indices.is_empty()).count();
        require(given == 1, "", "a mesh with one of `triangles`, `lines` and `points`")?;
        Ok((self.triangles.len() + self.lines.len() + self.points.len()) as u32)
    }

    /// The mesh of a checked list.
    pub fn build(&self) -> Mesh {
        let normals =
            if self.normals.is_empty() { self.smooth_normals() } else { self.normals.clone() };
        let vertex = |(index, (&position, normal)): (usize, (&Vec3, Vec3))| {
            let uv = self.uvs.get(index).copied().unwrap_or_else(|| folded_uv(position));
            let normal = normal.normalize_or(Vec3::Z);
            Vertex {
                second_uv: self.second_uvs.get(index).copied().unwrap_or(uv),
                color: self.colors.get(index).unwrap_or(&Vec3::ONE).extend(1.0),
                ..Vertex::new(position, normal, normal.any_orthonormal_vector(), uv)
            }
        };
        let vertices: Vec<_> = self.positions.iter().zip(normals).enumerate().map(vertex).collect();
        match (&self.lines[..], &self.points[..]) {
            ([], []) => with_tangents(vertices, self.triangles.as_flattened()),
            ([], points) => Mesh::new(&vertices, Primitives::Points(points.to_vec())),
            (lines, _) => Mesh::new(&vertices, Primitives::Lines(lines.to_vec())),
        }
    }

    /// For each vertex, the sum of the normals of the triangles at its position, weighted by area.
    fn smooth_normals(&self) -> Vec<Vec3> {
        // Adding 0 makes −0 the same place as 0.
        let place = |position: Vec3| (position + 0.0).to_array().map(f32::to_bits);
        let mut sums = HashMap::<_, Vec3>::new();
        for triangle in &self.triangles {
            let corners @ [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            for corner in corners {
                *sums.entry(place(corner)).or_default() += (b - a).cross(c - a);
            }
        }
        self.positions
            .iter()
            .map(|&position| sums.get(&place(position)).copied().unwrap_or_default())
            .collect()
    }
}

/// The spherical map, with its two halves as mirror images so that it has no seam.
fn folded_uv(position: Vec3) -> Vec2 {
    let uv = Vec2::from(direction_to_uv(&mut Exact, position.into()));
    uv.with_x(1.0 - (2.0 * uv.x - 1.0).abs())
}

fn with_tangents(mut vertices: Vec<Vertex>, indices: &[u32]) -> Mesh {
    let Mesh { positions, normals, uvs, .. } = Mesh::new(&vertices, Primitives::default());
    let split = mesh_tangents(&positions, &normals, &uvs, indices).expect("the list was checked");
    split.extend_attribute(&mut vertices).expect("these are the vertices that were split");
    vertices.iter_mut().zip(split.tangents).for_each(|(vertex, tangent)| vertex.tangent = tangent);
    Mesh::new(&vertices, Primitives::new(3, split.indices))
}

table! {
    /// The faces of an OBJ file.
    pub struct Model {
        file: PathBuf = PathBuf::new(),
    }
}

impl Model {
    pub fn build(&self, folder: Folder) -> Result<Mesh, Problem> {
        Ok(folder.load(&self.file, "file", read_obj)?.build())
    }
}

fn read_obj(bytes: &[u8]) -> Result<List, Box<dyn Error>> {
    let text = String::from_utf8_lossy(bytes);
    let mut reader = text.trim_start_matches('\u{feff}').as_bytes();
    let (models, _) =
        tobj::load_obj_buf(&mut reader, &tobj::GPU_LOAD_OPTIONS, |_| Ok(Default::default()))?;
    let mut list = List::default();
    for tobj::Model { mesh, .. } in models {
        let first = list.positions.len() as u32;
        let triangles = mesh.indices.as_chunks::<3>().0.iter();
        list.triangles.extend(triangles.map(|triangle| triangle.map(|index| first + index)));
        list.positions.extend(mesh.positions.chunks_exact(3).map(Vec3::from_slice));
        list.normals.extend(mesh.normals.chunks_exact(3).map(Vec3::from_slice));
        // OBJ's v runs up the image.
        list.uvs.extend(mesh.texcoords.chunks_exact(2).map(|uv| vec2(uv[0], 1.0 - uv[1])));
    }
    if list.triangles.is_empty() {
        return Err("it has no faces".into());
    }
    let is_finite = list.positions.iter().chain(&list.normals).all(|vector| vector.is_finite());
    if !is_finite || !list.uvs.iter().all(|uv| uv.is_finite()) {
        return Err("it has a number that is not finite".into());
    }
    list.count().map_err(|Problem { key, message }| format!("its {} {message}", key.join(".")))?;
    Ok(list)
}
