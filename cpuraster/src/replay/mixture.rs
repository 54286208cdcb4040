//! Trials that move every source of error at once.
//!
//! The changes of single trials add up only where a shader is nearly linear. Two nearest samples that
//! flip together move their product by more, a normal may cross the terminator only by several
//! channels, and a highlight may peak between any two ends. Each mixture is a run that a correct GPU
//! could make, so these can excuse nothing else.

use texmath::lanes::{Lanes, Mask, Vector4};

use super::spread::Interval;
use super::tape::Source;
use crate::nudge::Nudge;

/// The first put each site at one corner of its range, the same for all.
const CORNERS: u32 = 8;
/// Up to here, each channel is at a random end of its range. Later ones are anywhere in it.
const AT_ENDS: u32 = 40;
const COUNT: u32 = 104;

/// Trials find a peak or the brink of a step only nearly. A linear response moves as far up as down, so
/// the difference of the two measures what is not linear, and this share of it is allowed beyond them.
const BETWEEN_TRIALS: f32 = 0.125;

/// The `change` that the trials found, and what may lie between them.
#[inline(always)]
pub fn with_gaps<F: Lanes>(change: Interval<F>) -> Interval<F> {
    let gap = (change.low + change.high).abs() * F::splat(BETWEEN_TRIALS);
    Interval { low: change.low - gap, high: change.high + gap }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Mixture(u32);

impl Mixture {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..COUNT).map(Self)
    }

    /// A third of those that move the inputs, for work that is slow.
    pub fn some() -> impl Iterator<Item = Self> {
        (CORNERS + 1..COUNT).step_by(3).map(Self)
    }

    /// Some move of each of `sources`, all together.
    #[inline(always)]
    pub fn nudge<F: Lanes>(self, sources: &[Source<F>]) -> Option<Nudge<F>> {
        let mut sum: Option<Nudge<F>> = None;
        for (index, (_, ends)) in sources.iter().enumerate().filter(|_| self.0 > CORNERS) {
            let pick = |turn| ends[usize::from(self.random(usize::MAX - turn, index)) % ends.len()];
            let nudge = match self.0 {
                ..AT_ENDS if self.random(usize::MAX - 2, index).is_multiple_of(4) => continue,
                ..AT_ENDS => pick(0),
                _ => {
                    let [near, aside] = [2, 3].map(|turn| self.share(usize::MAX - turn, index));
                    pick(0).times(near).and(pick(1).times((1.0 - near) * aside))
                }
            };
            sum = Some(match sum {
                Some(sum) => sum.and(nudge),
                None => nudge,
            });
        }
        sum
    }

    /// Whether the sample at this `site` is taken where it now is, and not from its range. Samples of
    /// one place then move together, as they do on a GPU.
    pub fn samples_again(self, site: usize) -> bool {
        self.0 > CORNERS && (self.0.is_multiple_of(4) || self.random(site, 4).is_multiple_of(4))
    }

    /// A value in the `range` of some `site`.
    #[inline(always)]
    pub fn pick<F: Lanes>(self, site: usize, range: Interval<F>) -> Vector4<F> {
        let mut value = range.low.to_array();
        for (channel, (value, high)) in value.iter_mut().zip(range.high.to_array()).enumerate() {
            *value = self.pick_channel(site, channel, *value, high);
        }
        Vector4::from_array(value)
    }

    /// The same for one `channel`, whose range is from `low` to `high`.
    #[inline(always)]
    pub fn pick_channel<F: Lanes>(self, site: usize, channel: usize, low: F, high: F) -> F {
        let is_up = match self.0 {
            ..CORNERS => F::Mask::splat(self.0 >> (channel % 3) & 1 != 0),
            CORNERS => high.greater_than(-low),
            trial if trial < AT_ENDS => F::Mask::splat(self.random(site, channel) & 1 != 0),
            _ => return low.mix(high, F::splat(self.share(site, channel))),
        };
        F::select(is_up, high, low)
    }

    /// From 0 to 1.
    fn share(self, site: usize, part: usize) -> f32 {
        f32::from(self.random(site, part)) / f32::from(u16::MAX)
    }

    fn random(self, site: usize, part: usize) -> u16 {
        let key = (site as u64).wrapping_shl(16) | u64::from(self.0) << 8 | part as u64;
        fastrand::Rng::with_seed(key).u16(..)
    }
}
