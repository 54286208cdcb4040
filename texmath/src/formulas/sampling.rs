//! Choosing a mip level.

use crate::lanes::{Builtins, Lanes, Vector3};

/// The level of detail of a pixel whose neighbours are `dx` and `dy` away, in texels of level 0:
/// log₂ of the longer step (Direct3D 11.3 §7.18.11). Leave z at 0 for a 2D texture.
///
/// A footprint of no size gives −63.
#[inline(always)]
pub fn level_of_detail<F: Lanes>(math: &mut impl Builtins<F>, dx: Vector3<F>, dy: Vector3<F>) -> F {
    level_of_squared_step(math, squared_step(dx, dy))
}

/// The square of the longer step.
#[inline(always)]
pub(crate) fn squared_step<F: Lanes>(dx: Vector3<F>, dy: Vector3<F>) -> F {
    dx.dot(dx).max(dy.dot(dy))
}

#[inline(always)]
pub(crate) fn level_of_squared_step<F: Lanes>(math: &mut impl Builtins<F>, squared: F) -> F {
    math.log2(squared) * 0.5
}
