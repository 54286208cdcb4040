//! The programmable stages.

use texmath::lanes::{Lanes, Vector4};

use crate::{Context, Fragment, FragmentBatch, Needs, Vertex};

/// A vertex and a fragment shader. Its fields are its uniforms, buffers and textures.
///
/// Both stages run on many lanes at once. Mark them, and all that they call, `#[inline(always)]`:
/// see [`texmath::lanes`]. Some lanes are dead and may hold anything, and no lane's result may
/// depend on another's, except through derivatives.
pub trait Shader: Sync {
    /// What it asks of the pipeline. This must not change during a frame.
    fn needs(&self) -> Needs;

    /// Fills in `varyings` and returns the position in clip space, with depth from 0 to w.
    fn vertex<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F>;

    /// Returns a linear colour with straight alpha.
    fn fragment<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F>;

    /// Shades many vectors. A long shader can replace this, to take all of them through one step at a time.
    #[inline(always)]
    fn fragments<F: Lanes>(&self, cx: &mut impl Context<F>, batch: &mut FragmentBatch) {
        for index in 0..batch.vector_count::<F>() {
            let mut fragment = batch.fragment(index);
            // Otherwise the compiler copies every uniform to the stack, a vector for each, before the loop.
            let color = std::hint::black_box(self).fragment(cx, &mut fragment);
            batch.finish(index, &fragment, color);
        }
    }
}
