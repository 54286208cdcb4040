//! Trials that move every source of error at once.
//!
//! The changes of single trials add up only where a shader is nearly linear. Two nearest samples that
//! flip together move their product by more, a normal may cross the terminator only by several
//! channels, and a highlight may peak between any two ends. Each mixture is a run that a correct GPU
//! could make, so these can excuse nothing else.

use texmath::lanes::{Lanes, Mask};

use super::tape::Source;
use crate::fragment::Nudge;

/// The first put each site at one corner of its range, the same for all.
const CORNERS: u32 = 8;
/// Up to here, each channel is at a random end of its range. Later ones are anywhere in it.
const AT_ENDS: u32 = 40;
const COUNT: u32 = 56;

#[derive(Clone, Copy, PartialEq)]
pub struct Mixture(u32);

impl Mixture {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..COUNT).map(Self)
    }

    /// Some end of each of `sources`, all together.
    #[inline(always)]
    pub fn nudge<F: Lanes>(self, sources: &[Source<F>]) -> Option<Nudge<F>> {
        let mut sum: Option<Nudge<F>> = None;
        for (index, (_, ends)) in sources.iter().enumerate().filter(|_| self.0 > CORNERS) {
            // One choice in each leaves the source still.
            if let Some(&end) = ends.get(self.random(usize::MAX, index) as usize % (ends.len() + 1))
            {
                sum = Some(match sum {
                    Some(sum) => sum.and(end),
                    None => end,
                });
            }
        }
        sum
    }

    /// Whether the sample at this `site` is taken where it now is, and not from its range. Samples of
    /// one place then move together, as they do on a GPU.
    pub fn samples_again(self, site: usize) -> bool {
        self.0 > CORNERS && (self.0.is_multiple_of(4) || self.random(site, 4).is_multiple_of(4))
    }

    /// What is added to one channel of a site, whose range is from `low` to `high`.
    #[inline(always)]
    pub fn change<F: Lanes>(self, site: usize, channel: usize, low: F, high: F) -> F {
        let is_up = match self.0 {
            ..CORNERS => F::Mask::splat(self.0 >> (channel % 3) & 1 != 0),
            CORNERS => high.greater_than(-low),
            ..AT_ENDS => F::Mask::splat(self.random(site, channel) & 1 != 0),
            _ => return low.mix(high, F::splat(f32::from(self.random(site, channel)) / 65_535.0)),
        };
        F::select(is_up, high, low)
    }

    fn random(self, site: usize, part: usize) -> u16 {
        let key = (site as u64).wrapping_shl(16) | u64::from(self.0) << 8 | part as u64;
        fastrand::Rng::with_seed(key).u16(..)
    }
}
