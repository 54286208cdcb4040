//! Why a pixel is what it is: its story on the CPU beside the GPU, and where the two part.
//!
//! ```
//! let explanation = harness::Check::new("checker").size(320, 180).explain(160, 150)?;
//! assert_eq!(explanation.first_stage(), None, "{explanation}");
//! # Ok::<(), harness::Error>(())
//! ```

mod parting;
mod picture;
mod primitive;
mod rows;
mod slip;
mod text;

use std::borrow::Cow;
use std::fmt;

use cpuraster::FrameFormat;
use cpuraster::replay::Outcome;
use gpurender::TracedFragment;
use texmath::glam::UVec2;

use self::parting::Parting;
pub use self::picture::{Quantity, StagePicture};
use self::primitive::Primitive;
pub use self::slip::Slip;
use crate::{Cause, Cpu, Profile, Shot, Verdict};

/// A stage at which two renderers may part. A fragment passes them in this order, except that
/// named values and samples come in the order of its shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Where primitives land: the vertex stage, clipping, culling and coverage.
    Geometry,
    /// The interpolated depth.
    Depth,
    /// A value that the shader names, such as `uv` or `normal`.
    Named(Cow<'static, str>),
    /// Where a texture is sampled.
    Coordinates,
    /// How that changes from pixel to pixel.
    Derivatives,
    /// The mip level that is read.
    Level,
    /// What the sampler returns for those: the texture's data and format, addressing and filtering.
    Texels,
    /// The colour that the fragment stage returns.
    Color,
    /// Whether the shader keeps the fragment.
    Discard,
    /// Whether it passes the depth test.
    DepthTest,
    /// Blending, the resolve and the frame's encoding.
    Output,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Geometry => "geometry",
            Self::Depth => "depth",
            Self::Named(name) => name,
            Self::Coordinates => "coordinates",
            Self::Derivatives => "derivatives",
            Self::Level => "level",
            Self::Texels => "texels",
            Self::Color => "colour",
            Self::Discard => "discard",
            Self::DepthTest => "depth test",
            Self::Output => "output",
        })
    }
}

/// One pixel's story. It displays as what `harness explain` prints.
#[derive(Clone, Debug)]
pub struct Explanation {
    scene: String,
    size: UVec2,
    pixel: UVec2,
    format: FrameFormat,
    /// The CPU's and the judged frame's.
    codes: [[u16; 4]; 2],
    cause: Cause,
    outcomes: Vec<Outcome>,
    primitives: Vec<Primitive>,
    is_traced: bool,
    parting: Option<Parting>,
    /// The lines of WGSL that leave it open.
    open_lines: Vec<String>,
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
