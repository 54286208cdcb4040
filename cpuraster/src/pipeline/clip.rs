//! Clipping in homogeneous coordinates, by Sutherland and Hodgman's method.
//!
//! Only positions are clipped. Varyings and depth come from the whole triangle's
//! [`Barycentrics`](super::Barycentrics), which hold on both sides of the eye.

use texmath::glam::{DVec2, DVec4, dvec4};

/// A triangle gains at most one corner at each of six planes.
const MAX_CORNERS: usize = 9;

/// A convex polygon in clip space.
#[derive(Clone, Copy, Default)]
pub struct Polygon {
    corners: [DVec4; MAX_CORNERS],
    len: usize,
}

impl Polygon {
    /// The part of `triangle` where 0 ≤ z ≤ w, and where |x| and |y| are at most `extent` times w.
    pub fn clipped(triangle: [DVec4; 3], extent: DVec2) -> Self {
        let planes = [
            DVec4::Z,
            DVec4::W - DVec4::Z,
            dvec4(1.0, 0.0, 0.0, extent.x),
            dvec4(-1.0, 0.0, 0.0, extent.x),
            dvec4(0.0, 1.0, 0.0, extent.y),
            dvec4(0.0, -1.0, 0.0, extent.y),
        ];
        let mut whole = Self::default();
        triangle.into_iter().for_each(|corner| whole.push(corner));
        planes.into_iter().fold(whole, Self::cut)
    }

    pub fn corners(&self) -> &[DVec4] {
        &self.corners[..self.len]
    }

    fn cut(self, plane: DVec4) -> Self {
        let mut kept = Self::default();
        for (&start, &end) in self.corners().iter().zip(self.corners().iter().cycle().skip(1)) {
            let (start_is_in, end_is_in) = (plane.dot(start) >= 0.0, plane.dot(end) >= 0.0);
            if start_is_in {
                kept.push(start);
            }
            if start_is_in != end_is_in {
                // Always from the inside, so that both triangles on an edge get the same point.
                let (inside, outside) = if start_is_in { (start, end) } else { (end, start) };
                let t = plane.dot(inside) / (plane.dot(inside) - plane.dot(outside));
                kept.push(inside + (outside - inside) * t);
            }
        }
        kept
    }

    /// Rounding can dent a polygon that has no area, and so give it too many corners. They are dropped.
    fn push(&mut self, corner: DVec4) {
        if let Some(free) = self.corners.get_mut(self.len) {
            *free = corner;
            self.len += 1;
        }
    }
}
