//! Code with what it reads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use texmath_wgsl::{Error, Parsed};

use crate::Resource;
use crate::ir::Code;

/// The most operations that a stage may run for a vertex or a pixel. Each is about one scalar of one
/// operator. Up to 128 are shaded together, and a branch counts for all of them if any takes it.
pub const STEP_LIMIT: usize = 2_000_000;
/// The same for a dispatch, and for a WebGPU pipeline: no verdict has to run those many times over.
pub const DEVICE_STEP_LIMIT: usize = 100_000_000;

/// Why a stage gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StageError {
    /// A loop passed the [step limit](STEP_LIMIT).
    #[error(transparent)]
    Runaway(Error),
    /// A shader can be rendered but not replayed: in Rust, it does something that the IR cannot hold, and
    /// in WGSL, it uses something whose error on a GPU has no known bounds.
    #[error(transparent)]
    Unrecordable(Error),
}

impl StageError {
    /// The place and the message.
    pub fn into_inner(self) -> Error {
        let (Self::Runaway(error) | Self::Unrecordable(error)) = self;
        error
    }
}

/// A stage, bound to its resources.
#[derive(Clone)]
pub struct Stage<'a> {
    pub code: Arc<Code>,
    pub resources: Arc<[Resource<'a>]>,
    /// The error of the loop that an [`Op::Repeat`](crate::ir::Op::Repeat) names.
    pub(crate) loop_error: Arc<dyn Fn(u32) -> StageError + Send + Sync>,
    pub(crate) step_limit: usize,
    /// Tells it from every other stage.
    pub(crate) id: u64,
}

impl<'a> Stage<'a> {
    pub(crate) fn new(
        code: Arc<Code>,
        resources: Arc<[Resource<'a>]>,
        loop_error: impl Fn(u32) -> StageError + Send + Sync + 'static,
    ) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let id = COUNT.fetch_add(1, Ordering::Relaxed);
        Self { code, resources, loop_error: Arc::new(loop_error), step_limit: STEP_LIMIT, id }
    }

    /// A stage that was lowered from `file`.
    pub(crate) fn of_file(
        file: Arc<Parsed>,
        code: Arc<Code>,
        resources: Arc<[Resource<'a>]>,
        step_limit: usize,
    ) -> Self {
        let loop_error = move |line| {
            let problem = format_args!("this loop was stopped at the limit of {step_limit} steps");
            StageError::Runaway(file.error(line, problem))
        };
        Self { step_limit, ..Self::new(code, resources, loop_error) }
    }
}
