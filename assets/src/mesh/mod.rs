//! Meshes, and the shapes that scene files can name.

mod complete;
mod diagrams;
mod list;
mod patterns;
mod shapes;
mod variant;

use texmath::glam::{Vec2, Vec3, Vec4};

pub(crate) use self::complete::facet_normals;
pub(crate) use self::diagrams::{Frustum, Midpoints, MipLevels, Segments, Text};
pub(crate) use self::list::List;
pub(crate) use self::patterns::{Fan, Scatter};
pub(crate) use self::shapes::{
    CUBE_FACES, Cube, Cylinder, LIGHT_MAP_GRID, LIGHT_MAP_MARGIN, Plane, Sphere, screen,
};
pub(crate) use self::variant::MeshVariant;
pub use self::variant::Mode;

/// Indexed primitives, with an element of each buffer for each vertex. In a mesh from a model, the
/// buffers that its material does not read are empty.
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
    /// Where light maps are read.
    pub second_uvs: Vec<Vec2>,
    /// Linear, with straight alpha.
    pub colors: Vec<Vec4>,
    /// The centre of the vertex's facet, where flat shading is lit. In a smooth mesh, its position.
    pub centres: Vec<Vec3>,
    /// Indices of vertices.
    pub primitives: Primitives,
}

/// The indices of a mesh.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Primitives {
    /// Counter-clockwise from outside.
    Triangles(Vec<[u32; 3]>),
    /// One pixel wide.
    Lines(Vec<[u32; 2]>),
    /// Of one pixel.
    Points(Vec<u32>),
}

impl Default for Primitives {
    fn default() -> Self {
        Self::Triangles(Vec::new())
    }
}

impl Primitives {
    /// Primitives of 1, 2 or 3 `corners`, from the indices of one after another.
    pub(crate) fn new(corners: usize, indices: Vec<u32>) -> Self {
        match corners {
            1 => Self::Points(indices),
            2 => Self::Lines(regroup(indices)),
            _ => Self::Triangles(regroup(indices)),
        }
    }

    /// How many vertices each has.
    pub fn corners(&self) -> usize {
        match self {
            Self::Triangles(_) => 3,
            Self::Lines(_) => 2,
            Self::Points(_) => 1,
        }
    }

    /// The indices of one after another.
    pub fn indices(&self) -> &[u32] {
        match self {
            Self::Triangles(triangles) => triangles.as_flattened(),
            Self::Lines(lines) => lines.as_flattened(),
            Self::Points(points) => points,
        }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.indices().len() / self.corners()
    }
}

/// `indices` in groups of `N`, with no copy.
fn regroup<const N: usize>(mut indices: Vec<u32>) -> Vec<[u32; N]> {
    indices.shrink_to_fit();
    bytemuck::try_cast_vec(indices).unwrap_or_else(|(_, indices)| indices.as_chunks().0.to_vec())
}

/// One element of each of a mesh's buffers.
#[derive(Clone, Copy, Debug)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    tangent: Vec4,
    uv: Vec2,
    height_uv: Vec2,
    second_uv: Vec2,
    color: Vec4,
    centre: Vec3,
}

impl Vertex {
    /// A white vertex, with `uv` for all three sets.
    fn new(position: Vec3, normal: Vec3, tangent: Vec3, uv: Vec2) -> Self {
        let (tangent, color) = (tangent.extend(1.0), Vec4::ONE);
        Self {
            position,
            normal,
            tangent,
            uv,
            height_uv: uv,
            second_uv: uv,
            color,
            centre: position,
        }
    }

    /// A vertex of a drawing, which faces +z.
    fn colored(position: Vec3, color: Vec3) -> Self {
        Self { color: color.extend(1.0), ..Self::new(position, Vec3::Z, Vec3::X, Vec2::ZERO) }
    }
}

