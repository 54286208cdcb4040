//! A pass that is being replayed.

use cpuraster::Pass;
use cpuraster::wgsl::StageError;
use cpuraster::wgsl::ir::Purpose;
use cpuraster::wgsl::record::Recorder;
use cpuraster::wgsl::run::Stage;
use texmath::lanes::{SimdLevel, is_optimized};

use crate::Precision;
use crate::margins::{MEASURED_PIXELS, RETRIED_SHARE};

/// Finds which values a correct GPU could have drawn for a pass, on the current [`rayon`] pool.
pub struct Replay<'a> {
    pub(crate) pass: &'a Pass<'a>,
    pub(crate) precision: &'a Precision,
    pub(crate) simd: SimdLevel,
    pub(crate) recorder: Recorder,
    /// How many pixels may get many trials, besides those that decide the verdict.
    pub(crate) affordable_pixels: usize,
}

impl<'a> Replay<'a> {
    /// For a GPU that strays as far as `precision` says. The instruction set does not change the result.
    pub fn new(pass: &'a Pass<'a>, precision: &'a Precision, simd: SimdLevel) -> Self {
        Self {
            pass,
            precision,
            simd,
            recorder: Recorder::default(),
            affordable_pixels: MEASURED_PIXELS,
        }
    }

    /// How many misfits get every trial, once the frame has failed.
    pub(crate) fn retried_pixels(&self) -> usize {
        (RETRIED_SHARE * self.affordable_pixels as f32) as usize
    }

    pub(crate) fn fragment_stage(
        &self,
        draw: usize,
        purpose: Purpose,
    ) -> Result<Stage<'a>, StageError> {
        self.pass.draws[draw].program().fragment_ir(&self.recorder, purpose)
    }

    /// Runs `work` on threads that have the stack for it.
    pub(crate) fn in_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        cpuraster::inspect::in_pool(&self.pass.draws, judge_is_optimized(), work)
    }
}

#[inline(never)]
fn judge_is_optimized() -> bool {
    is_optimized::<Replay>()
}
