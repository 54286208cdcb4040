//! Visiting the blocks of a tile that triangles touch.
//!
//! One vector tests a square of 4×4 blocks, so a thin triangle skips most of its box. The squares of
//! several triangles are found before any is visited: a visiting loop's length is then known
//! early, and a wrong guess at it costs little.

use bytemuck::Zeroable;
use texmath::glam::{IVec2, UVec2};
use texmath::lanes::{IntLanes, Lanes, Mask, Vector2, Vector3, WIDTH};

use super::block::{self, ACROSS, Block, LANE_X, LANE_Y, MAX_SAMPLES, SIDE, SUBPIXELS, TILE};
use super::columns::Columns;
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

    /// Adds those that a `lane` of some `edges` touches, whose triangle is at `index`.
    #[inline(always)]
    pub fn find<F: Lanes, const SAMPLES: usize>(&mut self, edges: &Edges, lane: usize, index: u32) {
        let (x, y, mut gains) =
            (F::Int::load(&LANE_X), F::Int::load(&LANE_Y), [F::Int::splat(0); 3]);
        for (gain, [step_x, step_y]) in gains.iter_mut().zip(&edges.steps) {
            *gain = x * F::Int::splat(step_x.0[lane]) + y * F::Int::splat(step_y.0[lane]);
        }
        if edges.start.room[0].0[lane] | edges.start.room[1].0[lane] < SIDE as i32 {
            return self.add::<F, SAMPLES>(edges, lane, index, gains, &edges.start, lane);
        }
        let (cells, mut left) = edges.start.split::<F>(lane, SIDE, gains, &edges.to_best[1], lane);
        let mut squares = Start::zeroed();
        for edge in 0..3 {
            cells.edges[edge].store(&mut squares.edges[edge].0);
        }
        cells.room[0].store(&mut squares.room[0].0);
        cells.room[1].store(&mut squares.room[1].0);
        (F::Int::splat(edges.start.block.0[lane]) + (x << 2) + (y << 6))
            .store(&mut squares.block.0);
        while left != 0 {
            self.add::<F, SAMPLES>(
                edges,
                lane,
                index,
                gains,
                &squares,
                left.trailing_zeros() as usize % WIDTH,
            );
            left &= left - 1;
        }
    }

    #[inline(always)]
    fn add<F: Lanes, const SAMPLES: usize>(
        &mut self,
        edges: &Edges,
        lane: usize,
        index: u32,
        gains: [F::Int; 3],
        start: &Start,
        at: usize,
    ) {
        let ((cells, touched), square) = (
            start.split::<F>(at, 1, gains, &edges.to_best[0], lane),
            &mut self.squares[self.count],
        );
        for edge in 0..3 {
            cells.edges[edge].store(&mut square.edges[edge].0);
            gains[edge].store(&mut square.gains[edge].0);
            for sample in 1..SAMPLES {
                square.to_samples[sample][edge] = edges.to_samples[sample][edge].0[lane];
            }
        }
        (square.triangle, square.touched, square.first_block) =
            (index, touched, start.block.0[at] as u8);
        self.count += usize::from(touched != 0);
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

/// Where some blocks start, in each lane.
#[derive(Clone, Copy, Zeroable)]
struct Start {
    /// Each edge's function at the first sample.
    edges: [Block<i32>; 3],
    /// How many more blocks of the triangle's box lie to the right, and below.
    room: [Block<i32>; 2],
    block: Block<i32>,
}

struct Cells<F: Lanes> {
    edges: [F::Int; 3],
    room: [F::Int; 2],
}

impl Start {
    /// The 4×4 cells, each of `side` blocks, that start at the lane `at`, and a bit for each that is in
    /// the box and that no edge leaves all outside.
    #[inline(always)]
    fn split<F: Lanes>(
        &self,
        at: usize,
        side: u32,
        gains: [F::Int; 3],
        to_best: &[Block<i32>; 3],
        lane: usize,
    ) -> (Cells<F>, u16) {
        let room = [
            F::Int::splat(self.room[0].0[at]) - (F::Int::load(&LANE_X) << side.ilog2()),
            F::Int::splat(self.room[1].0[at]) - (F::Int::load(&LANE_Y) << side.ilog2()),
        ];
        let (mut signs, mut edges) = (room[0] | room[1], gains);
        for edge in 0..3 {
            edges[edge] =
                (gains[edge] << (SIDE * side).ilog2()) + F::Int::splat(self.edges[edge].0[at]);
            signs = signs | (edges[edge] + F::Int::splat(to_best[edge].0[lane]));
        }
        (Cells { edges, room }, F::Int::splat(-1).less_than(signs).to_bitmask() as u16)
    }
}

/// The edges in one tile of a triangle in each lane.
#[derive(Clone, Copy, Zeroable)]
pub struct Edges {
    start: Start,
    /// What each edge's function gains over a pixel in x and in y,
    steps: [[Block<i32>; 2]; 3],
    /// from a pixel's first sample to each,
    to_samples: [[Block<i32>; 3]; MAX_SAMPLES],
    /// and at most, from the first sample of a block and of a square.
    to_best: [[Block<i32>; 3]; 2],
}

impl Default for Edges {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Edges {
    #[inline(always)]
    pub fn fill<const SAMPLES: usize>(&mut self, triangles: &Columns<Triangle, 3>, origin: UVec2) {
        let places = block::samples(SAMPLES > 1);
        for lane in 0..WIDTH {
            let triangle = triangles.get(lane);
            let mut first = (triangle.first_pixel().saturating_sub(origin) / SIDE).as_ivec2();
            let last = (triangle.last_pixel().wrapping_sub(origin).min(UVec2::splat(TILE - 1))
                / SIDE)
                .as_ivec2();
            if (last - first).max_element() >= SIDE as i32 {
                first &= -(SIDE as i32);
            }
            (self.start.room[0].0[lane], self.start.room[1].0[lane]) = (last - first).into();
            self.start.block.0[lane] = first.y * ACROSS as i32 + first.x;
            let (edges, mut most) = (triangle.edges(origin, places[0]), [0; 3]);
            for sample in 1..SAMPLES {
                for (edge, other) in triangle.edges(origin, places[sample]).iter().enumerate() {
                    let gain = other.at_origin - edges[edge].at_origin;
                    (self.to_samples[sample][edge].0[lane], most[edge]) =
                        (gain, most[edge].max(gain));
                }
            }
            for (edge, Edge { step, at_origin }) in edges.into_iter().enumerate() {
                let rise = step.max(IVec2::ZERO).element_sum();
                (self.steps[edge][0].0[lane], self.steps[edge][1].0[lane]) = step.into();
                self.start.edges[edge].0[lane] = at_origin + step.dot(first) * SIDE as i32;
                self.to_best[0][edge].0[lane] = rise * (SIDE - 1) as i32 + most[edge];
                self.to_best[1][edge].0[lane] = rise * (SIDE * SIDE - 1) as i32 + most[edge];
            }
        }
    }
}
