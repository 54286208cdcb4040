//! How tight a verdict was.

use std::fmt;

use cpuraster::Frame;
use texmath::glam::{IVec4, UVec2};

use crate::Outcome;
use crate::margins::{NARROW_STEPS, ROUNDING_STEPS};
use crate::scale::steps;

/// How wide the permitted intervals are, at some thousands of pixels spread evenly over all that is drawn.
///
/// A pixel counts with the span of all its outcomes in its widest channel, in steps of 8-bit sRGB whatever
/// the frame's format. Rounding alone allows ±1 in an 8-bit frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Widths {
    /// By the greatest code less the least.
    counts: Vec<u32>,
    /// How many of them no check has a hold on.
    unchecked: u32,
}

/// How the drawn pixels were checked, as shares that add up to 1. It displays as percentages.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Checked {
    /// One by one, to ±2 steps or better.
    pub tightly: f32,
    /// One by one to a wider interval, and by the sums of the regions that they are in.
    pub by_region: f32,
    /// Not at all, but that an area of them must not differ visibly from the CPU's.
    pub not_at_all: f32,
}

/// The interval of one measured pixel.
#[derive(Clone, Copy)]
pub(crate) struct Width {
    pub steps: u8,
    pub is_unchecked: bool,
}

impl Width {
    /// Of a pixel that an indeterminate value decides.
    pub fn anything(is_unchecked: bool) -> Self {
        Self { steps: u8::MAX, is_unchecked }
    }

    /// Of one `pixel` of the CPU's frame.
    pub fn of(reference: &Frame, pixel: UVec2, outcomes: &[Outcome]) -> Self {
        let (format, cpu) = (reference.format(), reference.codes(pixel));
        let mut low = steps(format, cpu.map(|code| code.saturating_sub(ROUNDING_STEPS)));
        let mut high = steps(format, cpu.map(|code| code + ROUNDING_STEPS));
        for outcome in outcomes {
            (low, high) =
                (low.min(steps(format, outcome.low)), high.max(steps(format, outcome.high)));
        }
        let steps = (high - low).min(IVec4::splat(255)).max_element() as u8;
        let is_free = |outcome: &Outcome| {
            outcome.widest_source().frees_areas()
                || outcomes.len() > 1 && outcome.fork.frees_areas()
        };
        Self {
            steps,
            is_unchecked: u16::from(steps) > NARROW_STEPS && outcomes.iter().any(is_free),
        }
    }
}

impl Widths {
    /// Whether the pixel at this row-by-row `index` is measured, if `count` of the `drawn` ones are to be.
    pub(crate) fn includes(index: u32, count: usize, drawn: usize) -> bool {
        // Steps of the golden ratio spread evenly, and line up with no quad or tile.
        u64::from(index.wrapping_mul(0x9e37_79b9)) * (drawn as u64) < (count as u64) << 32
    }

    pub(crate) fn new(widths: impl Iterator<Item = Width>) -> Self {
        let (mut counts, mut unchecked) = (Vec::new(), 0);
        for Width { steps, is_unchecked } in widths {
            counts.resize(counts.len().max(usize::from(steps) + 1), 0);
            counts[usize::from(steps)] += 1;
            unchecked += u32::from(is_unchecked);
        }
        Self { counts, unchecked }
    }

    /// Each half-width in steps, from 0 in steps of a half, and how many pixels have it.
    pub fn histogram(&self) -> impl Iterator<Item = (f32, u32)> {
        (0_u16..).map(|width| f32::from(width) / 2.0).zip(self.counts.iter().copied())
    }

    /// The half-width in steps that this `share` of the pixels stay within. `None` if nothing is drawn.
    pub fn quantile(&self, share: f32) -> Option<f32> {
        let (wanted, mut seen) = (share * self.counts.iter().sum::<u32>() as f32, 0);
        self.histogram().find_map(|(half_width, count)| {
            seen += count;
            (seen > 0 && seen as f32 >= wanted).then_some(half_width)
        })
    }

    /// The half-width in steps that half of the pixels stay within.
    pub fn median(&self) -> Option<f32> {
        self.quantile(0.5)
    }

    /// How the drawn pixels were checked. `None` if nothing is drawn.
    pub fn checked(&self) -> Option<Checked> {
        let all: u32 = self.counts.iter().sum();
        let tight: u32 = self.counts.iter().take(usize::from(NARROW_STEPS) + 1).sum();
        let [tightly, by_region, not_at_all] =
            [tight, all - tight - self.unchecked, self.unchecked]
                .map(|count| count as f32 / all as f32);
        (all > 0).then_some(Checked { tightly, by_region, not_at_all })
    }
}

impl Checked {
    /// The three shares, rounded. None is called 0% or 100% unless it is.
    pub fn percentages(&self) -> [String; 3] {
        [self.tightly, self.by_region, self.not_at_all].map(|share| match 100.0 * share {
            percent if percent > 0.0 && percent < 1.0 => "<1%".into(),
            percent if percent > 99.0 && percent < 100.0 => ">99%".into(),
            percent => format!("{percent:.0}%"),
        })
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [tightly, by_region, not_at_all] = self.percentages();
        write!(
            f,
            "Of the drawn pixels, {tightly} were checked tightly, {by_region} by region, and {not_at_all} not at all"
        )
    }
}
