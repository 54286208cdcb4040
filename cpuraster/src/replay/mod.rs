//! Which values a correct GPU could have drawn at a pixel.
//!
//! A pixel is replayed through the same shaders, under each freedom that a [`Precision`] allows:
//!
//! 1. Every primitive within snapping distance of a sample is found, as certain or possible.
//! 2. Coverage, discard and the depth test are followed down every branch, which gives a few histories.
//! 3. Each fragment in a history is shaded again and again, with one inexact input or result moved
//!    at a time, which gives an interval for its colour. Where that falls short, many are moved at once.
//! 4. Blending, rounding and the resolve carry the intervals through each history to an [`Outcome`].

mod anisotropy;
mod coverage;
mod history;
#[cfg(feature = "wgsl")]
mod interpreted;
mod lookup;
mod mixture;
mod nearby;
mod notebook;
mod outcome;
mod picture;
mod pieces;
mod precision;
mod sample;
mod shading;
mod spread;
mod story;
mod tape;
mod texels;
mod tile;
mod wanted;

use std::iter::Flatten;
use std::vec::IntoIter;

use rayon::prelude::*;
use texmath::glam::UVec2;
use texmath::lanes::SimdLevel;

#[cfg(feature = "wgsl")]
pub(crate) use self::lookup::Detail;
use self::nearby::Nearby;
pub use self::notebook::{Bounded, Named, Sampled, Step};
pub use self::outcome::Outcome;
use self::outcome::Output;
pub use self::precision::{Anisotropy, Freedom, Precision};
pub(crate) use self::shading::{FragmentTrials, VertexTrials};
pub use self::story::{Fate, Story, Visit};
use self::tile::Tile;
pub use self::wanted::Want;
use self::wanted::Wanted;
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
    /// Replays each pixel of `frame` that you `want`, on the current [`rayon`] pool, and returns what
    /// `judge` makes of its outcomes, tile by tile. Only the frame's size and format matter.
    pub fn pixels<T: Send, W: Into<Want>>(
        &self,
        frame: &Frame,
        want: impl Fn(UVec2) -> W + Sync,
        judge: impl Fn(UVec2, &[Outcome]) -> T + Sync,
    ) -> impl Iterator<Item = (UVec2, T)> {
        let want = |pixel| want(pixel).into();
        let wanted = Wanted::new(frame.size(), |pixel| want(pixel) != Want::Nothing);
        let output = Output { format: frame.format(), precision: self.precision };
        self.tiles(&wanted, |tile, pixels| {
            let mut judged = Vec::new();
            judged.resize_with(pixels.len(), || None);
            tile.replay(pixels, output, &want, &mut |index, outcomes| {
                judged[index] = Some((pixels[index], judge(pixels[index], outcomes)));
            });
            judged
        })
        .flatten()
    }

    /// What `work` makes of each tile, and its wanted pixels.
    fn tiles<T: Send>(
        &self,
        wanted: &Wanted,
        work: impl Fn(&Tile, &[UVec2]) -> Vec<T> + Sync,
    ) -> Flatten<IntoIter<Vec<T>>> {
        let nearby = if wanted.is_empty() { Vec::new() } else { self.nearby(wanted) };
        let grid = block::grid(wanted.size);
        let mut tiles = vec![Vec::new(); grid.element_product() as usize];
        for primitive in nearby.iter().flatten() {
            for tile in primitive.tiles() {
                tiles[(tile.y * grid.x + tile.x) as usize].push(primitive);
            }
        }
        let done = tiles.par_iter().with_max_len(4).enumerate().map(|(index, primitives)| {
            let origin = block::tile_origin(grid, index);
            let pixels: Vec<_> = wanted.within(origin, origin + (TILE - 1)).collect();
            work(&Tile { replay: self, size: wanted.size, origin, primitives }, &pixels)
        });
        done.collect::<Vec<_>>().into_iter().flatten()
    }

    /// The primitives that may cover a wanted pixel, chunk by chunk.
    fn nearby(&self, wanted: &Wanted) -> Vec<Vec<Nearby>> {
        let chunks: Vec<_> = chunk::chunks(&self.pass.draws).collect();
        chunks.par_iter().map(|chunk| Nearby::in_chunk(self, chunk, wanted)).collect()
    }
}
