//! Setting up the primitives that are covered in pieces: clipped triangles, lines and points.
//!
//! Only coverage is clipped. Varyings and depth come from the whole primitive's
//! [`Barycentrics`], which hold on both sides of the eye.

use texmath::glam::{DVec2, DVec4, IVec2, UVec2, Vec4};
use texmath::interpolation::clip_triangle;
use texmath::raster::PolygonMode;

use super::extras::OF_BACK_FACE;
use super::setup::{Setup, Slots};
use super::stroke::Stroke;
use super::triangle::{Dropped, Triangle};
use super::{Barycentrics, Interpolant};
use crate::Cull;
use crate::frame::block::SUBPIXELS;
use crate::program::Topology;

impl Setup<'_> {
    /// `place` counts the chunk's primitives and their parts.
    #[inline(never)]
    pub fn add_in_pieces(&mut self, primitive: Slots, place: usize) {
        let (first, rows) = (self.triangles.len(), self.varying_rows(primitive));
        let interpolant = match (self.vertices.topology, self.draw.pipeline.polygon_mode) {
            (Topology::Triangles, PolygonMode::Fill) => self.add_clipped(primitive),
            (Topology::Triangles, mode) => {
                let (start, is_line) = (place % 3, mode == PolygonMode::Line);
                let added = self.add_outline(primitive, start, is_line);
                added.map(|stroke| stroke.on_outline(start, is_line, rows))
            }
            (topology, _) => self.add_stroke(primitive, topology == Topology::Lines),
        };
        match interpolant {
            Ok(interpolant) => {
                self.interpolants[self.kept] = interpolant;
                let (id, depth) = self.keep(primitive, place);
                self.triangles[first..].iter_mut().for_each(|it| *it = it.as_piece(id, depth));
            }
            Err(reason) => self.count(reason, 1),
        }
    }

    /// A triangle's corners for [`Barycentrics`], and whether it is counter-clockwise, unless it is culled.
    fn whole(&self, primitive: Slots) -> Result<([DVec4; 3], bool), Dropped> {
        let whole = self.positions(primitive).map(|corner| self.projection.homogeneous(corner));
        let determinant = Barycentrics::new(&whole, UVec2::ZERO).determinant;
        if !determinant.is_normal() && self.draw.parts() == 1 {
            Err(Dropped::Empty)
        } else if self.cull.drops(determinant < 0.0) {
            Err(Dropped::Culled)
        } else {
            Ok((whole, determinant < 0.0))
        }
    }

    fn add_clipped(&mut self, primitive: Slots) -> Result<Interpolant, Dropped> {
        let ((whole, is_front), projection) = (self.whole(primitive)?, self.projection);
        self.counts.clipped += 1;
        let guard = projection.guard_extent().extend(1.0).extend(1.0);
        let corners = self.positions(primitive).map(|it| projection.for_clipping(it) / guard);
        let polygon = clip_triangle(corners);
        let snap = |position: Vec4| {
            IVec2::from(projection.snap::<f32>((position * guard).into()).map(|axis| axis.0))
        };
        let pieces = polygon.triangles().map(|corners| corners.map(|corner| snap(corner.position)));
        // A sliver of the fan that snapping turns over would cover its neighbours' pixels again.
        let cull = if is_front { Cull::Back } else { Cull::Front };
        self.add_pieces(pieces, cull, &whole, primitive)
    }

    /// Adds a triangle's corner at `start`, or the edge from there to the next.
    fn add_outline(
        &mut self,
        primitive: Slots,
        start: usize,
        is_line: bool,
    ) -> Result<Interpolant, Dropped> {
        let (_, is_front) = self.whole(primitive)?;
        let [start, end] = [start, (start + usize::from(is_line)) % 3].map(|at| primitive[at]);
        let interpolant = self.add_stroke([start, end, start], is_line)?;
        self.face = if is_front { 0 } else { OF_BACK_FACE };
        Ok(interpolant)
    }

    /// A point is a square. A line is one pixel wide along its minor axis, which covers the pixels of
    /// Bresenham's line; with several samples, it is a true rectangle.
    fn add_stroke(&mut self, primitive: Slots, is_line: bool) -> Result<Interpolant, Dropped> {
        let [start, end, _] = self.positions(primitive);
        let Stroke { ends: [start, end], stand_in, .. } =
            Stroke::new([start, end], self.projection, 0.0).ok_or(Dropped::Outside)?;
        let along = end - start;
        let (overhang, aside) = if !is_line {
            (DVec2::X, DVec2::Y)
        } else if self.window.multisample {
            (DVec2::ZERO, along.normalize_or_zero().perp())
        } else {
            (DVec2::ZERO, if along.x.abs() >= along.y.abs() { DVec2::Y } else { DVec2::X })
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

    /// Adds those that may cover a sample, and gives the interpolant that they share.
    fn add_pieces(
        &mut self,
        pieces: impl Iterator<Item = [IVec2; 3]>,
        cull: Cull,
        whole: &[DVec4; 3],
        primitive: Slots,
    ) -> Result<Interpolant, Dropped> {
        let (first, window) = (self.triangles.len(), self.window);
        self.triangles.extend(pieces.filter_map(|it| Triangle::new(it, cull, window).ok()));
        let last = self.triangles[first..].last().ok_or(Dropped::Empty)?;
        Ok(Interpolant::new(whole, last.first_pixel(), self.varying_rows(primitive)))
    }
}
