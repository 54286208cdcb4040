//! The unit of shading, which is the pixels of one block that one draw is to shade, and their queue.

use std::num::NonZeroU16;

use texmath::lanes::{IntLanes, Lanes, Mask, WIDTH};

use super::chunk::BATCH_BITS;
use crate::frame::block::{BLOCKS, Block, MAX_SAMPLES, QUADS};

/// The id of a sample with nothing left to shade.
pub const NOTHING: i32 = -1;
/// Sorting tells this many apart. Neighbours in a tile mostly have neighbouring ids.
const DRAW_BUCKETS: usize = 4;
const PRIMITIVE_BUCKETS: usize = 8;

#[derive(Clone, Copy)]
pub struct Packet {
    /// For each sample, a bit for each lane that is to get the colour.
    pub live: [u16; MAX_SAMPLES],
    /// The primitive of some lane.
    pub id: i32,
    /// `None` if all lanes have that one.
    pub mixed: Option<Mixed>,
    pub block: u8,
}

/// The primitives of a packet that has several.
#[derive(Clone, Copy)]
pub struct Mixed {
    /// Their place among [`Queue::ids`].
    pub index: u32,
    /// A bit for each lane but the first whose id no earlier lane has.
    pub firsts: NonZeroU16,
}

/// A tile's packets, in the order in which they are merged.
#[derive(Default)]
pub struct Queue {
    pub packets: Vec<Packet>,
    /// Each lane's primitive, for the packets that one primitive does not fill. Dead lanes borrow a live one's.
    pub ids: Vec<Block<i32>>,
    /// Room to sort packets by their draw, and then by their primitive. The mixed come last.
    buckets: [[Vec<Packet>; PRIMITIVE_BUCKETS + 1]; DRAW_BUCKETS],
}

impl Queue {
    /// Takes all `pending` samples. Their order does not matter, so alike packets are put together:
    /// those of one draw are shaded together, and those of one primitive interpolated together.
    #[inline(always)]
    pub fn take_all<F: Lanes, const SAMPLES: usize>(
        &mut self,
        pending: &mut [[Block<i32>; BLOCKS]; SAMPLES],
    ) {
        let (Self { packets, ids, buckets }, mut used) = (self, 0_u64);
        let buckets = buckets.as_flattened_mut();
        for block in 0..=u8::MAX {
            take::<F, SAMPLES>(
                pending,
                block,
                ids,
                #[inline(always)]
                |packet| {
                    let id = packet.id as usize;
                    let own = packet.mixed.map_or(id % PRIMITIVE_BUCKETS, |_| PRIMITIVE_BUCKETS);
                    let bucket = (id >> BATCH_BITS) % DRAW_BUCKETS * (PRIMITIVE_BUCKETS + 1) + own;
                    buckets[bucket].push(packet);
                    used |= 1 << bucket;
                },
            );
        }
        while used != 0 {
            let bucket = &mut buckets[used.trailing_zeros() as usize];
            if packets.is_empty() {
                std::mem::swap(packets, bucket)
            } else {
                packets.append(bucket)
            }
            used &= used - 1;
        }
    }

    /// Takes a block's `pending` samples.
    #[inline(always)]
    pub fn take<F: Lanes, const SAMPLES: usize>(
        &mut self,
        pending: &mut [[Block<i32>; BLOCKS]; SAMPLES],
        block: u8,
    ) {
        take::<F, SAMPLES>(
            pending,
            block,
            &mut self.ids,
            #[inline(always)]
            |packet| self.packets.push(packet),
        );
    }

