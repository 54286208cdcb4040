//! Taking a pass through the pipeline, batch by batch.

use std::sync::Mutex;

use rayon::prelude::*;
use texmath::lanes::SimdLevel;

use super::batch::Batch;
use super::geometry::Geometry;
use super::jobs::{Job, Jobs};
use super::tile::Tile;
use super::{DrawStatistics, chunk};
use crate::frame::block;
use crate::program::Stop;
use crate::stack::in_pool;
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
    ///
    /// # Panics
    /// If a shader in WGSL passes the step limit. With such shaders, call `try_render`.
    pub fn render(&mut self, pass: &Pass, frame: &mut Frame) {
        if let Some(error) = self.draw(pass, frame).get() {
            panic!("{error}");
        }
    }

    /// As [`render`](Self::render), but a shader that passes the [step limit](crate::wgsl::STEP_LIMIT)
    /// is an error. The frame then holds nothing of use.
    #[cfg(feature = "wgsl")]
    pub fn try_render(&mut self, pass: &Pass, frame: &mut Frame) -> Result<(), crate::wgsl::Error> {
        self.draw(pass, frame).into_inner().map_or(Ok(()), Err)
    }

    fn draw(&mut self, pass: &Pass, frame: &mut Frame) -> Stop {
        let stop = Stop::new();
        in_pool(pass, true, || self.draw_batches(pass, frame, &stop));
        stop
    }

    fn draw_batches(&mut self, pass: &Pass, frame: &mut Frame, stop: &Stop) {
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
            self.geometry.process(simd, pass, size, &taken, stop);
            if let Some(Ok(statistics)) = statistics.as_mut().map(Mutex::get_mut) {
                self.geometry.count(taken.len(), statistics);
            }

            let batch = Batch {
                simd,
                pass,
                format,
                geometry: &self.geometry,
                stop,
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
