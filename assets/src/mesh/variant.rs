//! The variants of a mesh that materials need: its edges, its points, or separate facets.

use super::{Mesh, Primitives, Vertex};
use crate::error::{LoadError, require};

/// Facets share no vertices, so they take about six times the memory.
const MAX_FACETS: usize = 2_000_000;

choice! {
    /// Which parts of a mesh are drawn.
    #[derive(Hash)]
    pub enum Mode {
        /// Its own primitives.
        Fill,
        /// Each edge, once, as a line.
        Wireframe,
        /// Each vertex, as a point.
        Points,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeshVariant {
    /// Whether all corners of a primitive must agree on what is interpolated flat. WGSL's
    /// `@interpolate(flat, either)` may take the first or the last.
    pub is_faceted: bool,
    pub mode: Mode,
}

impl MeshVariant {
    pub fn apply(self, mut mesh: Mesh) -> Result<Mesh, LoadError> {
        match self.mode {
            Mode::Fill => {}
            Mode::Wireframe => mesh.primitives = edges(&mesh.primitives),
            Mode::Points => {
                mesh.primitives = Primitives::Points(distinct(mesh.primitives.indices().to_vec()))
            }
        }
        if !self.is_faceted {
            return Ok(mesh);
        }
        let rule = format_args!("at most {MAX_FACETS} primitives, to be shaded flat");
        require(mesh.primitives.count() <= MAX_FACETS, "", rule)?;
        Ok(facets(&mesh))
    }
}

fn edges(primitives: &Primitives) -> Primitives {
    let Primitives::Triangles(triangles) = primitives else { return primitives.clone() };
    let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    Primitives::Lines(distinct(edges.map(|[a, b]| [a.min(b), a.max(b)]).collect()))
}

fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

/// Gives each primitive vertices of its own, with its normal, its centre and its first colour.
fn facets(mesh: &Mesh) -> Mesh {
    let (corners, mut vertices) = (mesh.primitives.corners(), Vec::new());
    for indices in mesh.primitives.indices().chunks_exact(corners) {
        let (first, position) =
            (mesh.vertex(indices[0]), |index: u32| mesh.positions[index as usize]);
        let centre = indices.iter().map(|&index| position(index) / corners as f32).sum();
        let normal = match *indices {
            [a, b, c] => (position(b) - position(a))
                .cross(position(c) - position(a))
                .normalize_or(first.normal),
            _ => first.normal,
        };
        let corner =
            |&index: &u32| Vertex { normal, centre, color: first.color, ..mesh.vertex(index) };
        vertices.extend(indices.iter().map(corner));
    }
    Mesh::unindexed(&vertices, corners)
}
