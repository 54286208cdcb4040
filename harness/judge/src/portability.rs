//! Finding where a picture depends on a value that WGSL leaves indeterminate.
//!
//! The frame is drawn again with other results in the place of those. What that changes, it would
//! also change on some GPU; what it leaves alone, such as the unused side of a `select`, is harmless.

use std::collections::BTreeSet;
use std::fmt;
use std::slice::from_ref;

use cpuraster::wgsl::Indeterminate;
use cpuraster::wgsl::ir::Site;
use cpuraster::wgsl::substitution::{FileSite, OUT_OF_RANGE, Substitution, Survey};
use cpuraster::{Frame, Pass, Rasterizer};
use rayon::prelude::*;
use texmath::glam::UVec2;

use crate::margins::ROUNDING_STEPS;

/// What a comment says to accept the indeterminate values of its line, or of the next if it stands alone.
pub const ALLOW: &str = "allow(unportable)";

const SINES: [Indeterminate; 2] = [Indeterminate::SineHash, Indeterminate::MagnifiedSine];

/// A line that has an indeterminate value, and the pixels that depend on it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unportable {
    /// As the [`Source`](cpuraster::wgsl::Source) gave it.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// The line that makes the error which this one magnifies, if that is another.
    pub origin: Option<u32>,
    /// What happens there.
    pub kind: Indeterminate,
    /// Row by row, and never empty.
    pub pixels: Vec<UVec2>,
}

impl Unportable {
    pub(crate) fn new((path, site): FileSite, pixels: Vec<UVec2>) -> Self {
        let Site { line, kind, origin } = site;
        Self { path, line, origin: (origin != line).then_some(origin), kind, pixels }
    }

    /// One of its pixels.
    pub fn example(&self) -> UVec2 {
        self.pixels[self.pixels.len() / 2]
    }

    /// Whether the judge can tell what a GPU may draw in spite of it.
    pub(crate) fn can_be_accepted(&self) -> bool {
        !matches!(self.kind, Indeterminate::EndlessLoop | Indeterminate::NearDomain)
    }

    /// Whether a comment in a shader of `pass` accepts it.
    pub(crate) fn is_accepted(&self, pass: &Pass) -> bool {
        let files =
            pass.draws.iter().filter_map(|draw| Some(draw.program().wgsl()?.compiled().file()));
        let lines = || [self.line].into_iter().chain(self.origin);
        let mut own = files.filter(|file| file.path == self.path);
        self.can_be_accepted()
            && own.next().is_some_and(|file| lines().any(|line| is_allowed(file.text(), line)))
    }

    /// Whether it is random, so that a GPU may change pixels that three other results do not.
    pub(crate) fn is_noise(&self) -> bool {
        SINES.contains(&self.kind) || self.kind == Indeterminate::HugeAngle
    }
}

impl fmt::Display for Unportable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { path, line, origin, kind, pixels }, UVec2 { x, y }) = (self, self.example());
        write!(f, "{path}:{line}: {kind} ")?;
        origin.iter().try_for_each(|origin| write!(f, "from line {origin} "))?;
        match pixels.len() {
            1 => write!(f, "decides the pixel at ({x}, {y})")?,
            count => write!(f, "decides {count} pixels, such as ({x}, {y})")?,
        }
        write!(f, ". {}", kind.advice())
    }
}

fn is_allowed(text: &str, line: u32) -> bool {
    let code_before = |index| {
        let (code, comment) = text.lines().nth(index)?.split_once("//")?;
        comment.contains(ALLOW).then_some(code)
    };
    let above = (line as usize).checked_sub(2).and_then(code_before);
    code_before(line as usize - 1).is_some() || above.is_some_and(|code| code.trim().is_empty())
}

/// What the WGSL shaders of a pass leave open.
#[derive(Default)]
pub struct Portability {
    /// In order.
    pub unportable: Vec<Unportable>,
    pub accepted: Vec<Unportable>,
    /// Frames with other results in place of the accepted values.
    pub alternatives: Vec<Frame>,
    /// The most steps that a vertex or a pixel took.
    pub max_steps: usize,
}

/// Draws `pass` into `frame` with a `substitution`, and returns what that notes.
fn render(
    rasterizer: &mut Rasterizer,
    pass: &Pass,
    substitution: Substitution,
    frame: &mut Frame,
) -> Survey {
    let shaders =
        pass.draws.iter().map(|draw| Some(draw.program().wgsl()?.with_substitution(&substitution)));
    let shaders: Vec<_> = shaders.collect();
    let draws = pass.draws.iter().zip(&shaders).map(|(&draw, shader)| match shader {
        Some(shader) => draw.with_shader(shader),
        None => draw,
    });
    // A result that keeps a loop from ending leaves nothing drawn.
    if rasterizer.try_render(&Pass { draws: draws.collect(), ..*pass }, frame).is_err() {
        frame.bytes_mut().fill(0);
    }
    drop(shaders);
    substitution.into_survey()
}

