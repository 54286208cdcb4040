//! A [`Shader`] as a [`Program`].

use texmath::lanes::{Exact, Kernel, Lanes, SimdLevel, Vector4, WIDTH};

#[cfg(feature = "wgsl")]
use super::record;
use super::{Stop, VertexRun};
#[cfg(feature = "wgsl")]
use crate::wgsl::{StageError, ir::Purpose, record::Recorder, run::Stage};
use crate::{FragmentBatch, MAX_VARYINGS, Needs, Program, Shader};

impl<S: Shader> Program for S {
    fn pipeline_needs(&self) -> Needs {
        self.needs()
    }

    fn shade_vertices(&self, simd: SimdLevel, run: &mut VertexRun, _: &Stop) {
        simd.run(ShadeVertices(self, run));
    }

    fn shade_fragments(
        &self,
        simd: SimdLevel,
        batch: &mut FragmentBatch,
        _: &mut [&mut [u8]],
        _: &Stop,
    ) {
        simd.run(ShadeFragments(self, batch));
    }

    #[cfg(feature = "wgsl")]
    fn vertex_ir(
        &self,
        recorder: &Recorder,
        instance: u32,
        indices: &[u32],
    ) -> Result<(Stage<'_>, Vec<Vec<f32>>), StageError> {
        record::vertex(recorder, &self.needs(), instance, indices, &|cx, vertex, varyings| {
            self.vertex(cx, vertex, varyings)
        })
    }

    #[cfg(feature = "wgsl")]
    fn fragment_ir(&self, recorder: &Recorder, purpose: Purpose) -> Result<Stage<'_>, StageError> {
        record::fragment(recorder, &self.needs(), purpose, &|cx, pixel| self.fragment(cx, pixel))
    }
}

struct ShadeVertices<'a, 'b, S>(&'a S, &'a mut VertexRun<'b>);

impl<S: Shader> Kernel for ShadeVertices<'_, '_, S> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let (Self(shader, run), mut varyings) = (self, [Vector4::<F>::zero(); MAX_VARYINGS]);
        let varyings = &mut varyings[..run.vertices.varyings.len()];
        for vector in 0..run.positions.len() {
            let position = shader.vertex(&mut Exact, run.vertices.vertex(vector * WIDTH), varyings);
            run.store(
                vector,
                position,
                #[inline(always)]
                |location| varyings[location],
            );
        }
    }
}

struct ShadeFragments<'a, 'b, S>(&'a S, &'a mut FragmentBatch<'b>);

impl<S: Shader> Kernel for ShadeFragments<'_, '_, S> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        self.0.fragments::<F::Interleaved>(&mut Exact, self.1);
    }
}
