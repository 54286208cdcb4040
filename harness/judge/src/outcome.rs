//! Carrying intervals of colour through blending, rounding and the resolve.

use cpuraster::{Blend, FrameFormat};
use texmath::formulas::color::{srgb_to_linear, srgba8_codes};
use texmath::glam::Vec4;
use texmath::lanes::Vector4;

use crate::interval::{Attribution, Interval};
use crate::margins::{FLOAT16_FLOOR, MAX_COMBINATIONS, NEGLIGIBLE, ROUNDING_STEPS};
use crate::{ErrorSource, Precision};

/// The largest number that a frame can hold.
const MAX_HALF: f32 = 65_504.0;

/// The values that one of a fragment's outputs may have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shaded {
    pub nominal: Vec4,
    pub range: Interval<f32>,
    pub attribution: Attribution<f32>,
}

/// The values that a pixel may take, given one choice of the primitives that are drawn there.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// The least [code](cpuraster::Frame::codes) of each channel.
    pub low: [u16; 4],
    /// The greatest code of each channel.
    pub high: [u16; 4],
    /// What sets this outcome apart from the pixel's others, if it has any.
    pub fork: ErrorSource,
    pub(crate) attribution: Attribution<f32>,
}

impl Outcome {
    /// Whether every one of `codes` is in range.
    pub fn admits(&self, codes: [u16; 4]) -> bool {
        self.distance(codes) == 0
    }

    /// How many steps `codes` lie outside the range, in their worst channel.
    pub fn distance(&self, codes: [u16; 4]) -> u16 {
        let outside = |i: usize| {
            self.low[i].saturating_sub(codes[i]).max(codes[i].saturating_sub(self.high[i]))
        };
        (0..4).map(outside).fold(0, u16::max)
    }

    /// How many steps its widest channel spans.
    pub(crate) fn distance_across(&self) -> u16 {
        (0..4).map(|channel| self.high[channel].saturating_sub(self.low[channel])).fold(0, u16::max)
    }

    /// The error source that does most to widen the range.
    pub fn widest_source(&self) -> ErrorSource {
        self.attribution.greatest()
    }

    /// A range that holds both.
    pub(crate) fn or(self, other: Self) -> Self {
        let low = [0, 1, 2, 3].map(|channel| self.low[channel].min(other.low[channel]));
        let high = [0, 1, 2, 3].map(|channel| self.high[channel].max(other.high[channel]));
        Self { low, high, attribution: Attribution::only(other.fork, 1.0), ..other }
    }
}

/// A GPU's colour target.
#[derive(Clone, Copy)]
pub(crate) struct ColorTarget<'a> {
    pub format: FrameFormat,
    pub precision: &'a Precision,
}

