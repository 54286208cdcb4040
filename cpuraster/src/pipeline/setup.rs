//! From primitives in clip space to triangles that are ready to rasterize.
//!
//! Only coverage is clipped. Varyings and depth come from the whole primitive's
//! [`Barycentrics`], which hold on both sides of the eye.

use texmath::glam::{DVec2, DVec4, IVec2, UVec2, Vec4};
use texmath::interpolation::clip_triangle;

use super::block::SUBPIXELS;
use super::project::{self, Corner, NEEDS_CLIPPING, OUTSIDE, Positions};
use super::stroke::Stroke;
use super::triangle::{Dropped, Triangle, Viewport};
use super::{Barycentrics, Interpolant};
use crate::Cull;
use crate::draw::Topology;

/// Sets up the primitives of one chunk.
pub struct Setup<'a> {
    pub viewport: Viewport,
    pub topology: Topology,
    pub cull: Cull,
    pub positions: &'a [Positions],
    pub corners: &'a [Corner],
    pub triangles: &'a mut Vec<Triangle>,
    pub interpolants: &'a mut [Interpolant],
    /// How many triangles went through the clipper.
    pub clipped: u64,
}

/// One primitive: its vertices' slots, where their varyings are, and its id.
#[derive(Clone, Copy)]
pub struct Primitive {
    pub slots: [usize; 3],
    pub varying_rows: [usize; 3],
    pub id: i32,
    /// Where its interpolant goes.
    pub index: usize,
}

impl Setup<'_> {
    /// Adds the triangles that cover a primitive, and stores how to interpolate in it.
    #[inline(always)]
    pub fn add(&mut self, primitive @ Primitive { slots, .. }: Primitive) -> Result<(), Dropped> {
        let [a, b, c] = [self.corners[slots[0]], self.corners[slots[1]], self.corners[slots[2]]];
        if a.flags & b.flags & c.flags & OUTSIDE != 0 {
            return Err(Dropped::Outside);
        } else if self.topology != Topology::Triangles {
            return self.add_stroke(primitive);
        } else if (a.flags | b.flags | c.flags) & NEEDS_CLIPPING != 0 {
            return self.add_clipped(primitive);
        }
        let triangle = Triangle::new(
            [a.subpixel, b.subpixel, c.subpixel],
            self.cull,
            self.viewport,
            primitive.id,
        )?;
        let snapped = |corner: Corner, slot| {
            let clip = project::position(self.positions, slot).as_dvec4();
            let pixel = corner.subpixel.as_dvec2() * (clip.w / f64::from(SUBPIXELS));
            DVec4::new(pixel.x, pixel.y, clip.z, clip.w)
        };
        let whole = [snapped(a, slots[0]), snapped(b, slots[1]), snapped(c, slots[2])];
        self.push(triangle, &whole, primitive);
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, mut triangle: Triangle, whole: &[DVec4; 3], primitive: Primitive) {
        let interpolant = Interpolant::new(whole, triangle.first_pixel(), primitive.varying_rows);
        triangle.depth = interpolant.depth;
        self.triangles.push(triangle);
        self.interpolants[primitive.index] = interpolant;
    }

    #[inline(never)]
    fn add_clipped(&mut self, primitive: Primitive) -> Result<(), Dropped> {
        let (clip, size) = (
            primitive.slots.map(|slot| project::position(self.positions, slot)),
            self.viewport.size,
        );
        let whole = clip.map(|corner| Barycentrics::to_viewport(corner.as_dvec4(), size));
        let determinant = Barycentrics::new(&whole, UVec2::ZERO).determinant;
        if !determinant.is_normal() {
            return Err(Dropped::Empty);
        } else if self.cull.drops(determinant < 0.0) {
            return Err(Dropped::Culled);
        }
        self.clipped += 1;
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
    #[inline(never)]
    fn add_stroke(&mut self, primitive: Primitive) -> Result<(), Dropped> {
        let clip = [0, 1].map(|end| project::position(self.positions, primitive.slots[end]));
        let Stroke { ends: [start, end], stand_in, .. } =
            Stroke::new(clip, self.viewport.size, 0.0).ok_or(Dropped::Outside)?;
        let along = end - start;
        let (overhang, aside) = match self.topology {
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
        primitive: Primitive,
    ) -> Result<(), Dropped> {
        let viewport = self.viewport;
        let triangles =
            pieces.filter_map(|corners| Triangle::new(corners, cull, viewport, primitive.id).ok());
        let mut added = Err(Dropped::Empty);
        for triangle in triangles {
            self.push(triangle, whole, primitive);
            added = Ok(());
        }
        added
    }
}
