//! Visiting the blocks of a tile that triangles touch.
//!
//! One vector tests a square of 4×4 blocks, so a thin triangle skips most of its box. The squares of
//! several triangles are found before any is visited: a visiting loop's length is then known
//! early, and a wrong guess at it costs little.

use texmath::glam::{IVec2, UVec2};
use texmath::lanes::{IntLanes, Lanes, Mask, Vector2, Vector3, WIDTH};

use super::block::{self, ACROSS, Block, LANE_X, LANE_Y, MAX_SAMPLES, SIDE, SUBPIXELS, TILE};
use super::depth;
use super::triangle::{Edge, Triangle};

/// How many squares are worth finding ahead.
const AHEAD: usize = 12;

/// One block's samples.
pub struct Visit<'a, F: Lanes, const SAMPLES: usize> {
    pub triangle: &'a Triangle,
    /// Its index in the tile.
    pub block: u8,
    pub covered: [F::Mask; SAMPLES],
    pub depths: [F; SAMPLES],
}

/// Squares that wait to be visited.
pub struct Squares {
    /// There is room for one more triangle's.
    squares: Box<[Square; AHEAD + WIDTH]>,
    count: usize,
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Square {
    /// Each edge's function at the first sample of each block.
    edges: [Block<i32>; 3],
    /// What it gains from a block's first pixel to each lane's.
    gains: [Block<i32>; 3],
    /// What it gains from a pixel's first sample to each.
    to_samples: [[i32; 3]; MAX_SAMPLES],
    triangle: u32,
    /// A bit for each block that the triangle may cover.
    touched: u16,
    first_block: u8,
}

impl Default for Squares {
    fn default() -> Self {
        Self { squares: bytemuck::zeroed_box(), count: 0 }
    }
}

impl Squares {
    /// Whether they must be visited before more are found.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.count >= AHEAD
    }

    /// Adds those that the triangle at `index` touches in the tile at `origin`.
    #[inline(always)]
    pub fn find<F: Lanes, const SAMPLES: usize>(
        &mut self,
        triangle: &Triangle,
        index: u32,
        origin: UVec2,
    ) {
        let mut first = (triangle.first_pixel().saturating_sub(origin) / SIDE).as_ivec2();
        let last = ((triangle.last_pixel() - origin).min(UVec2::splat(TILE - 1)) / SIDE).as_ivec2();
        let (edges, mut left) = (Edges::<F, SAMPLES>::new(triangle, origin), 1);
        if (last - first).max_element() >= SIDE as i32 {
            first &= -(SIDE as i32);
            left = edges.test(first, last, SIDE).1;
        }
        while left != 0 {
            let lane = left.trailing_zeros() as usize % WIDTH;
            let corner = first + IVec2::new(LANE_X[lane], LANE_Y[lane]) * SIDE as i32;
            let ((values, touched), square) =
                (edges.test(corner, last, 1), &mut self.squares[self.count]);
            for (edge, value) in values.iter().enumerate() {
                value.store(&mut square.edges[edge].0);
                edges.gains[edge].store(&mut square.gains[edge].0);
            }
            square.to_samples[1..SAMPLES].copy_from_slice(&edges.to_samples[1..]);
            (square.triangle, square.touched) = (index, touched);
            square.first_block = (corner.y * ACROSS as i32 + corner.x) as u8;
            self.count += usize::from(touched != 0);
            left &= left - 1;
        }
    }

