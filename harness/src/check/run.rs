//! Carrying out a check.

use std::path::PathBuf;

use assets::Scene;
use cpuraster::Frame;
use texmath::glam::UVec2;

use super::diagnose::Tracing;
use super::error::Error;
use super::options::{Check, Phase, Subject};
use crate::explain::Explanation;
use crate::faults::{FaultError, GpuInputs};
use crate::output::{FileFormat, OutputError, OutputFile, picture};
use crate::probe::{Adapter, Profile, ProfileSource};
use crate::render::{Cpu, Shot, Timing, require_memory};
use crate::report::{DiffReport, Finding, Quote, ReportFolder};

/// What judging a frame and reporting on it take for each pixel, at their peak, with a software driver.
const BYTES_PER_PIXEL: usize = 100;

impl Check {
    /// Judges the frame. If it fails, this writes a report, and the error says why and where that is.
    pub fn verify(&self) -> Result<Finding, Error> {
        let mut finding = self.run()?;
        if finding.passes() {
            return Ok(finding);
        }
        finding.report = Some(self.write_report(&mut finding).map_err(|error| error.message()));
        Err(Error::Failed(Box::new(finding)))
    }

    /// Judges the frame, and writes no report. A frame that fails is no error here.
    pub fn run(&self) -> Result<Finding, Error> {
        self.examine(None, &|_| {})
    }

    /// The history of the pixel in column `x` and row `y`, whether or not it is explained.
    pub fn explain(&self, x: u32, y: u32) -> Result<Explanation, Error> {
        let finding = self.examine(Some(UVec2::new(x, y)), &|_| {})?;
        Ok(finding.explanation.expect("a pixel was asked for"))
    }

    /// Judges the frame, and explains `pixel`, or else the worst one. It tells each phase as it `starts`.
    pub(crate) fn examine(
        &self,
        pixel: Option<UVec2>,
        starts: &dyn Fn(Phase),
    ) -> Result<Finding, Error> {
        let scene = self.load()?;
        let shot = |size: UVec2| -> Result<_, Error> {
            Frame::check_size(size.x, size.y)?;
            require_memory(size, BYTES_PER_PIXEL)?;
            Ok(Shot::new(&scene, size, self.seconds)?)
        };
        let size = self.size.unwrap_or(Self::DEFAULT_SIZE);
        starts(Phase::Drawing);
        let mut finding = match &self.subject {
            Subject::Adapter(Some(adapter)) => {
                self.judge_adapter(&shot(size)?, adapter, pixel, starts)
            }
            Subject::Adapter(None) => {
                self.judge_adapter(&shot(size)?, &Adapter::shared()?, pixel, starts)
            }
            _ if self.fault.is_some() => Err(FaultError::NoGpu.into()),
            Subject::Bytes(bytes) => {
                let shot = shot(size)?;
                self.judge_given(&shot, frame_of(bytes, &shot)?, pixel, starts)
            }
            Subject::Image(path) => {
                let frame = picture::read(path, Shot::format_of(&scene))
                    .and_then(|frame| picture::of_size(frame, self.size))
                    .map_err(|error| Error::Picture(path.clone(), error))?;
                self.judge_given(&shot(frame.size())?, frame, pixel, starts)
            }
        }?;
        finding.commands = self.next_steps(&finding);
        Ok(finding)
    }

    fn judge_adapter(
        &self,
        shot: &Shot,
        adapter: &Adapter,
        pixel: Option<UVec2>,
        starts: &dyn Fn(Phase),
    ) -> Result<Finding, Error> {
        let failed = |error| Error::Draw(self.scene.clone(), error);
        let mut inputs = GpuInputs::new(shot);
        self.fault.map(|fault| fault.plant(&mut inputs)).transpose()?;
        let (frame, mut renderer) = inputs.draw(adapter.gpu()).map_err(failed)?;
        starts(Phase::Judging);
        let mut finding = self.judge(shot, frame, Some(adapter))?;
        if let Some(fault) = self.fault {
            // Otherwise a fault that does nothing here would look like one that was missed.
            let Finding { verdict, diagnosis, .. } = &mut finding;
            if verdict.passes() && verdict.judged == shot.on_gpu(adapter.gpu()).map_err(failed)? {
                return Err(fault.without_effect(shot.scene()).into());
            }
            diagnosis.push(format!("The fault {} was injected. {}.", fault.name, fault.summary));
        }
        let tracing = Tracing { gpu: adapter.gpu(), inputs: &inputs };
        let is_done = self.diagnose(shot, &mut finding, pixel, Some(tracing), starts)?;
        // A diagnosis that is still running would spoil the times.
        if self.timed_frames > 0 && is_done {
            starts(Phase::Timing);
            let mut cpu = Cpu::new(self.simd);
            let timing = Timing::measure(shot, &mut cpu, &mut renderer, self.timed_frames);
            finding.timing = Some(timing.map_err(failed)?);
        }
        Ok(finding)
    }

