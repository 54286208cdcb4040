//! One pixel's history on both renderers.

use cpuraster::FrameFormat;
use gpurender::TracedFragment;
use harness_judge::{Outcome, RegionMiss};
use texmath::glam::UVec2;

use super::divergence::Divergence;
use super::mistake::LikelyMistake;
use super::primitive::{self, PrimitiveHistory};
use super::stage::PipelineStage;
use crate::probe::Profile;
use crate::render::{Cpu, Shot};
use crate::{Cause, Verdict};

/// One pixel's history. It displays as what `harness explain` prints.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub(super) scene: String,
    pub(super) size: UVec2,
    pub(super) pixel: UVec2,
    pub(super) format: FrameFormat,
    /// The pixel's stored values in the CPU's frame and in the judged one.
    pub(super) pixels: [[u16; 4]; 2],
    pub(super) cause: Cause,
    pub(super) outcomes: Vec<Outcome>,
    pub(super) primitives: Vec<PrimitiveHistory>,
    pub(super) is_traced: bool,
    /// Whether an adapter is known to have drawn the frame, traced or not.
    pub(crate) is_of_gpu: bool,
    pub(super) divergence: Option<Divergence>,
    /// The lines of WGSL whose indeterminate values reach the pixel.
    pub(super) indeterminate_lines: Vec<String>,
    /// The region that the pixel is unexplained as a part of.
    pub(super) region: Option<RegionMiss>,
    /// The likely mistake that fits a failing frame that was given as bytes or as an image.
    pub likely_mistake: Option<LikelyMistake>,
    /// Whether a likely mistake was looked for.
    pub(crate) is_searched: bool,
}

impl Cpu {
    /// The history of one `pixel` of a `verdict` that was reached on `shot` with `profile`.
    ///
    /// If a GPU drew the frame, `traced` is its [trace](gpurender::Renderer::trace) of that pixel.
    /// Without one, only the CPU's side is told. Panics outside the frame.
    pub fn explain(
        &self,
        shot: &Shot,
        profile: &Profile,
        verdict: &Verdict,
        pixel: UVec2,
        traced: Option<Vec<TracedFragment>>,
    ) -> Explanation {
        let pixels = [&verdict.reference, &verdict.judged].map(|frame| frame.codes(pixel));
        let cause = verdict.causes[(pixel.y * shot.size().x + pixel.x) as usize];
        let lines = verdict.unportable.iter().chain(&verdict.accepted);
        let lines = lines.filter(|found| found.pixels.contains(&pixel));
        let lines = lines.map(|found| format!("{}:{}: {}", found.path, found.line, found.kind));
        let mut indeterminate_lines: Vec<_> = lines.collect();
        let history = self.pixel_history(shot, profile, pixel).unwrap_or_else(|error| {
            indeterminate_lines.push(format!("{error}, with other rounding"));
            Default::default()
        });
        let is_of_gpu = traced.is_some();
        let is_traced = is_of_gpu && !history.outcomes.is_empty();
        let primitives = primitive::pair(
            shot,
            &profile.precision,
            history.events,
            traced.filter(|_| is_traced).unwrap_or_default(),
        );
        let divergence = is_traced.then(|| Divergence::first(&primitives, cause)).flatten();
        Explanation {
            scene: shot.scene().name().to_owned(),
            size: shot.size(),
            pixel,
            format: verdict.judged.format(),
            pixels,
            cause,
            outcomes: history.outcomes,
            primitives,
            is_traced,
            is_of_gpu,
            divergence,
            indeterminate_lines,
            region: verdict.region.filter(|region| region.area.contains(pixel)),
            likely_mistake: None,
            is_searched: false,
        }
    }
}

impl Explanation {
    /// The pixel's column and row.
    pub fn pixel(&self) -> UVec2 {
        self.pixel
    }

    /// The cause that the verdict gave the pixel.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The stage of the first divergence, if the GPU was traced and leaves the permitted range.
    pub fn first_stage(&self) -> Option<&PipelineStage> {
        self.divergence.as_ref().map(|divergence| &divergence.stage)
    }

    /// What the search for a likely mistake found, if there was one.
    pub(crate) fn search_result(&self) -> Option<String> {
        let nothing =
            "The usual mistakes were tried, such as a flip, a gamma or an offset, and none fits.";
        let found = self.likely_mistake.as_ref().map(ToString::to_string);
        found.or(self.is_searched.then(|| nothing.into()))
    }

    /// The first divergence as a sentence: its stage, and what differs there.
    pub fn first_divergence(&self) -> Option<String> {
        self.divergence.as_ref().map(ToString::to_string)
    }
}
