//! Saying why a frame failed.

use gpurender::{GpuError, TracedFragment};
use image::ImageFormat;
use texmath::glam::UVec2;

use super::error::Error;
use super::options::{Check, Subject};
use crate::render::{Cpu, Shot};
use crate::report::Finding;

/// Asks the GPU that drew a frame for its fragments at a pixel.
pub(super) type Trace<'a> = &'a mut dyn FnMut(UVec2) -> Result<Vec<TracedFragment>, GpuError>;

impl Check {
    /// Adds the history of `pixel`, or else of the worst one if there is any, and the diagnosis from it.
    pub(super) fn diagnose(
        &self,
        shot: &Shot,
        finding: &mut Finding,
        pixel: Option<UVec2>,
        trace: Option<Trace>,
    ) -> Result<(), Error> {
        let Finding { verdict, profile, diagnosis, .. } = finding;
        let Some(at) = pixel.or(verdict.first_suspect()) else { return Ok(()) };
        if !at.cmplt(shot.size()).all() {
            return Err(Error::Pixel { pixel: at, size: shot.size() });
        }
        let (mut cpu, is_given) = (Cpu::new(self.simd), trace.is_none());
        let traced = match trace.map(|trace| trace(at)).transpose() {
            Err(error) if pixel.is_some() => return Err(Error::Draw(self.scene.clone(), error)),
            // The verdict does not depend on the trace.
            Err(error) => {
                diagnosis.push(format!("The GPU's stages could not be read: {error}."));
                None
            }
            Ok(traced) => traced,
        };
        let mut explanation = cpu.explain(shot, profile, verdict, at, traced);
        if is_given && verdict.worst.is_some() {
            explanation.likely_mistake = cpu.likely_mistake(shot, verdict);
        }
        diagnosis.extend(explanation.first_divergence());
        diagnosis.extend(explanation.likely_mistake.as_ref().map(ToString::to_string));
        if let Subject::Image(path) = &self.subject
            && ImageFormat::from_path(path).is_ok_and(|format| format == ImageFormat::Jpeg)
        {
            diagnosis
                .push("JPEG is lossy, so even a correct frame fails. Give a PNG or an EXR.".into());
        }
        finding.explanation = Some(explanation);
        Ok(())
    }
}
