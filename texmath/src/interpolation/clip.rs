//! Parametric clipping in homogeneous coordinates, before the divide (Blinn and Newell, 1978).
//!
//! The arithmetic is in `f64`, so that no finite input overflows.

use glam::{DVec3, DVec4, Vec3, Vec4};

/// The clip volume, −w ≤ x, y ≤ w and 0 ≤ z ≤ w, as planes whose dot product is not negative inside.
const PLANES: [DVec4; 6] = [
    DVec4::new(0.0, 0.0, 1.0, 0.0),
    DVec4::new(0.0, 0.0, -1.0, 1.0),
    DVec4::new(1.0, 0.0, 0.0, 1.0),
    DVec4::new(-1.0, 0.0, 0.0, 1.0),
    DVec4::new(0.0, 1.0, 0.0, 1.0),
    DVec4::new(0.0, -1.0, 0.0, 1.0),
];

/// Each plane adds at most one corner to a convex polygon.
const MAX_CORNERS: usize = 3 + PLANES.len();

/// A vertex that clipping kept or made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClippedVertex {
    /// Its clip position, inside the volume or on its boundary.
    pub position: Vec4,
    /// Its weights of the original corners, to [`interpolate`](super::interpolate) attributes with.
    /// For a segment, y is the parameter from 0 to 1, and z is 0.
    pub weights: Vec3,
}

/// What is left of a triangle: a convex polygon that winds the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClippedPolygon {
    vertices: [ClippedVertex; MAX_CORNERS],
    count: usize,
}

impl ClippedPolygon {
    /// The corners in order: none, or from 3 to 9.
    pub fn vertices(&self) -> &[ClippedVertex] {
        &self.vertices[..self.count]
    }

    /// The polygon as a fan of triangles.
    pub fn triangles(&self) -> impl Iterator<Item = [ClippedVertex; 3]> + '_ {
        self.vertices().windows(2).skip(1).map(|edge| [self.vertices[0], edge[0], edge[1]])
    }
}

/// The part of a segment that is inside the clip volume. There is none if an end is not finite.
///
/// ```
/// use texmath::interpolation::clip_segment;
///
/// let [_, end] = clip_segment([[0.0, 0.0, 0.5, 1.0], [4.0, 0.0, 0.5, 1.0]]).unwrap();
/// assert_eq!((end.position.x, end.weights.y), (1.0, 0.25));
/// ```
pub fn clip_segment(ends: [impl Into<Vec4>; 2]) -> Option<[ClippedVertex; 2]> {
    let [mut start, mut end] = Corner::originals(ends.map(Into::into))?;
    for &plane in &PLANES {
        match (start.is_inside(plane), end.is_inside(plane)) {
            (true, true) => {}
            (true, false) => end = start.toward(end, plane),
            (false, true) => start = end.toward(start, plane),
            (false, false) => return None,
        }
    }
    Some([start.finish(), end.finish()])
}

/// The part of a triangle that is inside the clip volume (Sutherland and Hodgman, 1974).
/// There is none if a corner is not finite.
///
/// Triangles that share an edge get the same vertices on it, so no crack opens between them.
pub fn clip_triangle(corners: [impl Into<Vec4>; 3]) -> ClippedPolygon {
    let mut clipped = ClippedPolygon::default();
    let Some(originals) = Corner::originals(corners.map(Into::into)) else { return clipped };
    let mut polygon = Polygon::default();
    originals.into_iter().for_each(|corner| polygon.push(corner));
    let polygon = PLANES.into_iter().fold(polygon, Polygon::cut);
    if polygon.count >= 3 {
        clipped.count = polygon.count;
        for (vertex, corner) in clipped.vertices.iter_mut().zip(&polygon.corners[..polygon.count]) {
            *vertex = corner.finish();
        }
    }
    clipped
}

#[derive(Clone, Copy, Default)]
struct Corner {
    position: DVec4,
    weights: DVec3,
}

impl Corner {
    fn originals<const N: usize>(positions: [Vec4; N]) -> Option<[Self; N]> {
        let corner = |at: usize| Self { position: positions[at].into(), weights: DVec3::AXES[at] };
        positions.iter().all(|position| position.is_finite()).then(|| core::array::from_fn(corner))
    }

    fn is_inside(self, plane: DVec4) -> bool {
        plane.dot(self.position) >= 0.0
    }

    /// Where the edge from this corner to one `outside` meets `plane`. Always starting from the
    /// inside makes the result the same in whichever direction the edge is walked.
    fn toward(self, outside: Self, plane: DVec4) -> Self {
        let (here, there) = (plane.dot(self.position), plane.dot(outside.position));
        // Each weight has its own quotient: 1 − t would lose a near corner beside a huge one.
        let (keep, take) = (there / (there - here), here / (here - there));
        Self {
            position: self.position * keep + outside.position * take,
            weights: self.weights * keep + outside.weights * take,
        }
    }

    /// Rounds to `f32`, and takes back whatever rounding left outside the volume.
    fn finish(self) -> ClippedVertex {
        let position = self.position.as_vec4();
        let w = position.w.max(0.0);
        let position = position.max(Vec4::new(-w, -w, 0.0, w)).min(Vec4::splat(w));
        ClippedVertex { position, weights: self.weights.as_vec3() }
    }
}

#[derive(Default)]
struct Polygon {
    corners: [Corner; MAX_CORNERS],
    count: usize,
}

impl Polygon {
    /// Only rounding could make one corner too many, in a sliver that lies along a plane.
    fn push(&mut self, corner: Corner) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    fn cut(self, plane: DVec4) -> Self {
        let corners = &self.corners[..self.count];
        if corners.iter().all(|corner| corner.is_inside(plane)) {
            return self;
        }
        let mut kept = Self::default();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            if from.is_inside(plane) {
                kept.push(from);
            }
            // A corner on the plane is its own crossing.
            let (here, there) = (plane.dot(from.position), plane.dot(to.position));
            if here > 0.0 && there < 0.0 {
                kept.push(from.toward(to, plane));
            } else if here < 0.0 && there > 0.0 {
                kept.push(to.toward(from, plane));
            }
        }
        kept
    }
}