impl Mesh {
    /// The buffers that a map's `uv_set` stands for. A model's third set is in `height_uvs`.
    #[inline]
    pub fn uv_sets(&self) -> [&[Vec2]; 3] {
        [&self.uvs, &self.second_uvs, &self.height_uvs]
    }

    /// The least and the greatest corner of its bounding box.
    pub fn bounds(&self) -> [Vec3; 2] {
        bounds(&self.positions)
    }

    fn new(vertices: &[Vertex], primitives: Primitives) -> Self {
        fn column<T>(vertices: &[Vertex], pick: impl Fn(&Vertex) -> T) -> Vec<T> {
            vertices.iter().map(pick).collect()
        }
        Self {
            positions: column(vertices, |vertex| vertex.position),
            normals: column(vertices, |vertex| vertex.normal),
            tangents: column(vertices, |vertex| vertex.tangent),
            uvs: column(vertices, |vertex| vertex.uv),
            height_uvs: column(vertices, |vertex| vertex.height_uv),
            second_uvs: column(vertices, |vertex| vertex.second_uv),
            colors: column(vertices, |vertex| vertex.color),
            centres: column(vertices, |vertex| vertex.centre),
            primitives,
        }
    }

    /// Primitives of 1, 2 or 3 `corners` that share no vertex.
    fn unindexed(vertices: &[Vertex], corners: usize) -> Self {
        Self::new(vertices, Primitives::new(corners, (0..vertices.len() as u32).collect()))
    }

    fn vertex(&self, index: u32) -> Vertex {
        let index = index as usize;
        Vertex {
            position: self.positions[index],
            normal: self.normals[index],
            tangent: self.tangents[index],
            uv: self.uvs[index],
            height_uv: self.height_uvs[index],
            second_uv: self.second_uvs[index],
            color: self.colors[index],
            centre: self.centres[index],
        }
    }
}

/// The least and the greatest of `points` on each axis.
pub(crate) fn bounds(points: &[Vec3]) -> [Vec3; 2] {
    let widen = |[low, high]: [Vec3; 2], &point| [low.min(point), high.max(point)];
    points.iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], widen)
}

/// Triangles, as they are gathered.
#[derive(Default)]
struct Patches {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

impl Patches {
    /// Adds a grid of cells, whose columns run to the right and whose rows run down, as seen from
    /// the front. Triangles with two corners in one place, as at a pole, are left out.
    fn grid(&mut self, columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> Vertex) {
        let (first, stride) = (self.vertices.len() as u32, columns + 1);
        self.vertices
            .extend((0..stride * (rows + 1)).map(|index| vertex(index % stride, index / stride)));
        for cell in 0..columns * rows {
            let top_left = first + cell / columns * stride + cell % columns;
            let (top_right, bottom_left) = (top_left + 1, top_left + stride);
            let meet = |a: u32, b: u32| {
                self.vertices[a as usize].position == self.vertices[b as usize].position
            };
            let (lower, upper) =
                ([top_left, bottom_left, bottom_left + 1], [top_left, bottom_left + 1, top_right]);
            if meet(top_left, top_right) {
                self.triangles.push(lower);
            } else if meet(bottom_left, bottom_left + 1) {
                self.triangles.push([top_left, bottom_left, top_right]);
            } else {
                self.triangles.extend([lower, upper]);
            }
        }
    }

    /// Adds a rectangle that faces +z, with all of uv, and with `change` made to each vertex.
    fn rectangle(&mut self, top_left: Vec2, size: Vec2, change: impl Fn(Vertex) -> Vertex) {
        self.grid(1, 1, |column, row| {
            let uv = Vec2::new(column as f32, row as f32);
            let position = top_left + uv * size * Vec2::new(1.0, -1.0);
            change(Vertex::new(position.extend(0.0), Vec3::Z, Vec3::X, uv))
        });
    }

    fn finish(self) -> Mesh {
        Mesh::new(&self.vertices, Primitives::Triangles(self.triangles))
    }
}
