//! Finding where a picture depends on a result that WGSL leaves open.
//!
//! The frame is drawn again with other results in the place of those. What that changes, it would
//! also change on some GPU; what it leaves alone, such as the unused side of a `select`, is harmless.

use std::collections::BTreeSet;
use std::fmt;
use std::slice::from_ref;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use texmath::glam::UVec2;
use texmath::lanes::Lanes;

use super::File;
use super::op::{Op, Site};
use super::registers::{Registers, is_set};
use super::schedule::{Code, Instruction};
use crate::{Frame, Pass, Rasterizer};

macro_rules! hazards {
    ($($Hazard:ident: $text:literal,)*) => {
        /// A result that WGSL leaves open.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Hazard {
            $(#[doc = $text] $Hazard,)*
        }

        impl Hazard {
            pub(super) const ALL: &[Self] = &[$(Self::$Hazard),*];
        }

        impl fmt::Display for Hazard {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$Hazard => $text,)* })
            }
        }
    };
}

hazards! {
    Power: "`pow` of a negative number, or of 0 to a power that is not above 0",
    Root: "the square root of a negative number",
    Logarithm: "the logarithm of a number that is not above 0",
    OutsideDomain: "an inverse trigonometric or hyperbolic function outside its domain",
    NormalizeOfZero: "`normalize` of a zero vector",
    Atan2OfZero: "`atan2(0, 0)`",
    HugeAngle: "the sine or cosine of a huge angle",
    SineHash: "a hash that magnifies the error of `sin` or `cos`",
    DivisionByZero: "a division by zero",
    Overflow: "an overflow",
    ReversedClamp: "`clamp` with its low bound above its high one",
    EqualEdges: "`smoothstep` with equal edges",
    IndexOutOfBounds: "an index out of bounds",
    TexelOutOfBounds: "a texel or a mip level out of bounds",
    Divergence: "a derivative or `textureSample` in a branch that only some pixels of a quad take",
    EitherVertex: "`@interpolate(flat, either)` of a value that differs between vertices",
    EndlessLoop: "a loop that other rounding keeps from ending",
    NotANumber: "a NaN in the output",
}

/// A line whose result is open, and the pixels that depend on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unportable {
    /// As the [`Source`](super::Source) gave it.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// What happens there.
    pub hazard: Hazard,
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
        let Self { path, line, hazard, pixels } = self;
        let UVec2 { x, y } = self.example();
        match pixels.len() {
            1 => write!(f, "{path}:{line}: {hazard} decides the pixel at ({x}, {y})"),
            count => {
                write!(f, "{path}:{line}: {hazard} decides {count} pixels, such as ({x}, {y})")
            }
        }
    }
}

/// A site, with the path of its file.
type Place = (String, Site);

/// One drawing of the frame.
pub(super) struct Experiment {
    /// Which of the three other results is tried.
    other: usize,
    /// Where. With none, it only notes the places that are reached.
    at: Vec<Place>,
    reached: Mutex<BTreeSet<Place>>,
}

impl Experiment {
    fn render(&self, rasterizer: &mut Rasterizer, pass: &Pass, frame: &mut Frame) {
        let stop = Arc::default();
        let shaders = pass
            .draws
            .iter()
            .map(|draw| Some(draw.program.interpreter()?.in_experiment(self, &stop)));
        let shaders: Vec<_> = shaders.collect();
        let draws = pass.draws.iter().zip(&shaders).map(|(&draw, shader)| match shader {
            Some(shader) => draw.with_shader(shader),
            None => draw,
        });
        rasterizer.render(&Pass { draws: draws.collect(), ..*pass }, frame);
    }

    #[inline(always)]
    pub fn watch<F: Lanes>(
        &self,
        file: &File,
        code: &Code,
        instruction: &Instruction,
        registers: &mut Registers,
    ) {
        let Op::Open(site) = instruction.op else { return };
        F::vectorize(
            #[inline(always)]
            || match &self.at[..] {
                _ if !registers.any::<F>(instruction.sources[1]) => {}
                [] => self.note(file, site),
                places
                    if places
                        .iter()
                        .any(|(path, wanted)| *wanted == site && *path == file.path) =>
                {
                    registers.each::<F>(
                        instruction.target,
                        #[inline(always)]
                        |registers, lane| {
                            substitute::<F>(code, instruction, registers, lane, self.other)
                        },
                    )
                }
                _ => {}
            },
        );
    }

    #[inline(never)]
    fn note(&self, file: &File, site: Site) {
        self.reached
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert((file.path.clone(), site));
    }
}

/// Gives the open lanes of one vector of an [`Op::Open`] one of its three other results.
#[inline(always)]
fn substitute<F: Lanes>(
    code: &Code,
    instruction: &Instruction,
    registers: &mut Registers,
    lane: usize,
    other: usize,
) {
    let ([value, is_open, _], other) = (instruction.sources, code.operands(instruction)[2 + other]);
    let is_open = is_set::<F>(registers.get(is_open, lane));
    let result = F::select(is_open, registers.get(other, lane), registers.get(value, lane));
    registers.set(instruction.target, lane, result);
}

/// The lines of the WGSL shaders of `pass` that are not portable, in order. `reference` is the frame
/// that `pass` gives.
pub fn unportable(rasterizer: &mut Rasterizer, pass: &Pass, reference: &Frame) -> Vec<Unportable> {
    if pass.draws.iter().all(|draw| draw.program.interpreter().is_none()) {
        return Vec::new();
    }
    let mut draw = |at: &[Place], other| {
        let (experiment, mut frame) =
            (Experiment { other, at: at.to_vec(), reached: Mutex::default() }, reference.clone());
        experiment.render(rasterizer, pass, &mut frame);
        (frame, experiment.reached.into_inner().unwrap_or_else(PoisonError::into_inner))
    };
    let (causes, nans): (Vec<_>, Vec<_>) =
        draw(&[], 0).1.into_iter().partition(|(_, site)| site.hazard() != Hazard::NotANumber);
    let mut frames = |at: &[Place]| [0, 1, 2].map(|other| draw(at, other).0);
    let (mut found, mut blamed) = (Vec::new(), BTreeSet::<[u32; 2]>::new());
    let mut blame =
        |(path, site): &Place, pixels: BTreeSet<[u32; 2]>, blamed: &mut BTreeSet<[u32; 2]>| {
            blamed.extend(&pixels);
            let (path, line, hazard) = (path.clone(), site.line(), site.hazard());
            let pixels: Vec<_> = pixels.into_iter().map(|[y, x]| UVec2::new(x, y)).collect();
            found.extend((!pixels.is_empty()).then_some(Unportable { path, line, hazard, pixels }));
        };

    // Open results can hide each other, as two factors do that are both taken as 0. So they are also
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

/// The row and the column of each pixel in which some of the `frames` is over a code from what it was `before`.
fn changed(frames: &[Frame; 3], before: [&Frame; 3]) -> BTreeSet<[u32; 2]> {
    let differs = |&[y, x]: &[u32; 2]| {
        let codes = |frame: &Frame| frame.codes(UVec2::new(x, y));
        let mut pairs = frames
            .iter()
            .zip(before)
            .flat_map(|(now, before)| codes(now).into_iter().zip(codes(before)));
        pairs.any(|(a, b)| a.abs_diff(b) > 1)
    };
    let size = frames[0].size();
    let pixels = (0..size.y).into_par_iter().flat_map_iter(|y| (0..size.x).map(move |x| [y, x]));
    pixels.filter(differs).collect::<Vec<_>>().into_iter().collect()
}
