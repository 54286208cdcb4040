//! The second phase of a batch: visibility in one tile, and the queue of blocks to shade.
//!
//! Rasterizing only records each sample's primitive. A block is queued for shading when the tile is
//! done, or when a primitive that may not hide it is about to cover a sample that has not been shaded.
//! So an opaque pixel is shaded once, and a blended layer shades its small triangles together.

use texmath::glam::UVec2;
use texmath::lanes::{IntLanes, Kernel, Lanes, Mask, WIDTH, outlined, prefetch};

use super::batch::Batch;
use super::edges::Edges;
use super::geometry::Run;
use super::jobs::Job;
use super::memory::{self, TileMemory};
use super::mode::Mode;
use super::packet::{NOTHING, Queue, is_pending};
use super::shade::Shading;
use super::targets::DEPTH;
use super::transfer::Plane;
use super::triangle::Triangle;
use super::walk::{Squares, Visit};
use super::{DrawStatistics, depth};
use crate::frame::block::{self, BLOCKS, Block, LANE_X, LANE_Y, MAX_SAMPLES, TILE};
use crate::{Compare, State};

/// Working memory for one tile at a time. Aligned, so that two threads' share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct Tile {
    memory: TileMemory,
    spare: Vec<Plane>,
    /// For each sample, the primitive that it waits to be shaded with. Empty between tiles.
    pending: Vec<Plane>,
    edges: Edges,
    squares: Squares,
    queue: Queue,
    shading: Shading,
}

impl Tile {
    /// Draws a tile, which is saved between batches and stored after the last.
    pub fn draw(&mut self, batch: &Batch, job: Job, storage: &mut [&mut [u8]]) {
        if batch.is_blank(job.index, job.saved) {
            if batch.is_last {
                memory::store_blank(batch.targets, job.images);
            }
            return;
        }
        let (tile, origin) = (self, block::tile_origin(batch.grid, job.index));
        match batch.targets.multisample {
            false => batch.simd.run(Drawing::<1> { tile, batch, origin, job, storage }),
            true => batch.simd.run(Drawing::<MAX_SAMPLES> { tile, batch, origin, job, storage }),
        }
    }
}

struct Drawing<'a, 'b, 'c, const SAMPLES: usize> {
    tile: &'a mut Tile,
    batch: &'a Batch<'a>,
    origin: UVec2,
    job: Job<'b, 'a>,
    storage: &'a mut [&'c mut [u8]],
}

impl<const SAMPLES: usize> Kernel for Drawing<'_, '_, '_, SAMPLES> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(mut self) {
        let Batch { draws, modes, targets, geometry, .. } = *self.batch;
        match self.job.saved.take() {
            Some(saved) => self.tile.memory = *saved,
            None => self.tile.memory.load::<F>(targets, self.job.images),
        }
        self.tile.pending.resize_with(SAMPLES, || [Block([NOTHING; WIDTH]); BLOCKS]);

        let corners =
            [self.origin, (self.origin + TILE).min(targets.size) - 1].map(|it| it.as_ivec2());
        let mut depth_is_behind = false;
        for run in geometry.in_tile(self.job.index) {
            let (mut mode, [first, last]) = (modes[run.draw], draws[run.draw].window(targets.size));
            mode.is_bounded |= first.cmpgt(corners[0]).any() || last.cmplt(corners[1]).any();
            if depth_is_behind && !mode.tests_late {
                self.finish::<F>();
            }
            depth_is_behind = mode.tests_late;
            // The usual modes get their own copies of the loop, with the choices folded away.
            let usual = Mode {
                state: State { cull: mode.state.cull, ..State::default() },
                mapping: None,
                tests_late: false,
                shades: true,
                hides: true,
                is_bounded: false,
                is_counted: false,
            };
            let late = Mode { tests_late: true, hides: false, ..usual };
            let state = State { depth_compare: Compare::Always, ..mode.state };
            let overlay = Mode { state, hides: mode.hides, ..usual };
            if mode == usual {
                self.draw_run::<F>(run, usual)
            } else if SAMPLES == 1 && (Mode { state: usual.state, ..mode }) == late {
                self.draw_run::<F>(run, late)
            } else if SAMPLES == 1 && mode == overlay {
                self.draw_run::<F>(run, overlay)
            } else {
                self.draw_run::<F>(run, mode)
            }
        }
        self.finish::<F>();

        let Tile { memory, spare, .. } = self.tile;
        match self.batch.is_last {
            true => memory.store::<F>(targets, self.job.images, spare),
            false => *self.job.saved = Some(std::mem::take(memory).into()),
        }
    }
}

