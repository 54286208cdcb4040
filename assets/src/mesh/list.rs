//! Meshes that are given vertex by vertex.

use texmath::formulas::spherical::direction_to_uv;
use texmath::glam::{Affine3A, Vec2, Vec3};
use texmath::lanes::Exact;
use texmath::tbn::mesh_tangents;

use super::{Mesh, Primitives, Vertex};
use crate::error::{LoadError, require};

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
    pub fn count(&self) -> Result<u32, LoadError> {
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
        let (positions, primitives) =
            (self.positions.clone(), Primitives::Triangles(self.triangles.clone()));
        let mut mesh = Mesh { positions, primitives, ..Mesh::default() };
        mesh.add_smooth_normals(f32::NEG_INFINITY);
        mesh.normals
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

impl List {
    /// Adds a model's `mesh`, if it is of triangles.
    pub fn append(&mut self, mesh: &Mesh, transform: Affine3A, has_uvs: bool) {
        let Primitives::Triangles(triangles) = &mesh.primitives else { return };
        let (first, is_mirrored) =
            (self.positions.len() as u32, transform.matrix3.determinant() < 0.0);
        let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
        self.triangles
            .extend(triangles.iter().map(|triangle| wound(triangle).map(|index| first + index)));
        self.positions.extend(mesh.positions.iter().map(|&at| transform.transform_point3(at)));
        let turn = transform.matrix3.inverse().transpose();
        self.normals.extend(mesh.normals.iter().map(|&normal| turn * normal));
        self.uvs.extend(&mesh.uvs);
        self.uvs.resize(if has_uvs { self.positions.len() } else { 0 }, Vec2::ZERO);
        self.colors.extend(mesh.colors.iter().map(|color| color.truncate()));
        self.colors.resize(self.positions.len(), Vec3::ONE);
    }
}
