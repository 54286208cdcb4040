//! The second phase of a batch: visibility in one tile, and the queue of blocks to shade.
//!
//! Rasterizing only records each pixel's triangle. A block is queued for shading when the tile is
//! done, or when a blended triangle is about to cover a pixel that has not been shaded yet. So an
//! opaque pixel is shaded once, and a blended layer shades its small triangles together.

use texmath::glam::{IVec2, UVec2};
use texmath::lanes::{IntLanes, Kernel, Lanes, Mask, SimdLevel, WIDTH};

use super::block::{ACROSS, BLOCKS, Block, LANE_X, LANE_Y, QUADS, SIDE, TILE};
use super::chunk::BATCH_BITS;
use super::geometry::Geometry;
use super::output::{self, FragmentBatch, Packet};
use super::setup::{Edge, Triangle};
use crate::{Blend, Compare, Draw, State};

pub type DepthTile = [Block<f32>; BLOCKS];

/// The id of a pixel with nothing left to shade.
const NOTHING: i32 = -1;

/// Working memory for one tile at a time.
pub struct Tile {
    color: [Block<i32>; BLOCKS],
    depth: DepthTile,
    /// The triangle that each pixel waits to be shaded with.
    pending: [Block<i32>; BLOCKS],
    queue: Vec<Packet>,
}

/// One tile's part in one batch.
pub struct TileJob<'a, 'b> {
    pub geometry: &'a Geometry,
    pub draws: &'a [Draw<'a>],
    pub index: usize,
    pub origin: UVec2,
    /// The pixel to start from. Later batches start from `rows` and `depth`.
    pub clear: Option<i32>,
    pub rows: &'a mut [&'b mut [[u8; 4]]],
    /// Where depth is kept between batches, if there are several.
    pub depth: Option<&'a mut DepthTile>,
}

impl Tile {
    pub fn new() -> Box<Self> {
        let (color, depth) = ([Block::default(); BLOCKS], [Block::default(); BLOCKS]);
        Box::new(Self {
            color,
            depth,
            pending: [Block([NOTHING; WIDTH]); BLOCKS],
            queue: Vec::new(),
        })
    }

    pub fn draw(&mut self, simd: SimdLevel, job: TileJob) {
        simd.run(Drawing { simd, tile: self, job });
    }
}

struct Drawing<'a, 'b> {
    simd: SimdLevel,
    tile: &'a mut Tile,
    job: TileJob<'a, 'b>,
}

impl Kernel for Drawing<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(mut self) {
        let runs = self.job.geometry.in_tile(self.job.index);
        match (self.job.clear, &self.job.depth) {
            (Some(clear), None) if runs.len() == 0 => {
                return self.job.rows.iter_mut().for_each(|row| row.fill(clear.to_le_bytes()));
            }
            (None, _) if runs.len() == 0 => return,
            (Some(clear), _) => {
                self.tile.color.fill(Block([clear; WIDTH]));
                self.tile.depth.fill(Block([1.0; WIDTH]));
            }
            (None, depth) => {
                output::load(self.job.rows, &mut self.tile.color);
                self.tile.depth = **depth.as_ref().expect("depth is kept between batches");
            }
        }

        for run in runs {
            let state = self.job.draws[run.draw].state;
            let usual = State { cull: state.cull, ..State::default() };
            for &member in run.members {
                // The usual state gets its own copy of the loop, with the choices folded away.
                if state == usual {
                    self.rasterize::<F>(&run.triangles[member as usize], usual);
                } else {
                    self.rasterize::<F>(&run.triangles[member as usize], state);
                    if self.tile.queue.len() > 4 * BLOCKS {
                        self.shade_queue();
                    }
                }
            }
        }
        for block in 0..BLOCKS {
            self.enqueue::<F>(block);
        }
        self.shade_queue();

        output::store(&self.tile.color, self.job.rows);
        if let Some(depth) = self.job.depth {
            *depth = self.tile.depth;
        }
    }
}

