//! What was found at each pixel.

use std::fmt;

use cpuraster::Frame;
use texmath::glam::UVec2;

use crate::portability::ALLOW;
use crate::{ErrorSource, RegionMiss, Unchecked, Unportable, Widths};

/// Why a pixel of the judged frame is what it is. `docs/verdict.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// It equals the CPU's.
    Identical,
    /// It differs, by no more than this error source allows.
    Allowed(ErrorSource),
    /// It depends on an indeterminate value, at a line that a comment accepts. It is judged by region.
    Accepted,
    /// It depends on a value that WGSL leaves indeterminate, whatever this GPU made of that.
    Unportable,
    /// No correct GPU with this profile would draw it.
    Unexplained,
}

impl Cause {
    /// Every cause, from the most innocent.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Identical].into_iter().chain(ErrorSource::ALL.map(Self::Allowed)).chain([
            Self::Accepted,
            Self::Unportable,
            Self::Unexplained,
        ])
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
            Self::Allowed(ErrorSource::Cap) => "Too uncertain to follow, so it may be any colour",
            Self::Accepted => "It depends on an indeterminate value that a comment accepts",
            Self::Unportable => "It depends on an indeterminate value in WGSL",
            Self::Unexplained => "No correct GPU with this profile draws it",
        }
    }

    /// Its name in tables and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Identical => "identical",
            Self::Allowed(source) => source.name(),
            Self::Accepted => "accepted",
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
    /// A region whose pixels are unexplained together, though none is alone.
    pub region: Option<RegionMiss>,
    /// The lines of WGSL whose indeterminate values decide some pixels.
    pub unportable: Vec<Unportable>,
    /// Those of such lines that a comment accepts, which are not among the others.
    pub accepted: Vec<Unportable>,
    /// An area that keeps the frame from being judged.
    pub unchecked: Option<Unchecked>,
    /// How tight the permitted intervals were.
    pub widths: Widths,
}

impl Verdict {
    /// Whether every pixel is explained and portable, and no unchecked area differs visibly.
    pub fn passes(&self) -> bool {
        self.first_suspect().is_none() && self.unchecked.is_none()
    }

    /// The failing pixel to look at first, if there is any.
    pub fn first_suspect(&self) -> Option<UVec2> {
        let unexplained = self.worst.map(|miss| miss.pixel).or(self.region.map(|it| it.example));
        self.unportable.first().map(Unportable::example).or(unexplained)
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
            if self.unportable.iter().any(Unportable::can_be_accepted) {
                write!(f, "\nTo accept such a line, end it with `// {ALLOW}`")?;
            }
            if self.worst.is_none() {
                return Ok(());
            }
            writeln!(f)?;
        }
        let Some(Miss { pixel: pixel @ UVec2 { x, y }, range, .. }) = self.worst else {
            return match (&self.region, &self.unchecked) {
                (Some(region), _) => {
                    write!(f, "{} pixels unexplained: {region}", self.count(Cause::Unexplained))
                }
                (_, Some(unchecked)) => write!(f, "it cannot be judged: {unchecked}"),
                _ => f.write_str("every pixel is explained"),
            };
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
