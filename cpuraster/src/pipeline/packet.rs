//! The unit of shading, which is the pixels of one block that one draw is to shade, and their queue.

use std::num::NonZeroU16;

use texmath::lanes::{IntLanes, Lanes, Mask, WIDTH};

use super::block::{BLOCKS, Block, MAX_SAMPLES, QUADS};
use super::chunk::BATCH_BITS;

/// The id of a sample with nothing left to shade.
pub const NOTHING: i32 = -1;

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
    unsorted: Vec<Packet>,
}

impl Queue {
    /// Takes all `pending` samples. Their order does not matter, so alike packets are put together:
    /// those of one draw are shaded together, and those of one primitive interpolated together.
    #[inline(always)]
    pub fn take_all<F: Lanes, const SAMPLES: usize>(
        &mut self,
        pending: &mut [[Block<i32>; BLOCKS]; SAMPLES],
    ) {
        let (start, earlier_ids) = (self.packets.len(), self.ids.len());
        for block in 0..=u8::MAX {
            self.take::<F, SAMPLES>(pending, block);
        }
        // A few changes of draw or of primitive cost less than the sort.
        let mut draws = self.packets[start..].chunk_by(Packet::shares_draw);
        let at_edges = self.ids.len() - earlier_ids;
        if at_edges > 40 || at_edges > 0 && draws.nth(4).is_some() {
            self.sort_from(start);
        }
    }

    /// A counting sort on a few bits of the draw and of the primitive.
    fn sort_from(&mut self, start: usize) {
        let bucket = |packet: &Packet| {
            let own = if packet.mixed.is_some() { 15 } else { packet.id as usize % 15 };
            (packet.id >> BATCH_BITS) as usize % 4 * 16 + own
        };
        let (packets, mut ends) = (&mut self.packets[start..], [0_u32; 64]);
        packets.clone_into(&mut self.unsorted);
        packets.iter().for_each(|packet| ends[bucket(packet)] += 1);
        let mut total = 0;
        for end in &mut ends {
            (*end, total) = (total, total + *end);
        }
        for packet in &self.unsorted {
            let end = &mut ends[bucket(packet)];
            (packets[*end as usize], *end) = (*packet, *end + 1);
        }
    }

    /// Takes a block's `pending` samples, in packets of one draw and one primitive to a lane.
    #[inline(always)]
    pub fn take<F: Lanes, const SAMPLES: usize>(
        &mut self,
        pending: &mut [[Block<i32>; BLOCKS]; SAMPLES],
        block: u8,
    ) {
        let (id, nothing) = (pending[0][usize::from(block)].0[0], F::Int::splat(NOTHING));
        let (mut samples, mut are_alike) = ([nothing; SAMPLES], F::Mask::splat(true));
        for (ids, plane) in samples.iter_mut().zip(pending) {
            let stored = &mut plane[usize::from(block)].0;
            *ids = F::Int::load(stored);
            nothing.store(stored);
            are_alike = are_alike & ids.equals(F::Int::splat(id));
        }
        if !are_alike.all() {
            self.take_mixed::<F, SAMPLES>(samples, block);
        } else if id != NOTHING {
            let live = std::array::from_fn(|sample| if sample < SAMPLES { u16::MAX } else { 0 });
            self.packets.push(Packet { live, id, mixed: None, block });
        }
    }

    #[inline(always)]
    fn take_mixed<F: Lanes, const SAMPLES: usize>(
        &mut self,
        mut samples: [F::Int; SAMPLES],
        block: u8,
    ) {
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
                *sample = F::Int::select(taken, F::Int::splat(NOTHING), *sample);
            }
            let owners = F::Int::select(chosen, ids, F::Int::splat(id));
            packet.mixed = self.add_ids::<F>(owners);
            self.packets.push(packet);
        }
    }

    #[inline(always)]
    fn add_ids<F: Lanes>(&mut self, ids: F::Int) -> Option<Mixed> {
        let (mut stored, firsts, index) =
            (Block::default(), ids.firsts() as u16, self.ids.len() as u32);
        ids.store(&mut stored.0);
        self.ids.push(stored);
        NonZeroU16::new(firsts & !1).map(|firsts| Mixed { index, firsts })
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
            let (live, mixed) =
                (packet.live.map(|sample| sample & taken), self.add_ids::<F>(F::Int::load(&ids)));
            self.packets.push(Packet { live, id: ids[0], mixed, ..packet });
        }
    }

    pub fn clear(&mut self) {
        self.packets.clear();
        self.ids.clear();
    }
}

impl Packet {
    #[inline(always)]
    pub fn shares_draw(&self, other: &Self) -> bool {
        self.id >> BATCH_BITS == other.id >> BATCH_BITS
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
