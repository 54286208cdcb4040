//! The pipeline. Draws are cut into bounded batches, and each batch goes through two parallel phases:
//!
//! 1. By chunk of primitives: shade vertices, assemble, cull, clip, set up, and bin into tiles.
//! 2. By tile: settle which primitive each sample shows, and then shade each block once.

mod attachments;
mod bins;
pub(crate) mod block;
pub(crate) mod chunk;
mod columns;
mod depth;
mod edges;
mod geometry;
mod group;
pub(crate) mod inputs;
mod interpolant;
pub(crate) mod interpolate;
mod jobs;
mod merge;
mod outputs;
pub(crate) mod owners;
mod packet;
mod pieces;
pub(crate) mod project;
mod setup;
mod shade;
pub(crate) mod span;
mod statistics;
mod stroke;
mod tile;
mod triangle;
mod vertex;
mod walk;

use std::sync::Mutex;

use rayon::prelude::*;
use texmath::lanes::SimdLevel;

use self::geometry::Geometry;
pub(crate) use self::interpolant::{Barycentrics, Interpolant};
use self::jobs::{Job, Jobs};
pub use self::outputs::FragmentBatch;
pub use self::statistics::DrawStatistics;
pub(crate) use self::stroke::Stroke;
use self::tile::{Batch, Tile};
pub(crate) use self::vertex::{VertexRun, Vertices};
use crate::{Frame, Pass};

/// A frame of up to this size may still be in the cache when it is read, or drawn again.
const CACHED_BYTES: usize = 4 << 20;

/// Draws passes on the current [`rayon`] pool. It keeps its working memory, so reuse it.
#[derive(Default)]
pub struct Rasterizer {
    simd: SimdLevel,
    geometry: Geometry,
    /// One for each thread.
    tiles: Vec<Mutex<Tile>>,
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
        // Entering the pool once lets its threads stay awake from one phase to the next.
        rayon::scope(|_| self.render_in_pool(pass, frame));
    }

    fn render_in_pool(&mut self, pass: &Pass, frame: &mut Frame) {
        let (simd, format, grid) = (self.simd, frame.format(), block::grid(frame.size()));
        let size = frame.size();
        let mut statistics = self
            .statistics
            .is_some()
            .then(|| Mutex::new(vec![Default::default(); pass.draws.len()]));
        let mut saved = vec![None; grid.element_product() as usize];
        // A shader's panic leaves these unfit for another frame.
        let mut tiles = std::mem::take(&mut self.tiles);
        tiles.resize_with(rayon::current_num_threads(), Mutex::default);
        let workers = tiles.len().min(saved.len());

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
                is_large: frame.bytes().len() > CACHED_BYTES,
                statistics: statistics.as_ref(),
            };
            let jobs = Jobs::new(frame, &mut saved);
            (0..workers).into_par_iter().with_max_len(1).for_each(|_| {
                // Its own is still in this thread's cache. It is taken only if a shader has used the pool.
                let thread = rayon::current_thread_index().expect("this is the pool");
                if let Ok(mut tile) = tiles[thread].try_lock() {
                    jobs.work(thread, |Job { index, saved, mut rows }| {
                        tile.draw(&batch, index, saved, &mut rows)
                    });
                }
            });
        }
        self.tiles = tiles;
        self.statistics = statistics.and_then(|statistics| statistics.into_inner().ok());
    }
}
