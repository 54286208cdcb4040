//! An area that differs visibly from the CPU's, where no check has a hold.

use std::fmt;

use texmath::glam::UVec2;

use crate::ErrorSource;
use crate::blame::Blame;
use crate::region::{Area, Difference};

/// An area that differs visibly from the CPU's, as it might on a correct GPU too. The frame is then
/// neither right nor wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unchecked {
    /// Where it is.
    pub area: Area,
    /// One of its pixels that differ.
    pub example: UVec2,
    /// What leaves that pixel free.
    pub reason: Reason,
    /// The draws that may show there, by their index in the pass.
    pub draws: Vec<usize>,
}

/// What leaves an area free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Surfaces are at nearly one depth.
    DepthFight,
    /// The vertex stage's rounding moves primitives by whole pixels.
    LooseVertices,
    /// Texture coordinates are too large for `f32` to place a sample.
    HugeCoordinates,
    /// This error source has a large effect on the colour.
    Magnified(ErrorSource),
}

impl Unchecked {
    pub(crate) fn new(area: Area, why: Difference, blame: &Blame) -> Self {
        use Difference::{Accepted, Color, Fork};
        let reason = match why {
            _ if blame.is_capped => Reason::LooseVertices,
            Color(ErrorSource::Depth) | Fork(ErrorSource::Depth) => Reason::DepthFight,
            Color(ErrorSource::Cap) => Reason::HugeCoordinates,
            Fork(ErrorSource::Edge) => Reason::LooseVertices,
            Color(source) | Fork(source) => Reason::Magnified(source),
            Accepted { .. } => Reason::Magnified(ErrorSource::Math),
        };
        let mut draws: Vec<_> = blame.fragments.iter().map(|&(draw, _)| draw).collect();
        draws.dedup();
        Self { area, example: blame.pixel, reason, draws }
    }

    /// What leaves it free and what to do, with each draw called by its `name`.
    pub fn describe(&self, name: impl Fn(usize) -> String) -> String {
        let names = Vec::from_iter(self.draws.iter().map(|&draw| name(draw))).join(" and ");
        let why = match self.reason {
            Reason::DepthFight => format!(
                "the surfaces of {names} fight over depth. Move them apart, or move the near plane out"
            ),
            Reason::LooseVertices => format!(
                "rounding in the vertex stage may move {names} by whole pixels, and there is a cap on \
                 following that. Keep positions nearer to the origin"
            ),
            Reason::HugeCoordinates => format!(
                "the texture coordinates of {names} are too large for `f32`, and past the cap on the search for \
                 texels. Keep them nearer to 0"
            ),
            Reason::Magnified(source) => format!(
                "the colour of {names} depends strongly on `{}`. `harness explain` shows the value that does",
                source.name()
            ),
        };
        let (area, UVec2 { x, y }) = (self.area, self.example);
        format!(
            "{area} differs visibly from the CPU's, and so might a correct GPU's. At ({x}, {y}), {why}"
        )
    }
}

impl fmt::Display for Unchecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(|draw| format!("draw {draw}")))
    }
}