    /// Adds a packet of some `other` queue, split into as few as leave one primitive in each quad.
    /// A quad's other lanes become helpers.
    #[inline(always)]
    pub fn push_quads<F: Lanes>(&mut self, packet: Packet, other: &[Block<i32>]) {
        let Some(&Block(whole)) = packet.mixed.map(|mixed| &other[mixed.index as usize]) else {
            return self.packets.push(packet);
        };
        let mut left = packet.live_lanes();
        while left != 0 {
            let (mut ids, mut taken) = (whole, 0);
            for quad in QUADS {
                let chosen = quad.into_iter().find(|lane| left >> lane & 1 != 0).unwrap_or(quad[0]);
                for lane in quad {
                    ids[lane] = whole[chosen];
                    taken |= left & u16::from(whole[lane] == whole[chosen]) << lane;
                }
            }
            left &= !taken;
            let (live, mixed) = (
                packet.live.map(|sample| sample & taken),
                add_ids::<F>(&mut self.ids, F::Int::load(&ids)),
            );
            self.packets.push(Packet { live, id: ids[0], mixed, ..packet });
        }
    }

    pub fn clear(&mut self) {
        self.packets.clear();
        self.ids.clear();
    }
}

/// Takes a block's `pending` samples, in packets of one draw and one primitive to a lane.
#[inline(always)]
fn take<F: Lanes, const SAMPLES: usize>(
    pending: &mut [[Block<i32>; BLOCKS]; SAMPLES],
    block: u8,
    all_ids: &mut Vec<Block<i32>>,
    mut push: impl FnMut(Packet),
) {
    let (id, nothing) = (pending[0][usize::from(block)].0[0], F::Int::splat(NOTHING));
    let (mut samples, mut are_alike) = ([nothing; SAMPLES], F::Mask::splat(true));
    for (ids, plane) in samples.iter_mut().zip(&*pending) {
        *ids = F::Int::load(&plane[usize::from(block)].0);
        are_alike = are_alike & ids.equals(F::Int::splat(id));
    }
    if id == NOTHING && are_alike.all() {
        return;
    }
    for plane in pending {
        nothing.store(&mut plane[usize::from(block)].0);
    }
    if are_alike.all() {
        let live = std::array::from_fn(|sample| if sample < SAMPLES { u16::MAX } else { 0 });
        return push(Packet { live, id, mixed: None, block });
    }
    loop {
        let mut ids = samples[0];
        for &others in &samples[1..] {
            ids = F::Int::select(is_pending::<F>(ids), ids, others);
        }
        let id = match is_pending::<F>(ids).to_bitmask() {
            0 => return,
            lanes => ids.lane(lanes.trailing_zeros() as usize % WIDTH),
        };
        let chosen = (ids >> BATCH_BITS).equals(F::Int::splat(id >> BATCH_BITS));
        let mut packet = Packet { live: [0; MAX_SAMPLES], id, mixed: None, block };
        for (sample, live) in samples.iter_mut().zip(&mut packet.live) {
            let taken = chosen & sample.equals(ids);
            *live = taken.to_bitmask() as u16;
            *sample = F::Int::select(taken, nothing, *sample);
        }
        packet.mixed = add_ids::<F>(all_ids, F::Int::select(chosen, ids, F::Int::splat(id)));
        push(packet);
    }
}

#[inline(always)]
fn add_ids<F: Lanes>(all: &mut Vec<Block<i32>>, ids: F::Int) -> Option<Mixed> {
    let (mut stored, firsts, index) = (Block::default(), ids.firsts() as u16, all.len() as u32);
    ids.store(&mut stored.0);
    all.push(stored);
    NonZeroU16::new(firsts & !1).map(|firsts| Mixed { index, firsts })
}

impl Packet {
    #[inline(always)]
    pub fn shares_draw(&self, other: &Self) -> bool {
        self.id >> BATCH_BITS == other.id >> BATCH_BITS
    }

    /// This one with only the samples that have a bit in `mask`.
    #[inline(always)]
    pub fn with_samples(self, mask: u32) -> Self {
        let live = std::array::from_fn(|at| if mask >> at & 1 != 0 { self.live[at] } else { 0 });
        Self { live, ..self }
    }

    /// A bit for each lane with any live sample.
    #[inline(always)]
    pub fn live_lanes(&self) -> u16 {
        self.live.iter().fold(0, |lanes, sample| lanes | sample)
    }
}

#[inline(always)]
pub fn is_pending<F: Lanes>(ids: F::Int) -> F::Mask {
    F::Int::splat(NOTHING).less_than(ids)
}
