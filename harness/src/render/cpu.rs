//! The CPU side: drawing the reference frame, and judging another frame against it.

use assets::{DrawList, Scene};
use cpuraster::replay::{Freedom, Outcome, Replay, Story, Want};
use cpuraster::{DrawStatistics, Frame, Pass, Rasterizer, wgsl};
use rayon::prelude::*;
use texmath::glam::UVec2;
use texmath::lanes::SimdLevel;

use super::shot::{self, Shot};
use crate::probe::Profile;
use crate::{Cause, Miss, Verdict, Widths};

/// The rasterizer and the judge. They work on the current [`rayon`] pool.
#[derive(Default)]
pub struct Cpu {
    pub(super) rasterizer: Rasterizer,
}

impl Cpu {
    /// For one instruction set. The default is the best that the machine has.
    pub fn new(simd: SimdLevel) -> Self {
        Self { rasterizer: Rasterizer::new(simd) }
    }

    /// The frame that the CPU draws.
    pub fn render(&mut self, shot: &Shot) -> Frame {
        let (mut frame, list) = (shot.blank_frame(), shot.draw_list());
        self.rasterizer.render(&shot.shaders(&list).pass(), &mut frame);
        frame
    }

    /// Draws `list`, a moment of `scene`, into a frame that is kept from call to call.
    /// Fails if a WGSL material cannot be compiled or passes the step limit: no GPU may then get `list`.
    pub fn draw(
        &mut self,
        scene: &Scene,
        list: &DrawList,
        frame: &mut Frame,
    ) -> Result<(), wgsl::Error> {
        shot::draw(&mut self.rasterizer, scene, list, frame)
    }

    /// What each stage of each draw takes in and passes on.
    pub fn statistics(&self, shot: &Shot) -> Vec<DrawStatistics> {
        let mut counting =
            Self { rasterizer: Rasterizer::new(self.rasterizer.simd()).with_statistics() };
        counting.render(shot);
        counting.rasterizer.statistics().to_vec()
    }

    /// Finds the cause of each pixel of `judged`, which some renderer with `profile` drew of `shot`.
    /// That renderer's target is taken to be of the frame's format.
    ///
    /// # Panics
    /// If the frame is not of the shot's size.
    pub fn judge(&mut self, shot: &Shot, judged: Frame, profile: &Profile) -> Verdict {
        assert_eq!(judged.size(), shot.size(), "the frame to judge is not of the shot's size");
        let (list, mut reference, width) = (shot.draw_list(), judged.clone(), shot.size().x);
        let shaders = shot.shaders(&list);
        let pass = shaders.pass();
        self.rasterizer.render(&pass, &mut reference);

        let pixels = (0..shot.size().element_product())
            .into_par_iter()
            .map(|index| UVec2::new(index % width, index / width));
        let mut causes: Vec<_> = pixels
            .map(|pixel| cause_at_a_glance(reference.codes(pixel), judged.codes(pixel)))
            .collect();
        let index = |pixel: UVec2| pixel.y * width + pixel.x;
        let mut unportable = wgsl::unportable(&mut self.rasterizer, &pass, &reference);
        for &pixel in unportable.iter().flat_map(|line| &line.pixels) {
            causes[index(pixel) as usize] = Cause::Unportable;
        }
        let at_a_glance = causes.clone();
        let differs = |pixel| at_a_glance[index(pixel) as usize] == Cause::Unexplained;
        let is_measured = |pixel| Widths::includes(index(pixel), shot.size());
        // A WGSL shader's thorough trials are too many to spend on the widths.
        let has_wgsl = shot.scene().materials().iter().any(|material| material.module().is_some());
        let replay = self.replay(&pass, profile);
        let replayed = replay.pixels(
            &reference,
            |pixel| match (is_measured(pixel), differs(pixel)) {
                (true, _) if !has_wgsl => Want::Outcomes,
                (_, true) => Want::Fit(judged.codes(pixel)),
                (true, _) => Want::Fit(reference.codes(pixel)),
                _ => Want::Nothing,
            },
            |pixel, outcomes| {
                let (cpu, gpu) = (reference.codes(pixel), judged.codes(pixel));
                (
                    differs(pixel).then(|| explain(pixel, cpu, gpu, outcomes)),
                    is_measured(pixel).then(|| Widths::at(&reference, pixel, outcomes)).flatten(),
                )
            },
        );
        // Trials end at the first that is stopped, and then no replayed pixel has been judged.
        let (stop, mut unjudged) = (wgsl::finished(&pass).err(), Vec::new());
        let (mut worst, mut widths) = (None::<Miss>, Vec::new());
        for (pixel, (cause, width)) in replayed {
            widths.extend(width);
            causes[index(pixel) as usize] = match cause {
                _ if stop.is_some() => {
                    unjudged.push(pixel);
                    Cause::Unportable
                }
                Some(Ok(freedom)) => Cause::Allowed(freedom),
                Some(Err(miss)) => {
                    worst = worst.filter(|worst| worst.distance > miss.distance).or(Some(miss));
                    Cause::Unexplained
                }
                None => continue,
            };
        }
        if let Some(wgsl::Error { path, line, .. }) = stop {
            unjudged.sort_unstable_by_key(|&pixel| index(pixel));
            let hazard = wgsl::Hazard::EndlessLoop;
            unportable.push(wgsl::Unportable { path, line, hazard, pixels: unjudged });
        }
        Verdict { reference, judged, causes, worst, unportable, widths: Widths::from_iter(widths) }
    }

    /// The history of one `pixel` of `shot` on the CPU, with what `profile` permits at each step.
    pub fn pixel_history(&self, shot: &Shot, profile: &Profile, pixel: UVec2) -> Story {
        let list = shot.draw_list();
        let shaders = shot.shaders(&list);
        self.replay(&shaders.pass(), profile).story(&shot.blank_frame(), pixel)
    }

    fn replay<'a>(&self, pass: &'a Pass, profile: &'a Profile) -> Replay<'a> {
        Replay { pass, precision: &profile.precision, simd: self.rasterizer.simd() }
    }
}

/// The specifications let a value round to either neighbouring step, so two renderers may be one apart.
fn cause_at_a_glance(cpu: [u16; 4], gpu: [u16; 4]) -> Cause {
    match distance(gpu, [cpu, cpu]) {
        0 => Cause::Identical,
        1 => Cause::Allowed(Freedom::Rounding),
        _ => Cause::Unexplained,
    }
}

fn explain(
    pixel: UVec2,
    cpu: [u16; 4],
    gpu: [u16; 4],
    outcomes: &[Outcome],
) -> Result<Freedom, Miss> {
    let fitting = || outcomes.iter().filter(|outcome| outcome.admits(gpu));
    if let Some(shared) = fitting().find(|outcome| outcomes.len() == 1 || outcome.admits(cpu)) {
        return Ok(shared.widest_freedom());
    }
    fitting().next().map(|other| other.fork).ok_or_else(|| {
        let ranges = outcomes.iter().map(|outcome| [outcome.low, outcome.high]);
        let misses = ranges.map(|range| Miss { pixel, range, distance: distance(gpu, range) });
        misses.min_by_key(|miss| miss.distance).expect("a pixel has at least one outcome")
    })
}

/// How many steps `pixel` lies outside a range, in its worst channel.
fn distance(pixel: [u16; 4], [low, high]: [[u16; 4]; 2]) -> u16 {
    (0..4)
        .map(|i| low[i].saturating_sub(pixel[i]).max(pixel[i].saturating_sub(high[i])))
        .fold(0, u16::max)
}