    fn judge_given(
        &self,
        shot: &Shot,
        frame: Frame,
        pixel: Option<UVec2>,
        starts: &dyn Fn(Phase),
    ) -> Result<Finding, Error> {
        starts(Phase::Judging);
        let mut finding = self.judge(shot, frame, None)?;
        self.diagnose(shot, &mut finding, pixel, None, starts)?;
        Ok(finding)
    }

    fn judge(
        &self,
        shot: &Shot,
        frame: Frame,
        adapter: Option<&Adapter>,
    ) -> Result<Finding, Error> {
        let profile = match (&self.profile, adapter) {
            (Some(chosen), _) => chosen.clone(),
            (None, Some(adapter)) => adapter.profile()?.clone(),
            (None, None) => Profile::common(),
        };
        let verdict = Cpu::new(self.simd).judge(shot, frame, &profile);
        if verdict.passes() && self.shows_nothing(shot, &verdict.reference)? {
            return Err(Error::Blank(self.scene.clone()));
        }
        Ok(Finding {
            name: self.scene.clone(),
            baseline: self.against_baseline(&verdict.reference)?,
            adapter: adapter.cloned(),
            profile,
            quotes: Quote::of_unportable_lines(&verdict, shot.scene()),
            verdict,
            timing: None,
            warnings: shot.scene().warnings().to_vec(),
            explanation: None,
            diagnosis: Vec::new(),
            commands: Vec::new(),
            report: None,
        })
    }

    /// A frame of a few pixels may miss all that there is, so a larger one must be blank too.
    fn shows_nothing(&self, shot: &Shot, frame: &Frame) -> Result<bool, Error> {
        let mut background = Frame::with_format(1, 1, frame.format())?;
        background.set_color(UVec2::ZERO, shot.draw_list().background.extend(1.0));
        let is_blank = |frame: &Frame| {
            frame.bytes().chunks(background.bytes().len()).all(|pixel| pixel == background.bytes())
        };
        if !is_blank(frame) {
            return Ok(false);
        }
        let larger = Shot::new(shot.scene(), Self::DEFAULT_SIZE, self.seconds)?;
        Ok(is_blank(&Cpu::new(self.simd).render(&larger)))
    }

    fn load(&self) -> Result<Scene, Error> {
        if self.seconds.is_nan() || self.seconds.abs() > 1e12 {
            return Err(Error::Time(self.seconds));
        }
        Ok(Scene::load(&self.scene, &self.parsed_settings()?)?)
    }

    /// Writes a report, and gives its page. A frame or profile that exists only in memory is saved
    /// beside it, so that the printed commands can name it.
    fn write_report(&self, finding: &mut Finding) -> Result<PathBuf, Error> {
        let folder = self.out.clone().map_or_else(new_temporary_folder, Ok)?;
        let (report, mut again) = (ReportFolder::prepare(&folder)?, self.clone());
        if let Subject::Bytes(_) = self.subject {
            let frame = &finding.verdict.judged;
            let path = folder.join("judged").with_extension(FileFormat::exact(frame).extension());
            picture::write_exact(&OutputFile::check(&path)?, frame)?;
            again = again.image(path);
        }
        if finding.adapter.is_none() && finding.profile.source == ProfileSource::Probed {
            let path = folder.join("judged-profile.json");
            finding.profile.save(&path)?;
            again = again.profile(&Profile::load(path)?);
        }
        finding.commands = again.next_steps(finding);
        Ok(report.write(&DiffReport::from(finding.clone()))?.to_owned())
    }
}

fn frame_of(bytes: &[u8], shot: &Shot) -> Result<Frame, Error> {
    let mut frame = shot.blank_frame();
    if bytes.len() != frame.bytes().len() {
        return Err(Error::Length {
            size: shot.size(),
            format: frame.format(),
            given: bytes.len(),
        });
    }
    frame.bytes_mut().copy_from_slice(bytes);
    Ok(frame)
}

fn new_temporary_folder() -> Result<PathBuf, OutputError> {
    let folder = tempfile::Builder::new().prefix("harness-").tempdir();
    Ok(folder.map_err(OutputError::at(&std::env::temp_dir()))?.keep())
}
