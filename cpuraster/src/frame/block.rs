//! How pixels are grouped: a frame is 64×64 tiles, and a tile is 4×4 blocks, one pixel to a lane.

use texmath::glam::{IVec2, UVec2, Vec2, ivec2};
use texmath::lanes::{IntLanes, Lanes, Vector2, WIDTH};
use texmath::raster::SAMPLE_OFFSETS;

/// The side of a tile, in pixels. Its colour, depth and visibility fit in a first-level cache.
pub const TILE: u32 = 64;
/// The side of a block, in pixels.
pub const SIDE: u32 = 4;
/// Blocks along a tile's side.
pub const ACROSS: usize = (TILE / SIDE) as usize;
/// Blocks in a tile.
pub const BLOCKS: usize = ACROSS * ACROSS;

/// Each lane's column in its block.
pub const LANE_X: [i32; WIDTH] = [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3];
/// Each lane's row in its block.
pub const LANE_Y: [i32; WIDTH] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];
/// The lanes of each 2×2 quad: top left, top right, bottom left, bottom right.
pub const QUADS: [[usize; 4]; 4] = [[0, 1, 4, 5], [2, 3, 6, 7], [8, 9, 12, 13], [10, 11, 14, 15]];

/// Positions snap to 2 to this many parts of a pixel.
pub const SUBPIXEL_BITS: u32 = 8;
/// Those parts.
pub const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;
/// The samples of a multisampled pixel.
pub const MAX_SAMPLES: usize = SAMPLE_OFFSETS.len();

/// A pixel's samples, in sub-pixels from its centre.
#[inline(always)]
pub fn samples(multisample: bool) -> &'static [IVec2] {
    const FOUR: [IVec2; MAX_SAMPLES] = {
        let (mut four, mut index) = ([IVec2::ZERO; MAX_SAMPLES], 0);
        while index < MAX_SAMPLES {
            let Vec2 { x, y } = SAMPLE_OFFSETS[index];
            four[index] = ivec2((x * SUBPIXELS as f32) as i32, (y * SUBPIXELS as f32) as i32);
            index += 1;
        }
        four
    };
    if multisample { &FOUR } else { &[IVec2::ZERO] }
}

/// How far on either axis a sample lies from its pixel's centre, at most, in sub-pixels.
#[inline(always)]
pub fn sample_reach(multisample: bool) -> i32 {
    samples(multisample)[0].abs().max_element()
}

/// A value for each lane, in one cache line.
#[derive(Clone, Copy, Debug, Default, bytemuck::Zeroable)]
#[repr(align(64))]
pub struct Block<T>(pub [T; WIDTH]);

/// Each lane's column and row in its block.
#[inline(always)]
pub fn lane_pixels<F: Lanes>() -> Vector2<F> {
    Vector2::new(F::from_int(F::Int::load(&LANE_X)), F::from_int(F::Int::load(&LANE_Y)))
}

/// How many tiles cover a frame, across and down.
pub fn grid(size: UVec2) -> UVec2 {
    (size + TILE - 1) / TILE
}

/// The top left pixel of a tile.
pub fn tile_origin(grid: UVec2, index: usize) -> UVec2 {
    UVec2::new(index as u32 % grid.x, index as u32 / grid.x) * TILE
}

/// Each block's [origin](block_origin), as floats.
pub static ORIGINS: [Vec2; BLOCKS] = {
    let (mut origins, mut index) = ([Vec2::ZERO; BLOCKS], 0);
    while index < BLOCKS {
        let UVec2 { x, y } = block_origin(index);
        (origins[index], index) = (Vec2::new(x as f32, y as f32), index + 1);
    }
    origins
};

/// The top left pixel of a block, within its tile.
#[inline(always)]
pub const fn block_origin(index: usize) -> UVec2 {
    UVec2::new((index % ACROSS) as u32 * SIDE, (index / ACROSS) as u32 * SIDE)
}
