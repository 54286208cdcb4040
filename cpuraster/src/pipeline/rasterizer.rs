//! Taking a pass through the pipeline, batch by batch.

use std::sync::Mutex;

use rayon::prelude::*;
use texmath::lanes::SimdLevel;

use super::batch::Batch;
use super::geometry::Geometry;
use super::jobs::Jobs;
use super::mode::Mode;
use super::targets::{Image, Targets};
use super::tile::Tile;
use super::{DrawStatistics, chunk};
use crate::frame::block;
use crate::program::Stop;
use crate::stack::in_pool;
use crate::{Draw, Frame, Pass};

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

    /// Draws a WebGPU render pass. It fails as [`try_render`](Self::try_render) does.
    ///
    /// # Panics
    /// If the size is not one that a [`Frame`] may have, or an attachment's bytes do not fit it.
    #[cfg(feature = "wgsl")]
    pub fn render_to(
        &mut self,
        draws: &[Draw],
        mut attachments: crate::Attachments,
    ) -> Result<(), crate::wgsl::Error> {
        let (targets, images) = Targets::of_attachments(&mut attachments);
        let stop = self.draw_into(draws, &targets, images, &mut attachments.storage);
        stop.into_inner().map_or(Ok(()), Err)
    }

    fn draw(&mut self, pass: &Pass, frame: &mut Frame) -> Stop {
        let (targets, images) = Targets::of_frame(pass, frame);
        self.draw_into(&pass.draws, &targets, images, &mut [])
    }

    fn draw_into(
        &mut self,
        draws: &[Draw],
        targets: &Targets,
        mut images: Vec<Image>,
        storage: &mut [&mut [u8]],
    ) -> Stop {
        let stop = Stop::new();
        in_pool(draws, true, || self.draw_batches(draws, targets, &mut images, storage, &stop));
        stop
    }

    fn draw_batches(
        &mut self,
        draws: &[Draw],
        targets: &Targets,
        images: &mut [Image],
        storage: &mut [&mut [u8]],
        stop: &Stop,
    ) {
        let (simd, grid, is_counted) =
            (self.simd, block::grid(targets.size), self.statistics.is_some());
        let modes: Vec<_> = draws.iter().map(|draw| Mode::new(draw, targets, is_counted)).collect();
        let mut statistics = is_counted.then(|| Mutex::new(vec![Default::default(); draws.len()]));
        let mut saved = vec![None; grid.element_product() as usize];
        // A shader's panic leaves these unfit for another frame.
        let mut tiles = std::mem::take(&mut self.tiles);
        tiles.resize_with(rayon::current_num_threads(), Mutex::default);
        let workers = tiles.len().min(saved.len());

        let (mut chunks, mut is_last) = (chunk::chunks(draws).peekable(), false);
        while !is_last && stop.get().is_none() {
            let taken = chunk::next_batch(&mut chunks);
            is_last = chunks.peek().is_none();
            self.geometry.process(simd, draws, targets, &taken, stop);
            if let Some(Ok(statistics)) = statistics.as_mut().map(Mutex::get_mut) {
                self.geometry.count(taken.len(), statistics);
            }

            let (geometry, statistics, modes) = (&self.geometry, statistics.as_ref(), &modes);
            let batch =
                Batch { simd, draws, modes, targets, geometry, stop, grid, is_last, statistics };
            let jobs = Jobs::new(targets.size, images, &mut saved);
            let work = |thread: usize, storage: &mut [&mut [u8]]| {
                // Its own is still in this thread's cache. It is taken only if a shader has used the pool.
                if let Ok(mut tile) = tiles[thread].try_lock() {
                    jobs.work(&batch, thread, |job| tile.draw(&batch, job, storage));
                }
            };
            if storage.is_empty() {
                (0..workers).into_par_iter().with_max_len(1).for_each(|_| {
                    work(rayon::current_thread_index().expect("this is the pool"), &mut []);
                });
            } else {
                work(0, storage);
            }
        }
        self.tiles = tiles;
        self.statistics = statistics.and_then(|statistics| statistics.into_inner().ok());
    }
}
