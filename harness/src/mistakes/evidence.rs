//! A sample of a failed picture's pixels, and how far a frame is from it.

use cpuraster::Frame;
use texmath::formulas::color::srgb_to_linear;
use texmath::glam::UVec2;

use super::storage::{Srgb8Pixel, Storage, srgb8_at};
use crate::Verdict;

/// The failing pixels that are compared at most, and the others.
const MAX_PIXELS: usize = 1 << 13;
/// Beside a mistake of this many steps, two steps are the noise of any renderer.
const GROSS: u8 = 12;

struct Witness {
    pixel: UVec2,
    judged: Srgb8Pixel,
    /// The difference in 8-bit steps that does not count: rounding, or what the verdict has explained.
    slack: u8,
    /// How many pixels it stands for.
    weight: f64,
}

/// Its methods take 8-bit sRGB frames.
pub struct Evidence {
    witnesses: Vec<Witness>,
    /// The most that one pixel counts, so that a GPU's few flipped edges do not outweigh a faint mistake.
    cap: u8,
}

impl Evidence {
    pub fn of(verdict: &Verdict) -> Self {
        let [reference, picture] = [&verdict.reference, &verdict.judged].map(Frame::to_srgb8);
        // Each kind is sampled by itself, so that a mistake in a small texture is still seen.
        let sample = |fails: bool| {
            let all = picture.coordinates().zip(&verdict.causes);
            let kind = Vec::from_iter(all.filter(|it| it.1.fails() == fails).map(|it| it.0));
            let count = kind.len().min(MAX_PIXELS);
            let witness = |index: u64| {
                // The step is a prime, so the pixels are scattered and none comes twice.
                let pixel = kind[(index * 2_654_435_761 % kind.len() as u64) as usize];
                let judged = srgb8_at(&picture, pixel);
                let explained =
                    if fails { 0 } else { distance(srgb8_at(&reference, pixel), judged) };
                let weight = kind.len() as f64 / count as f64;
                Witness { pixel, judged, slack: explained.max(1), weight }
            };
            Vec::from_iter((0..count as u64).map(witness))
        };
        let [failing, others] = [true, false].map(sample);
        let off = |it: &Witness| distance(srgb8_at(&reference, it.pixel), it.judged);
        let mut distances = Vec::from_iter(failing.iter().map(off));
        distances.sort_unstable();
        let usual = distances.get(distances.len() * 3 / 4).copied().unwrap_or(0);
        let mut witnesses = Vec::from_iter(failing.into_iter().chain(others));
        if usual >= GROSS {
            witnesses.iter_mut().for_each(|it| it.slack = it.slack.max(2));
        }
        Self { witnesses, cap: usual.saturating_mul(4) }
    }

    /// The sum over the picture of each pixel's steps from `frame`, beyond its slack.
    pub fn difference(&self, frame: &Frame, storage: Storage) -> f64 {
        let each = self
            .witnesses
            .iter()
            .map(|it| self.excess(it, storage.stored(frame, it.pixel, it.judged)));
        each.sum()
    }

    /// The same between scattered pixels of the picture itself.
    pub fn contrast(&self) -> f64 {
        let others = self.witnesses.iter().cycle().skip(self.witnesses.len() / 2 + 1);
        self.witnesses.iter().zip(others).map(|(it, other)| self.excess(it, other.judged)).sum()
    }

    /// From −1 to 1: how well the change from `reference` to `frame` lines up with that to the picture.
    pub fn correlation(&self, reference: &Frame, frame: &Frame, storage: Storage) -> f64 {
        let (mut product, mut squares) = (0.0, [0.0; 2]);
        for &Witness { pixel, judged, weight, .. } in &self.witnesses {
            let [from, to] = [reference, frame].map(|it| storage.stored(it, pixel, judged));
            for channel in 0..3 {
                let [made, seen] =
                    [to, judged].map(|it| f64::from(it[channel]) - f64::from(from[channel]));
                product += weight * made * seen;
                squares = [squares[0] + weight * made * made, squares[1] + weight * seen * seen];
            }
        }
        product / (squares[0] * squares[1]).sqrt().max(1.0)
    }

    /// The picture's linear light over that of `reference`, where neither is clipped. NaN if there is none.
    pub fn gain(&self, reference: &Frame) -> f32 {
        let light = |code: u8| f64::from(srgb_to_linear(f32::from(code) / 255.0));
        let (mut seen, mut drawn) = (0.0, 0.0);
        for &Witness { pixel, judged, weight, .. } in &self.witnesses {
            let channels = judged.into_iter().zip(srgb8_at(reference, pixel)).take(3);
            for (its, cpus) in channels.filter(|&(its, cpus)| its.max(cpus) < u8::MAX) {
                seen += weight * light(its);
                drawn += weight * light(cpus);
            }
        }
        (seen / drawn) as f32
    }

    fn excess(&self, witness: &Witness, drawn: Srgb8Pixel) -> f64 {
        let steps = distance(drawn, witness.judged).saturating_sub(witness.slack);
        witness.weight * f64::from(steps.min(self.cap))
    }
}

fn distance(a: Srgb8Pixel, b: Srgb8Pixel) -> u8 {
    (0..4).map(|channel| a[channel].abs_diff(b[channel])).fold(0, u8::max)
}
