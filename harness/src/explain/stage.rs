//! The stages of the pipeline that a pixel history compares.

use std::borrow::Cow;
use std::fmt;

/// A stage at which two renderers may diverge. A fragment passes them in this order, except that
/// named values and samples come in the order of its shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PipelineStage {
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

impl fmt::Display for PipelineStage {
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
