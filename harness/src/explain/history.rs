//! One pixel's history on both renderers.

use cpuraster::FrameFormat;
use cpuraster::replay::Outcome;
use gpurender::TracedFragment;
use texmath::glam::UVec2;

use super::divergence::Parting;
use super::mistake::Slip;
use super::primitive::{self, Primitive};
use super::stage::Stage;
use crate::probe::Profile;
use crate::render::{Cpu, Shot};
use crate::{Cause, Verdict};

/// One pixel's story. It displays as what `harness explain` prints.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub(super) scene: String,
    pub(super) size: UVec2,
    pub(super) pixel: UVec2,
    pub(super) format: FrameFormat,
    /// The CPU's and the judged frame's.
    pub(super) codes: [[u16; 4]; 2],
    pub(super) cause: Cause,
    pub(super) outcomes: Vec<Outcome>,
    pub(super) primitives: Vec<Primitive>,
    pub(super) is_traced: bool,
    pub(super) parting: Option<Parting>,
    /// The lines of WGSL that leave it open.
    pub(super) open_lines: Vec<String>,
    /// The usual slip that fits the frame, if that was given and fails.
    pub slip: Option<Slip>,
}

impl Cpu {
    /// The story of one `pixel` of a `verdict` that was reached on `shot` with `profile`.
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
        let codes = [&verdict.reference, &verdict.judged].map(|frame| frame.codes(pixel));
        let cause = verdict.causes[(pixel.y * shot.size().x + pixel.x) as usize];
        let (story, is_traced) = (self.story(shot, profile, pixel), traced.is_some());
        let primitives =
            primitive::pair(shot, &profile.precision, story.visits, traced.unwrap_or_default());
        let parting = is_traced.then(|| Parting::first(&primitives, cause)).flatten();
        Explanation {
            scene: shot.scene().name().to_owned(),
            size: shot.size(),
            pixel,
            format: verdict.judged.format(),
            codes,
            cause,
            outcomes: story.outcomes,
            primitives,
            is_traced,
            parting,
            open_lines: (verdict.unportable.iter().filter(|found| found.pixels.contains(&pixel)))
                .map(|found| format!("{}:{}: {}", found.path, found.line, found.hazard))
                .collect(),
            slip: None,
        }
    }
}

impl Explanation {
    /// Which pixel it is of.
    pub fn pixel(&self) -> UVec2 {
        self.pixel
    }

    /// What the verdict made of it.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The first stage at which the GPU leaves what is permitted, if it does and was traced.
    pub fn first_stage(&self) -> Option<&Stage> {
        self.parting.as_ref().map(|parting| &parting.stage)
    }

    /// That stage and what differs there, as a sentence.
    pub fn parting(&self) -> Option<String> {
        self.parting.as_ref().map(ToString::to_string)
    }
}
