//! WebGPU's stencil test.

use super::Compare;
use crate::lanes::{IntLanes, Lanes};

/// The stencil test of both faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StencilState {
    /// For front faces, lines and points.
    pub front: StencilFace,
    /// For back faces.
    pub back: StencilFace,
    /// The bits that are compared.
    pub read_mask: u8,
    /// The bits that may change.
    pub write_mask: u8,
}

/// The stencil test of one face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StencilFace {
    /// A test of the reference against what is stored.
    pub compare: Compare,
    /// What is done where that fails.
    pub fail_op: StencilOperation,
    /// What is done where it passes, and the depth test fails.
    pub depth_fail_op: StencilOperation,
    /// What is done where both pass.
    pub pass_op: StencilOperation,
}

/// WebGPU's `GPUStencilOperation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are WebGPU's")]
pub enum StencilOperation {
    Keep,
    Zero,
    Replace,
    Invert,
    IncrementClamp,
    DecrementClamp,
    IncrementWrap,
    DecrementWrap,
}

impl StencilState {
    /// The lanes that pass the test of one `face`, and the value that each leaves in place of the `stored` one.
    #[inline(always)]
    pub fn test<F: Lanes>(
        &self,
        face: StencilFace,
        reference: u8,
        stored: F::Int,
        depth_passes: F::Mask,
    ) -> (F::Mask, F::Int) {
        let read = F::from_int(stored & F::Int::splat(self.read_mask.into()));
        let passes = face.compare.passes(F::splat((reference & self.read_mask).into()), read);
        let passed = F::Int::select(
            depth_passes,
            face.pass_op.apply(reference, stored),
            face.depth_fail_op.apply(reference, stored),
        );
        let new = F::Int::select(passes, passed, face.fail_op.apply(reference, stored));
        (passes, stored ^ (new ^ stored) & F::Int::splat(self.write_mask.into()))
    }
}

impl StencilOperation {
    /// Bits past the eighth hold anything.
    #[inline(always)]
    fn apply<I: IntLanes>(self, reference: u8, stored: I) -> I {
        let (more, less) = (stored + I::splat(1), stored - I::splat(1));
        match self {
            Self::Keep => stored,
            Self::Zero => I::splat(0),
            Self::Replace => I::splat(reference.into()),
            Self::Invert => stored ^ I::splat(0xff),
            Self::IncrementClamp => more - (more >> 8),
            Self::DecrementClamp => less + (less >> 31),
            Self::IncrementWrap => more,
            Self::DecrementWrap => less,
        }
    }
}
