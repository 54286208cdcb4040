//! From primitives in clip space to triangles that are ready to rasterize, sixteen at a time.

use std::mem::offset_of;

use bytemuck::Zeroable;
use texmath::lanes::{IntLanes, Kernel, Lanes, Mask, WIDTH};

use super::columns::Columns;
use super::project::{Corner, NEEDS_CLIPPING, OUTSIDE, Positions};
use super::triangle::{Dropped, Triangle, Viewport};
use super::{DrawStatistics, Interpolant};
use crate::Cull;
use crate::program::{Topology, Vertices};

/// Sets up the primitives of one chunk.
pub struct Setup<'a> {
    pub viewport: Viewport,
    pub cull: Cull,
    pub vertices: Vertices<'a>,
    pub first_id: i32,
    pub first_varying: usize,
    pub positions: &'a [Positions],
    pub corners: &'a [Corner],
    pub triangles: &'a mut Vec<Triangle>,
    pub interpolants: &'a mut [Interpolant],
    /// How many primitives have been given an id.
    pub kept: usize,
    pub counts: &'a mut DrawStatistics,
}

/// The slots of a primitive's vertices.
pub type Slots = [u32; 3];

type Corners = [Columns<Corner, 1>; 3];

/// What becomes of a primitive.
#[derive(Clone, Copy)]
enum Disposal {
    Whole,
    InPieces,
    Dropped(Dropped),
}

impl Disposal {
    /// The number that stands for it in a lane.
    #[inline(always)]
    fn code(self) -> i32 {
        match self {
            Self::Whole => -1,
            Self::InPieces => -2,
            Self::Dropped(reason) => reason as i32,
        }
    }

    /// A bit for each of some `codes` that is this one's.
    #[inline(always)]
    fn among<F: Lanes>(self, codes: F::Int) -> u64 {
        codes.equals(F::Int::splat(self.code())).to_bitmask()
    }
}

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
        setup.counts.rasterized = setup.kept as u64;
    }
}

impl Setup<'_> {
    /// Adds the triangles that cover the `live` primitives, and stores how to interpolate in them.
    #[inline(always)]
    fn add<F: Lanes>(&mut self, primitives: &[Slots; WIDTH], live: u64) {
        let [a, b, c] = F::load_rows::<3>(bytemuck::cast_slice(primitives));
        let slots = Columns::from_words::<F>([a.bits(), b.bits(), c.bits(), c.bits()]);
        let corners = [
            Columns::gather::<F>(self.corners, a.bits()),
            Columns::gather::<F>(self.corners, b.bits()),
            Columns::gather::<F>(self.corners, c.bits()),
        ];
        let triangles = Columns::from_fn(
            #[inline(always)]
            |lane| self.triangle(in_lane(&corners, lane)),
        );

        let fates = triangles.word::<F>(offset_of!(Triangle, id) / 4);
        for reason in [Dropped::Outside, Dropped::Culled, Dropped::Empty] {
            self.count(
                reason,
                (Disposal::Dropped(reason).among::<F>(fates) & live).count_ones().into(),
            );
        }
        let whole = Disposal::Whole.among::<F>(fates) & live;
        let mut left = whole | Disposal::InPieces.among::<F>(fates) & live;
        let rows = match whole {
            0 => None,
            _ => Some((
                triangles.to_rows::<F>(),
                self.interpolants(&slots, &corners, &triangles).to_rows::<F>(),
            )),
        };
        while left != 0 {
            let lane = left.trailing_zeros() as usize % WIDTH;
            match &rows {
                Some((triangles, interpolants)) if whole >> lane & 1 != 0 => {
                    self.push(
                        |place| triangles.copy(lane, place),
                        |place| interpolants.copy(lane, place),
                    );
                    self.kept += 1;
                }
                _ => self.add_in_pieces(primitives[lane]),
            }
            left &= left - 1;
        }
    }

    /// The triangle of these corners, with its fate's code in place of its id.
    #[inline(always)]
    fn triangle(&self, [a, b, c]: [Corner; 3]) -> Triangle {
        let places = [a.subpixel(), b.subpixel(), c.subpixel()];
        let (mut triangle, fate) = match Triangle::new(places, self.cull, self.viewport) {
            Ok(triangle) => (triangle, Disposal::Whole.code()),
            Err(reason) => (Triangle::zeroed(), Disposal::Dropped(reason).code()),
        };
        let needs_clipping = (a.flags() | b.flags() | c.flags()) & NEEDS_CLIPPING != 0;
        triangle.id = if a.flags() & b.flags() & c.flags() & OUTSIDE != 0 {
            Disposal::Dropped(Dropped::Outside).code()
        } else if needs_clipping | (self.vertices.topology != Topology::Triangles) {
            Disposal::InPieces.code()
        } else {
            fate
        };
        triangle
    }

    #[inline(always)]
    fn interpolants(
        &self,
        slots: &Columns<[u32; 4], 1>,
        corners: &Corners,
        triangles: &Columns<Triangle, 3>,
    ) -> Columns<Interpolant, 4> {
        Columns::from_fn(
            #[inline(always)]
            |lane| {
                let ([a, b, c], [slots @ .., _]) = (in_lane(corners, lane), slots.get(lane));
                let whole = [a.homogeneous(), b.homogeneous(), c.homogeneous()];
                Interpolant::new(
                    &whole,
                    triangles.get(lane).first_pixel(),
                    self.varying_rows(slots),
                )
            },
        )
    }

    #[inline(always)]
    pub fn varying_rows(&self, [a, b, c]: Slots) -> [usize; 3] {
        let row = |slot| self.first_varying + self.vertices.varying_row(slot as usize);
        [row(a), row(b), row(c)]
    }

    /// Adds the next primitive, or a piece of it. It is filled in where it will lie.
    #[inline(always)]
    pub fn push(
        &mut self,
        fill: impl FnOnce(&mut Triangle),
        fill_interpolant: impl FnOnce(&mut Interpolant),
    ) {
        let (index, triangle) = (self.kept, self.triangles.push_mut(Triangle::zeroed()));
        let interpolant = &mut self.interpolants[index];
        fill(triangle);
        fill_interpolant(interpolant);
        (triangle.depth, triangle.id) = (interpolant.depth, self.first_id + index as i32);
    }

    #[inline(always)]
    pub fn count(&mut self, reason: Dropped, primitives: u64) {
        match reason {
            Dropped::Outside => self.counts.outside += primitives,
            Dropped::Culled => self.counts.culled += primitives,
            Dropped::Empty => self.counts.empty += primitives,
        }
    }
}

#[inline(always)]
fn in_lane([a, b, c]: &Corners, lane: usize) -> [Corner; 3] {
    [a.get(lane), b.get(lane), c.get(lane)]
}