    /// Calls `visit` for each block that was found, in order, and forgets them.
    #[inline(always)]
    pub fn visit<F: Lanes, const SAMPLES: usize>(
        &mut self,
        triangles: &[Triangle],
        origin: UVec2,
        mut visit: impl FnMut(Visit<F, SAMPLES>),
    ) {
        let lanes = block::lane_pixels::<F>();
        for square in &self.squares[..std::mem::take(&mut self.count)] {
            let triangle = &{ triangles[square.triangle as usize] };
            let from_first = (origin.as_ivec2() - triangle.first_pixel().as_ivec2()).as_vec2();
            let mut gains = [[F::Int::splat(0); 3]; SAMPLES];
            let mut offsets = [lanes; SAMPLES];
            for sample in 0..SAMPLES {
                for (edge, gain) in gains[sample].iter_mut().enumerate() {
                    let to_sample = if sample == 0 { 0 } else { square.to_samples[sample][edge] };
                    *gain = F::Int::load(&square.gains[edge].0) + F::Int::splat(to_sample);
                }
                let place = block::samples(SAMPLES > 1)[sample].as_vec2() / SUBPIXELS as f32;
                offsets[sample] = lanes + Vector2::splat(from_first + place);
            }

            let mut left = u32::from(square.touched);
            while left != 0 {
                let lane = left.trailing_zeros() as usize % WIDTH;
                let block = square.first_block + BLOCK_STEPS[lane];
                let (mut covered, mut depths) =
                    ([F::Mask::splat(false); SAMPLES], [F::splat(0.0); SAMPLES]);
                for sample in 0..SAMPLES {
                    let mut signs = F::Int::splat(0);
                    for (&gain, edge) in gains[sample].iter().zip(&square.edges) {
                        signs = signs | (gain + F::Int::splat(edge.0[lane]));
                    }
                    covered[sample] = F::Int::splat(-1).less_than(signs);
                    let offset =
                        offsets[sample] + Vector2::splat(block::ORIGINS[usize::from(block)]);
                    depths[sample] = depth::at(Vector3::splat(triangle.depth), offset);
                }
                visit(Visit { triangle, block, covered, depths });
                left &= left - 1;
            }
        }
    }
}

/// From the index of a square's first block to that of each.
const BLOCK_STEPS: [u8; WIDTH] = [0, 1, 2, 3, 16, 17, 18, 19, 32, 33, 34, 35, 48, 49, 50, 51];

/// A triangle's edges in a tile.
struct Edges<F: Lanes, const SAMPLES: usize> {
    /// For the first sample of each pixel.
    first: [Edge; 3],
    gains: [F::Int; 3],
    to_samples: [[i32; 3]; SAMPLES],
}

impl<F: Lanes, const SAMPLES: usize> Edges<F, SAMPLES> {
    #[inline(always)]
    fn new(triangle: &Triangle, origin: UVec2) -> Self {
        let (x, y, places) =
            (F::Int::load(&LANE_X), F::Int::load(&LANE_Y), block::samples(SAMPLES > 1));
        let first = triangle.edges(origin, places[0]);
        let (mut gains, mut to_samples) = ([x; 3], [[0; 3]; SAMPLES]);
        for (gain, Edge { step, .. }) in gains.iter_mut().zip(first) {
            *gain = x * F::Int::splat(step.x) + y * F::Int::splat(step.y);
        }
        for sample in 1..SAMPLES {
            for (index, edge) in triangle.edges(origin, places[sample]).iter().enumerate() {
                to_samples[sample][index] = edge.at_origin - first[index].at_origin;
            }
        }
        Self { first, gains, to_samples }
    }

    /// For 4×4 cells, each of `side` blocks, from the block `corner` on: each edge's function at the
    /// cell's start, and a bit if the cell is not past the block `last` and no edge leaves it all outside.
    #[inline(always)]
    fn test(&self, corner: IVec2, last: IVec2, side: u32) -> ([F::Int; 3], u16) {
        let (room, mut values) = (last - corner, self.gains);
        let mut signs = (F::Int::splat(room.x) - (F::Int::load(&LANE_X) << side.ilog2()))
            | (F::Int::splat(room.y) - (F::Int::load(&LANE_Y) << side.ilog2()));
        for (index, Edge { step, at_origin }) in self.first.into_iter().enumerate() {
            let at_corner = at_origin + step.dot(corner) * SIDE as i32;
            values[index] = (self.gains[index] << (SIDE * side).ilog2()) + F::Int::splat(at_corner);
            let to_sample = self.to_samples.iter().fold(0, |most, gains| most.max(gains[index]));
            let most = step.max(IVec2::ZERO).element_sum() * (SIDE * side - 1) as i32 + to_sample;
            signs = signs | (values[index] + F::Int::splat(most));
        }
        (values, F::Int::splat(-1).less_than(signs).to_bitmask() as u16)
    }
}
