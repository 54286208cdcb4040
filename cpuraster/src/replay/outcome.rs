//! Carrying intervals of colour through blending and rounding.

use texmath::formulas::color::{linear_to_srgb, srgb_to_linear};
use texmath::glam::Vec4;
use texmath::lanes::Vector4;

use super::shading::Shaded;
use super::spread::{Blame, Interval};
use super::{Freedom, Precision};
use crate::Blend;
use crate::pipeline::over;

/// A spread of colour that moves no code by more than a tenth, even where sRGB is steepest.
const NEGLIGIBLE: f32 = 0.1 / (12.92 * 255.0);

/// The values that a pixel may take, given one choice of the triangles that are drawn there.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// The least code of each channel.
    pub low: [u8; 4],
    /// The greatest code of each channel.
    pub high: [u8; 4],
    /// What sets this outcome apart from the pixel's others, if it has any: an edge, or depth.
    pub fork: Freedom,
    pub(super) blame: Blame<f32>,
}

impl Outcome {
    /// Whether every channel of `pixel` is in range.
    pub fn admits(&self, pixel: [u8; 4]) -> bool {
        (0..4).all(|channel| (self.low[channel]..=self.high[channel]).contains(&pixel[channel]))
    }

    /// The freedom that does most to widen the range.
    pub fn widest_freedom(&self) -> Freedom {
        self.blame.greatest()
    }

    pub(super) fn cleared(color: Vec4, precision: &Precision) -> Self {
        Self::stored(
            Interval::point(color.into()),
            Blame::only(Freedom::Rounding, NEGLIGIBLE),
            precision,
        )
    }

    /// This outcome after `fragment` is drawn on it.
    pub(super) fn under(self, fragment: &Shaded, blend: Blend, precision: &Precision) -> Self {
        // An unbounded or NaN end must saturate outward.
        let ones = Vector4::splat(Vec4::ONE);
        let (low, high) = (fragment.color.low.saturate(), fragment.color.high.min(ones).saturate());
        let mut blame = fragment.blame;
        blame.0[Freedom::Rounding as usize] += NEGLIGIBLE;
        if blend == Blend::Replace {
            return Self::stored(Interval { low, high }, blame, precision);
        }

        let darkest = decode(self.low, -precision.srgb_decode);
        let lightest = decode(self.high, precision.srgb_decode);
        let with_alpha = |alpha: f32| Interval {
            low: over(low.xyz().extend(alpha), darkest),
            high: over(high.xyz().extend(alpha), lightest),
        };
        blame.share_out(self.blame.0.iter().sum::<f32>() * (1.0 - low.w), &self.blame);
        Self::stored(with_alpha(low.w).hull(with_alpha(high.w)), blame, precision)
    }

    /// A range that holds both.
    pub(super) fn or(self, other: Self) -> Self {
        let low = [0, 1, 2, 3].map(|channel| self.low[channel].min(other.low[channel]));
        let high = [0, 1, 2, 3].map(|channel| self.high[channel].max(other.high[channel]));
        Self { low, high, blame: Blame::only(Freedom::Edge, 1.0), ..other }
    }

    fn stored(color: Interval<f32>, blame: Blame<f32>, precision: &Precision) -> Self {
        // The casts round toward zero and saturate.
        let low = encode(color.low).map(|code| 255 - (255.0 - code + precision.encode) as u8);
        let high = encode(color.high).map(|code| (code + precision.encode) as u8);
        Self { low, high, fork: Freedom::Edge, blame }
    }
}

/// The unrounded codes of a linear colour.
fn encode(color: Vector4<f32>) -> [f32; 4] {
    [linear_to_srgb(color.x), linear_to_srgb(color.y), linear_to_srgb(color.z), color.w]
        .map(|value| value * 255.0)
}

/// The linear colour of a pixel, read with an `error` in codes.
fn decode([r, g, b, a]: [u8; 4], error: f32) -> Vector4<f32> {
    let linear = |code: u8| srgb_to_linear((f32::from(code) + error) / 255.0);
    Vector4::new(linear(r), linear(g), linear(b), f32::from(a) / 255.0)
}
