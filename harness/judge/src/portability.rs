//! Finding where a picture depends on a value that WGSL leaves indeterminate.
//!
//! The frame is drawn again with other results in the place of those. What that changes, it would
//! also change on some GPU; what it leaves alone, such as the unused side of a `select`, is harmless.

use std::collections::BTreeSet;
use std::fmt;
use std::slice::from_ref;

use cpuraster::wgsl::Indeterminate;
use cpuraster::wgsl::substitution::{FileSite, Substitution};
use cpuraster::{Frame, Pass, Rasterizer};
use rayon::prelude::*;
use texmath::glam::UVec2;

use crate::margins::ROUNDING_STEPS;

/// A line that has an indeterminate value, and the pixels that depend on it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unportable {
    /// As the [`Source`](cpuraster::wgsl::Source) gave it.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// What happens there.
    pub kind: Indeterminate,
    /// Row by row, and never empty.
    pub pixels: Vec<UVec2>,
}

impl Unportable {
    /// One of its pixels.
    pub fn example(&self) -> UVec2 {
        self.pixels[self.pixels.len() / 2]
    }
}

impl fmt::Display for Unportable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, line, kind, pixels } = self;
        let UVec2 { x, y } = self.example();
        match pixels.len() {
            1 => write!(f, "{path}:{line}: {kind} decides the pixel at ({x}, {y})"),
            count => {
                write!(f, "{path}:{line}: {kind} decides {count} pixels, such as ({x}, {y})")
            }
        }
    }
}

/// Draws `pass` into `frame` with a `substitution`, and returns the locations that it notes.
fn render(
    rasterizer: &mut Rasterizer,
    pass: &Pass,
    substitution: Substitution,
    frame: &mut Frame,
) -> BTreeSet<FileSite> {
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
    substitution.into_reached()
}

/// The lines of the WGSL shaders of `pass` that are not portable, in order. `reference` is the frame
/// that `pass` gives.
pub fn unportable(rasterizer: &mut Rasterizer, pass: &Pass, reference: &Frame) -> Vec<Unportable> {
    if pass.draws.iter().all(|draw| draw.program().wgsl().is_none()) {
        return Vec::new();
    }
    let mut draw = |at: &[FileSite], other| {
        let mut frame = reference.clone();
        let reached = render(rasterizer, pass, Substitution::new(at, other), &mut frame);
        (frame, reached)
    };
    let (causes, nans): (Vec<_>, Vec<_>) =
        draw(&[], 0).1.into_iter().partition(|(_, site)| site.kind() != Indeterminate::NotANumber);
    let mut frames = |at: &[FileSite]| [0, 1, 2].map(|other| draw(at, other).0);
    let (mut found, mut blamed) = (Vec::new(), BTreeSet::<[u32; 2]>::new());
    let mut blame =
        |(path, site): &FileSite, pixels: BTreeSet<[u32; 2]>, blamed: &mut BTreeSet<[u32; 2]>| {
            blamed.extend(&pixels);
            let (path, line, kind) = (path.clone(), site.line(), site.kind());
            let pixels: Vec<_> = pixels.into_iter().map(|[y, x]| UVec2::new(x, y)).collect();
            found.extend((!pixels.is_empty()).then_some(Unportable { path, line, kind, pixels }));
        };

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
        blame(place, pixels, &mut blamed);
    }
    // A NaN in the output is news only where no other line accounts for it.
    for place in &nans {
        let pixels = &changed(&frames(from_ref(place)), [reference; 3]) - &blamed;
        blame(place, pixels, &mut blamed);
    }
    found
}

/// The row and the column of each pixel in which some of the `frames` is over a step from what it was `before`.
fn changed(frames: &[Frame; 3], before: [&Frame; 3]) -> BTreeSet<[u32; 2]> {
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
