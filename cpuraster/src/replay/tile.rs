//! Replaying the wanted pixels of one tile: quickly where that settles them, and else thoroughly.

use texmath::glam::UVec2;

use super::coverage::Candidate;
use super::history::Histories;
use super::nearby::Nearby;
use super::outcome::Output;
use super::shading::{self, Ask};
use super::tape::Effort;
use super::wanted::Wanted;
use super::{Outcome, Replay, Want};

/// How many pixels are replayed together. Their fragments stay in the second-level cache.
const STRIP: usize = 1024;
/// How many misfits are tried thoroughly at a time. Once one of those fails again, so does the frame,
/// and the tile's other misfits keep their quick outcomes.
const RETRIES: usize = 16;

pub struct Tile<'a> {
    pub replay: &'a Replay<'a>,
    /// The frame's.
    pub size: UVec2,
    pub origin: UVec2,
    /// Those that touch it, in draw order.
    pub primitives: &'a [&'a Nearby],
}

/// Takes the outcomes of the pixel at some index.
type Visit<'a> = dyn FnMut(usize, &[Outcome]) + 'a;

impl<'a> Tile<'a> {
    /// Calls `visit` for each of its `pixels`, which come row by row, and again for any that is retried.
    pub fn replay(
        &self,
        pixels: &[UVec2],
        output: Output,
        want: &dyn Fn(UVec2) -> Want,
        visit: &mut Visit,
    ) {
        // Returns the chosen pixels that do not fit.
        let mut run = |chosen: &[usize], effort| {
            let (places, mut misfits) =
                (Vec::from_iter(chosen.iter().map(|&index| pixels[index])), Vec::new());
            self.outcomes(&places, output, effort, &mut |index, outcomes| {
                if let Want::Fit(codes) = want(places[index])
                    && !outcomes.iter().any(|outcome| outcome.admits(codes))
                {
                    misfits.push(chosen[index]);
                }
                visit(chosen[index], outcomes);
            });
            misfits
        };
        let (whole, fitted): (Vec<_>, Vec<_>) =
            (0..pixels.len()).partition(|&index| want(pixels[index]) == Want::Outcomes);
        run(&whole, Effort::Thorough);
        let misfits: Vec<_> =
            fitted.chunks(STRIP).flat_map(|strip| run(strip, Effort::Quick)).collect();
        for retries in misfits.chunks(RETRIES) {
            if !run(retries, Effort::Thorough).is_empty() {
                return;
            }
        }
    }

    /// The possible fragments at some pixels, with what their shaders may discard or do to depth.
    pub fn candidates(&self, pixels: &[UVec2], effort: Effort) -> Vec<Candidate<'a>> {
        let (draws, wanted) =
            (&self.replay.pass.draws, Wanted::in_one_tile(self.size, self.origin, pixels));
        let mut candidates = Vec::with_capacity(2 * pixels.len());
        for primitive in self.primitives {
            primitive.candidates(self.origin, &wanted).for_each(|found| candidates.push(found));
        }
        let tests_late =
            |index: &usize| draws[candidates[*index].primitive.draw].needs.tests_late();
        let late: Vec<_> = (0..candidates.len()).filter(tests_late).collect();
        for (index, tests) in
            late.iter().zip(shading::shade(self.replay, &candidates, &late, Ask::Tests, effort))
        {
            candidates[*index].apply(tests.range);
        }
        candidates
    }

    fn outcomes(&self, pixels: &[UVec2], output: Output, effort: Effort, visit: &mut Visit) {
        if pixels.is_empty() {
            return;
        }
        let (replay, pass, candidates) =
            (self.replay, self.replay.pass, self.candidates(pixels, effort));
        let histories = Histories::new(pass, &candidates, pixels);
        let visible = histories.visible();
        let colors = shading::shade(replay, &candidates, &visible, Ask::Color, effort);
        let mut places = vec![0; candidates.len()];
        visible.iter().enumerate().for_each(|(place, &candidate)| places[candidate] = place);
        let draw = |backdrop, candidate: usize| {
            let blend = pass.draws[candidates[candidate].primitive.draw].state.blend;
            output.draw(backdrop, &colors[places[candidate]], blend)
        };
        histories.outcomes(output.clear(pass.clear_color), draw, |index, samples| match samples {
            [only] => visit(index, only),
            several => visit(index, &output.resolve(several)),
        });
    }
}
