//! What a shader is given to shade, and what it gives back.

use std::any::Any;

use texmath::lanes::{Lanes, Mask, Vector4, WIDTH};
use texmath::raster::MAX_COLOR_TARGETS;

use super::inputs::{Inputs, Row, set_each};
use crate::{Fragment, Needs};

/// What the fragment stage gives back, for a group of vectors.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Outputs {
    /// By location. A second source for blending comes second.
    pub colors: [[Row; 4]; MAX_COLOR_TARGETS],
    /// NaN where the shader set none. These three are filled in if it needs them.
    pub depth: Row,
    /// 1 where it was.
    pub discarded: Row,
    pub sample_mask: Row,
    /// Room for the colours after blending.
    pub blended: [Row; 4],
}

/// What a shader keeps from one batch to the next.
pub type Scratch = Option<Box<dyn Any + Send>>;

/// Vectors of pixels for [`Shader::fragments`](crate::Shader::fragments) to shade.
pub struct FragmentBatch<'a> {
    pub(crate) needs: &'a Needs,
    /// How many blocks of [`WIDTH`] lanes it has, and the covered lanes of each.
    pub(crate) block_count: usize,
    pub(crate) covered: &'a dyn Fn(usize) -> u16,
    pub(crate) inputs: &'a Inputs,
    pub(crate) outputs: &'a mut Outputs,
    pub(crate) scratch: &'a mut Scratch,
}

impl<'a> FragmentBatch<'a> {
    /// How many vectors there are.
    #[inline(always)]
    pub fn vector_count<F: Lanes>(&self) -> usize {
        (self.block_count * WIDTH).div_ceil(F::COUNT)
    }

    /// The inputs of one vector.
    #[inline(always)]
    pub fn fragment<F: Lanes>(&self, index: usize) -> Fragment<'a, F> {
        Fragment::new(self.inputs, index, self.needs)
    }

    /// The lanes of one vector whose colour is used, or that serve those as helpers.
    #[inline(always)]
    pub fn live<F: Lanes>(&self, index: usize) -> F::Mask {
        let (mut bits, count) = (0, F::COUNT.div_ceil(WIDTH));
        for (place, block) in (index * count..self.block_count).take(count).enumerate() {
            bits |= u64::from(self.needs.with_helpers((self.covered)(block))) << (place * WIDTH);
        }
        F::Mask::from_bitmask(bits)
    }

    /// Working memory for a shader that takes all vectors through one step at a time. It is what
    /// this thread last [kept](Self::keep_scratch) if that was a `T`, and otherwise new.
    pub fn take_scratch<T: Any + Default>(&mut self) -> Box<T> {
        self.scratch.take().and_then(|kept| kept.downcast().ok()).unwrap_or_default()
    }

    /// Keeps working memory for the next batch.
    pub fn keep_scratch(&mut self, scratch: Box<impl Any + Send>) {
        *self.scratch = Some(scratch);
    }

    /// Gives one vector its colour, and whatever else was done to its `fragment`.
    #[inline(always)]
    pub fn finish<F: Lanes>(&mut self, index: usize, fragment: &Fragment<F>, color: Vector4<F>) {
        let Outputs { colors: [rows, ..], depth, discarded, .. } = self.outputs;
        set_each(rows, index, color.to_array());
        if self.needs.depth {
            depth.set(index, fragment.new_depth.unwrap_or(F::splat(f32::NAN)));
        }
        if self.needs.discard {
            discarded.set(index, F::splat(1.0).or_zero(fragment.discarded));
        }
    }
}
