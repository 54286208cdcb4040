//! The unit of shading: the pixels of one block that one draw is to shade.

use texmath::lanes::WIDTH;

use super::block::{MAX_SAMPLES, QUADS};
use super::chunk::BATCH_BITS;

#[derive(Clone, Copy)]
pub struct Packet {
    /// Each lane's primitive. Dead lanes borrow a live one's.
    pub ids: [i32; WIDTH],
    /// For each sample, a bit for each lane that is to get the colour.
    pub live: [u16; MAX_SAMPLES],
    pub block: u16,
    /// Whether all lanes surely have the same primitive.
    pub is_of_one: bool,
}

impl Packet {
    pub fn shares_draw(&self, other: &Self) -> bool {
        self.ids[0] >> BATCH_BITS == other.ids[0] >> BATCH_BITS
    }

    /// A bit for each lane with any live sample.
    #[inline(always)]
    pub fn live_lanes(&self) -> u16 {
        self.live.iter().fold(0, |lanes, sample| lanes | sample)
    }

    /// Splits it into as few as leave one primitive in each quad. A quad's other lanes become helpers.
    pub fn split_into_quads(self, output: &mut Vec<Self>) {
        if self.is_of_one {
            return output.push(self);
        }
        let mut left = self.live_lanes();
        while left != 0 {
            let (mut ids, mut taken) = (self.ids, 0);
            for quad in QUADS {
                let chosen = quad.into_iter().find(|lane| left >> lane & 1 != 0).unwrap_or(quad[0]);
                for lane in quad {
                    ids[lane] = self.ids[chosen];
                    taken |= left & u16::from(self.ids[lane] == self.ids[chosen]) << lane;
                }
            }
            left &= !taken;
            output.push(Self { ids, live: self.live.map(|sample| sample & taken), ..self });
        }
    }
}
