//! The pipeline. Draws are cut into bounded batches, and each batch goes through two parallel phases:
//!
//! 1. By chunk of triangles: shade vertices, assemble, cull, clip, set up, and bin into tiles.
//! 2. By tile: settle which triangle each pixel shows, and then shade each block once.

mod bins;
pub(crate) mod block;
pub(crate) mod chunk;
pub(crate) mod clip;
mod geometry;
mod interpolant;
mod output;
pub(crate) mod setup;
mod tile;
mod vertex;

use rayon::prelude::*;
use texmath::formulas::color::pack_srgba8;
use texmath::lanes::SimdLevel;

use self::block::{BLOCKS, TILE};
use self::geometry::Geometry;
pub(crate) use self::interpolant::{Barycentrics, Interpolant};
pub use self::output::FragmentBatch;
pub(crate) use self::output::over;
use self::tile::{DepthTile, Tile, TileJob};
pub(crate) use self::vertex::{LOCATION_BYTES, VertexRun, Vertices};
use crate::{Frame, Pass};

/// Draws passes on the current [`rayon`] pool. It keeps its working memory, so reuse it.
#[derive(Default)]
pub struct Rasterizer {
    simd: SimdLevel,
    geometry: Geometry,
    /// Depth between batches. A frame of one batch keeps it in the tile alone.
    depth: Vec<DepthTile>,
}

impl Rasterizer {
    /// A rasterizer for one instruction set. The default is the best that the machine has.
    pub fn new(simd: SimdLevel) -> Self {
        Self { simd, ..Self::default() }
    }

    /// The instruction set in use.
    pub fn simd(&self) -> SimdLevel {
        self.simd
    }

    /// Clears `frame` and draws `pass` into it.
    pub fn render(&mut self, pass: &Pass, frame: &mut Frame) {
        let size = frame.size();
        let grid = block::grid(size);
        let tile_count = grid.element_product() as usize;
        let clear = pack_srgba8::<f32>(pass.clear_color.into()).0;
        let mut rows = tile_rows(frame);

        let mut chunks = chunk::chunks(&pass.draws).peekable();
        let mut is_first = true;
        while is_first || chunks.peek().is_some() {
            self.geometry.process(self.simd, &pass.draws, size, chunk::next_batch(&mut chunks));
            let is_last = chunks.peek().is_none();
            if !is_last {
                self.depth.resize(tile_count, [Default::default(); BLOCKS]);
            }

            let mut depth = self.depth.iter_mut();
            let tiles: Vec<_> =
                rows.chunks_mut(TILE as usize).map(|rows| (rows, depth.next())).collect();
            tiles.into_par_iter().enumerate().for_each_init(
                Tile::new,
                |tile, (index, (rows, depth))| {
                    let origin = block::tile_origin(grid, index);
                    let (geometry, draws) = (&self.geometry, &pass.draws[..]);
                    let clear = is_first.then_some(clear);
                    let depth = depth.filter(|_| !(is_first && is_last));
                    let job = TileJob { geometry, draws, index, origin, clear, rows, depth };
                    tile.draw(self.simd, job);
                },
            );
            is_first = false;
        }
    }
}

/// The frame cut into [`TILE`] rows for each tile. Those below the frame are empty.
fn tile_rows(frame: &mut Frame) -> Vec<&mut [[u8; 4]]> {
    let (width, grid, side) = (frame.size().x as usize, block::grid(frame.size()), TILE as usize);
    let mut rows: Vec<&mut [[u8; 4]]> = Vec::new();
    rows.resize_with(grid.element_product() as usize * side, Default::default);
    for (y, row) in frame.pixels_mut().chunks_mut(width).enumerate() {
        for (column, piece) in row.chunks_mut(side).enumerate() {
            rows[(y / side * grid.x as usize + column) * side + y % side] = piece;
        }
    }
    rows
}
