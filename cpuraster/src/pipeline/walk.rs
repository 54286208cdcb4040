//! Visiting the blocks of a tile that triangles touch.
//!
//! The squares of several triangles are found before any is visited: a visiting loop's length is then
//! known early, and a wrong guess at it costs little.

use texmath::glam::UVec2;
use texmath::lanes::{IntLanes, Lanes, Mask, Vector2, Vector3, WIDTH};

use super::chunk::INDEX;
use super::edges::{ByEdge, Outline};
use super::triangle::Triangle;
use super::{Interpolant, depth};
use crate::frame::block::{self, Block, MAX_SAMPLES, SUBPIXELS};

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
    edges: ByEdge,
    /// What it gains from a block's first pixel to each lane's.
    gains: ByEdge,
    /// What it gains from a pixel's first sample to each.
    to_samples: [[i32; 3]; MAX_SAMPLES],
    /// Each block's index in the tile.
    blocks: Block<i32>,
    triangle: u32,
    /// A bit for each block that the triangle may cover.
    touched: u16,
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

    /// Adds those that an `outline` touches, whose triangle is at `index`.
    #[inline(always)]
    pub fn find<F: Lanes, const SAMPLES: usize>(&mut self, outline: &Outline<F>, index: u32) {
        outline.squares(
            #[inline(always)]
            |blocks, touched| {
                let square = &mut self.squares[self.count];
                for edge in 0..3 {
                    outline.gains[edge].store(&mut square.gains[edge].0);
                    for sample in 1..SAMPLES {
                        square.to_samples[sample][edge] = outline.to_sample(sample, edge);
                    }
                }
                (square.edges, square.blocks) = (blocks.edges, blocks.block);
                (square.triangle, square.touched) = (index, touched);
                self.count += usize::from(touched != 0);
            },
        );
    }

    /// Calls `visit` for each block that was found, in order, and forgets them.
    #[inline(always)]
    pub fn visit<F: Lanes, const SAMPLES: usize>(
        &mut self,
        triangles: &[Triangle],
        interpolants: &[Interpolant],
        origin: UVec2,
        mut visit: impl FnMut(Visit<F, SAMPLES>),
    ) {
        let lanes = block::lane_pixels::<F>();
        for square in &self.squares[..std::mem::take(&mut self.count)] {
            let triangle = &{ triangles[square.triangle as usize] };
            // A late test must find the same depth, to the bit, and it has only the interpolant.
            let first = match triangle.is_piece() {
                true => interpolants[(triangle.id & INDEX) as usize].origin(),
                false => triangle.first_pixel(),
            };
            let from_first = (origin.as_ivec2() - first.as_ivec2()).as_vec2();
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
                let block = square.blocks.0[lane] as u8;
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