impl Drawing<'_, '_> {
    #[inline(always)]
    fn rasterize<F: Lanes>(&mut self, triangle: &Triangle, state: State) {
        let origin = self.job.origin;
        let first = triangle.first_pixel().saturating_sub(origin) / SIDE;
        let last = (triangle.last_pixel() - origin).min(UVec2::splat(TILE - 1)) / SIDE;
        let lane = [F::Int::load(&LANE_X), F::Int::load(&LANE_Y)];
        let [a, b, c] = triangle.edges(origin);
        let edges = [in_block::<F>(a, lane), in_block::<F>(b, lane), in_block::<F>(c, lane)];
        let from_first = origin.as_ivec2() - triangle.first_pixel().as_ivec2();
        let depth_in_block =
            F::from_int(lane[0]) * triangle.depth.x + F::from_int(lane[1]) * triangle.depth.y;

        for y in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                let (block, pixel) = (
                    (y as usize * ACROSS + x as usize) % BLOCKS,
                    (UVec2::new(x, y) * SIDE).as_ivec2(),
                );
                let signs = (edges[0] + F::Int::splat(a.step.dot(pixel)))
                    | (edges[1] + F::Int::splat(b.step.dot(pixel)))
                    | (edges[2] + F::Int::splat(c.step.dot(pixel)));
                let covered = F::Int::splat(-1).less_than(signs);
                let depth = (depth_in_block + depth_at(triangle, from_first + pixel)).saturate();
                let stored = F::load(&self.tile.depth[block].0);
                let live = covered & passes(state.depth_compare, depth, stored);

                if state.blend != Blend::Replace
                    && (live & is_pending::<F>(self.pending::<F>(block))).any()
                {
                    self.enqueue::<F>(block);
                }
                F::Int::select(live, F::Int::splat(triangle.id), self.pending::<F>(block))
                    .store(&mut self.tile.pending[block].0);
                if state.depth_write {
                    F::select(live, depth, stored).store(&mut self.tile.depth[block].0);
                }
            }
        }
    }

    #[inline(always)]
    fn pending<F: Lanes>(&self, block: usize) -> F::Int {
        F::Int::load(&self.tile.pending[block].0)
    }

    /// Moves a block's pending pixels to the queue, as one packet for each draw among them.
    #[inline(always)]
    fn enqueue<F: Lanes>(&mut self, block: usize) {
        let ids = self.pending::<F>(block);
        let mut left = is_pending::<F>(ids);
        while left.any() {
            let id =
                self.tile.pending[block].0[left.to_bitmask().trailing_zeros() as usize % WIDTH];
            let live = (ids >> BATCH_BITS).equals(F::Int::splat(id >> BATCH_BITS));
            let mut packet =
                Packet { ids: [0; WIDTH], live: live.to_bitmask(), block: block as u16 };
            // Dead lanes borrow a live triangle, so that a packet of one triangle is seen as such.
            F::Int::select(live, ids, F::Int::splat(id)).store(&mut packet.ids);
            self.tile.queue.push(packet);
            left = left & !live;
        }
        self.tile.pending[block] = Block([NOTHING; WIDTH]);
    }

    fn shade_queue(&mut self) {
        let TileJob { geometry, draws, origin, .. } = self.job;
        let mut quads = Vec::new();
        for mut packets in
            self.tile.queue.chunk_by(|a, b| a.ids[0] >> BATCH_BITS == b.ids[0] >> BATCH_BITS)
        {
            let Draw { program, state, .. } = draws[geometry.draw_of(packets[0].ids[0])];
            let whole_quads = program.needs_whole_quads();
            if whole_quads {
                quads.clear();
                packets.iter().for_each(|packet| split_into_quads(*packet, &mut quads));
                packets = &quads;
            }
            let (color, blend) = (&mut self.tile.color, state.blend);
            let mut batch = FragmentBatch { geometry, packets, origin, whole_quads, blend, color };
            program.shade_fragments(self.simd, &mut batch);
        }
        self.tile.queue.clear();
    }
}

/// An edge's function in each lane of the tile's first block.
#[inline(always)]
fn in_block<F: Lanes>(edge: Edge, [x, y]: [F::Int; 2]) -> F::Int {
    F::Int::splat(edge.at_origin) + x * F::Int::splat(edge.step.x) + y * F::Int::splat(edge.step.y)
}

#[inline(always)]
fn depth_at(triangle: &Triangle, from_first: IVec2) -> f32 {
    triangle.depth.z
        + triangle.depth.y * from_first.y as f32
        + triangle.depth.x * from_first.x as f32
}

#[inline(always)]
fn is_pending<F: Lanes>(ids: F::Int) -> F::Mask {
    F::Int::splat(NOTHING).less_than(ids)
}

#[inline(always)]
fn passes<F: Lanes>(compare: Compare, new: F, stored: F) -> F::Mask {
    let [less, equal, greater] = compare.outcomes();
    new.less_than(stored) & F::Mask::splat(less)
        | new.equals(stored) & F::Mask::splat(equal)
        | new.greater_than(stored) & F::Mask::splat(greater)
}

/// Splits a packet into as few as leave one triangle in each quad. Its other lanes become helpers.
fn split_into_quads(packet: Packet, output: &mut Vec<Packet>) {
    if packet.ids == [packet.ids[0]; WIDTH] {
        return output.push(packet);
    }
    let mut left = packet.live;
    while left != 0 {
        let mut layer = Packet { live: 0, ..packet };
        for quad in QUADS {
            let chosen = quad.into_iter().find(|lane| left >> lane & 1 != 0).unwrap_or(quad[0]);
            for lane in quad {
                layer.ids[lane] = packet.ids[chosen];
                layer.live |= left & u16::from(packet.ids[lane] == packet.ids[chosen]) << lane;
            }
        }
        left &= !layer.live;
        output.push(layer);
    }
}
