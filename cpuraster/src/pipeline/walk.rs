//! Visiting the blocks of a tile that a triangle touches.
//!
//! One vector tests 4×4 blocks at once, and one loop runs over those that pass. So a thin triangle
//! skips most of its box, and a small one costs a single mispredicted branch.

use texmath::glam::{IVec2, UVec2, Vec2};
use texmath::lanes::{IntLanes, Lanes, Mask, WIDTH};

use super::block::{self, ACROSS, BLOCKS, LANE_X, LANE_Y, SIDE, SUBPIXELS, TILE};
use super::triangle::{Edge, Triangle};

/// One block's samples.
pub struct Visit<F: Lanes, const SAMPLES: usize> {
    /// Its index in the tile.
    pub block: usize,
    pub covered: [F::Mask; SAMPLES],
    pub depths: [F; SAMPLES],
}

/// Calls `visit` for each block that `triangle` may cover in the tile at `origin`.
#[inline(always)]
pub fn walk<F: Lanes, const SAMPLES: usize>(
    triangle: &Triangle,
    origin: UVec2,
    mut visit: impl FnMut(Visit<F, SAMPLES>),
) {
    let first = (triangle.first_pixel().saturating_sub(origin) / SIDE).as_ivec2();
    let last = ((triangle.last_pixel() - origin).min(UVec2::splat(TILE - 1)) / SIDE).as_ivec2();
    let planes = Planes::<F, SAMPLES>::new(triangle, origin);
    let mut corner = first;
    while corner.y <= last.y {
        let (square, mut touched) = planes.square(corner, last);
        while touched != 0 {
            visit(planes.in_block(&square, touched.trailing_zeros() as usize % WIDTH));
            touched &= touched - 1;
        }
        corner.x += SIDE as i32;
        if corner.x > last.x {
            corner = IVec2::new(first.x, corner.y + SIDE as i32);
        }
    }
}

/// A triangle's functions in the first block of a tile.
struct Planes<'a, F: Lanes, const SAMPLES: usize> {
    triangle: &'a Triangle,
    steps: [IVec2; 3],
    /// What each edge's function gains from the block's first pixel to each lane's.
    gains: [F::Int; 3],
    /// Each edge's function at each sample.
    edges: [[F::Int; 3]; SAMPLES],
    /// The greatest of each edge's.
    greatest: [i32; 3],
    /// How far each sample is from the triangle's first pixel, in x and in y.
    offsets: [[F; 2]; SAMPLES],
}

/// For each of 4×4 blocks, how it differs from the tile's first.
#[derive(Default)]
struct Square {
    blocks: [i32; WIDTH],
    edges: [[i32; WIDTH]; 3],
    offsets: [[f32; WIDTH]; 2],
}

impl<'a, F: Lanes, const SAMPLES: usize> Planes<'a, F, SAMPLES> {
    #[inline(always)]
    fn new(triangle: &'a Triangle, origin: UVec2) -> Self {
        let (x, y) = (F::Int::load(&LANE_X), F::Int::load(&LANE_Y));
        let mut planes = Self {
            triangle,
            steps: [IVec2::ZERO; 3],
            gains: [x; 3],
            edges: [[x; 3]; SAMPLES],
            greatest: [i32::MIN; 3],
            offsets: [[F::splat(0.0); 2]; SAMPLES],
        };
        let from_first = (origin.as_ivec2() - triangle.first_pixel().as_ivec2()).as_vec2();
        for sample in 0..SAMPLES {
            let place = block::samples(SAMPLES > 1)[sample];
            let edges = triangle.edges(origin, place);
            for (index, &Edge { step, at_origin }) in edges.iter().enumerate() {
                let gain = x * F::Int::splat(step.x) + y * F::Int::splat(step.y);
                let most = (step.x.max(0) + step.y.max(0)) * (SIDE as i32 - 1);
                (planes.steps[index], planes.gains[index]) = (step, gain);
                planes.edges[sample][index] = gain + F::Int::splat(at_origin);
                planes.greatest[index] = planes.greatest[index].max(at_origin + most);
            }
            let offset: Vec2 = from_first + place.as_vec2() / SUBPIXELS as f32;
            planes.offsets[sample] = [F::from_int(x) + offset.x, F::from_int(y) + offset.y];
        }
        planes
    }

    /// The square that starts at the block `corner`, and a bit for each of its blocks that is not
    /// past the `last`, and that no edge leaves wholly outside.
    #[inline(always)]
    fn square(&self, corner: IVec2, last: IVec2) -> (Square, u32) {
        let x = F::Int::load(&LANE_X) + F::Int::splat(corner.x);
        let y = F::Int::load(&LANE_Y) + F::Int::splat(corner.y);
        let mut square = Square::default();
        let mut signs = (F::Int::splat(last.x) - x) | (F::Int::splat(last.y) - y);
        for index in 0..3 {
            let to_corner = F::Int::splat(self.steps[index].dot(corner));
            let gain = (self.gains[index] + to_corner) << SIDE.ilog2();
            gain.store(&mut square.edges[index]);
            signs = signs | (gain + F::Int::splat(self.greatest[index]));
        }
        ((y << ACROSS.ilog2()) + x).store(&mut square.blocks);
        F::from_int(x << SIDE.ilog2()).store(&mut square.offsets[0]);
        F::from_int(y << SIDE.ilog2()).store(&mut square.offsets[1]);
        (square, F::Int::splat(-1).less_than(signs).to_bitmask())
    }

    #[inline(always)]
    fn in_block(&self, square: &Square, index: usize) -> Visit<F, SAMPLES> {
        let mut visit = Visit {
            block: square.blocks[index] as usize % BLOCKS,
            covered: [F::Mask::splat(false); SAMPLES],
            depths: [F::splat(0.0); SAMPLES],
        };
        let depth = self.triangle.depth;
        for sample in 0..SAMPLES {
            let mut signs = F::Int::splat(0);
            for edge in 0..3 {
                signs =
                    signs | (self.edges[sample][edge] + F::Int::splat(square.edges[edge][index]));
            }
            let [x, y] = self.offsets[sample];
            let (x, y) = (x + square.offsets[0][index], y + square.offsets[1][index]);
            visit.covered[sample] = F::Int::splat(-1).less_than(signs);
            visit.depths[sample] = y * depth.y + depth.z + x * depth.x;
        }
        visit
    }
}
