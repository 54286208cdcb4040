//! One batch of primitives, between its two phases.

use std::sync::Mutex;

use texmath::glam::UVec2;
use texmath::lanes::SimdLevel;

use super::DrawStatistics;
use super::geometry::Geometry;
use crate::program::Stop;
use crate::{FrameFormat, Pass};

/// What all tiles of a batch share.
pub struct Batch<'a> {
    pub simd: SimdLevel,
    pub pass: &'a Pass<'a>,
    pub format: FrameFormat,
    pub geometry: &'a Geometry,
    pub stop: &'a Stop,
    pub grid: UVec2,
    pub is_last: bool,
    /// Whether the frame is too large to stay in the cache.
    pub is_large: bool,
    /// One for each draw, if they are wanted.
    pub statistics: Option<&'a Mutex<Vec<DrawStatistics>>>,
}

impl Batch<'_> {
    pub fn count(&self, draw: usize, counts: DrawStatistics) {
        if let Some(statistics) = self.statistics {
            statistics.lock().expect("counting does not panic")[draw] += counts;
        }
    }
}