impl<const SAMPLES: usize> Drawing<'_, '_, '_, SAMPLES> {
    #[inline(always)]
    fn draw_run<F: Lanes>(&mut self, run: Run, mode: Mode) {
        let mut counts = DrawStatistics::default();
        let mut next = 0;
        while next < run.members.len() {
            while next < run.members.len() && !self.tile.squares.is_full() {
                self.find::<F>(&run, next);
                next += 1;
            }
            self.rasterize::<F>(run.triangles, mode, &mut counts);
            if self.tile.queue.packets.len() > 4 * BLOCKS {
                self.shade_queue::<F>();
            }
        }
        if mode.is_counted {
            self.batch.count(run.draw, counts);
        }
    }

    /// Finds the squares of the `run`'s member at `place`. Those before it have had theirs found.
    #[inline(always)]
    fn find<F: Lanes>(&mut self, &Run { triangles, members, .. }: &Run, place: usize) {
        let (origin, Tile { edges, squares, .. }) = (self.origin, &mut *self.tile);
        if place.is_multiple_of(WIDTH) {
            outlined!(edges.fill::<F, SAMPLES>(triangles, &members[place..], origin));
        }
        // Another thread may have set these up.
        if let Some(&later) = members.get(place + WIDTH) {
            prefetch(&triangles[later as usize]);
        }
        prefetch(self.batch.geometry.interpolant(triangles[members[place] as usize].id));
        squares.find::<F, SAMPLES>(&edges.outline(place % WIDTH), members[place]);
    }

    #[inline(always)]
    fn rasterize<F: Lanes>(
        &mut self,
        triangles: &[Triangle],
        mode: Mode,
        counts: &mut DrawStatistics,
    ) {
        let (origin, Tile { memory, pending, squares, queue, .. }) = (self.origin, &mut *self.tile);
        let (buffers, pending) =
            (planes::<_, SAMPLES>(&mut memory.planes[DEPTH]), planes::<_, SAMPLES>(pending));
        squares.visit::<F, SAMPLES>(
            triangles,
            self.batch.geometry.primitives().interpolants,
            origin,
            #[inline(always)]
            |Visit { triangle, block, covered: mut live, depths }| {
                let block = usize::from(block);
                let mut is_over_pending = F::Mask::splat(false);
                for sample in 0..SAMPLES {
                    let live = &mut live[sample];
                    if mode.is_bounded {
                        *live =
                            *live & in_bounds::<F>(triangle, origin + block::block_origin(block));
                    }
                    if !mode.tests_late {
                        let (covered, mut depth) = (*live, depths[sample]);
                        if let Some(mapping) = mode.mapping {
                            depth = mapping.round(depth);
                        }
                        *live =
                            depth::test(mode.state, covered, depth, &mut buffers[sample][block]);
                        if mode.is_counted {
                            counts.samples_tested += u64::from(covered.to_bitmask().count_ones());
                            counts.samples_passed += u64::from(live.to_bitmask().count_ones());
                        }
                    }
                    is_over_pending = is_over_pending
                        | *live & is_pending::<F>(F::Int::load(&pending[sample][block].0));
                }
                if !mode.shades {
                    return;
                }
                if !mode.hides && is_over_pending.any() {
                    if SAMPLES > 1 && mode.tests_late {
                        // An earlier piece of this primitive waits too, so that its coverage is whole.
                        for sample in 0..SAMPLES {
                            let stored = &mut pending[sample][block].0;
                            let ids = F::Int::load(stored);
                            let is_own = ids.equals(F::Int::splat(triangle.id));
                            F::Int::select(is_own, F::Int::splat(NOTHING), ids).store(stored);
                            live[sample] = live[sample] | is_own;
                        }
                    }
                    queue.take::<F, SAMPLES>(pending, block as u8);
                }
                for sample in 0..SAMPLES {
                    let ids = &mut pending[sample][block].0;
                    F::Int::select(live[sample], F::Int::splat(triangle.id), F::Int::load(ids))
                        .store(ids);
                }
            },
        );
    }

    /// Shades all that is pending.
    #[inline(always)]
    fn finish<F: Lanes>(&mut self) {
        self.tile.queue.take_all::<F, SAMPLES>(planes(&mut self.tile.pending));
        self.shade_queue::<F>();
    }

    /// Shades and merges all that is queued.
    #[inline(always)]
    fn shade_queue<F: Lanes>(&mut self) {
        let Tile { shading, queue, memory, .. } = self.tile;
        shading.empty::<F>(queue, self.batch, self.origin, memory, self.storage);
    }
}

#[inline(always)]
fn planes<T, const SAMPLES: usize>(planes: &mut [T]) -> &mut [T; SAMPLES] {
    planes.try_into().expect("a plane for each sample")
}

/// The lanes of the block at `origin` that are within the triangle's bounds.
#[inline(always)]
fn in_bounds<F: Lanes>(triangle: &Triangle, origin: UVec2) -> F::Mask {
    let before = triangle.first_pixel().as_ivec2() - origin.as_ivec2() - 1;
    let after = triangle.last_pixel().as_ivec2() - origin.as_ivec2() + 1;
    let (x, y) = (F::Int::load(&LANE_X), F::Int::load(&LANE_Y));
    F::Int::splat(before.x).less_than(x)
        & x.less_than(F::Int::splat(after.x))
        & F::Int::splat(before.y).less_than(y)
        & y.less_than(F::Int::splat(after.y))
}
