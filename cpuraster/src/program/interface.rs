//! What the pipeline and a judge ask of a shader.

use std::sync::OnceLock;

use texmath::lanes::{SimdLevel, is_optimized};

use super::VertexRun;
#[cfg(feature = "wgsl")]
use crate::wgsl::{Interpreter, StageError, ir::Purpose, record::Recorder, run::Stage};
use crate::{FragmentBatch, Needs};

/// The error of the first shader of a pass that ran away. Once it is set, no interpreted shader runs.
#[cfg(feature = "wgsl")]
pub type Stop = OnceLock<crate::wgsl::Error>;
#[cfg(not(feature = "wgsl"))]
pub type Stop = OnceLock<std::convert::Infallible>;

/// What a [`Draw`](crate::Draw) runs: any [`Shader`](crate::Shader), or with the `wgsl` feature
/// a bound WGSL file. You do not implement it.
pub trait Program: Sync {
    #[doc(hidden)]
    fn pipeline_needs(&self) -> Needs;

    #[doc(hidden)]
    fn shade_vertices(&self, simd: SimdLevel, run: &mut VertexRun, stop: &Stop);

    #[doc(hidden)]
    fn shade_fragments(
        &self,
        simd: SimdLevel,
        batch: &mut FragmentBatch,
        storage: &mut [&mut [u8]],
        stop: &Stop,
    );

    /// Whether the crate that compiled it is optimised.
    #[doc(hidden)]
    fn is_optimized(&self) -> bool {
        is_optimized::<Self>()
    }

    /// The vertex stage of one instance in the IR, and each of its inputs at each of some `indices`.
    #[cfg(feature = "wgsl")]
    #[doc(hidden)]
    fn vertex_ir(
        &self,
        recorder: &Recorder,
        instance: u32,
        indices: &[u32],
    ) -> Result<(Stage<'_>, Vec<Vec<f32>>), StageError>;

    /// The fragment stage in the IR, for replay or for a trace.
    #[cfg(feature = "wgsl")]
    #[doc(hidden)]
    fn fragment_ir(&self, recorder: &Recorder, purpose: Purpose) -> Result<Stage<'_>, StageError>;

    /// The WGSL file behind it, if there is one.
    #[cfg(feature = "wgsl")]
    #[doc(hidden)]
    fn wgsl(&self) -> Option<&Interpreter<'_>> {
        None
    }
}
