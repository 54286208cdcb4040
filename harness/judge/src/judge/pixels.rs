//! Judging each pixel alone.

use std::collections::HashSet;

use cpuraster::wgsl::StageError;
use cpuraster::{Frame, FrameFormat};
use rayon::prelude::*;
use texmath::glam::{IVec4, UVec2};

use super::state::{Judge, pixels};
use crate::margins::{NARROW_STEPS, NEAR_MISS_PARTS, VISIBLE_STEPS};
use crate::scale::steps;
use crate::widths::Width;
use crate::{Cause, ErrorSource, Miss, Outcome, Verdict, Want, Widths};

impl Judge<'_> {
    /// Holds each pixel that differs to its own outcomes, and measures how wide those are.
    pub fn judge_pixels(&mut self) -> Result<(), StageError> {
        let Verdict { reference, judged, .. } = &self.verdict;
        let clear = reference.format().encode(self.replay.pass.clear_color);
        let is_drawn = |pixel| reference.codes(pixel) != clear;
        let drawn = pixels(reference.size()).filter(|&pixel| is_drawn(pixel)).count();
        let is_measured = |pixel| {
            Widths::includes(self.index(pixel) as u32, self.replay.affordable_pixels, drawn)
                && is_drawn(pixel)
        };
        let differs = |pixel| self.cause(pixel) == Cause::Unexplained;
        let want = |pixel| match (is_measured(pixel), differs(pixel)) {
            (true, differs) => Want::Measure(differs.then(|| judged.codes(pixel))),
            (false, true) => Want::Fit(judged.codes(pixel)),
            (false, false) => Want::Nothing,
        };
        let replayed = self.replay.pixels(reference, &want, &|pixel, outcomes| {
            let (cpu, gpu) = (reference.codes(pixel), judged.codes(pixel));
            let width = || match self.cause(pixel) {
                Cause::Accepted => Width::anything(false),
                Cause::Unportable => Width::anything(true),
                _ => Width::of(reference, pixel, outcomes),
            };
            (
                differs(pixel).then(|| explain(judged.format(), pixel, cpu, gpu, outcomes)),
                is_measured(pixel).then(width),
            )
        })?;
        let mut widths = Vec::new();
        for (pixel, (explained, width)) in replayed {
            widths.extend(width);
            explained.into_iter().for_each(|explained| self.record(pixel, explained));
        }
        self.verdict.widths = Widths::new(widths.into_iter());
        Ok(())
    }

    /// Judges some `misfits` again, which must be few enough to [get every trial](crate::Replay::retried_pixels).
    pub fn retry(&mut self, misfits: &[UVec2]) -> Result<(), StageError> {
        let (Verdict { reference, judged, .. }, wanted) =
            (&self.verdict, HashSet::<_>::from_iter(misfits));
        let want =
            |at| if wanted.contains(&at) { Want::Fit(judged.codes(at)) } else { Want::Nothing };
        let replayed = self.replay.pixels(reference, &want, &|at, outcomes| {
            explain(judged.format(), at, reference.codes(at), judged.codes(at), outcomes)
        })?;
        replayed.for_each(|(pixel, explained)| self.record(pixel, explained));
        Ok(())
    }

    fn record(&mut self, pixel: UVec2, explained: Result<(ErrorSource, bool), Miss>) {
        let (index, Verdict { causes, worst, judged, .. }) = (self.index(pixel), &mut self.verdict);
        match explained {
            Ok((source, is_fork)) => {
                (causes[index], self.is_fork[index]) = (Cause::Allowed(source), is_fork)
            }
            Err(miss) => {
                *worst = worst.filter(|it| it.distance > miss.distance).or(Some(miss));
                if is_near_miss(judged, miss) {
                    self.near_misses.insert(pixel);
                }
            }
        }
    }
}

/// The source of error that a pixel is put down to, and whether that is a fork.
fn explain(
    format: FrameFormat,
    pixel: UVec2,
    cpu: [u16; 4],
    gpu: [u16; 4],
    outcomes: &[Outcome],
) -> Result<(ErrorSource, bool), Miss> {
    let fitting = || outcomes.iter().filter(|outcome| outcome.admits(gpu));
    if let Some(shared) = fitting().find(|outcome| outcomes.len() == 1 || outcome.admits(cpu)) {
        // No single trial may have met what a hash has done: only a joint one, or replay's own rounding.
        let is_far =
            (steps(format, cpu) - steps(format, gpu)).abs().max_element() > NARROW_STEPS.into();
        let source = match shared.widest_source() {
            ErrorSource::Rounding if is_far => ErrorSource::Math,
            source => source,
        };
        return Ok((source, false));
    }
    fitting().next().map(|other| (other.fork, true)).ok_or_else(|| {
        let miss =
            |it: &Outcome| Miss { pixel, range: [it.low, it.high], distance: it.distance(gpu) };
        outcomes.iter().map(miss).min_by_key(|miss| miss.distance).expect("a pixel has an outcome")
    })
}

fn is_near_miss(judged: &Frame, Miss { pixel, range, .. }: Miss) -> bool {
    let [low, high, found] =
        [range[0], range[1], judged.codes(pixel)].map(|it| steps(judged.format(), it));
    let (width, outside) = (high - low, (low - found).max(found - high));
    let is_near =
        width.cmpgt(IVec4::splat(VISIBLE_STEPS.into())) & (outside * NEAR_MISS_PARTS).cmple(width);
    (is_near | outside.cmple(IVec4::ZERO)).all() && outside.max_element() > 0
}
