//! Which values a correct GPU could have drawn at a pixel.
//!
//! A pixel is replayed through the same shaders, under each freedom that a [`Precision`] allows:
//!
//! 1. Every primitive within snapping distance of a sample is found, as certain or possible.
//! 2. Coverage, discard and the depth test are followed down every branch, which gives a few histories.
//! 3. Each fragment in a history is shaded again and again, with one inexact input or result moved
//!    at a time, which gives an interval for its colour.
//! 4. Blending, rounding and the resolve carry the intervals through each history to an [`Outcome`].

mod anisotropy;
mod coverage;
mod history;
mod lookup;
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
mod wanted;

use rayon::prelude::*;
use texmath::glam::UVec2;
use texmath::lanes::SimdLevel;

use self::coverage::Candidate;
use self::history::Histories;
use self::nearby::Nearby;
pub use self::notebook::{Bounded, Sampled, Step};
pub use self::outcome::Outcome;
use self::outcome::Output;
pub use self::precision::{Anisotropy, Freedom, Precision};
use self::shading::Ask;
pub(crate) use self::shading::{FragmentTrials, VertexTrials};
pub use self::story::{Fate, Story, Visit};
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
    /// Replays each pixel of `frame` that is `wanted`, on the current [`rayon`] pool, and returns what
    /// `judge` makes of its outcomes. Only the frame's size and format matter.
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
        let output = Output { format: frame.format(), precision: self.precision };
        self.tiles(&wanted, |pixels, primitives| {
            let mut judged = Vec::with_capacity(pixels.len());
            self.tile(pixels, primitives, &wanted, output, &mut |pixel, outcomes| {
                judged.push((pixel, judge(pixel, outcomes)));
            });
            judged
        })
    }

    /// What `work` makes of each tile's wanted pixels, and of the primitives that may cover them.
    fn tiles<T: Send>(
        &self,
        wanted: &Wanted,
        work: impl Fn(&[UVec2], &[&Nearby]) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let nearby = self.nearby(wanted);
        let grid = block::grid(wanted.size);
        let mut tiles = vec![Vec::new(); grid.element_product() as usize];
        for primitive in nearby.iter().flatten() {
            for tile in primitive.tiles() {
                tiles[(tile.y * grid.x + tile.x) as usize].push(primitive);
            }
        }
        let done = tiles.par_iter().with_max_len(4).enumerate().map(|(index, primitives)| {
            let origin = block::tile_origin(grid, index);
            work(&wanted.within(origin, origin + (TILE - 1)).collect::<Vec<_>>(), primitives)
        });
        let done: Vec<_> = done.collect();
        let mut all = Vec::with_capacity(done.iter().map(Vec::len).sum());
        done.into_iter().for_each(|tile| all.extend(tile));
        all
    }

    /// The primitives that may cover a wanted pixel, chunk by chunk.
    fn nearby(&self, wanted: &Wanted) -> Vec<Vec<Nearby>> {
        let chunks: Vec<_> = chunk::chunks(&self.pass.draws).collect();
        chunks.par_iter().map(|chunk| Nearby::in_chunk(self, chunk, wanted)).collect()
    }

    /// The possible fragments of one tile, with what their shaders may discard or do to depth.
    fn candidates<'a>(
        &self,
        pixels: &[UVec2],
        primitives: &[&'a Nearby],
        wanted: &'a Wanted,
    ) -> Vec<Candidate<'a>> {
        let draws = &self.pass.draws;
        let Some(origin) = pixels.first().map(|first| first / TILE * TILE) else {
            return Vec::new();
        };
        let mut candidates = Vec::with_capacity(2 * pixels.len());
        for primitive in primitives {
            primitive.candidates(origin, wanted).for_each(|candidate| candidates.push(candidate));
        }
        let tests_late =
            |index: &usize| draws[candidates[*index].primitive.draw].program.needs().tests_late();
        let late: Vec<_> = (0..candidates.len()).filter(tests_late).collect();
        for (index, tests) in late.iter().zip(shading::shade(self, &candidates, &late, Ask::Tests))
        {
            candidates[*index].apply(tests.range);
        }
        candidates
    }

    fn tile(
        &self,
        pixels: &[UVec2],
        primitives: &[&Nearby],
        wanted: &Wanted,
        output: Output,
        visit: &mut dyn FnMut(UVec2, &[Outcome]),
    ) {
        let draws = &self.pass.draws;
        let candidates = self.candidates(pixels, primitives, wanted);
        let histories = Histories::new(self.pass, &candidates, pixels);
        let visible = histories.visible();
        let colors = shading::shade(self, &candidates, &visible, Ask::Color);
        let mut places = vec![0; candidates.len()];
        visible.iter().enumerate().for_each(|(place, &candidate)| places[candidate] = place);
        let draw = |backdrop, candidate: usize| {
            let fragment = &colors[places[candidate]];
            output.draw(backdrop, fragment, draws[candidates[candidate].primitive.draw].state.blend)
        };

        histories.outcomes(
            output.clear(self.pass.clear_color),
            draw,
            |index, samples| match samples {
                [only] => visit(pixels[index], only),
                several => visit(pixels[index], &output.resolve(several)),
            },
        );
    }
}
