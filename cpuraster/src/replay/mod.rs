//! Which values a correct GPU could have drawn at a pixel.
//!
//! A pixel is replayed through the same shaders, under each freedom that a [`Precision`] allows:
//!
//! 1. Every triangle within snapping distance of its centre is found, as certain or possible.
//! 2. Coverage and the depth test are followed down every branch, which gives a few histories.
//! 3. Each fragment in a history is shaded again and again, with one inexact input or result moved
//!    at a time, which gives an interval for its colour.
//! 4. Blending and rounding carry the intervals through each history to an [`Outcome`].

mod coverage;
mod history;
mod outcome;
mod precision;
mod shading;
mod spread;
mod tape;
mod texels;

use rayon::prelude::*;
use texmath::glam::UVec2;
use texmath::lanes::SimdLevel;

use self::coverage::{Nearby, Wanted};
use self::history::Histories;
pub use self::outcome::Outcome;
pub use self::precision::{Freedom, Precision};
pub(crate) use self::shading::{FragmentTrials, VertexTrials};
use crate::pipeline::block::{self, TILE};
use crate::pipeline::chunk;
use crate::{Frame, Pass};

/// The replay of one frame.
#[derive(Clone, Copy)]
pub struct Replay<'a> {
    /// What was drawn.
    pub pass: &'a Pass<'a>,
    /// How far the other renderer may stray.
    pub precision: &'a Precision,
    /// The instruction set to work with. It does not change the result.
    pub simd: SimdLevel,
}

impl Replay<'_> {
    /// Replays each pixel of `frame` that is `wanted`, on the current [`rayon`] pool, and returns what
    /// `judge` makes of its outcomes. Only the frame's size matters.
    pub fn pixels<T: Send>(
        &self,
        frame: &Frame,
        wanted: impl Fn(UVec2) -> bool + Sync,
        judge: impl Fn(UVec2, &[Outcome]) -> T + Sync,
    ) -> Vec<(UVec2, T)> {
        let wanted = Wanted::new(frame.size(), wanted);
        if wanted.is_empty() {
            return Vec::new();
        }
        let chunks: Vec<_> = chunk::chunks(&self.pass.draws).collect();
        let nearby: Vec<_> =
            chunks.par_iter().map(|chunk| Nearby::in_chunk(self, chunk, &wanted)).collect();

        let grid = block::grid(frame.size());
        let mut tiles = vec![Vec::new(); grid.element_product() as usize];
        for triangle in nearby.iter().flatten() {
            for tile in triangle.tiles() {
                tiles[(tile.y * grid.x + tile.x) as usize].push(triangle);
            }
        }
        let judged = tiles.par_iter().enumerate().flat_map_iter(|(index, triangles)| {
            self.tile(block::tile_origin(grid, index), triangles, &wanted, &judge)
        });
        judged.collect()
    }

    fn tile<T>(
        &self,
        origin: UVec2,
        triangles: &[&Nearby],
        wanted: &Wanted,
        judge: impl Fn(UVec2, &[Outcome]) -> T,
    ) -> Vec<(UVec2, T)> {
        let mut candidates = Vec::new();
        for triangle in triangles {
            candidates.extend(triangle.candidates(origin, wanted));
        }
        let pixels: Vec<_> = wanted.within(origin, origin + (TILE - 1)).collect();
        let histories = Histories::new(&self.pass.draws, &candidates, &pixels);
        let colors = shading::shade(self, &candidates, &histories.visible());

        let (clear, mut outcomes) =
            (Outcome::cleared(self.pass.clear_color, self.precision), Vec::new());
        let judged = pixels.iter().enumerate().map(|(index, &pixel)| {
            outcomes.clear();
            outcomes.extend(histories.outcomes(index, clear, |backdrop, layer| {
                let blend = self.pass.draws[candidates[layer].triangle.draw].state.blend;
                backdrop.under(&colors[layer], blend, self.precision)
            }));
            (pixel, judge(pixel, &outcomes))
        });
        judged.collect()
    }
}
