//! Shading a tile's queue, a group of packets at a time.
//!
//! Only the shader's loop is compiled for each shader. It reads and writes plain rows, which are
//! filled before it and merged into the tile after it.

use texmath::glam::{UVec2, Vec2};
use texmath::lanes::{Lanes, outlined};
use texmath::raster::SAMPLE_OFFSETS;

use super::batch::Batch;
use super::group::Groups;
use super::interpolate::Interpolator;
use super::late::LateTests;
use super::memory::TileMemory;
use super::merge::Merge;
use super::packet::{Packet, Queue};
use super::{DrawStatistics, extras};
use crate::frame::block::Block;
use crate::shader::batch::{FragmentBatch, Outputs, Scratch};
use crate::shader::inputs::Inputs;

/// Working memory for the fragment stage.
#[derive(Default)]
pub struct Shading {
    /// One draw's part of the queue, if it needs whole quads.
    quads: Queue,
    /// The same with one sample of each pixel, if it is shaded for each.
    of_sample: Vec<Packet>,
    stage: Stage,
}

struct Stage {
    inputs: Inputs,
    outputs: Box<Outputs>,
    scratch: Scratch,
}

impl Default for Stage {
    fn default() -> Self {
        Self { inputs: Inputs::default(), outputs: bytemuck::zeroed_box(), scratch: None }
    }
}

/// Packets of one draw, and where their results go.
struct Work<'a, 'b> {
    batch: &'a Batch<'a>,
    draw: usize,
    packets: &'a mut [Packet],
    ids: &'a [Block<i32>],
    /// As for [`Groups`].
    origin: Vec2,
    memory: &'a mut TileMemory,
    storage: &'a mut [&'b mut [u8]],
}

impl Shading {
    /// Shades all that is queued, and merges it into the `memory` of the tile at `origin`.
    #[inline(always)]
    pub fn empty<F: Lanes>(
        &mut self,
        queue: &mut Queue,
        batch: &Batch,
        origin: UVec2,
        memory: &mut TileMemory,
        storage: &mut [&mut [u8]],
    ) {
        outlined!({
            let Self { quads, of_sample, stage } = self;
            for mut packets in queue.packets.chunk_by_mut(Packet::shares_draw) {
                let (draw, mut ids) = (batch.geometry.draw_of(packets[0].id), &queue.ids);
                let (needs, pipeline) = (&batch.draws[draw].needs, batch.draws[draw].pipeline);
                if needs.extras.late_state {
                    packets.iter_mut().for_each(|it| *it = it.with_samples(pipeline.sample_mask));
                }
                if needs.whole_quads {
                    quads.clear();
                    for &packet in &*packets {
                        quads.push_quads::<F>(packet, ids);
                    }
                    (packets, ids) = (&mut quads.packets, &quads.ids);
                }
                let turns = if needs.extras.per_sample { batch.targets.samples() } else { 1 };
                for (sample, &offset) in SAMPLE_OFFSETS.iter().enumerate().take(turns) {
                    let (mut packets, mut origin) = (&mut *packets, origin.as_vec2());
                    if turns > 1 {
                        of_sample.clear();
                        of_sample.extend(packets.iter().map(|it| it.with_samples(1 << sample)));
                        of_sample.retain(|packet| packet.live_lanes() != 0);
                        (packets, origin) = (&mut of_sample[..], origin + offset);
                    }
                    stage.inputs.points.sample_index = sample as u32;
                    stage.run::<F>(Work { batch, draw, packets, ids, origin, memory, storage });
                }
            }
            queue.clear();
        })
    }
}

impl Stage {
    #[inline(always)]
    fn run<F: Lanes>(&mut self, work: Work) {
        let Self { inputs, outputs, scratch } = self;
        let Work { batch, draw: index, packets, ids, origin, memory, storage } = work;
        let (draw, targets, geometry) = (&batch.draws[index], batch.targets, batch.geometry);
        let mut counts = batch.statistics.map(|_| DrawStatistics {
            fragments_shaded: packets
                .iter()
                .map(|it| u64::from(it.live_lanes().count_ones()))
                .sum(),
            ..DrawStatistics::default()
        });
        inputs.reserve(draw.needs.varyings.len());
        let interpolator = Interpolator::new(&draw.needs, false, targets.multisample);
        let groups = Groups { interpolator, primitives: geometry.primitives(), ids, origin };
        let (mode, samples, has_extras) =
            (&batch.modes[index], targets.samples(), extras::are_needed(draw));
        for packets in packets.chunks_mut(interpolator.group()) {
            outlined!(groups.interpolate::<F>(inputs, packets));
            if has_extras {
                outlined!(extras::fill::<F>(
                    &mut inputs.points,
                    draw,
                    packets,
                    ids,
                    &geometry.labels
                ));
            }
            let mut group = FragmentBatch {
                needs: &draw.needs,
                block_count: packets.len(),
                covered: &|block| packets[block].live_lanes(),
                inputs,
                outputs,
                scratch,
            };
            draw.program.shade_fragments(batch.simd, &mut group, storage, batch.stop);
            if mode.tests_late {
                let (points, mapping) = (&*inputs.points, mode.mapping);
                let tests = LateTests { draw, mapping, samples, packets, points, outputs, memory };
                tests.run::<F>(counts.as_mut());
            }
            Merge { draw, samples, packets, outputs }.run::<F>(targets, memory);
        }
        batch.count(index, counts.unwrap_or_default());
    }
}
