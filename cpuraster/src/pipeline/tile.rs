//! The second phase of a batch: visibility in one tile, and the queue of blocks to shade.
//!
//! Rasterizing only records each sample's primitive. A block is queued for shading when the tile is
//! done, or when a primitive that may not hide it is about to cover a sample that has not been shaded.
//! So an opaque pixel is shaded once, and a blended layer shades its small triangles together.

use texmath::glam::UVec2;
use texmath::lanes::{IntLanes, Kernel, Lanes, Mask, WIDTH, fill_rows, outlined, prefetch};

use super::attachments::Attachments;
use super::batch::Batch;
use super::edges::Edges;
use super::geometry::Run;
use super::packet::{NOTHING, Queue, is_pending};
use super::shade::Shading;
use super::triangle::Triangle;
use super::walk::{Squares, Visit};
use super::{DrawStatistics, depth};
use crate::frame::block::{self, BLOCKS, Block, LANE_X, LANE_Y, MAX_SAMPLES, TILE};
use crate::{Blend, Compare, State};

/// Working memory for one tile at a time. Aligned, so that two threads' share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct Tile {
    attachments: Attachments,
    /// For each sample, the primitive that it waits to be shaded with. Empty between tiles.
    pending: Vec<[Block<i32>; BLOCKS]>,
    edges: Edges,
    squares: Squares,
    queue: Queue,
    shading: Shading,
}

impl Tile {
    /// Draws the tile at `index`, which is `saved` between batches and goes into `rows` after the last.
    pub fn draw(
        &mut self,
        batch: &Batch,
        index: usize,
        saved: &mut Option<Attachments>,
        rows: &mut [&mut [i32]],
    ) {
        if batch.geometry.in_tile(index).len() == 0 && saved.is_none() {
            if batch.is_last {
                let [low, high] = batch.format.pack::<f32>(batch.pass.clear_color.into());
                let (low, high) = (low.0, [low.0, high.0][batch.format.words() - 1]);
                fill_rows(rows, batch.is_large, |_, _| [low, high, low, high]);
            }
            return;
        }
        let origin = block::tile_origin(batch.grid, index);
        match batch.pass.multisample {
            false => batch.simd.run(Drawing::<1> { tile: self, batch, index, origin, saved, rows }),
            true => batch.simd.run(Drawing::<MAX_SAMPLES> {
                tile: self,
                batch,
                index,
                origin,
                saved,
                rows,
            }),
        }
    }

    /// Shades and merges all that is queued.
    #[inline(always)]
    fn shade_queue<F: Lanes>(&mut self, batch: &Batch, origin: UVec2) {
        outlined!(self.shading.empty::<F>(&mut self.queue, batch, origin, &mut self.attachments));
    }
}

struct Drawing<'a, 'b, const SAMPLES: usize> {
    tile: &'a mut Tile,
    batch: &'a Batch<'a>,
    index: usize,
    origin: UVec2,
    saved: &'a mut Option<Attachments>,
    rows: &'a mut [&'b mut [i32]],
}

/// What happens to a covered sample.
#[derive(Clone, Copy, PartialEq)]
struct Mode {
    state: State,
    /// The depth test waits for the shader.
    tests_late: bool,
    /// An edge of the scissor crosses the tile.
    has_scissor: bool,
    is_counted: bool,
}

impl<const SAMPLES: usize> Kernel for Drawing<'_, '_, SAMPLES> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(mut self) {
        let Batch { pass, format, geometry, statistics, .. } = *self.batch;
        match self.saved.take() {
            Some(saved) => self.tile.attachments = saved,
            None => {
                self.tile.attachments.clear(format, SAMPLES, pass.clear_color, pass.clear_depth)
            }
        }
        self.tile.pending.resize_with(SAMPLES, || [Block([NOTHING; WIDTH]); BLOCKS]);

        let mut depth_is_behind = false;
        for run in geometry.in_tile(self.index) {
            let draw = &pass.draws[run.draw];
            let mode = Mode {
                state: draw.state,
                tests_late: draw.needs.tests_late(),
                has_scissor: draw.scissor.is_some_and(|[start, end]| {
                    start.cmpgt(self.origin).any() || end.cmplt(self.origin + TILE).any()
                }),
                is_counted: statistics.is_some(),
            };
            if depth_is_behind && !mode.tests_late {
                self.finish::<F>();
            }
            depth_is_behind = mode.tests_late;
            // The usual modes get their own copies of the loop, with the choices folded away.
            let usual = Mode {
                state: State { cull: draw.state.cull, ..State::default() },
                tests_late: false,
                has_scissor: false,
                is_counted: false,
            };
            let late = Mode { tests_late: true, ..usual };
            let overlay =
                Mode { state: State { depth_compare: Compare::Always, ..draw.state }, ..usual };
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

        if !self.batch.is_last {
            *self.saved = Some(std::mem::take(&mut self.tile.attachments));
            return;
        }
        if SAMPLES > 1 {
            self.tile.attachments.resolve::<F>();
        }
        self.tile.attachments.write::<F>(self.rows, self.batch.is_large);
    }
}

impl<const SAMPLES: usize> Drawing<'_, '_, SAMPLES> {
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
                self.tile.shade_queue::<F>(self.batch, self.origin);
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
        let (origin, Tile { attachments, pending, squares, queue, .. }) =
            (self.origin, &mut *self.tile);
        let (buffers, pending) =
            (planes::<_, SAMPLES>(&mut attachments.depth), planes::<_, SAMPLES>(pending));
        let hides = mode.state.blend == Blend::Replace && !mode.tests_late;
        squares.visit::<F, SAMPLES>(
            triangles,
            origin,
            #[inline(always)]
            |Visit { triangle, block, covered: mut live, depths }| {
                let block = usize::from(block);
                let mut is_over_pending = F::Mask::splat(false);
                for sample in 0..SAMPLES {
                    let live = &mut live[sample];
                    // Lanes past the frame's edge are never seen, so only a count needs them masked.
                    if mode.has_scissor || mode.is_counted {
                        *live =
                            *live & in_bounds::<F>(triangle, origin + block::block_origin(block));
                    }
                    if !mode.tests_late {
                        let covered = *live;
                        *live = depth::test(
                            mode.state,
                            covered,
                            depths[sample],
                            &mut buffers[sample][block],
                        );
                        if mode.is_counted {
                            counts.samples_tested += u64::from(covered.to_bitmask().count_ones());
                            counts.samples_passed += u64::from(live.to_bitmask().count_ones());
                        }
                    }
                    is_over_pending = is_over_pending
                        | *live & is_pending::<F>(F::Int::load(&pending[sample][block].0));
                }
                if !hides && is_over_pending.any() {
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
        self.tile.shade_queue::<F>(self.batch, self.origin);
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
