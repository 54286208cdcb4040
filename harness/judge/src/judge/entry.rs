//! The order in which a frame is judged.

use std::collections::HashSet;

use cpuraster::wgsl::StageError;
use cpuraster::{Frame, Pass, Rasterizer};
use rayon::prelude::*;

use super::state::{Judge, pixels};
use crate::margins::{MEASURED_PIXELS, MEASURED_STEPS, MIN_MEASURED_PIXELS, ROUNDING_STEPS};
use crate::portability::{Portability, portability};
use crate::region::CELL;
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
        let Verdict { accepted, unportable, .. } = &self.verdict;
        for (lines, cause) in
            [(accepted.clone(), Cause::Accepted), (unportable.clone(), Cause::Unportable)]
        {
            lines.iter().for_each(|line| self.set_causes(&line.pixels, cause));
            lines.iter().filter(|line| line.is_noise()).for_each(|line| self.spread(line, cause));
        }
        self.judge_pixels()?;
        self.blame_misfits()?;
        if self.verdict.first_suspect().is_none() {
            self.judge_regions(alternatives)?;
        }
        Ok(())
    }

    /// Gives the `cause` of a noisy `line` to the pixels that differ in the cells where it has any.
    fn spread(&mut self, line: &Unportable, cause: Cause) {
        let cells: HashSet<_> = line.pixels.iter().map(|pixel| pixel / CELL).collect();
        let mut differing = self.with_cause(Cause::Unexplained);
        differing.retain(|pixel| cells.contains(&(pixel / CELL)));
        self.set_causes(&differing, cause);
    }
}

fn cause_at_a_glance(cpu: [u16; 4], gpu: [u16; 4]) -> Cause {
    match (0..4).map(|channel| cpu[channel].abs_diff(gpu[channel])).fold(0, u16::max) {
        0 => Cause::Identical,
        steps if steps <= ROUNDING_STEPS => Cause::Allowed(ErrorSource::Rounding),
        _ => Cause::Unexplained,
    }
}
