//! Setting up the primitives that are covered in pieces: clipped triangles, lines and points.
//!
//! Only coverage is clipped. Varyings and depth come from the whole primitive's
//! [`Barycentrics`], which hold on both sides of the eye.

use texmath::glam::{DVec2, DVec4, IVec2, UVec2, Vec4};
use texmath::interpolation::clip_triangle;

use super::setup::{Setup, Slots};
use super::stroke::Stroke;
use super::triangle::{Dropped, Triangle};
use super::{Barycentrics, Interpolant, project};
use crate::Cull;
use crate::frame::block::SUBPIXELS;
use crate::program::Topology;

impl Setup<'_> {
    #[inline(never)]
    pub fn add_in_pieces(&mut self, primitive: Slots) {
        let added = match self.vertices.topology {
            Topology::Triangles => self.add_clipped(primitive),
            _ => self.add_stroke(primitive),
        };
        match added {
            Ok(()) => self.kept += 1,
            Err(reason) => self.count(reason, 1),
        }
    }

    fn add_clipped(&mut self, primitive: Slots) -> Result<(), Dropped> {
        let (clip, size) = (
            primitive.map(|slot| project::position(self.positions, slot as usize)),
            self.viewport.size,
        );
        let whole = clip.map(|corner| Barycentrics::to_viewport(corner.as_dvec4(), size));
        let determinant = Barycentrics::new(&whole, UVec2::ZERO).determinant;
        if !determinant.is_normal() {
            return Err(Dropped::Empty);
        } else if self.cull.drops(determinant < 0.0) {
            return Err(Dropped::Culled);
        }
        self.counts.clipped += 1;
        let guard = project::guard_extent(size).extend(1.0).extend(1.0);
        let polygon = clip_triangle(clip.map(|corner| corner / guard));
        let snap = |position: Vec4| {
            IVec2::from(project::snap::<f32>((position * guard).into(), size).map(|axis| axis.0))
        };
        let pieces = polygon.triangles().map(|corners| corners.map(|corner| snap(corner.position)));
        // A sliver of the fan that snapping turns over would cover its neighbours' pixels again.
        let cull = if determinant < 0.0 { Cull::Back } else { Cull::Front };
        self.add_pieces(pieces, cull, &whole, primitive)
    }

    /// A point is a square. A line is one pixel wide along its minor axis, which covers the pixels of
    /// Bresenham's line; with several samples, it is a true rectangle.
    fn add_stroke(&mut self, primitive: Slots) -> Result<(), Dropped> {
        let clip = [0, 1].map(|end| project::position(self.positions, primitive[end] as usize));
        let Stroke { ends: [start, end], stand_in, .. } =
            Stroke::new(clip, self.viewport.size, 0.0).ok_or(Dropped::Outside)?;
        let along = end - start;
        let (overhang, aside) = match self.vertices.topology {
            Topology::Points => (DVec2::X, DVec2::Y),
            _ if self.viewport.multisample => (DVec2::ZERO, along.normalize_or_zero().perp()),
            _ => (DVec2::ZERO, if along.x.abs() >= along.y.abs() { DVec2::Y } else { DVec2::X }),
        };
        let snap = |pixels: DVec2| (pixels * f64::from(SUBPIXELS)).round().as_ivec2();
        let (start, end, aside) = (
            snap(start) - snap(overhang * 0.5),
            snap(end) + snap(overhang * 0.5),
            snap(aside * 0.5),
        );
        let halves = [
            [start - aside, end - aside, end + aside],
            [start - aside, end + aside, start + aside],
        ];
        self.add_pieces(halves.into_iter(), Cull::None, &stand_in, primitive)
    }

    fn add_pieces(
        &mut self,
        pieces: impl Iterator<Item = [IVec2; 3]>,
        cull: Cull,
        whole: &[DVec4; 3],
        primitive: Slots,
    ) -> Result<(), Dropped> {
        let viewport = self.viewport;
        let triangles = pieces.filter_map(|corners| Triangle::new(corners, cull, viewport).ok());
        let mut added = Err(Dropped::Empty);
        for triangle in triangles {
            let interpolant =
                Interpolant::new(whole, triangle.first_pixel(), self.varying_rows(primitive));
            self.push(|place| *place = triangle, |place| *place = interpolant);
            added = Ok(());
        }
        added
    }
}