/// `reference` is the frame that `pass` gives.
pub fn portability(rasterizer: &mut Rasterizer, pass: &Pass, reference: &Frame) -> Portability {
    if pass.draws.iter().all(|draw| draw.program().wgsl().is_none()) {
        return Portability::default();
    }
    let mut draw = |at: &[FileSite], other| {
        let mut frame = reference.clone();
        let survey = render(rasterizer, pass, Substitution::new(at, other), &mut frame);
        (frame, survey)
    };
    let Survey { mut reached, max_steps } = draw(&[], 0).1;
    let mut frames = |at: &[FileSite]| [0, 1, 2].map(|other| draw(at, other).0);

    // Numbers go out of range at many lines, and seldom to any effect.
    let is_out_of_range = |(_, site): &FileSite| OUT_OF_RANGE.contains(&site.kind);
    let common: Vec<_> = reached.iter().filter(|it| is_out_of_range(it)).cloned().collect();
    if common.len() > 1 && changed(&frames(&common), [reference; 3]).is_empty() {
        reached.retain(|site| !is_out_of_range(site));
    }

    let (mut found, mut open) = (Portability { max_steps, ..Portability::default() }, Vec::new());
    for (site, pixels) in merged(deciding(reached, reference, &mut frames)) {
        let line = Unportable::new(
            site.clone(),
            Vec::from_iter(pixels.iter().map(|&[y, x]| UVec2::new(x, y))),
        );
        if line.is_accepted(pass) {
            open.push(site);
            found.accepted.push(line);
        } else {
            found.unportable.push(line);
        }
    }
    found.alternatives.extend((!open.is_empty()).then(|| frames(&open)).into_iter().flatten());
    found
}

/// Rows and columns.
type Pixels = BTreeSet<[u32; 2]>;

/// Those of the `reached` sites that decide some pixels, with the pixels. `frames` draws with other results at some sites.
fn deciding(
    reached: BTreeSet<FileSite>,
    reference: &Frame,
    frames: &mut dyn FnMut(&[FileSite]) -> [Frame; 3],
) -> Vec<(FileSite, Pixels)> {
    let (causes, nans): (Vec<_>, Vec<_>) =
        reached.into_iter().partition(|(_, site)| site.kind != Indeterminate::NotANumber);
    let mut found = Vec::<(FileSite, Pixels)>::new();

    // Indeterminate values can hide each other, as two factors do that are both taken as 0. So they are also
    // tried together, and each answers for what changes when it is left out.
    let together = (causes.len() > 1).then(|| frames(&causes));
    let alone: Vec<_> =
        causes.iter().map(|place| changed(&frames(from_ref(place)), [reference; 3])).collect();
    let mut hidden = together.as_ref().map_or(BTreeSet::new(), |all| changed(all, [reference; 3]));
    hidden.retain(|pixel| !alone.iter().any(|own| own.contains(pixel)));
    for (place, mut pixels) in causes.iter().zip(alone) {
        if let Some(all) = together.as_ref().filter(|_| !hidden.is_empty()) {
            let others: Vec<_> = causes.iter().filter(|other| *other != place).cloned().collect();
            pixels.extend(&changed(&frames(&others), all.each_ref()) & &hidden);
        }
        found.push((place.clone(), pixels));
    }
    // A NaN in the output is news only where no other line accounts for it.
    for place in &nans {
        let mut pixels = changed(&frames(from_ref(place)), [reference; 3]);
        pixels.retain(|pixel| !found.iter().any(|(_, blamed)| blamed.contains(pixel)));
        found.push((place.clone(), pixels));
    }
    found.retain(|(_, pixels)| !pixels.is_empty());
    found
}

/// A line may magnify many sines, some by more than others. The one with the most pixels stands for all.
fn merged(found: Vec<(FileSite, Pixels)>) -> Vec<(FileSite, Pixels)> {
    let lines = found.chunk_by(|((path, a), _), ((other, b), _)| {
        (path, a.line) == (other, b.line) && SINES.contains(&a.kind) && SINES.contains(&b.kind)
    });
    let each = lines.filter_map(|sites| {
        let (site, _) = sites.iter().max_by_key(|(_, pixels)| pixels.len())?;
        Some((site.clone(), sites.iter().flat_map(|(_, pixels)| pixels).copied().collect()))
    });
    each.collect()
}

/// The pixels in which some of the `frames` is over a step from what it was `before`.
fn changed(frames: &[Frame; 3], before: [&Frame; 3]) -> Pixels {
    let differs = |&[y, x]: &[u32; 2]| {
        let codes = |frame: &Frame| frame.codes(UVec2::new(x, y));
        let mut pairs = frames
            .iter()
            .zip(before)
            .flat_map(|(now, before)| codes(now).into_iter().zip(codes(before)));
        pairs.any(|(a, b)| a.abs_diff(b) > ROUNDING_STEPS)
    };
    let size = frames[0].size();
    let pixels = (0..size.y).into_par_iter().flat_map_iter(|y| (0..size.x).map(move |x| [y, x]));
    pixels.filter(differs).collect::<Vec<_>>().into_iter().collect()
}
