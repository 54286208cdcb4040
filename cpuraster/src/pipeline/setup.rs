//! From primitives in clip space to triangles that are ready to rasterize.
//!
//! Only coverage is clipped. Varyings and depth come from the whole primitive's
//! [`Barycentrics`], which hold on both sides of the eye.

use std::mem::offset_of;

use bytemuck::Zeroable;
use texmath::glam::{DVec2, DVec4, IVec2, UVec2, Vec4};
use texmath::interpolation::clip_triangle;
use texmath::lanes::{IntLanes, Kernel, Lanes, Mask, WIDTH};

use super::block::SUBPIXELS;
use super::columns::Columns;
use super::project::{self, Corner, NEEDS_CLIPPING, OUTSIDE, Positions};
use super::stroke::Stroke;
use super::triangle::{Dropped, Triangle, Viewport};
use super::{Barycentrics, DrawStatistics, Interpolant, Vertices};
use crate::Cull;
use crate::draw::Topology;

/// Sets up the primitives of one chunk.
pub struct Setup<'a> {
    pub viewport: Viewport,
    pub topology: Topology,
    pub cull: Cull,
    pub vertices: Vertices<'a>,
    pub first_id: i32,
    pub first_varying: usize,
    pub positions: &'a [Positions],
    pub corners: &'a [Corner],
    pub triangles: &'a mut Vec<Triangle>,
    pub interpolants: &'a mut [Interpolant],
    pub counts: &'a mut DrawStatistics,
}

/// The slots of a primitive's vertices.
type Slots = [u32; 3];

/// In place of an id, what becomes of a triangle that is not [`Dropped`].
const WHOLE: i32 = -1;
const IN_PIECES: i32 = -2;

/// Sets up all of a chunk's primitives, with room to list them.
pub struct Assembly<'a>(pub Setup<'a>, pub &'a mut Vec<Slots>);

impl Kernel for Assembly<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self(mut setup, primitives) = self;
        setup.vertices.assemble(primitives);
        let count = primitives.len();
        primitives.resize(count.next_multiple_of(WIDTH), [0; 3]);
        for (vector, slots) in primitives.as_chunks().0.iter().enumerate() {
            setup.add::<F>(slots, (1 << (count - vector * WIDTH).min(WIDTH)) - 1);
        }
    }
}

impl Setup<'_> {
    /// Adds the triangles that cover the `live` primitives, and stores how to interpolate in them.
    #[inline(always)]
    fn add<F: Lanes>(&mut self, primitives: &[Slots; WIDTH], live: u64) {
        let [a, b, c] = F::load_rows::<3>(bytemuck::cast_slice(primitives));
        let mut slots = [[0; WIDTH]; 3];
        a.bits().store(&mut slots[0]);
        b.bits().store(&mut slots[1]);
        c.bits().store(&mut slots[2]);
        let a = Columns::<_, 1>::gather::<F>(self.corners, a.bits());
        let b = Columns::<_, 1>::gather::<F>(self.corners, b.bits());
        let c = Columns::<_, 1>::gather::<F>(self.corners, c.bits());
        let triangles = Columns::<_, 3>::from_fn(
            #[inline(always)]
            |lane| self.triangle([a.get(lane), b.get(lane), c.get(lane)]),
        );
        let fates = triangles.word::<F>(offset_of!(Triangle, id) / 4);
        for reason in [Dropped::Outside, Dropped::Culled, Dropped::Empty] {
            let lanes = fates.equals(F::Int::splat(reason as i32)).to_bitmask() & live;
            self.count(reason, lanes.count_ones().into());
        }
        let whole = fates.equals(F::Int::splat(WHOLE)).to_bitmask() & live;
        let mut left = fates.less_than(F::Int::splat(0)).to_bitmask() & live;
        let rows = if whole == 0 {
            None
        } else {
            let interpolants = Columns::<_, 4>::from_fn(
                #[inline(always)]
                |lane| {
                    let corners = [
                        a.get(lane).homogeneous(),
                        b.get(lane).homogeneous(),
                        c.get(lane).homogeneous(),
                    ];
                    let slots =
                        [slots[0][lane] as u32, slots[1][lane] as u32, slots[2][lane] as u32];
                    Interpolant::new(
                        &corners,
                        triangles.get(lane).first_pixel(),
                        self.varying_rows(slots),
                    )
                },
            );
            Some((triangles.to_rows::<F>(), interpolants.to_rows::<F>()))
        };
        while left != 0 {
            let lane = left.trailing_zeros() as usize % WIDTH;
            match &rows {
                Some((triangles, interpolants)) if whole >> lane & 1 != 0 => {
                    self.push(
                        |place| triangles.copy(lane, place),
                        |place| interpolants.copy(lane, place),
                    );
                    self.counts.rasterized += 1;
                }
                _ => self.add_in_pieces(primitives[lane]),
            }
            left &= left - 1;
        }
    }

    /// The triangle of these corners, with its fate in place of its id.
    #[inline(always)]
    fn triangle(&self, [a, b, c]: [Corner; 3]) -> Triangle {
        let (mut triangle, fate) = match Triangle::new(
            [a.subpixel(), b.subpixel(), c.subpixel()],
            self.cull,
            self.viewport,
        ) {
            Ok(triangle) => (triangle, WHOLE),
            Err(reason) => (Triangle::zeroed(), reason as i32),
        };
        let needs_clipping = (a.flags() | b.flags() | c.flags()) & NEEDS_CLIPPING != 0;
        triangle.id = if a.flags() & b.flags() & c.flags() & OUTSIDE != 0 {
            Dropped::Outside as i32
        } else if needs_clipping | (self.topology != Topology::Triangles) {
            IN_PIECES
        } else {
            fate
        };
        triangle
    }

    #[inline(always)]
    fn varying_rows(&self, [a, b, c]: Slots) -> [usize; 3] {
        let row = |slot| self.first_varying + self.vertices.varying_row(slot as usize);
        [row(a), row(b), row(c)]
    }

    /// Adds a piece of the next primitive.
    #[inline(always)]
    fn push(
        &mut self,
        fill: impl FnOnce(&mut Triangle),
        fill_interpolant: impl FnOnce(&mut Interpolant),
    ) {
        let (index, triangle) =
            (self.counts.rasterized as usize, self.triangles.push_mut(Triangle::zeroed()));
        let interpolant = &mut self.interpolants[index];
        fill(triangle);
        fill_interpolant(interpolant);
        (triangle.depth, triangle.id) = (interpolant.depth, self.first_id + index as i32);
    }

    #[inline(always)]
    fn count(&mut self, reason: Dropped, primitives: u64) {
        match reason {
            Dropped::Outside => self.counts.outside += primitives,
            Dropped::Culled => self.counts.culled += primitives,
            Dropped::Empty => self.counts.empty += primitives,
        }
    }

    #[inline(never)]
    fn add_in_pieces(&mut self, primitive: Slots) {
        let added = match self.topology {
            Topology::Triangles => self.add_clipped(primitive),
            _ => self.add_stroke(primitive),
        };
        match added {
            Ok(()) => self.counts.rasterized += 1,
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
