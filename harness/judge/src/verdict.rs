//! What was found at each pixel.

use std::fmt;

use cpuraster::Frame;
use texmath::glam::UVec2;

use crate::{ErrorSource, Tightness, Unportable, Widths};

/// Why a pixel of the judged frame is what it is. `docs/verdict.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// It equals the CPU's.
    Identical,
    /// It differs, by no more than this error source allows.
    Allowed(ErrorSource),
    /// It depends on a value that WGSL leaves indeterminate, whatever this GPU made of that.
    Unportable,
    /// No correct GPU with this profile would draw it.
    Unexplained,
}

impl Cause {
    /// Every cause, from the most innocent.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Identical]
            .into_iter()
            .chain(ErrorSource::ALL.map(Self::Allowed))
            .chain([Self::Unportable, Self::Unexplained])
    }

    /// Whether a pixel with it fails the scene.
    pub fn fails(self) -> bool {
        matches!(self, Self::Unportable | Self::Unexplained)
    }

    /// What it means, in a few words.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Identical => "Equal to the CPU’s",
            Self::Allowed(ErrorSource::Rounding) => "Rounded to a neighbouring step",
            Self::Allowed(ErrorSource::Edge) => "Vertices snap, and edges move with them",
            Self::Allowed(ErrorSource::Depth) => "Two surfaces at nearly one depth",
            Self::Allowed(ErrorSource::Texel) => "The sampler’s sub-texel bits and arithmetic",
            Self::Allowed(ErrorSource::Lod) => {
                "The level of detail, and coarse or fine derivatives"
            }
            Self::Allowed(ErrorSource::Math) => "The accuracy of built-in functions",
            Self::Allowed(ErrorSource::Anisotropy) => {
                "Anisotropic filtering, whose bounds are empirical"
            }
            Self::Allowed(ErrorSource::Line) => {
                "Which pixels a line takes, whose bounds are empirical"
            }
            Self::Unportable => "It depends on an indeterminate value in WGSL",
            Self::Unexplained => "No correct GPU with this profile draws it",
        }
    }

    /// Its name in tables and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Identical => "identical",
            Self::Allowed(ErrorSource::Rounding) => "rounding",
            Self::Allowed(ErrorSource::Edge) => "edge",
            Self::Allowed(ErrorSource::Depth) => "depth",
            Self::Allowed(ErrorSource::Texel) => "texel",
            Self::Allowed(ErrorSource::Lod) => "lod",
            Self::Allowed(ErrorSource::Math) => "math",
            Self::Allowed(ErrorSource::Anisotropy) => "anisotropy",
            Self::Allowed(ErrorSource::Line) => "line",
            Self::Unportable => "unportable",
            Self::Unexplained => "unexplained",
        }
    }
}

/// An unexplained pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Miss {
    /// Where it is.
    pub pixel: UVec2,
    /// The least and the greatest [codes](Frame::codes) of the permitted range that is nearest.
    pub range: [[u16; 4]; 2],
    /// How many steps it lies outside that range, in its worst channel.
    pub distance: u16,
}

/// The judgement of one frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The CPU's frame.
    pub reference: Frame,
    /// The frame that was judged.
    pub judged: Frame,
    /// The cause of each pixel, row by row.
    pub causes: Vec<Cause>,
    /// The unexplained pixel that is furthest out of range, if there is any.
    pub worst: Option<Miss>,
    /// The lines of WGSL whose indeterminate values decide some pixels.
    pub unportable: Vec<Unportable>,
    /// How tight the permitted intervals were.
    pub widths: Widths,
}

impl Verdict {
    /// Whether every pixel is explained and portable, by intervals that a wrong frame would not fit.
    pub fn passes(&self) -> bool {
        self.explains_all() && self.widths.tightness() != Tightness::Unbounded
    }

    /// Whether every pixel is explained and portable, however wide the intervals.
    pub fn explains_all(&self) -> bool {
        self.worst.is_none() && self.unportable.is_empty()
    }

    /// The failing pixel to look at first, if there is any.
    pub fn first_suspect(&self) -> Option<UVec2> {
        self.unportable.first().map(Unportable::example).or(self.worst.map(|miss| miss.pixel))
    }

    /// How many pixels have this cause.
    pub fn count(&self, cause: Cause) -> usize {
        self.causes.iter().filter(|&&each| each == cause).count()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.unportable.is_empty() {
            f.write_str("it is not portable. WGSL leaves these values indeterminate:")?;
            self.unportable.iter().try_for_each(|line| write!(f, "\n  {line}"))?;
            if self.worst.is_none() {
                return Ok(());
            }
            writeln!(f)?;
        }
        let Some(Miss { pixel: pixel @ UVec2 { x, y }, range, .. }) = self.worst else {
            return f.write_str(match self.widths.tightness() {
                Tightness::Unbounded => {
                    "the permitted intervals are so wide that a wrong frame would fit"
                }
                _ => "every pixel is explained",
            });
        };
        let numbers = |codes: [u16; 4]| {
            let [r, g, b, a] = codes.map(|code| self.judged.format().number(code));
            format!("[{r}, {g}, {b}, {a}]")
        };
        let (count, [low, high]) = (self.count(Cause::Unexplained), range.map(numbers));
        let [judged, cpu] =
            [&self.judged, &self.reference].map(|frame| numbers(frame.codes(pixel)));
        write!(
            f,
            "{count} of {} pixels unexplained. The worst, at ({x}, {y}), is {judged}; \
             the CPU drew {cpu}, and the nearest permitted range is {low} to {high}",
            self.causes.len()
        )
    }
}
