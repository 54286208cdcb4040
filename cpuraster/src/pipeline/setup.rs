//! From primitives in clip space to triangles that are ready to rasterize, sixteen at a time.

use std::mem::offset_of;

use bytemuck::Zeroable;
use texmath::glam::{Vec3, Vec4};
use texmath::lanes::{IntLanes, Kernel, Lanes, Mask, WIDTH};

use super::chunk::Chunk;
use super::columns::Columns;
use super::depth::DepthMapping;
use super::project::{self, Corner, NEEDS_CLIPPING, OUTSIDE, Positions, Projection};
use super::triangle::{Dropped, Triangle, Window};
use super::{DrawStatistics, Interpolant};
use crate::program::Vertices;
use crate::{Cull, Draw};

/// Sets up the primitives of one chunk.
pub struct Setup<'a> {
    pub draw: &'a Draw<'a>,
    pub chunk: &'a Chunk,
    pub projection: Projection,
    pub window: Window,
    pub mapping: Option<DepthMapping>,
    /// The draw's, where a loop over lanes need not load it.
    pub cull: Cull,
    /// Whether its primitives are filled triangles.
    pub has_areas: bool,
    pub vertices: Vertices<'a>,
    pub first_id: i32,
    pub first_varying: usize,
    pub positions: &'a [Positions],
    pub corners: &'a [Corner],
    pub triangles: &'a mut Vec<Triangle>,
    pub interpolants: &'a mut [Interpolant],
    /// One for each interpolant, or none if the draw [needs none](super::extras::needs_labels).
    pub labels: &'a mut [u32],
    /// The [bit](super::extras::OF_BACK_FACE) that the next of those gets.
    pub face: u32,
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
        if setup.chunk.parts > 1 {
            *primitives = primitives.iter().flat_map(|&triangle| [triangle; 3]).collect();
        }
        let count = primitives.len();
        primitives.resize(count.next_multiple_of(WIDTH), [0; 3]);
        for (vector, slots) in primitives.as_chunks().0.iter().enumerate() {
            setup.add::<F>(slots, vector * WIDTH, (1 << (count - vector * WIDTH).min(WIDTH)) - 1);
        }
        setup.counts.rasterized = setup.kept as u64;
    }
}

impl Setup<'_> {
    /// Adds the triangles that cover the `live` primitives, and stores how to interpolate in them.
    /// `first` is how many of the chunk's come before these.
    #[inline(always)]
    fn add<F: Lanes>(&mut self, primitives: &[Slots; WIDTH], first: usize, live: u64) {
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
                    // Both are filled in where they will lie.
                    triangles.copy(lane, self.triangles.push_mut(Triangle::zeroed()));
                    interpolants.copy(lane, &mut self.interpolants[self.kept]);
                    let (id, depth) = self.keep(primitives[lane], first + lane);
                    let triangle = self.triangles.last_mut().expect("it was pushed");
                    (triangle.id, triangle.depth) = (id, depth);
                }
                _ => self.add_in_pieces(primitives[lane], first + lane),
            }
            left &= left - 1;
        }
    }

    /// The triangle of these corners, with its fate's code in place of its id.
    #[inline(always)]
    fn triangle(&self, [a, b, c]: [Corner; 3]) -> Triangle {
        let places = [a.subpixel(), b.subpixel(), c.subpixel()];
        let (mut triangle, fate) = match Triangle::new(places, self.cull, self.window) {
            Ok(triangle) => (triangle, Disposal::Whole.code()),
            Err(reason) => (Triangle::zeroed(), Disposal::Dropped(reason).code()),
        };
        let needs_clipping = (a.flags() | b.flags() | c.flags()) & NEEDS_CLIPPING != 0;
        triangle.id = if a.flags() & b.flags() & c.flags() & OUTSIDE != 0 {
            Disposal::Dropped(Dropped::Outside).code()
        } else if needs_clipping | !self.has_areas {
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

    pub fn positions(&self, primitive: Slots) -> [Vec4; 3] {
        primitive.map(|slot| project::position(self.positions, slot as usize))
    }

    /// Keeps the `primitive` at some `place` in the chunk, whose interpolant is the next. Gives its id and its depth.
    #[inline(always)]
    pub fn keep(&mut self, primitive: Slots, place: usize) -> (i32, Vec3) {
        if self.mapping.is_some() || !self.labels.is_empty() {
            self.map_and_label(primitive, place);
        }
        let index = self.kept;
        self.kept += 1;
        (self.first_id + index as i32, self.interpolants[index].depth)
    }

    #[inline(never)]
    fn map_and_label(&mut self, primitive: Slots, place: usize) {
        if let Some(mapping) = self.mapping {
            let depths = self.positions(primitive).map(|corner| corner.z / corner.w);
            let greatest = depths.into_iter().fold(0.0, f32::max).min(1.0);
            let plane = &mut self.interpolants[self.kept].depth;
            *plane = mapping.plane(*plane, greatest);
        }
        if let Some(label) = self.labels.get_mut(self.kept) {
            let Chunk { primitives, parts, .. } = self.chunk;
            let index = (primitives.start + place / parts % primitives.len()) as u32;
            *label = (self.draw.first_primitive + index) | self.face;
        }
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