impl ColorTarget<'_> {
    pub fn clear(self, color: Vec4) -> Outcome {
        self.store(Interval::point(color.into()), Attribution::none())
    }

    /// The outcome of a pixel that is not followed.
    pub fn anything(self) -> Outcome {
        let all = Interval::around(Vector4::zero(), Vector4::splat(Vec4::splat(MAX_HALF)));
        self.store(all, Attribution::only(ErrorSource::Cap, 1.0))
    }

    /// What `backdrop` becomes when `fragment` is drawn on it.
    pub fn draw(
        self,
        backdrop: Outcome,
        &Shaded { range, mut attribution, .. }: &Shaded,
        blend: Blend,
    ) -> Outcome {
        // An unbounded or NaN end must saturate outward.
        let limit = Vector4::splat(Vec4::splat(MAX_HALF));
        let (low, high) = (range.low.max(-limit), range.high.min(limit));
        if blend == Blend::Replace {
            return self.store(Interval { low, high }, attribution);
        }
        let (below, mut blended) = (self.load(backdrop), Interval::empty());
        // With alpha from 0 to 1, the blend rises with both colours.
        let is_rising = low.w >= 0.0 && high.w <= 1.0;
        let ends = [(low, below.low), (high, below.high), (low, below.high), (high, below.low)];
        for alpha in [low.w, high.w] {
            for &(color, backdrop) in &ends[..if is_rising { 2 } else { 4 }] {
                blended = blended
                    .hull(Interval::point(self.format.over(color.xyz().extend(alpha), backdrop)));
            }
        }
        attribution.share_out(
            backdrop.attribution.total() * (1.0 - low.w.clamp(0.0, 1.0)),
            &backdrop.attribution,
        );
        self.store(blended, attribution)
    }

    /// The outcomes of a pixel, from those of each of its samples.
    pub fn resolve(self, samples: &[Vec<Outcome>]) -> Vec<Outcome> {
        if let Some(only) = self.resolve_unanimous(samples) {
            return vec![only];
        }
        let is_crowded = samples.iter().map(Vec::len).product::<usize>() > MAX_COMBINATIONS;
        let (mut sums, share) = (
            vec![(Interval::point(Vector4::zero()), Attribution::none())],
            1.0 / samples.len() as f32,
        );
        for outcomes in samples {
            let merged = outcomes.iter().copied().reduce(Outcome::or).filter(|_| is_crowded);
            let choices = if is_crowded { merged.as_slice() } else { outcomes };
            let add = |(sum, mut attribution): (Interval<f32>, Attribution<f32>),
                       choice: &Outcome| {
                let color = self.load(*choice);
                attribution.share_out(choice.attribution.total(), &choice.attribution);
                (
                    Interval {
                        low: sum.low + color.low * share,
                        high: sum.high + color.high * share,
                    },
                    attribution,
                )
            };
            sums = sums
                .iter()
                .flat_map(|&sum| choices.iter().map(move |choice| add(sum, choice)))
                .collect();
        }
        let fork = samples
            .iter()
            .find(|outcomes| outcomes.len() > 1)
            .map_or(ErrorSource::Edge, |outcomes| outcomes[0].fork);
        sums.into_iter()
            .map(|(sum, attribution)| Outcome { fork, ..self.store(sum, attribution) })
            .collect()
    }

    /// The same, sooner, for the usual pixel, whose samples all have one and the same outcome.
    fn resolve_unanimous(self, samples: &[Vec<Outcome>]) -> Option<Outcome> {
        let first @ Outcome { attribution, .. } = *samples[0].first()?;
        let agrees = |outcomes: &Vec<Outcome>| matches!(outcomes[..], [only] if (only.low, only.high) == (first.low, first.high));
        samples.iter().all(agrees).then(|| self.store(self.load(first), attribution))
    }

    /// The codes that a linear colour may be rounded to.
    fn store(self, color: Interval<f32>, mut attribution: Attribution<f32>) -> Outcome {
        attribution.add(ErrorSource::Rounding, NEGLIGIBLE);
        let (low, high) = match self.format {
            FrameFormat::Srgb8 => {
                let exact = |color: Vector4<f32>| srgba8_codes(color).to_array();
                // The casts round toward zero and saturate.
                let low =
                    exact(color.low).map(|code| 255 - (255.0 - code + self.precision.encode) as u8);
                (
                    low.map(u16::from),
                    exact(color.high).map(|code| u16::from((code + self.precision.encode) as u8)),
                )
            }
            FrameFormat::Float16 => {
                // Either neighbour of the value will do.
                let nearest =
                    |color: Vector4<f32>, by: f32| self.format.encode(Vec4::from(color) + by);
                (
                    nearest(color.low, -FLOAT16_FLOOR).map(|code| code - ROUNDING_STEPS),
                    nearest(color.high, FLOAT16_FLOOR).map(|code| code + ROUNDING_STEPS),
                )
            }
        };
        Outcome { low, high, fork: ErrorSource::Edge, attribution }
    }

    /// The linear colours that a stored pixel may be read as.
    fn load(self, Outcome { low, high, .. }: Outcome) -> Interval<f32> {
        let decode = |codes: [u16; 4], error: f32| {
            let [r, g, b, a] = codes.map(|code| self.format.number(code));
            let linear = |code: f32| srgb_to_linear((code + error) / 255.0);
            match self.format {
                FrameFormat::Srgb8 => Vector4::new(linear(r), linear(g), linear(b), a / 255.0),
                FrameFormat::Float16 => Vector4::new(r, g, b, a),
            }
        };
        Interval {
            low: decode(low, -self.precision.srgb_decode),
            high: decode(high, self.precision.srgb_decode),
        }
    }
}
