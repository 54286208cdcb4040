//! Rotation and slerp of whole slices.

use super::Quaternion;
use crate::formulas::quaternion::{quat_rotate, quat_slerp};
use crate::lanes::{Lanes, Vector3, Vector4};
use crate::slices::{Block, Formula, compile_here, rows, rows_mut};
use crate::{LengthMismatch, Packed};

/// These run on SIMD, and give the same bits as a loop of single calls. The slices may hold glam
/// types or plain arrays, and must all have one length.
impl Packed<4> for Quaternion {}

impl Quaternion {
    /// [Rotates](Self::rotate) each of `vectors` by this one rotation.
    pub fn rotate_slice(
        self,
        vectors: &[impl Packed<3>],
        rotated: &mut [impl Packed<3>],
    ) -> Result<(), LengthMismatch> {
        let vectors = rows(vectors, rotated)?;
        rotate_all(rows_mut(rotated), RotateAll { rotation: self, vectors });
        Ok(())
    }

    /// [Rotates](Self::rotate) each of `vectors` by its own rotation.
    pub fn rotate_each(
        rotations: &[impl Packed<4>],
        vectors: &[impl Packed<3>],
        rotated: &mut [impl Packed<3>],
    ) -> Result<(), LengthMismatch> {
        let (rotations, vectors) = (rows(rotations, rotated)?, rows(vectors, rotated)?);
        rotate_each(rows_mut(rotated), RotateEach { rotations, vectors });
        Ok(())
    }

    /// [Slerps](Self::slerp) each pair by one `t`, as when blending two poses.
    pub fn slerp_slice(
        starts: &[impl Packed<4>],
        ends: &[impl Packed<4>],
        t: f32,
        blended: &mut [impl Packed<4>],
    ) -> Result<(), LengthMismatch> {
        let (starts, ends) = (rows(starts, blended)?, rows(ends, blended)?);
        slerp(rows_mut(blended), Slerp { starts, ends, weights: Weights::Shared(t) });
        Ok(())
    }

    /// [Slerps](Self::slerp) each pair by its own `t`, as when sampling keyframes.
    pub fn slerp_each(
        starts: &[impl Packed<4>],
        ends: &[impl Packed<4>],
        t: &[f32],
        blended: &mut [impl Packed<4>],
    ) -> Result<(), LengthMismatch> {
        let (starts, ends) = (rows(starts, blended)?, rows(ends, blended)?);
        let weights = Weights::Each(rows(t, blended)?);
        slerp(rows_mut(blended), Slerp { starts, ends, weights });
        Ok(())
    }
}

compile_here!(rotate_all: RotateAll, 3; rotate_each: RotateEach, 3; slerp: Slerp, 4);

struct RotateAll<'a> {
    rotation: Quaternion,
    vectors: &'a [[f32; 3]],
}

impl Formula<3> for RotateAll<'_> {
    #[inline(always)]
    fn at<F: Lanes>(&self, block: Block) -> [F; 3] {
        let vector = Vector3::from_array(block.load(self.vectors));
        quat_rotate(Vector4::splat(self.rotation.into()), vector).to_array()
    }
}

struct RotateEach<'a> {
    rotations: &'a [[f32; 4]],
    vectors: &'a [[f32; 3]],
}

impl Formula<3> for RotateEach<'_> {
    #[inline(always)]
    fn at<F: Lanes>(&self, block: Block) -> [F; 3] {
        let rotation = Vector4::from_array(block.load(self.rotations));
        quat_rotate(rotation, Vector3::from_array(block.load(self.vectors))).to_array()
    }
}

struct Slerp<'a> {
    starts: &'a [[f32; 4]],
    ends: &'a [[f32; 4]],
    weights: Weights<'a>,
}

enum Weights<'a> {
    Shared(f32),
    Each(&'a [[f32; 1]]),
}

impl Formula<4> for Slerp<'_> {
    #[inline(always)]
    fn at<F: Lanes>(&self, block: Block) -> [F; 4] {
        let [t] = match self.weights {
            Weights::Shared(t) => [F::splat(t)],
            Weights::Each(weights) => block.load(weights),
        };
        let start = Vector4::from_array(block.load(self.starts));
        quat_slerp(start, Vector4::from_array(block.load(self.ends)), t).to_array()
    }
}
