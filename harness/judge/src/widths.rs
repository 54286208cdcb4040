//! How tight a verdict was.

use cpuraster::{Frame, FrameFormat};
use texmath::formulas::color::linear_to_srgb;
use texmath::glam::UVec2;

use crate::Outcome;
use crate::margins::{MEASURED_PIXELS, MIN_MEASURED_PIXELS, ROUNDING_STEPS, TIGHTNESS_LIMITS};

/// How wide the permitted intervals are, at some thousands of pixels spread evenly over all that is drawn.
///
/// A pixel counts with its widest channel and outcome, in steps of 8-bit sRGB whatever the frame's
/// format. Rounding alone allows ±1 in an 8-bit frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Widths {
    /// By the greatest code less the least.
    counts: Vec<u32>,
}

/// How much a pass means, by the median interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tightness {
    /// Within ±2 steps.
    Tight,
    /// Within ±16.
    Loose,
    /// Within ±64, which is half of all values.
    VeryLoose,
    /// So wide that a wrong frame would fit too. It is no pass.
    Unbounded,
}

impl Widths {
    /// Whether the pixel at this row-by-row `index` of a frame of `size` is one of those measured.
    pub(crate) fn includes(index: u32, size: UVec2) -> bool {
        // Steps of the golden ratio spread evenly, and line up with no quad or tile.
        let place = u64::from(index.wrapping_mul(0x9e37_79b9));
        place * u64::from(size.element_product()) < MEASURED_PIXELS << 32
    }

    /// The width at one `pixel` of the CPU's frame, unless only the background can be there.
    pub(crate) fn at(reference: &Frame, pixel: UVec2, outcomes: &[Outcome]) -> Option<u8> {
        let (format, cpu) = (reference.format(), reference.codes(pixel));
        let in_srgb8 = |code: u16| match format {
            FrameFormat::Srgb8 => code.min(255).into(),
            FrameFormat::Float16 => 255.0 * linear_to_srgb(format.number(code)),
        };
        let widths = outcomes.iter().filter(|outcome| outcome.is_drawn).flat_map(|outcome| {
            let holds_cpu = outcome.admits(cpu);
            (0..4).map(move |channel| {
                let (mut low, mut high) = (outcome.low[channel], outcome.high[channel]);
                if holds_cpu {
                    (low, high) = (
                        low.min(cpu[channel].saturating_sub(ROUNDING_STEPS)),
                        high.max(cpu[channel] + ROUNDING_STEPS),
                    );
                }
                (in_srgb8(high) - in_srgb8(low)).ceil() as u8
            })
        });
        widths.max()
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

    /// How much a pass means. With under 256 pixels drawn, it is at worst loose.
    pub fn tightness(&self) -> Tightness {
        let (median, [tight, loose, very_loose]) = (self.median().unwrap_or(0.0), TIGHTNESS_LIMITS);
        if median <= tight {
            Tightness::Tight
        } else if median <= loose || self.counts.iter().sum::<u32>() < MIN_MEASURED_PIXELS {
            Tightness::Loose
        } else if median <= very_loose {
            Tightness::VeryLoose
        } else {
            Tightness::Unbounded
        }
    }
}

impl FromIterator<u8> for Widths {
    fn from_iter<I: IntoIterator<Item = u8>>(widths: I) -> Self {
        let mut counts = Vec::new();
        for width in widths.into_iter().map(usize::from) {
            counts.resize(counts.len().max(width + 1), 0);
            counts[width] += 1;
        }
        Self { counts }
    }
}
