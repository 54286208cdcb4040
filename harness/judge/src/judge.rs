//! The verdict on one frame.

use std::collections::BTreeMap;

use cpuraster::wgsl::ir::Site;
use cpuraster::wgsl::substitution::FileSite;
use cpuraster::wgsl::{Indeterminate, StageError};
use cpuraster::{Frame, Pass, Rasterizer};
use rayon::prelude::*;
use texmath::glam::UVec2;

use crate::blame::{Blame, Tag};
use crate::margins::{
    BLAMED_MISFITS, MEASURED_PIXELS, MEASURED_STEPS, MIN_MEASURED_PIXELS, RARE_OUTCOMES,
    ROUNDING_STEPS,
};
use crate::portability::{Portability, portability};
use crate::region::{Difference, Regions};
use crate::widths::Width;
use crate::{
    Cause, ErrorSource, Miss, Outcome, Precision, Replay, Unchecked, Unportable, Verdict, Want,
    Widths,
};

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
    let mut judge = Judge { replay: &replay, verdict, is_fork };
    match judge.run(&alternatives) {
        Err(StageError::Runaway(error)) => judge.blame_loop(error.path, error.line),
        other => other?,
    }
    Ok(judge.verdict)
}

/// A verdict on its way.
struct Judge<'a> {
    replay: &'a Replay<'a>,
    verdict: Verdict,
    /// For each pixel, whether its cause is a [fork](Difference::Fork).
    is_fork: Vec<bool>,
}

impl Judge<'_> {
    fn run(&mut self, alternatives: &[Frame]) -> Result<(), StageError> {
        for line in self.verdict.accepted.clone().iter().filter(|line| !line.is_replayed()) {
            self.set_causes(&line.pixels, Cause::Accepted);
        }
        for line in &self.verdict.unportable.clone() {
            self.set_causes(&line.pixels, Cause::Unportable);
        }
        self.judge_pixels()?;
        self.blame_misfits()?;
        if self.verdict.first_suspect().is_none() {
            self.judge_regions(alternatives)?;
        }
        Ok(())
    }

    fn index(&self, pixel: UVec2) -> usize {
        (pixel.y * self.verdict.judged.size().x + pixel.x) as usize
    }

    fn cause(&self, pixel: UVec2) -> Cause {
        self.verdict.causes[self.index(pixel)]
    }

    fn set_causes(&mut self, pixels: &[UVec2], cause: Cause) {
        for &pixel in pixels {
            let index = self.index(pixel);
            self.verdict.causes[index] = cause;
        }
    }

    fn why(&self, pixel: UVec2) -> Option<Difference> {
        match self.cause(pixel) {
            Cause::Identical | Cause::Allowed(ErrorSource::Rounding) => None,
            Cause::Allowed(source) if self.is_fork[self.index(pixel)] => {
                Some(Difference::Fork(source))
            }
            Cause::Allowed(source) => Some(Difference::Color(source)),
            _ => Some(Difference::Accepted),
        }
    }

    /// Holds each pixel that differs to its own outcomes, and measures how wide those are.
    fn judge_pixels(&mut self) -> Result<(), StageError> {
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
                differs(pixel).then(|| explain(pixel, cpu, gpu, outcomes)),
                is_measured(pixel).then(width),
            )
        })?;
        let mut widths = Vec::new();
        for (pixel, (explained, width)) in replayed {
            widths.extend(width);
            let (index, Verdict { causes, worst, .. }) = (self.index(pixel), &mut self.verdict);
            match explained {
                Some(Ok((source, is_fork))) => {
                    (causes[index], self.is_fork[index]) = (Cause::Allowed(source), is_fork)
                }
                Some(Err(miss)) => {
                    *worst = worst.filter(|it| it.distance > miss.distance).or(Some(miss))
                }
                None => {}
            }
        }
        self.verdict.widths = Widths::new(widths.into_iter());
        Ok(())
    }

    /// Holds the pixels that may be far from the CPU's to their regions' sums.
    fn judge_regions(&mut self, alternatives: &[Frame]) -> Result<(), StageError> {
        let (replay, Verdict { reference, judged, .. }) = (self.replay, &self.verdict);
        let why = &|pixel| self.why(pixel);
        let found = Regions { replay, reference, judged, why, alternatives }.check()?;
        if let Some(miss) = found.miss {
            let differing: Vec<_> = miss.area.pixels().filter(|&at| why(at).is_some()).collect();
            self.set_causes(&differing, Cause::Unexplained);
            self.verdict.region = Some(miss);
            return Ok(());
        }

        let examples: Vec<_> = found.free.iter().map(|&(_, example)| example).collect();
        let mut magnified = BTreeMap::<_, Vec<_>>::new();
        for blame in replay.blame(reference.size(), &examples)? {
            let why = self.why(blame.pixel).expect("an example differs");
            let (area, _) =
                *found.free.iter().find(|it| it.1 == blame.pixel).expect("it was asked for");
            let magnifier = |tag: Tag| {
                let (line, kind) = (tag.magnifier?, Indeterminate::MagnifiedRounding);
                Some(Site { line, kind, origin: tag.origin? })
            };
            match self.site(&blame, magnifier).filter(|_| why.is_shading()) {
                Some(site) => magnified
                    .entry(site)
                    .or_default()
                    .extend(area.pixels().filter(|&at| self.why(at).is_some())),
                None => {
                    _ = self
                        .verdict
                        .unchecked
                        .get_or_insert_with(|| Unchecked::new(area, why, &blame))
                }
            }
        }
        magnified.into_iter().for_each(|(site, pixels)| self.add_line(site, pixels));
        Ok(())
    }

    /// Looks for what no trial has: a rare outcome of chaos, or an argument that has left its domain.
    fn blame_misfits(&mut self) -> Result<(), StageError> {
        let (replay, size) = (self.replay, self.verdict.judged.size());
        let Some(Miss { pixel, .. }) = self.verdict.worst else { return Ok(()) };
        let worst = replay.blame(size, &[pixel])?.remove(0);
        let is_chaotic = |blame: &Blame| blame.fragments.iter().any(|(_, tag)| tag.is_chaotic);
        let near_domain = |tag: Tag| {
            tag.near_domain.map(|line| Site { line, kind: Indeterminate::NearDomain, origin: line })
        };
        let site = self.site(&worst, near_domain);
        if !is_chaotic(&worst) && site.is_none() {
            return Ok(());
        }
        let misfits = self.with_cause(Cause::Unexplained);
        let rare =
            (RARE_OUTCOMES * size.element_product() as f32).min(replay.retried_pixels() as f32);
        if misfits.len() as f32 <= rare.ceil()
            && replay.blame(size, &misfits)?.iter().all(is_chaotic)
        {
            self.verdict.worst = None;
            self.set_causes(&misfits, Cause::Allowed(ErrorSource::Math));
        } else if let Some(site) = site {
            let stride = misfits.len().div_ceil(replay.retried_pixels().min(BLAMED_MISFITS));
            let tried =
                replay.blame(size, &Vec::from_iter(misfits.iter().copied().step_by(stride)))?;
            if tried.iter().all(|blame| self.site(blame, near_domain).is_some()) {
                self.verdict.worst = None;
                self.add_line(site, misfits);
            }
        }
        Ok(())
    }

    fn blame_loop(&mut self, path: String, line: u32) {
        let mut pixels = self.with_cause(Cause::Unexplained);
        if pixels.is_empty() {
            pixels.extend(self.verdict.judged.coordinates());
        }
        self.verdict.worst = None;
        self.add_line(
            (path, Site { line, kind: Indeterminate::EndlessLoop, origin: line }),
            pixels,
        );
    }

    fn with_cause(&self, cause: Cause) -> Vec<UVec2> {
        self.verdict.judged.coordinates().filter(|&pixel| self.cause(pixel) == cause).collect()
    }

    /// The first site that `find` makes of the tag of a WGSL shader's output.
    fn site(&self, blame: &Blame, find: impl Fn(Tag) -> Option<Site>) -> Option<FileSite> {
        blame.fragments.iter().find_map(|&(draw, tag)| {
            let shader = self.replay.pass.draws[draw].program().wgsl()?;
            Some((shader.compiled().file().path.clone(), find(tag)?))
        })
    }

    fn add_line(&mut self, site: FileSite, mut pixels: Vec<UVec2>) {
        pixels.sort_unstable_by_key(|pixel| (pixel.y, pixel.x));
        pixels.dedup();
        let line = Unportable::new(site, pixels);
        if !line.is_accepted(self.replay.pass) {
            self.set_causes(&line.pixels, Cause::Unportable);
            self.verdict.unportable.push(line);
        } else if self
            .verdict
            .accepted
            .iter()
            .all(|known| (&known.path, known.line) != (&line.path, line.line))
        {
            self.verdict.accepted.push(line);
        }
    }
}

