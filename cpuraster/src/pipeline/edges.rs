//! Triangles' edge functions in one tile, and the cells that they may cover.
//!
//! A cell is a block, or a square of 4×4 blocks. One vector tests 4×4 cells.

use bytemuck::Zeroable;
use texmath::glam::{IVec2, UVec2};
use texmath::lanes::{IntLanes, Lanes, Mask, WIDTH};

use super::columns::Columns;
use super::triangle::{Edge, Triangle};
use crate::frame::block::{self, ACROSS, Block, LANE_X, LANE_Y, MAX_SAMPLES, SIDE, TILE};

/// A number for each edge, in each lane.
pub type ByEdge = [Block<i32>; 3];

/// The edges of a triangle in each lane.
#[derive(Zeroable)]
pub struct Edges {
    /// Where each triangle's box starts.
    boxes: Cells,
    /// What the functions gain over a pixel, in x and in y.
    steps: [ByEdge; 2],
    /// What they gain from a pixel's first sample to each.
    to_samples: [ByEdge; MAX_SAMPLES],
    /// The most that they gain from the first sample of a block, and of a square.
    to_best: [ByEdge; 2],
}

/// The start of a cell in each lane.
#[derive(Zeroable)]
pub struct Cells {
    /// The functions at its first sample.
    pub edges: ByEdge,
    /// How many more blocks of the triangle's box lie to the right, and below.
    room: [Block<i32>; 2],
    /// Its first block's index in the tile.
    pub block: Block<i32>,
}

/// One lane of some [`Edges`].
pub struct Outline<'a, F: Lanes> {
    edges: &'a Edges,
    lane: usize,
    /// What the functions gain from a block's first pixel to each of its pixels.
    pub gains: [F::Int; 3],
}

impl Default for Edges {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Edges {
    /// Takes the `triangles` at the first sixteen `indices` or fewer, for the tile at `origin`.
    #[inline(always)]
    pub fn fill<F: Lanes, const SAMPLES: usize>(
        &mut self,
        triangles: &[Triangle],
        indices: &[u32],
        origin: UVec2,
    ) {
        let indices: [u32; WIDTH] = match indices.first_chunk() {
            Some(&indices) => indices,
            None => std::array::from_fn(|lane| indices.get(lane).copied().unwrap_or(0)),
        };
        let triangles =
            Columns::<_, 3>::gather::<F>(triangles, F::Int::load(bytemuck::cast_slice(&indices)));
        for lane in 0..WIDTH {
            self.set::<SAMPLES>(lane, triangles.get(lane), origin);
        }
    }

    #[inline(always)]
    fn set<const SAMPLES: usize>(&mut self, lane: usize, triangle: Triangle, origin: UVec2) {
        let in_blocks = |pixel: UVec2| {
            (pixel.saturating_sub(origin).min(UVec2::splat(TILE - 1)) / SIDE).as_ivec2()
        };
        let (mut first, last) =
            (in_blocks(triangle.first_pixel()), in_blocks(triangle.last_pixel()));
        if (last - first).max_element() >= SIDE as i32 {
            first &= -(SIDE as i32);
        }
        (self.boxes.room[0].0[lane], self.boxes.room[1].0[lane]) = (last - first).into();
        self.boxes.block.0[lane] = first.y * ACROSS as i32 + first.x;

        let edges_at = |sample: usize| triangle.edges(origin, block::samples(SAMPLES > 1)[sample]);
        let (edges, mut to_best_sample) = (edges_at(0), [0; 3]);
        for sample in 1..SAMPLES {
            for (edge, other) in edges_at(sample).iter().enumerate() {
                let gain = other.at_origin - edges[edge].at_origin;
                (self.to_samples[sample][edge].0[lane], to_best_sample[edge]) =
                    (gain, to_best_sample[edge].max(gain));
            }
        }
        for (edge, Edge { step, at_origin }) in edges.into_iter().enumerate() {
            let rise = step.max(IVec2::ZERO).element_sum();
            (self.steps[0][edge].0[lane], self.steps[1][edge].0[lane]) = step.into();
            self.boxes.edges[edge].0[lane] = at_origin + step.dot(first) * SIDE as i32;
            for (to_best, pixels) in self.to_best.iter_mut().zip([SIDE, SIDE * SIDE]) {
                to_best[edge].0[lane] = rise * (pixels - 1) as i32 + to_best_sample[edge];
            }
        }
    }

    #[inline(always)]
    pub fn outline<F: Lanes>(&self, lane: usize) -> Outline<'_, F> {
        let ([across, down], mut gains) = (&self.steps, [F::Int::splat(0); 3]);
        for edge in 0..3 {
            gains[edge] = F::Int::load(&LANE_X) * F::Int::splat(across[edge].0[lane])
                + F::Int::load(&LANE_Y) * F::Int::splat(down[edge].0[lane]);
        }
        Outline { edges: self, lane, gains }
    }
}

impl<F: Lanes> Outline<'_, F> {
    /// Calls `visit` for each square that it may cover, with that square's blocks and a bit for
    /// each of those that it may cover.
    #[inline(always)]
    pub fn squares(&self, mut visit: impl FnMut(Cells, u16)) {
        let boxes @ Cells { room: [right, below], .. } = &self.edges.boxes;
        if right.0[self.lane] | below.0[self.lane] < SIDE as i32 {
            let (blocks, touched) = self.split::<1>(boxes, self.lane);
            return visit(blocks, touched);
        }
        let (squares, mut left) = self.split::<SIDE>(boxes, self.lane);
        while left != 0 {
            let (blocks, touched) =
                self.split::<1>(&squares, left.trailing_zeros() as usize % WIDTH);
            visit(blocks, touched);
            left &= left - 1;
        }
    }

    /// What an `edge`'s function gains from a pixel's first sample to this one.
    #[inline(always)]
    pub fn to_sample(&self, sample: usize, edge: usize) -> i32 {
        self.edges.to_samples[sample][edge].0[self.lane]
    }

    /// The 4×4 cells, each `BLOCKS` a side, from a `lane` of `starts` on. Each has a bit if it is in
    /// the box and no edge leaves it all outside.
    #[inline(always)]
    fn split<const BLOCKS: u32>(&self, starts: &Cells, lane: usize) -> (Cells, u16) {
        let (x, y) =
            (F::Int::load(&LANE_X) << BLOCKS.ilog2(), F::Int::load(&LANE_Y) << BLOCKS.ilog2());
        let (right, below) =
            (F::Int::splat(starts.room[0].0[lane]) - x, F::Int::splat(starts.room[1].0[lane]) - y);
        let (mut cells, mut signs) = (Cells::zeroed(), right | below);
        right.store(&mut cells.room[0].0);
        below.store(&mut cells.room[1].0);
        (F::Int::splat(starts.block.0[lane]) + x + (y << ACROSS.ilog2())).store(&mut cells.block.0);
        for (edge, to_best) in self.edges.to_best[usize::from(BLOCKS > 1)].iter().enumerate() {
            let values = (self.gains[edge] << (SIDE * BLOCKS).ilog2())
                + F::Int::splat(starts.edges[edge].0[lane]);
            values.store(&mut cells.edges[edge].0);
            signs = signs | (values + F::Int::splat(to_best.0[self.lane]));
        }
        (cells, F::Int::splat(-1).less_than(signs).to_bitmask() as u16)
    }
}
