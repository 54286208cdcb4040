//! The order in which a frame is judged.

use std::collections::HashSet;

use cpuraster::wgsl::{Indeterminate, StageError};
use cpuraster::{Frame, Pass, Rasterizer};
use rayon::prelude::*;
use texmath::glam::{IVec4, UVec2};

use super::state::{Judge, pixels};
use crate::margins::{
    ACCEPTED_REACH, MEASURED_PIXELS, MEASURED_STEPS, MIN_MEASURED_PIXELS, NARROW_STEPS,
    ROUNDING_STEPS,
};
use crate::portability::{Portability, portability};
use crate::region::CELL;
use crate::scale::steps;
use crate::{Cause, ErrorSource, Precision, Replay, Unportable, Verdict, Widths};

/// Finds the cause of each pixel of `judged`, which a renderer with this `precision` drew of `pass`.
/// That renderer's target is taken to be of the frame's format.
///
/// It fails if the CPU cannot draw the pass or replay it. A loop that ends on the CPU, and not with
/// other rounding, is no error: its pixels are [unportable](Cause::Unportable).
pub fn judge(
    rasterizer: &mut Rasterizer,
    pass: &Pass,
    precision: &Precision,
    judged: Frame,
) -> Result<Verdict, StageError> {
    for shader in pass.draws.iter().filter_map(|draw| draw.program().wgsl()) {
        shader.compiled().check_replayable().map_err(StageError::Unrecordable)?;
    }
    let mut reference = judged.clone();
    rasterizer.try_render(pass, &mut reference).map_err(StageError::Runaway)?;
    let Portability { unportable, accepted, alternatives, max_steps } =
        portability(rasterizer, pass, &reference);
    let affordable_pixels =
        (MEASURED_STEPS / max_steps.max(1)).clamp(MIN_MEASURED_PIXELS, MEASURED_PIXELS);
    let replay = Replay { affordable_pixels, ..Replay::new(pass, precision, rasterizer.simd()) };

    let glance = |pixel| cause_at_a_glance(reference.codes(pixel), judged.codes(pixel));
    let causes: Vec<_> = pixels(judged.size()).map(glance).collect();
    let (is_fork, widths) = (vec![false; causes.len()], Widths::new([].into_iter()));
    let (worst, region, unchecked) = Default::default();
    let verdict = Verdict {
        reference,
        judged,
        causes,
        worst,
        region,
        unportable,
        accepted,
        unchecked,
        widths,
    };
    let mut judge = Judge { replay: &replay, verdict, is_fork, near_misses: HashSet::new() };
    match judge.run(&alternatives) {
        Err(StageError::Runaway(error)) => judge.blame_loop(error.path, error.line),
        other => other?,
    }
    Ok(judge.verdict)
}

impl Judge<'_> {
    fn run(&mut self, alternatives: &[Frame]) -> Result<(), StageError> {
        let reach = self.reach(alternatives);
        for line in self.verdict.accepted.clone() {
            let mut pixels = self.affected(&line);
            pixels.retain(|&at| self.change(&self.verdict.judged, at).cmple(reach).all());
            self.set_causes(&pixels, Cause::Accepted);
        }
        for line in self.verdict.unportable.clone() {
            self.set_causes(&self.affected(&line), Cause::Unportable);
        }
        self.judge_pixels()?;
        self.blame_misfits()?;
        if self.verdict.first_suspect().is_none() {
            self.judge_regions(alternatives)?;
        }
        Ok(())
    }

    /// The pixels of a `line`. If it is noisy, or spoils its neighbours' derivatives, also those that
    /// differ in the cells where it has any.
    fn affected(&self, line: &Unportable) -> Vec<UVec2> {
        let mut pixels = line.pixels.clone();
        if line.is_noise() || line.kind == Indeterminate::ZeroDirection {
            let cells: HashSet<_> = pixels.iter().map(|pixel| pixel / CELL).collect();
            let differing = self.with_cause(Cause::Unexplained).into_iter();
            pixels.extend(differing.filter(|pixel| cells.contains(&(pixel / CELL))));
        }
        pixels
    }

    /// How far the accepted lines may move each channel, by the frames that have other results there.
    fn reach(&self, alternatives: &[Frame]) -> IVec4 {
        let changes = alternatives
            .iter()
            .flat_map(|frame| frame.coordinates().map(|at| self.change(frame, at)));
        changes.fold(IVec4::ZERO, IVec4::max) * ACCEPTED_REACH + i32::from(NARROW_STEPS)
    }

    /// How many steps a `pixel` of `frame` is from the CPU's.
    fn change(&self, frame: &Frame, pixel: UVec2) -> IVec4 {
        let [cpu, other] =
            [&self.verdict.reference, frame].map(|it| steps(it.format(), it.codes(pixel)));
        (other - cpu).abs()
    }
}

fn cause_at_a_glance(cpu: [u16; 4], gpu: [u16; 4]) -> Cause {
    match (0..4).map(|channel| cpu[channel].abs_diff(gpu[channel])).fold(0, u16::max) {
        0 => Cause::Identical,
        steps if steps <= ROUNDING_STEPS => Cause::Allowed(ErrorSource::Rounding),
        _ => Cause::Unexplained,
    }
}
