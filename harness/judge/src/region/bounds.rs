//! What the simulated GPUs say of one region.

use super::simulate::Simulated;
use super::sums::{Observed, SIGN, Sums};
use crate::margins::{
    BEYOND_COVERAGE, BEYOND_DEVIATIONS, BEYOND_SHADING, COHERENT_DEVIATIONS, COHERENT_RANGE,
    RARE_EVENT, SIMULATED_GPUS, STRAY_PIXELS,
};
use crate::raster::scheme::Scheme;

/// How correct GPUs would differ from the CPU's frame in a region.
pub struct Bounds {
    pub gpus: Simulated,
    /// The frames with other results in place of the indeterminate values that are accepted.
    pub alternatives: Vec<Sums>,
}

impl Bounds {
    /// The least and the greatest change of a `feature` that a correct GPU would make.
    pub fn permitted(&self, observed: &Observed, feature: usize) -> [f32; 2] {
        let ([low, high], [below, above]) =
            (ends(self.gpus.as_flattened(), feature), ends(&self.alternatives, feature));
        let (low, high) = (low + below, high + above);
        let slack = STRAY_PIXELS * observed.typical(feature) + observed.slack[feature];
        let square = observed.shading.square[feature];
        if square <= observed.coverage.square[feature] {
            let margin = BEYOND_COVERAGE * (high - low) + self.chance(feature) + slack;
            return [low - margin, high + margin];
        }
        // The CPU is one more draw. If it is far from the others' mean, a GPU may be further, on either side.
        let mean = self.mean(|gpu| gpu.change[feature]);
        let furthest = (high - mean).max(mean - low) * (1.0 + BEYOND_SHADING);
        // A GPU that shares most of the CPU's noise has only the chance of the pixels where it does not.
        let own = (square / self.independent_variance(feature)).min(1.0).sqrt();
        let reach = furthest + own * self.chance(feature) + slack;
        [mean - reach, mean + reach]
    }

    /// Whether the frame has met an event that is too rare for so few GPUs, such as a large star.
    pub fn is_rare(&self, observed: &Observed, feature: usize) -> bool {
        observed.shading.square[feature] > RARE_EVENT * self.independent_variance(feature)
    }

    /// Whether each GPU moves the region as a whole, and so shows none of the patterns that another may have.
    pub fn is_coherent(&self) -> bool {
        let [low, high] = ends(self.gpus.as_flattened(), SIGN);
        high - low > COHERENT_RANGE * self.independent_variance(SIGN).sqrt()
    }

    /// How far the chance of shading may take a sum, from GPUs that rasterize alike.
    fn chance(&self, feature: usize) -> f32 {
        let (first, second) = self.gpus.split_at(Scheme::COUNT);
        let pairs =
            first.iter().zip(second).map(|(a, b)| a[0].change[feature] - b[0].change[feature]);
        let deviation = (pairs.map(|it| it * it).sum::<f32>() / SIMULATED_GPUS as f32).sqrt();
        let coherent = (deviation - self.independent_variance(feature).sqrt()).max(0.0);
        BEYOND_DEVIATIONS * deviation + COHERENT_DEVIATIONS * coherent
    }

    /// The variance that a GPU's sum would have if its pixels were independent.
    fn independent_variance(&self, feature: usize) -> f32 {
        self.mean(|gpu| gpu.square[feature])
    }

    fn mean(&self, of: impl Fn(&Sums) -> f32) -> f32 {
        let all = self.gpus.as_flattened();
        all.iter().map(of).sum::<f32>() / all.len() as f32
    }
}

/// The least and the greatest change. The CPU is a correct GPU too, and has none.
fn ends(all: &[Sums], feature: usize) -> [f32; 2] {
    [f32::min, f32::max].map(|end| all.iter().map(|it| it.change[feature]).fold(0.0, end))
}
