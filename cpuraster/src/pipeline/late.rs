//! The tests that wait for the fragment stage: discarding, sample masks, stencil and depth.

use texmath::lanes::{IntLanes, Lanes, Mask, outlined};
use texmath::raster::StencilState;

use super::DrawStatistics;
use super::depth::{self, DepthMapping};
use super::memory::TileMemory;
use super::packet::Packet;
use crate::frame::block::Block;
use crate::shader::batch::Outputs;
use crate::shader::inputs::Points;
use crate::{Draw, State};

/// A group of shaded packets, which keep only the samples that pass.
pub struct LateTests<'a> {
    pub draw: &'a Draw<'a>,
    pub mapping: Option<DepthMapping>,
    pub samples: usize,
    pub packets: &'a mut [Packet],
    pub points: &'a Points,
    pub outputs: &'a Outputs,
    pub memory: &'a mut TileMemory,
}

impl LateTests<'_> {
    #[inline(always)]
    pub fn run<F: Lanes>(mut self, counts: Option<&mut DrawStatistics>) {
        let (state, samples) = (self.draw.state, self.samples);
        if self.draw.needs.extras.sample_mask || self.draw.pipeline.alpha_to_coverage {
            outlined!(self.mask_samples::<F>());
        }
        // The usual test gets a copy with the choices folded away.
        let usual = State { cull: state.cull, ..State::default() };
        let (mapping, stencil) = (self.mapping, self.draw.pipeline.stencil);
        match (counts, mapping, stencil) {
            (None, None, None) if state == usual && samples == 1 => {
                outlined!(self.test::<F>(usual, 1, None, None, None))
            }
            (counts, ..) => outlined!(self.test::<F>(state, samples, mapping, stencil, counts)),
        }
    }

    /// Drops the samples that the shader's mask, or its alpha, leaves out.
    #[inline(always)]
    fn mask_samples<F: Lanes>(&mut self) {
        let (draw, outputs) = (self.draw, self.outputs);
        for (index, packet) in self.packets.iter_mut().enumerate() {
            for (sample, live) in packet.live.iter_mut().enumerate() {
                if draw.needs.extras.sample_mask {
                    let bit =
                        outputs.sample_mask.get::<F>(index).bits() & F::Int::splat(1 << sample);
                    *live &= !bit.equals(F::Int::splat(0)).to_bitmask() as u16;
                }
                if draw.pipeline.alpha_to_coverage {
                    let least = F::splat((sample as f32 + 0.5) / self.samples as f32);
                    *live &=
                        outputs.colors[0][3].get::<F>(index).at_least(least).to_bitmask() as u16;
                }
            }
        }
    }

    #[inline(always)]
    fn test<F: Lanes>(
        &mut self,
        state: State,
        samples: usize,
        mapping: Option<DepthMapping>,
        stencil: Option<StencilState>,
        mut counts: Option<&mut DrawStatistics>,
    ) {
        let Self { draw, points, outputs, .. } = *self;
        let [.., depths, stencils] = &mut self.memory.planes;
        let (depths, needs) = (&mut depths[..samples], &draw.needs);
        for (index, packet) in self.packets.iter_mut().enumerate() {
            if needs.discard {
                let dropped = outputs.discarded.get::<F>(index).is_above_zero().to_bitmask() as u16;
                if let Some(counts) = &mut counts {
                    counts.fragments_discarded +=
                        u64::from((packet.live_lanes() & dropped).count_ones());
                }
                packet.live = packet.live.map(|live| live & !dropped);
            }
            let set = if needs.depth { outputs.depth.get(index) } else { F::splat(f32::NAN) };
            for sample in 0..samples {
                let is_own = samples == 1 || needs.extras.per_sample;
                let row = if is_own { &points.depth } else { &points.sample_depths[sample] };
                let mut depth = F::select(set.equals(set), set, row.get(index));
                if let Some(mapping) = mapping {
                    depth = mapping.round(depth);
                }
                let (live, block) = (&mut packet.live[sample], usize::from(packet.block));
                let (tested, buffer) =
                    (F::Mask::from_bitmask((*live).into()), &mut depths[sample][block]);
                let mut kept = tested;
                if let Some(stencil) = &stencil {
                    let unwritten = State { depth_write: false, ..state };
                    let test = StencilTest::<F> {
                        tested,
                        is_front: points.is_front::<F>(index),
                        depth_passes: depth::test(unwritten, tested, depth, buffer),
                    };
                    kept = test.run(stencil, draw.stencil_reference, &mut stencils[sample][block]);
                }
                *live = depth::test(state, kept, depth, buffer).to_bitmask() as u16;
                if let Some(counts) = &mut counts {
                    counts.samples_tested += u64::from(tested.to_bitmask().count_ones());
                    counts.samples_passed += u64::from(live.count_ones());
                }
            }
        }
    }
}

struct StencilTest<F: Lanes> {
    tested: F::Mask,
    /// It holds anything where both faces have the same test.
    is_front: F::Mask,
    depth_passes: F::Mask,
}

impl<F: Lanes> StencilTest<F> {
    /// Returns which lanes pass, and updates the `buffer`.
    #[inline(always)]
    fn run(self, state: &StencilState, reference: u8, buffer: &mut Block<i32>) -> F::Mask {
        let (mut passed, mut stored) = (F::Mask::splat(false), F::Int::load(&buffer.0));
        for (face, lanes) in [(state.front, self.is_front), (state.back, !self.is_front)] {
            let lanes = lanes & self.tested;
            if lanes.any() {
                let (passes, new) = state.test::<F>(face, reference, stored, self.depth_passes);
                (passed, stored) = (passed | passes & lanes, F::Int::select(lanes, new, stored));
            }
        }
        stored.store(&mut buffer.0);
        passed
    }
}
