//! What a report counts and measures of a verdict.

use std::ops::RangeInclusive;

use crate::render::metrics;
use crate::{Cause, Checked, Verdict};

/// The last distance of each bar of the error histogram, in steps.
const BAR_ENDS: [u16; 9] = [0, 1, 2, 4, 8, 16, 32, 64, u16::MAX];

#[derive(Clone, Debug)]
pub struct Figures {
    /// The pixels of each cause, by its [`place`].
    counts: Vec<usize>,
    /// The error histogram.
    pub errors: [ErrorBar; BAR_ENDS.len()],
    /// How far apart the frames are at most, in steps.
    pub largest: u16,
    pub psnr: f64,
    pub flip: Option<f64>,
    /// The median half-width of the permitted intervals, in steps.
    pub interval: Option<f32>,
    pub checked: Option<Checked>,
}

/// The pixels that are some steps from the CPU's, in their worst channel.
#[derive(Clone, Debug)]
pub struct ErrorBar {
    pub steps: RangeInclusive<u16>,
    pub pixels: usize,
    pub unexplained: usize,
}

impl Figures {
    pub fn of(verdict: &Verdict) -> Self {
        let Verdict { reference, judged, .. } = verdict;
        let mut counts = vec![0; Cause::all().count()];
        let mut errors = std::array::from_fn(|bar| {
            let first = BAR_ENDS[..bar].last().map_or(0, |end| end + 1);
            ErrorBar { steps: first..=BAR_ENDS[bar], pixels: 0, unexplained: 0 }
        });
        let mut largest = 0;
        let count = || {
            for (distance, &cause) in metrics::distances(reference, judged).zip(&verdict.causes) {
                let bar = &mut errors[BAR_ENDS.iter().take_while(|&&end| end < distance).count()];
                bar.pixels += 1;
                bar.unexplained += usize::from(cause == Cause::Unexplained);
                counts[place(cause)] += 1;
                largest = largest.max(distance);
            }
            metrics::psnr(reference, judged)
        };
        let (psnr, flip) = rayon::join(count, || metrics::mean_flip(reference, judged));
        let (interval, checked) = (verdict.widths.median(), verdict.widths.checked());
        Self { counts, errors, largest, psnr, flip, interval, checked }
    }

    pub fn count(&self, cause: Cause) -> usize {
        self.counts[place(cause)]
    }

    pub fn interval_text(&self) -> String {
        self.interval.map_or("-".into(), |steps| format!("±{steps}"))
    }

    /// The shares that were checked tightly, by region and not at all.
    pub fn checked_texts(&self) -> [String; 3] {
        self.checked.map_or(["-"; 3].map(String::from), |checked| checked.percentages())
    }

    /// The share that was checked at all.
    pub fn checked_text(&self) -> String {
        let Some(mut checked) = self.checked else { return "-".into() };
        checked.tightly = 1.0 - checked.not_at_all;
        let [share, ..] = checked.percentages();
        share
    }

    pub fn psnr_text(&self) -> String {
        if self.psnr.is_finite() { format!("{:.1}", self.psnr) } else { "∞".into() }
    }

    pub fn flip_text(&self) -> String {
        self.flip.map_or("-".into(), |mean| format!("{mean:.4}"))
    }
}

/// Where a cause is in [`Cause::all`].
pub fn place(cause: Cause) -> usize {
    Cause::all().take_while(|&each| each != cause).count()
}