/// Row by row.
fn pixels(size: UVec2) -> impl IndexedParallelIterator<Item = UVec2> {
    (0..size.element_product()).into_par_iter().map(move |at| UVec2::new(at % size.x, at / size.x))
}

fn cause_at_a_glance(cpu: [u16; 4], gpu: [u16; 4]) -> Cause {
    match (0..4).map(|channel| cpu[channel].abs_diff(gpu[channel])).fold(0, u16::max) {
        0 => Cause::Identical,
        steps if steps <= ROUNDING_STEPS => Cause::Allowed(ErrorSource::Rounding),
        _ => Cause::Unexplained,
    }
}

/// The source of error that a pixel is put down to, and whether that is a [fork](Difference::Fork).
fn explain(
    pixel: UVec2,
    cpu: [u16; 4],
    gpu: [u16; 4],
    outcomes: &[Outcome],
) -> Result<(ErrorSource, bool), Miss> {
    let fitting = || outcomes.iter().filter(|outcome| outcome.admits(gpu));
    if let Some(shared) = fitting().find(|outcome| outcomes.len() == 1 || outcome.admits(cpu)) {
        // Replay interpolates with other rounding than the rasterizer, which a hash makes into another value.
        let is_hashed = shared.distance(cpu) > ROUNDING_STEPS;
        let source = if is_hashed { ErrorSource::Math } else { shared.widest_source() };
        return Ok((source, false));
    }
    fitting().next().map(|other| (other.fork, true)).ok_or_else(|| {
        let miss =
            |it: &Outcome| Miss { pixel, range: [it.low, it.high], distance: it.distance(gpu) };
        outcomes.iter().map(miss).min_by_key(|miss| miss.distance).expect("a pixel has an outcome")
    })
}
