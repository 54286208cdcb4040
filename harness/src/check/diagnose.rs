//! Saying why a frame failed.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gpurender::{Gpu, GpuError, Renderer};
use image::ImageFormat;
use texmath::glam::UVec2;
use texmath::lanes::SimdLevel;

use super::error::Error;
use super::options::{Check, Phase, Subject};
use crate::explain::Explanation;
use crate::faults::GpuInputs;
use crate::probe::Profile;
use crate::render::{Cpu, Shot, metrics};
use crate::report::Finding;
use crate::{Cause, Verdict};

/// A driver can take minutes to compile the traced form of a large shader, and cannot be stopped.
const TIME_LIMIT: Duration = Duration::from_secs(20);

static IS_ABANDONED: AtomicBool = AtomicBool::new(false);

/// Whether some diagnosis has passed its time limit, and may still be running.
#[cfg(feature = "cli")]
pub fn is_diagnosis_abandoned() -> bool {
    IS_ABANDONED.load(Ordering::Relaxed)
}

/// The GPU that drew a frame, and what it was given.
#[derive(Clone, Copy)]
pub(super) struct Tracing<'a> {
    pub gpu: &'a Gpu,
    pub inputs: &'a GpuInputs<'a>,
}

/// A pixel's history, and why the GPU's side is missing from it, if that could not be traced.
type Diagnosis = (Explanation, Option<GpuError>);

impl Check {
    /// Adds the history of `pixel`, or else of the worst one if there is any, and the diagnosis from it.
    /// Returns whether that ended in time. With no `pixel`, it fails if the frame could not be judged.
    pub(super) fn diagnose(
        &self,
        shot: &Shot,
        finding: &mut Finding,
        pixel: Option<UVec2>,
        tracing: Option<Tracing>,
        starts: &dyn Fn(Phase),
    ) -> Result<bool, Error> {
        let Finding { verdict, profile, diagnosis, .. } = finding;
        let Some(at) = pixel.or(metrics::worst_pixel(verdict)) else {
            return self.require_judged(shot, verdict).map(|()| true);
        };
        if !at.cmplt(shot.size()).all() {
            return Err(Error::Pixel { pixel: at, size: shot.size() });
        }
        let job = Job { simd: self.simd, at, is_given: tracing.is_none() };
        let found = if pixel.is_some() {
            Some(job.run(shot, profile, verdict, tracing))
        } else {
            starts(Phase::Diagnosing(verdict));
            // No one pixel of a region has a stage at which the GPU goes wrong.
            let tracing =
                tracing.filter(|_| verdict.worst.is_some() || !verdict.unportable.is_empty());
            job.run_in_time(shot, profile, verdict, tracing)
        };
        let Some((explanation, untraced)) = found else {
            let seconds = TIME_LIMIT.as_secs();
            diagnosis.push(format!(
                "Its diagnosis was given up after {seconds} s. `harness explain` has no limit."
            ));
            return Ok(false);
        };
        match untraced {
            Some(error) if pixel.is_some() => return Err(Error::Draw(self.scene.clone(), error)),
            // The verdict does not depend on the trace.
            Some(error) => diagnosis.push(format!("The GPU's stages could not be read: {error}.")),
            None => {}
        }
        // An unportable pixel's cause is its line of WGSL, whatever this GPU made of that.
        let is_unexplained = explanation.cause() == Cause::Unexplained;
        diagnosis.extend(explanation.first_divergence().filter(|_| is_unexplained));
        diagnosis.extend(explanation.search_result());
        if let Subject::Image(path) = &self.subject
            && ImageFormat::from_path(path).is_ok_and(|format| format == ImageFormat::Jpeg)
        {
            diagnosis
                .push("JPEG is lossy, so even a correct frame fails. Give a PNG or an EXR.".into());
        }
        finding.explanation = Some(explanation);
        Ok(true)
    }

    fn require_judged(&self, shot: &Shot, verdict: &Verdict) -> Result<(), Error> {
        let Some(unchecked) = &verdict.unchecked else { return Ok(()) };
        let draws = shot.draw_list().draws;
        let name = |draw: usize| format!("{:?}", shot.scene().material_name(draws[draw].material));
        Err(Error::Unchecked { scene: self.scene.clone(), why: unchecked.describe(name) })
    }
}

/// Finding the history of one pixel.
#[derive(Clone, Copy)]
struct Job {
    simd: SimdLevel,
    at: UVec2,
    /// Whether the frame was given, and not drawn by an adapter.
    is_given: bool,
}

impl Job {
    fn run(
        self,
        shot: &Shot,
        profile: &Profile,
        verdict: &Verdict,
        tracing: Option<Tracing>,
    ) -> Diagnosis {
        let trace = |Tracing { gpu, inputs: GpuInputs { scene, list, wgsl } }| {
            Renderer::with_shader(gpu, scene, list.size, wgsl)?.trace(list, self.at)
        };
        let (traced, untraced) = match tracing.map(trace).transpose() {
            Ok(traced) => (traced, None),
            Err(error) => (None, Some(error)),
        };
        let mut cpu = Cpu::new(self.simd);
        let mut explanation = cpu.explain(shot, profile, verdict, self.at, traced);
        explanation.is_of_gpu = !self.is_given;
        explanation.is_searched =
            self.is_given && (verdict.worst.is_some() || verdict.region.is_some());
        if explanation.is_searched {
            explanation.likely_mistake = cpu.likely_mistake(shot, verdict);
        }
        (explanation, untraced)
    }

    /// The same on a thread that has copies of its own, so that it can be left behind at the time limit.
    fn run_in_time(
        self,
        shot: &Shot,
        profile: &Profile,
        verdict: &Verdict,
        tracing: Option<Tracing>,
    ) -> Option<Diagnosis> {
        let owned = tracing.map(|Tracing { gpu, inputs: GpuInputs { scene, list, wgsl } }| {
            let scene = Cow::Owned(scene.clone().into_owned());
            (gpu.clone(), GpuInputs { scene, list: list.clone(), wgsl: wgsl.clone() })
        });
        let (scene, size, seconds) = (shot.scene().clone(), shot.size(), shot.seconds());
        let (profile, verdict, (sender, receiver)) =
            (profile.clone(), verdict.clone(), mpsc::channel());
        let thread = std::thread::spawn(move || {
            let tracing = owned.as_ref().map(|(gpu, inputs)| Tracing { gpu, inputs });
            let shot = Shot::new(&scene, size, seconds).expect("it has been drawn");
            sender.send(self.run(&shot, &profile, &verdict, tracing)).is_ok()
        });
        let found = receiver.recv_timeout(TIME_LIMIT);
        if let Err(RecvTimeoutError::Timeout) = found {
            IS_ABANDONED.store(true, Ordering::Relaxed);
        } else if let Err(panic) = thread.join() {
            std::panic::resume_unwind(panic);
        }
        found.ok()
    }
}
