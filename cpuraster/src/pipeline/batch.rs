//! One batch of primitives, between its two phases.

use std::sync::Mutex;

use texmath::glam::UVec2;
use texmath::lanes::SimdLevel;

use super::DrawStatistics;
use super::geometry::Geometry;
use super::memory::{self, TileMemory};
use super::mode::Mode;
use super::targets::Targets;
use crate::Draw;
use crate::program::Stop;

/// What all tiles of a batch share.
pub struct Batch<'a> {
    pub simd: SimdLevel,
    pub draws: &'a [Draw<'a>],
    /// One for each of those.
    pub modes: &'a [Mode],
    pub targets: &'a Targets,
    pub geometry: &'a Geometry,
    pub stop: &'a Stop,
    pub grid: UVec2,
    pub is_last: bool,
    /// One for each draw, if they are wanted.
    pub statistics: Option<&'a Mutex<Vec<DrawStatistics>>>,
}

impl Batch<'_> {
    /// Whether a `tile` has nothing to draw, and needs no memory. `saved` is what earlier batches left of it.
    pub fn is_blank(&self, tile: usize, saved: &Option<Box<TileMemory>>) -> bool {
        self.geometry.in_tile(tile).len() == 0
            && saved.is_none()
            && (!self.is_last || memory::can_store_blank(self.targets))
    }

    pub fn count(&self, draw: usize, counts: DrawStatistics) {
        if let Some(statistics) = self.statistics {
            statistics.lock().expect("counting does not panic")[draw] += counts;
        }
    }
}
