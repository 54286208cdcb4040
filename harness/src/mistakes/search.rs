//! Drawing frames with mistakes, and keeping the one that is most like the picture.

use std::time::{Duration, Instant};

use assets::{DrawList, Scene};
use cpuraster::Frame;
use rayon::prelude::*;

use super::evidence::Evidence;
use super::storage::Storage;
use crate::Verdict;
use crate::explain::LikelyMistake;
use crate::render::{Cpu, Shot};

/// A mistake fits if it leaves no more than this share of the difference.
const MAX_REMAINDER: f64 = 0.25;
/// With less than this share left, no other mistake is tried.
const SETTLED: f64 = 0.01;
/// Well within the limit of a whole diagnosis, so that a slow scene still gets its pixel's history.
const TIME_LIMIT: Duration = Duration::from_secs(12);

/// A mistake in drawing. Those of a [`Storage`] may come on top of it.
#[derive(Clone, Default)]
pub struct Mistake {
    /// To follow "the picture".
    pub words: Option<&'static str>,
    pub advice: Option<String>,
    /// Whether its size was chosen to fit. It then has to beat one that has no such freedom.
    pub is_fitted: bool,
}

impl Mistake {
    pub fn called(words: &'static str) -> Self {
        Self { words: Some(words), ..Self::default() }
    }
}

struct Fit {
    mistake: Mistake,
    storage: Storage,
    /// The difference that is left.
    left: f64,
}

/// The frames that it takes and gives are 8-bit sRGB.
pub struct Search<'a> {
    pub shot: &'a Shot<'a>,
    pub reference: Frame,
    cpu: &'a mut Cpu,
    evidence: Evidence,
    /// The difference with no mistake.
    whole: f64,
    best: Fit,
    deadline: Instant,
}

impl<'a> Search<'a> {
    pub fn new(cpu: &'a mut Cpu, shot: &'a Shot<'a>, verdict: &Verdict) -> Self {
        let (evidence, reference) = (Evidence::of(verdict), verdict.reference.to_srgb8());
        let whole = evidence.difference(&reference, Storage::right());
        let best = Fit { mistake: Mistake::default(), storage: Storage::right(), left: whole };
        let (copy, deadline) = (reference.clone().into_owned(), Instant::now() + TIME_LIMIT);
        let mut search = Self { shot, reference: copy, cpu, evidence, whole, best, deadline };
        search.consider(Mistake::default(), Some(reference.into_owned()));
        search
    }

    pub fn is_over(&self) -> bool {
        self.best.left <= SETTLED * self.whole || Instant::now() > self.deadline
    }

    /// Whether a frame that leaves `left` is so like the picture that only its size needs fitting.
    pub fn is_close(&self, left: f64) -> bool {
        left <= 3.0 * SETTLED * self.best.left
    }

    /// `None` if the search is over, or if a shader cannot be run so.
    pub fn draw(&mut self, scene: &Scene, list: &DrawList) -> Option<Frame> {
        let mut frame = (!self.is_over()).then(|| self.shot.blank_frame())?;
        self.cpu.draw(scene, list, &mut frame).ok()?;
        Some(frame.to_srgb8().into_owned())
    }

    /// The same, with a `change` to the WGSL of the built-in materials and of the user's.
    pub fn draw_rewritten(
        &mut self,
        scene: &Scene,
        change: impl Fn(&str) -> String,
    ) -> Option<Frame> {
        let mut scene = (!self.is_over()).then(|| scene.clone())?;
        scene.replace_shaders(&change).ok()?;
        let shot = Shot::new(&scene, self.shot.size(), self.shot.seconds()).ok()?;
        let frame = self.cpu.render_wgsl(&shot, &change(&gpurender::shader_text())).ok()?;
        Some(frame.to_srgb8().into_owned())
    }

    /// Keeps a `mistake` if its `frame`, stored in some way, is the best so far.
    pub fn consider(&mut self, mistake: Mistake, frame: Option<Frame>) {
        let Some(frame) = frame else { return };
        let fit = |storage| {
            let left = self.evidence.difference(&frame, storage);
            Fit { mistake: mistake.clone(), storage, left }
        };
        let fits: Vec<_> = Vec::from_iter(Storage::all()).into_par_iter().map(fit).collect();
        for fit in fits {
            if fit.cost(self.whole) < self.best.cost(self.whole) {
                self.best = fit;
            }
        }
    }

    /// The difference that a `frame` leaves, stored as the picture seems to be.
    pub fn left(&self, frame: Option<Frame>) -> f64 {
        frame.map_or(f64::INFINITY, |frame| self.evidence.difference(&frame, self.storage()))
    }

    /// From −1 to 1: how well the mistake in `frame` lines up with the picture's, whatever their sizes.
    pub fn correlation(&self, frame: Option<Frame>) -> f64 {
        frame.map_or(0.0, |it| self.evidence.correlation(&self.reference, &it, self.storage()))
    }

    /// How many times the CPU's linear light the picture has.
    pub fn gain(&self) -> f32 {
        self.evidence.gain(&self.reference)
    }

    /// The way of storing that best fits the picture so far.
    fn storage(&self) -> Storage {
        self.best.storage
    }

    /// Walks from `start` to a size whose frame leaves less than its neighbours' do, in `steps` that
    /// halve from the first to the last. Returns that size, and what it leaves.
    pub fn descend(
        &mut self,
        start: f64,
        [mut step, last]: [f64; 2],
        draw: impl Fn(&mut Self, f64) -> Option<Frame>,
    ) -> (f64, f64) {
        let mut seen = Vec::new();
        let mut best = (start, f64::INFINITY);
        while step >= last {
            let from = best.0;
            for size in [from, from + step, from - step] {
                if best.0 == from && !seen.contains(&size) && seen.len() < 48 {
                    seen.push(size);
                    let frame = draw(self, size);
                    best =
                        Some((size, self.left(frame))).filter(|it| it.1 < best.1).unwrap_or(best);
                }
            }
            if best.0 == from {
                step /= 2.0;
            }
        }
        best
    }

    pub fn conclusion(self) -> Option<LikelyMistake> {
        let (parts, left) = (self.best.parts(), self.best.left);
        // A blank picture is near a dark frame too, so a fit must account for the picture's contrast.
        let fits = left <= MAX_REMAINDER * self.whole.min(self.evidence.contrast());
        let (accounts_for, advice) = (1.0 - left / self.whole, self.best.mistake.advice);
        (fits && !parts.is_empty()).then_some(LikelyMistake { parts, accounts_for, advice })
    }
}

impl Fit {
    fn parts(&self) -> Vec<&'static str> {
        self.mistake.words.into_iter().chain(self.storage.mistakes()).collect()
    }

    /// Each further mistake must remove two thirds of what is left, and more than the noise of the `whole`.
    fn cost(&self, whole: f64) -> f64 {
        let freedom = if self.mistake.is_fitted { 1.25 } else { 1.0 };
        (self.left + SETTLED / 4.0 * whole) * 3_f64.powi(self.parts().len() as i32) * freedom
    }
}
