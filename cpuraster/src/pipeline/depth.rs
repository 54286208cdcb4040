//! Depth, and its test.

use texmath::lanes::{Lanes, Mask, Vector2, Vector3};

use crate::frame::block::Block;
use crate::{Compare, State};

/// The depth at an `offset` from the origin of a `plane`: its change in x and in y, and its value there.
#[inline(always)]
pub fn at<F: Lanes>(plane: Vector3<F>, offset: Vector2<F>) -> F {
    offset.y * plane.y + plane.z + offset.x * plane.x
}

/// Returns which of the `covered` lanes pass, and stores their depth if `state` says so.
#[inline(always)]
pub fn test<F: Lanes>(
    state: State,
    covered: F::Mask,
    depth: F,
    buffer: &mut Block<f32>,
) -> F::Mask {
    let (depth, stored) = (depth.saturate(), F::load(&buffer.0));
    let passes = covered
        & match state.depth_compare {
            Compare::Never => F::Mask::splat(false),
            Compare::Less => depth.less_than(stored),
            Compare::Equal => depth.equals(stored),
            Compare::LessEqual => depth.at_most(stored),
            Compare::Greater => depth.greater_than(stored),
            Compare::NotEqual => !depth.equals(stored),
            Compare::GreaterEqual => depth.at_least(stored),
            Compare::Always => F::Mask::splat(true),
        };
    if state.depth_write {
        // Adding 0 keeps this from becoming a masked store, which the next load would wait for.
        (F::select(passes, depth, stored) + 0.0).store(&mut buffer.0);
    }
    passes
}
