//! The pipeline. Draws are cut into bounded batches, and each batch goes through two parallel phases:
//!
//! 1. By chunk of primitives: shade vertices, assemble, cull, clip, set up, and bin into tiles.
//! 2. By tile: settle which primitive each sample shows, and then shade each block once.

mod attachments;
mod bins;
pub(crate) mod block;
pub(crate) mod chunk;
mod depth;
mod geometry;
mod interpolant;
mod packet;
pub(crate) mod project;
mod setup;
mod shade;
mod statistics;
mod stroke;
mod tile;
mod triangle;
mod vertex;

use std::sync::Mutex;

use rayon::prelude::*;
use texmath::lanes::SimdLevel;

use self::block::TILE;
use self::geometry::Geometry;
pub(crate) use self::interpolant::{Barycentrics, Interpolant};
pub use self::shade::FragmentBatch;
pub use self::statistics::DrawStatistics;
pub(crate) use self::stroke::Stroke;
use self::tile::{Batch, Tile};
pub(crate) use self::vertex::{LOCATION_BYTES, VertexRun, Vertices};
use crate::{Frame, Pass};

/// Draws passes on the current [`rayon`] pool. It keeps its working memory, so reuse it.
#[derive(Default)]
pub struct Rasterizer {
    simd: SimdLevel,
    geometry: Geometry,
    statistics: Option<Vec<DrawStatistics>>,
}

impl Rasterizer {
    /// A rasterizer for one instruction set. The default is the best that the machine has.
    pub fn new(simd: SimdLevel) -> Self {
        Self { simd, ..Self::default() }
    }

    /// This rasterizer, keeping [`statistics`](Self::statistics). That makes it slower.
    #[must_use]
    pub fn with_statistics(self) -> Self {
        Self { statistics: Some(Vec::new()), ..self }
    }

    /// The counts of each draw of the last pass. There are none unless they were asked for.
    pub fn statistics(&self) -> &[DrawStatistics] {
        self.statistics.as_deref().unwrap_or_default()
    }

    /// The instruction set in use.
    pub fn simd(&self) -> SimdLevel {
        self.simd
    }

    /// Clears `frame` and draws `pass` into it.
    pub fn render(&mut self, pass: &Pass, frame: &mut Frame) {
        let (simd, format, grid) = (self.simd, frame.format(), block::grid(frame.size()));
        let size = frame.size();
        let mut statistics = self
            .statistics
            .is_some()
            .then(|| Mutex::new(vec![Default::default(); pass.draws.len()]));
        let mut saved = vec![None; grid.element_product() as usize];
        let mut rows = tile_rows(frame);

        let (mut chunks, mut is_last) = (chunk::chunks(&pass.draws).peekable(), false);
        while !is_last {
            let taken = chunk::next_batch(&mut chunks);
            is_last = chunks.peek().is_none();
            self.geometry.process(simd, pass, size, &taken);
            if let Some(Ok(statistics)) = statistics.as_mut().map(Mutex::get_mut) {
                self.geometry.count(taken.len(), statistics);
            }

            let batch = Batch {
                simd,
                pass,
                format,
                geometry: &self.geometry,
                grid,
                is_last,
                statistics: statistics.as_ref(),
            };
            let tiles = rows.par_chunks_mut(TILE as usize).zip(&mut saved).enumerate();
            tiles.with_max_len(8).for_each_init(Tile::default, |tile, (index, (rows, saved))| {
                tile.draw(&batch, index, saved, rows)
            });
        }
        self.statistics = statistics.and_then(|statistics| statistics.into_inner().ok());
    }
}

/// The frame's words, cut into [`TILE`] rows for each tile. Those below the frame are empty.
fn tile_rows(frame: &mut Frame) -> Vec<&mut [i32]> {
    let (grid, side, words) = (block::grid(frame.size()), TILE as usize, frame.format().words());
    let row_words = frame.size().x as usize * words;
    let mut rows: Vec<&mut [i32]> = Vec::new();
    rows.resize_with(grid.element_product() as usize * side, Default::default);
    for (y, row) in frame.words.chunks_mut(row_words).enumerate() {
        for (column, piece) in row.chunks_mut(side * words).enumerate() {
            rows[(y / side * grid.x as usize + column) * side + y % side] = piece;
        }
    }
    rows
}
