//! The second phase of a batch: visibility in one tile, and the queue of blocks to shade.
//!
//! Rasterizing only records each sample's primitive. A block is queued for shading when the tile is
//! done, or when a primitive that may not hide it is about to cover a sample that has not been shaded.
//! So an opaque pixel is shaded once, and a blended layer shades its small triangles together.

use std::sync::Mutex;

use texmath::glam::UVec2;
use texmath::lanes::{IntLanes, Kernel, Lanes, Mask, SimdLevel, WIDTH};

use super::attachments::Attachments;
use super::block::{self, BLOCKS, Block, LANE_X, LANE_Y, MAX_SAMPLES, TILE};
use super::chunk::BATCH_BITS;
use super::geometry::{Geometry, Run};
use super::inputs::{GROUP, Inputs};
use super::interpolate::Interpolator;
use super::owners::Source;
use super::packet::Packet;
use super::shade::{Outputs, Shading};
use super::triangle::Triangle;
use super::walk::{Visit, walk};
use super::{DrawStatistics, depth};
use crate::{Blend, FrameFormat, Pass, State};

/// The id of a sample with nothing left to shade.
const NOTHING: i32 = -1;

/// Working memory for one tile at a time.
#[derive(Default)]
pub struct Tile {
    attachments: Attachments,
    /// For each sample, the primitive that it waits to be shaded with. Empty between tiles.
    pending: Vec<[Block<i32>; BLOCKS]>,
    queue: Vec<Packet>,
    quads: Vec<Packet>,
    inputs: Inputs,
    outputs: Outputs,
}

/// What all tiles of a batch share.
pub struct Batch<'a> {
    pub simd: SimdLevel,
    pub pass: &'a Pass<'a>,
    pub format: FrameFormat,
    pub geometry: &'a Geometry,
    pub grid: UVec2,
    pub is_last: bool,
    /// One for each draw, if they are wanted.
    pub statistics: Option<&'a Mutex<Vec<DrawStatistics>>>,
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
                let pair = [low.0, [low.0, high.0][batch.format.words() - 1]];
                let filled = [pair; TILE as usize];
                rows.iter_mut()
                    .for_each(|row| row.copy_from_slice(&filled.as_flattened()[..row.len()]));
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
        F::vectorize(
            #[inline(always)]
            || {
                for mut packets in self.queue.chunk_by(Packet::shares_draw) {
                    let index = batch.geometry.draw_of(packets[0].ids[0]);
                    let (draw, Geometry { interpolants, varyings, .. }) =
                        (&batch.pass.draws[index], batch.geometry);
                    if draw.needs.whole_quads {
                        self.quads.clear();
                        packets.iter().for_each(|packet| packet.split_into_quads(&mut self.quads));
                        packets = &self.quads;
                    }
                    self.inputs.reserve(draw.needs.varyings.len());
                    let mut shading = Shading {
                        simd: batch.simd,
                        draw,
                        interpolator: Interpolator::new(&draw.needs),
                        source: Source { interpolants, varyings },
                        origin,
                        inputs: &mut self.inputs,
                        outputs: &mut self.outputs,
                        attachments: &mut self.attachments,
                        counts: Default::default(),
                    };
                    for group in packets.chunks(GROUP) {
                        shading.group::<F>(group);
                    }
                    batch.count(index, shading.counts);
                }
                self.queue.clear();
            },
        );
    }
}

impl Batch<'_> {
    fn count(&self, draw: usize, counts: DrawStatistics) {
        if let Some(statistics) = self.statistics {
            statistics.lock().expect("counting does not panic")[draw] += counts;
        }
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
                has_scissor: draw.scissor.is_some(),
                is_counted: statistics.is_some(),
            };
            if depth_is_behind && !mode.tests_late {
                self.finish::<F>();
            }
            depth_is_behind = mode.tests_late;
            // The usual mode gets its own copy of the loop, with the choices folded away.
            let usual = Mode {
                state: State { cull: draw.state.cull, ..State::default() },
                tests_late: false,
                has_scissor: false,
                is_counted: false,
            };
            if mode == usual {
                self.draw_run::<F>(run, usual)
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
        self.tile.attachments.write(self.rows);
    }
}

impl<const SAMPLES: usize> Drawing<'_, '_, SAMPLES> {
    #[inline(always)]
    fn draw_run<F: Lanes>(&mut self, run: Run, mode: Mode) {
        let mut counts = DrawStatistics::default();
        for &member in run.members {
            self.rasterize::<F>(&run.triangles[member as usize], mode, &mut counts);
            if self.tile.queue.len() > 4 * BLOCKS {
                self.tile.shade_queue::<F>(self.batch, self.origin);
            }
        }
        if mode.is_counted {
            self.batch.count(run.draw, counts);
        }
    }

    #[inline(always)]
    fn rasterize<F: Lanes>(
        &mut self,
        triangle: &Triangle,
        mode: Mode,
        counts: &mut DrawStatistics,
    ) {
        let (origin, Tile { attachments, pending, queue, .. }) = (self.origin, &mut *self.tile);
        let (buffers, pending) =
            (planes::<_, SAMPLES>(&mut attachments.depth), planes::<_, SAMPLES>(pending));
        let hides = mode.state.blend == Blend::Replace && !mode.tests_late;
        walk::<F, SAMPLES>(
            triangle,
            origin,
            #[inline(always)]
            |Visit { block, covered: mut live, depths }| {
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
                    enqueue::<F, SAMPLES>(pending, block, queue);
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
        let pending = planes(&mut self.tile.pending);
        for block in 0..BLOCKS {
            enqueue::<F, SAMPLES>(pending, block, &mut self.tile.queue);
        }
        self.tile.shade_queue::<F>(self.batch, self.origin);
    }
}

/// Moves a block's pending samples to the queue, in packets of one draw and one primitive to a lane.
#[inline(always)]
fn enqueue<F: Lanes, const SAMPLES: usize>(
    pending: &mut [[Block<i32>; BLOCKS]; SAMPLES],
    block: usize,
    queue: &mut Vec<Packet>,
) {
    let mut samples = [F::Int::splat(NOTHING); SAMPLES];
    for (ids, plane) in samples.iter_mut().zip(pending) {
        *ids = F::Int::load(&std::mem::replace(&mut plane[block], Block([NOTHING; WIDTH])).0);
    }
    loop {
        let mut ids = samples[0];
        for &others in &samples[1..] {
            ids = F::Int::select(is_pending::<F>(ids), ids, others);
        }
        let mut id = ids.lane(0);
        if id == NOTHING {
            match is_pending::<F>(ids).to_bitmask() {
                0 => return,
                lanes => id = ids.lane(lanes.trailing_zeros() as usize % WIDTH),
            }
        }
        let chosen = (ids >> BATCH_BITS).equals(F::Int::splat(id >> BATCH_BITS));
        let owners = F::Int::select(chosen, ids, F::Int::splat(id));
        let is_of_one = owners.equals(F::Int::splat(id)).all();
        let mut packet =
            Packet { ids: [0; WIDTH], live: [0; MAX_SAMPLES], block: block as u16, is_of_one };
        owners.store(&mut packet.ids);
        for (sample, live) in samples.iter_mut().zip(&mut packet.live) {
            let taken = chosen & sample.equals(ids);
            (*live, *sample) =
                (taken.to_bitmask() as u16, F::Int::select(taken, F::Int::splat(NOTHING), *sample));
        }
        queue.push(packet);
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

#[inline(always)]
fn is_pending<F: Lanes>(ids: F::Int) -> F::Mask {
    F::Int::splat(NOTHING).less_than(ids)
}
