//! A [`Shader`] with its type erased. The pipeline is compiled once, and only the loops that call
//! a shader are compiled for each shader and SIMD level.

use texmath::lanes::{Kernel, Lanes, SimdLevel};

use crate::pipeline::VertexRun;
use crate::replay::{FragmentTrials, VertexTrials};
use crate::{FragmentBatch, Shader};

pub(crate) trait Program: Sync {
    fn varying_count(&self) -> usize;
    fn needs_whole_quads(&self) -> bool;
    fn shade_vertices(&self, simd: SimdLevel, work: &mut VertexRun);
    fn shade_fragments(&self, simd: SimdLevel, work: &mut FragmentBatch);
    fn replay_vertices(&self, simd: SimdLevel, work: &mut VertexTrials);
    fn replay_fragments(&self, simd: SimdLevel, work: &mut FragmentTrials);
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
    fn varying_count(&self) -> usize {
        Shader::varying_count(self)
    }

    fn needs_whole_quads(&self) -> bool {
        Shader::needs_whole_quads(self)
    }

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
}
