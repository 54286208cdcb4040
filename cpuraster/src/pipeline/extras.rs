//! The fragment stage's inputs that are not interpolated: coverage, and what is known of the primitive.

use texmath::lanes::{IntLanes, Lanes, Mask};
use texmath::raster::FrontFace;

use super::chunk::INDEX;
use super::packet::Packet;
use crate::Draw;
use crate::frame::block::Block;
use crate::program::Topology;
use crate::shader::inputs::Points;

/// In a primitive's label, the bit that is set if it is an edge or a corner of a back face.
/// The others are its index in its instance.
pub const OF_BACK_FACE: u32 = 1 << 31;

/// Whether a `draw`'s primitives need labels.
pub fn needs_labels(draw: &Draw) -> bool {
    draw.needs.extras.primitive_index || draw.needs.facing && draw.parts() > 1
}

/// Whether a `draw` has anything for [`fill`] to do.
pub fn are_needed(draw: &Draw) -> bool {
    needs_labels(draw) || draw.needs.extras.coverage || is_facing_reversed(draw)
}

fn is_facing_reversed(draw: &Draw) -> bool {
    let is_clockwise = draw.pipeline.front_face == FrontFace::Cw;
    draw.needs.facing && is_clockwise && draw.topology == Topology::Triangles
}

/// Fills them in for some interpolated `packets`, with the `ids` of their queue and the `labels` of the batch.
#[inline(always)]
pub fn fill<F: Lanes>(
    points: &mut Points,
    draw: &Draw,
    packets: &[Packet],
    ids: &[Block<i32>],
    labels: &[u32],
) {
    let zero = F::Int::splat(0);
    for (index, packet) in packets.iter().enumerate() {
        let mut coverage = zero;
        for (sample, &live) in packet.live.iter().enumerate() {
            let live = F::Mask::from_bitmask(live.into());
            coverage = coverage | F::Int::select(live, F::Int::splat(1 << sample), zero);
        }
        points.coverage.set(index, F::with_bits(coverage));
        if needs_labels(draw) {
            let ids = match packet.mixed {
                Some(mixed) => F::Int::load(&ids[mixed.index as usize].0),
                None => F::Int::splat(packet.id),
            };
            let offsets = (ids & F::Int::splat(INDEX)) << 2;
            let [labels] = F::Int::gather(bytemuck::cast_slice(labels), &offsets);
            points.primitive_index.set(index, F::with_bits(labels & F::Int::splat(i32::MAX)));
            if draw.parts() > 1 {
                let is_back = labels.less_than(zero);
                points.facing.set(index, F::select(is_back, F::splat(1.0), F::splat(-1.0)));
            }
        }
        if is_facing_reversed(draw) {
            points.facing.set(index, -points.facing.get::<F>(index));
        }
    }
}
