//! The verdict on one frame.

use cpuraster::wgsl::{Indeterminate, StageError};
use cpuraster::{Frame, Pass, Rasterizer};
use rayon::prelude::*;
use texmath::glam::UVec2;

use crate::margins::ROUNDING_STEPS;
use crate::portability::unportable;
use crate::{
    Cause, ErrorSource, Miss, Outcome, Precision, Replay, Unportable, Verdict, Want, Widths,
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
    let (mut reference, size) = (judged.clone(), judged.size());
    rasterizer.try_render(pass, &mut reference).map_err(StageError::Runaway)?;
    let index = |pixel: UVec2| pixel.y * size.x + pixel.x;
    let pixels =
        (0..size.element_product()).into_par_iter().map(|at| UVec2::new(at % size.x, at / size.x));
    let mut causes: Vec<_> =
        pixels.map(|at| cause_at_a_glance(reference.codes(at), judged.codes(at))).collect();
    let mut unportable = unportable(rasterizer, pass, &reference);
    for &pixel in unportable.iter().flat_map(|line| &line.pixels) {
        causes[index(pixel) as usize] = Cause::Unportable;
    }

    let at_a_glance = causes.clone();
    let differs = |pixel| at_a_glance[index(pixel) as usize] == Cause::Unexplained;
    let is_measured = |pixel| Widths::includes(index(pixel), size);
    let want = |pixel| match (is_measured(pixel), differs(pixel)) {
        (true, differs) => Want::Measure(differs.then(|| judged.codes(pixel))),
        (false, true) => Want::Fit(judged.codes(pixel)),
        (false, false) => Want::Nothing,
    };
    let replay = Replay::new(pass, precision, rasterizer.simd());
    let replayed = replay.pixels(&reference, &want, &|pixel, outcomes| {
        let (cpu, gpu) = (reference.codes(pixel), judged.codes(pixel));
        (
            differs(pixel).then(|| explain(pixel, cpu, gpu, outcomes)),
            is_measured(pixel).then(|| Widths::at(&reference, pixel, outcomes)).flatten(),
        )
    });
    let (mut worst, mut widths) = (None::<Miss>, Vec::new());
    match replayed {
        Ok(replayed) => replayed.for_each(|(pixel, (cause, width))| {
            widths.extend(width);
            match cause {
                Some(Ok(source)) => causes[index(pixel) as usize] = Cause::Allowed(source),
                Some(Err(miss)) => {
                    worst = worst.filter(|it| it.distance > miss.distance).or(Some(miss))
                }
                None => {}
            }
        }),
        Err(StageError::Runaway(error)) => {
            let pixels: Vec<_> =
                judged.coordinates().filter(|&at| want(at) != Want::Nothing).collect();
            pixels.iter().for_each(|&pixel| causes[index(pixel) as usize] = Cause::Unportable);
            let kind = Indeterminate::EndlessLoop;
            unportable.push(Unportable { path: error.path, line: error.line, kind, pixels });
        }
        Err(error) => return Err(error),
    }
    Ok(Verdict { reference, judged, causes, worst, unportable, widths: Widths::from_iter(widths) })
}

fn cause_at_a_glance(cpu: [u16; 4], gpu: [u16; 4]) -> Cause {
    match (0..4).map(|channel| cpu[channel].abs_diff(gpu[channel])).fold(0, u16::max) {
        0 => Cause::Identical,
        steps if steps <= ROUNDING_STEPS => Cause::Allowed(ErrorSource::Rounding),
        _ => Cause::Unexplained,
    }
}

fn explain(
    pixel: UVec2,
    cpu: [u16; 4],
    gpu: [u16; 4],
    outcomes: &[Outcome],
) -> Result<ErrorSource, Miss> {
    let fitting = || outcomes.iter().filter(|outcome| outcome.admits(gpu));
    if let Some(shared) = fitting().find(|outcome| outcomes.len() == 1 || outcome.admits(cpu)) {
        return Ok(shared.widest_source());
    }
    fitting().next().map(|other| other.fork).ok_or_else(|| {
        let miss =
            |it: &Outcome| Miss { pixel, range: [it.low, it.high], distance: it.distance(gpu) };
        outcomes.iter().map(miss).min_by_key(|miss| miss.distance).expect("a pixel has an outcome")
    })
}
