//! A [`Shader`] with its type erased. The pipeline is compiled once, and only the loops that call
//! a shader are compiled for each shader and SIMD level.

use texmath::lanes::{Kernel, Lanes, SimdLevel};

use crate::pipeline::VertexRun;
use crate::replay::{FragmentTrials, VertexTrials};
use crate::{FragmentBatch, Shader};

pub(crate) trait Program: Sync {
    fn shade_vertices(&self, simd: SimdLevel, work: &mut VertexRun);
    fn shade_fragments(&self, simd: SimdLevel, work: &mut FragmentBatch);
    fn replay_vertices(&self, simd: SimdLevel, work: &mut VertexTrials);
    fn replay_fragments(&self, simd: SimdLevel, work: &mut FragmentTrials);
    #[cfg(feature = "wgsl")]
    fn interpreter(&self) -> Option<&crate::wgsl::Interpreter<'_>>;
}

/// A loop that calls a shader.
pub(crate) trait ShaderWork {
    fn run<F: Lanes>(&mut self, shader: &impl Shader);
}

struct Job<'a, S, W>(&'a S, &'a mut W);

impl<S: Shader, W: ShaderWork> Kernel for Job<'_, S, W> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        self.1.run::<F>(self.0);
    }
}

impl<S: Shader> Program for S {
    fn shade_vertices(&self, simd: SimdLevel, work: &mut VertexRun) {
        simd.run(Job(self, work));
    }

    fn shade_fragments(&self, simd: SimdLevel, work: &mut FragmentBatch) {
        simd.run(Job(self, work));
    }

    fn replay_vertices(&self, simd: SimdLevel, work: &mut VertexTrials) {
        simd.run(Job(self, work));
    }

    fn replay_fragments(&self, simd: SimdLevel, work: &mut FragmentTrials) {
        simd.run(Job(self, work));
    }

    #[cfg(feature = "wgsl")]
    fn interpreter(&self) -> Option<&crate::wgsl::Interpreter<'_>> {
        Shader::interpreter(self)
    }
}
