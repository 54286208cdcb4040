//! Replaying the pixels of a frame, tile by tile.

use cpuraster::Frame;
use cpuraster::inspect::block::{self, TILE};
use cpuraster::inspect::chunks;
use cpuraster::wgsl::StageError;
use rayon::prelude::*;
use texmath::glam::UVec2;

use crate::raster::primitive::Primitive;
use crate::raster::wanted::Wanted;
use crate::tile::{Misfit, ReplayTile, Sieve};
use crate::trials::Effort;
use crate::{Outcome, Replay, Want};

/// A tile, what has been made of each of its pixels, and those that do not fit so far.
struct Progress<'a, T> {
    tile: ReplayTile<'a>,
    results: Vec<Option<T>>,
    misfits: Vec<Misfit>,
}

type Round<'a> = dyn Fn(&mut Sieve, Vec<Misfit>) -> Result<Vec<Misfit>, StageError> + Sync + 'a;

impl Replay<'_> {
    /// Replays each pixel of `frame` that you `want`, and returns what `judge` makes of its outcomes,
    /// tile by tile. Only the frame's size and format matter.
    pub fn pixels<T: Send>(
        &self,
        frame: &Frame,
        want: &(dyn Fn(UVec2) -> Want + Sync),
        judge: &(dyn Fn(UVec2, &[Outcome]) -> T + Sync),
    ) -> Result<impl Iterator<Item = (UVec2, T)> + use<T>, StageError> {
        let advance = |all: &mut [&mut Progress<T>], step: &Round| {
            let done =
                all.par_iter_mut().with_max_len(4).map(|Progress { tile, results, misfits }| {
                    let visit = &mut |index: usize, outcomes: &[Outcome]| {
                        results[index] = Some(judge(tile.pixels[index], outcomes));
                    };
                    let sieve =
                        &mut Sieve { tile, format: frame.format(), want, visit, wide: Vec::new() };
                    step(sieve, std::mem::take(misfits)).map(|left| *misfits = left)
                });
            done.collect::<Vec<_>>().into_iter().collect::<Result<(), _>>()
        };
        let done = self.in_pool(|| {
            let wanted = Wanted::new(frame.size(), &|pixel| want(pixel) != Want::Nothing);
            let primitives = self.near(&wanted)?;
            let mut all =
                Vec::from_iter(self.tiles(&wanted, &primitives).into_iter().map(|tile| {
                    let results = tile.pixels.iter().map(|_| None).collect();
                    Progress { tile, results, misfits: Vec::new() }
                }));
            let mut failing = Vec::from_iter(&mut all);
            advance(&mut failing, &|sieve, _| sieve.first_pass())?;

            // One pixel that fits no trial fails the frame, so the costliest are spent only until then.
            failing.retain(|each| !each.misfits.is_empty());
            failing.sort_by_cached_key(|each| each.misfits.iter().min().copied());
            let (mut rest, mut count) = (&mut failing[..], 2);
            while let Some(wave @ [_, ..]) = rest.split_off_mut(..count.min(rest.len())) {
                advance(wave, &|sieve, misfits| {
                    sieve.retry(misfits, &[Effort::Thorough, Effort::Exhaustive])
                })?;
                if wave.iter().any(|each| !each.misfits.is_empty()) {
                    break;
                }
                count *= 2;
            }
            let left: usize = failing.iter().map(|each| each.misfits.len()).sum();
            if left <= self.retried_pixels() {
                advance(&mut failing, &|sieve, misfits| sieve.settle(&misfits))?;
            }
            Ok(Vec::from_iter(all.into_iter().map(|each| (each.tile.pixels, each.results))))
        })?;
        Ok(done
            .into_iter()
            .flat_map(|(pixels, results)| pixels.into_iter().zip(results.into_iter().flatten())))
    }

    /// What `work` makes of each tile that has a wanted pixel, in order.
    pub(crate) fn each_tile<T: Send>(
        &self,
        wanted: &Wanted,
        work: &(dyn Fn(&ReplayTile) -> Result<Vec<T>, StageError> + Sync),
    ) -> Result<Vec<T>, StageError> {
        self.in_pool(|| {
            let primitives = self.near(wanted)?;
            let mut tiles = self.tiles(wanted, &primitives);
            tiles.retain(|tile| !tile.pixels.is_empty());
            let mut all = Vec::new();
            for results in tiles.par_iter().with_max_len(1).map(work).collect::<Vec<_>>() {
                all.extend(results?);
            }
            Ok(all)
        })
    }

    /// The primitives that may cover a wanted pixel, chunk by chunk.
    pub(crate) fn near(&self, wanted: &Wanted) -> Result<Vec<Vec<Primitive>>, StageError> {
        let chunks: Vec<_> = chunks(&self.pass.draws).filter(|_| !wanted.is_empty()).collect();
        let found: Vec<_> = chunks.par_iter().map(|chunk| self.primitives(chunk, wanted)).collect();
        found.into_iter().collect()
    }

    fn tiles<'a>(&'a self, wanted: &Wanted, near: &'a [Vec<Primitive>]) -> Vec<ReplayTile<'a>> {
        let (size, grid) = (wanted.size, block::grid(wanted.size));
        let tiles = (0..grid.element_product() as usize).into_par_iter().map(|index| {
            let origin = block::tile_origin(grid, index);
            let pixels = wanted.within(origin, origin + (TILE - 1)).collect();
            ReplayTile { replay: self, size, origin, primitives: Vec::new(), pixels }
        });
        let mut tiles: Vec<_> = tiles.collect();
        for primitive in near.iter().flatten() {
            for tile in primitive.tiles() {
                tiles[(tile.y * grid.x + tile.x) as usize].primitives.push(primitive);
            }
        }
        tiles
    }
}
