//! The depth test.

use texmath::lanes::{Lanes, Mask};

use super::block::Block;
use crate::State;

/// Returns which of the `covered` lanes pass, and stores their depth if `state` says so.
#[inline(always)]
pub fn test<F: Lanes>(
    state: State,
    covered: F::Mask,
    depth: F,
    buffer: &mut Block<f32>,
) -> F::Mask {
    let (depth, stored, [less, equal, greater]) =
        (depth.saturate(), F::load(&buffer.0), state.depth_compare.outcomes());
    let mut passes = F::Mask::splat(false);
    for (counts, holds) in [
        (less, depth.less_than(stored)),
        (equal, depth.equals(stored)),
        (greater, stored.less_than(depth)),
    ] {
        if counts {
            passes = passes | holds & covered;
        }
    }
    if state.depth_write {
        F::select(passes, depth, stored).store(&mut buffer.0);
    }
    passes
}
