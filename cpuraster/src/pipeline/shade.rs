//! Shading a tile's queue, a group of packets at a time.
//!
//! Only the shader's loop is compiled for each shader. It reads and writes plain rows, which are
//! filled before it and merged into the tile after it.

use texmath::glam::UVec2;
use texmath::lanes::{Lanes, outlined};

use super::DrawStatistics;
use super::attachments::Attachments;
use super::batch::Batch;
use super::group::Groups;
use super::interpolate::Interpolator;
use super::merge::Merge;
use super::packet::{Packet, Queue};
use crate::shader::batch::{FragmentBatch, Outputs, Scratch};
use crate::shader::inputs::Inputs;

/// Working memory for the fragment stage.
pub struct Shading {
    /// One draw's part of the queue, if it needs whole quads.
    quads: Queue,
    inputs: Inputs,
    outputs: Box<Outputs>,
    scratch: Scratch,
}

impl Default for Shading {
    fn default() -> Self {
        let (quads, inputs, scratch) = Default::default();
        Self { quads, inputs, outputs: bytemuck::zeroed_box(), scratch }
    }
}

impl Shading {
    /// Shades all that is queued, and merges it into the `attachments` of the tile at `origin`.
    #[inline(always)]
    pub fn empty<F: Lanes>(
        &mut self,
        queue: &mut Queue,
        batch: &Batch,
        origin: UVec2,
        attachments: &mut Attachments,
    ) {
        let (Self { quads, inputs, outputs, scratch }, primitives) =
            (self, batch.geometry.primitives());
        for mut packets in queue.packets.chunk_by_mut(Packet::shares_draw) {
            let (index, mut ids) = (batch.geometry.draw_of(packets[0].id), &queue.ids);
            let (draw, mut counts) =
                (&batch.pass.draws[index], batch.statistics.map(|_| DrawStatistics::default()));
            if draw.needs.whole_quads {
                quads.clear();
                for &packet in &*packets {
                    quads.push_quads::<F>(packet, ids);
                }
                (packets, ids) = (&mut quads.packets, &quads.ids);
            }
            if let Some(counts) = &mut counts {
                counts.fragments_shaded =
                    packets.iter().map(|it| u64::from(it.live_lanes().count_ones())).sum();
            }
            inputs.reserve(draw.needs.varyings.len());
            let interpolator = Interpolator::new(&draw.needs, false, batch.pass.multisample);
            let groups = Groups { interpolator, primitives, ids, origin };
            for packets in packets.chunks_mut(interpolator.group()) {
                outlined!(groups.interpolate::<F>(inputs, packets));
                let mut group = FragmentBatch {
                    needs: &draw.needs,
                    block_count: packets.len(),
                    covered: &|block| packets[block].live_lanes(),
                    inputs,
                    outputs,
                    scratch,
                };
                draw.program.shade_fragments(batch.simd, &mut group, batch.stop);
                let depth = &inputs.points.depth;
                let merge = Merge { draw, packets, depth, outputs, attachments };
                merge.run::<F>(counts.as_mut());
            }
            batch.count(index, counts.unwrap_or_default());
        }
        queue.clear();
    }
}
