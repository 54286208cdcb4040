//! Triangle meshes, and the shapes that scene files can name.

use texmath::formulas::spherical::uv_to_direction;
use texmath::formulas::tbn::sphere_tangent;
use texmath::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use texmath::lanes::Exact;

/// Indexed triangles, counter-clockwise from outside, with an element of each buffer for each vertex.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// In object space.
    pub positions: Vec<Vec3>,
    /// Of unit length.
    pub normals: Vec<Vec3>,
    /// Along +u. As in glTF, w times normal × tangent points up the image.
    pub tangents: Vec<Vec4>,
    /// Texture coordinates.
    pub uvs: Vec<Vec2>,
    /// Where heights are read. The copies of a vertex at a seam or a pole share one, so that
    /// displacement opens no crack.
    pub height_uvs: Vec<Vec2>,
    /// Indices of vertices.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// The unit sphere in `rings` bands of latitude, at least 2, and twice as many of longitude.
    pub fn sphere(rings: u32) -> Self {
        let (mut mesh, segments) = (Self::default(), 2 * rings);
        for ring in 0..=rings {
            let (v, is_pole) = (ring as f32 / rings as f32, ring == 0 || ring == rings);
            for segment in 0..=segments {
                // A pole has a copy for each triangle, midway along its base.
                let u = (segment as f32 + if is_pole { 0.5 } else { 0.0 }) / segments as f32;
                let welded = vec2(if is_pole || segment == segments { 0.0 } else { u }, v);
                let normal = match is_pole {
                    true => vec3(0.0, 1.0 - 2.0 * v, 0.0),
                    false => uv_to_direction(&mut Exact, welded.into()).into(),
                };
                mesh.push(normal, normal, sphere_tangent(&mut Exact, u).into(), vec2(u, v), welded);
            }
        }
        for (ring, [top_left, top_right, bottom_left, bottom_right]) in quads(0, segments, rings) {
            if ring + 1 < rings {
                mesh.triangles.push([top_left, bottom_left, bottom_right]);
            }
            if ring > 0 {
                mesh.triangles.push([
                    top_left,
                    if ring + 1 < rings { bottom_right } else { bottom_left },
                    top_right,
                ]);
            }
        }
        mesh
    }

    /// A square in the x-z plane, facing +y, with u along +x and v along +z.
    pub fn plane(size: f32, divisions: u32) -> Self {
        let mut mesh = Self::default();
        mesh.push_square(Vec3::ZERO, Vec3::Y, Vec3::X, size, divisions);
        mesh
    }

    /// The cube of side 1 about the origin. Each face has the whole of uv.
    pub fn cube() -> Self {
        let mut mesh = Self::default();
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            let tangent = if normal.y == 0.0 { Vec3::Y.cross(normal) } else { Vec3::X };
            mesh.push_square(normal * 0.5, normal, tangent, 1.0, 1);
        }
        mesh
    }

    /// One triangle that covers the screen, with x and y in normalised device coordinates.
    pub(crate) fn screen() -> Self {
        let mut mesh = Self { triangles: vec![[0, 1, 2]], ..Self::default() };
        for corner in [vec3(-1.0, -1.0, 0.0), vec3(3.0, -1.0, 0.0), vec3(-1.0, 3.0, 0.0)] {
            mesh.push(corner, Vec3::Z, Vec3::X, Vec2::ZERO, Vec2::ZERO);
        }
        mesh
    }

    fn push(&mut self, position: Vec3, normal: Vec3, tangent: Vec3, uv: Vec2, height_uv: Vec2) {
        self.positions.push(position);
        self.normals.push(normal);
        self.tangents.push(tangent.extend(1.0));
        self.uvs.push(uv);
        self.height_uvs.push(height_uv);
    }

    fn push_square(
        &mut self,
        centre: Vec3,
        normal: Vec3,
        tangent: Vec3,
        size: f32,
        divisions: u32,
    ) {
        let (first, down) = (self.positions.len() as u32, tangent.cross(normal));
        for row in 0..=divisions {
            for column in 0..=divisions {
                let uv = vec2(column as f32, row as f32) / divisions as f32;
                let offset = (uv - 0.5) * size;
                self.push(centre + tangent * offset.x + down * offset.y, normal, tangent, uv, uv);
            }
        }
        for (_, [top_left, top_right, bottom_left, bottom_right]) in
            quads(first, divisions, divisions)
        {
            self.triangles.extend([
                [top_left, bottom_left, bottom_right],
                [top_left, bottom_right, top_right],
            ]);
        }
    }
}

/// The row and the four corners of each cell in a grid of vertices that starts at index `first`.
fn quads(first: u32, columns: u32, rows: u32) -> impl Iterator<Item = (u32, [u32; 4])> {
    (0..rows * columns).map(move |cell| {
        let (row, stride) = (cell / columns, columns + 1);
        let corner = first + row * stride + cell % columns;
        (row, [corner, corner + 1, corner + stride, corner + stride + 1])
    })
}
