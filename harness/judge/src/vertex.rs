//! Replaying the vertex stage, to find the primitives that come near the wanted pixels.

use cpuraster::inspect::block::TILE;
use cpuraster::inspect::{Assembled, Chunk, ShadedChunk};
use cpuraster::wgsl::StageError;
use cpuraster::wgsl::ir::LANES;
use cpuraster::wgsl::run::Stage;
use texmath::glam::Vec4;
use texmath::lanes::{IntLanes, Kernel, Lanes, Vector2, Vector4, WIDTH, outlined};

use crate::Replay;
use crate::interval::{Interval, UNBOUNDED};
use crate::raster::primitive::Primitive;
use crate::raster::wanted::Wanted;
use crate::trials::{Engine, Plan};

impl Replay<'_> {
    /// The primitives of a chunk that may cover a wanted pixel, in order.
    pub(crate) fn primitives(
        &self,
        chunk: &Chunk,
        wanted: &Wanted,
    ) -> Result<Vec<Primitive>, StageError> {
        let draw = &self.pass.draws[chunk.draw];
        let shaded = ShadedChunk::new(self.simd, draw, chunk).map_err(StageError::Runaway)?;
        let (indices, mut errors) = (shaded.indices(), Vec::new());
        for instance in chunk.instances.clone() {
            let (stage, inputs) = &draw.program().vertex_ir(&self.recorder, instance, &indices)?;
            let (count, errors) = (indices.len(), &mut errors);
            self.simd.run(VertexTrials { replay: self, stage, inputs, count, errors })?;
        }
        let outputs = 1 + draw.needs().varyings.len();
        let error = |slot: usize, output: usize| {
            errors[(slot / WIDTH * outputs + output) * WIDTH + slot % WIDTH]
        };

        let near = shaded.primitives().filter_map(|Assembled { instance, index, slots }| {
            let (id, clip) =
                ((chunk.draw, instance, index), slots.map(|slot| shaded.position(slot)));
            let clip_errors = slots.map(|slot| error(slot, 0).as_dvec4());
            let mut found = Primitive::new(self, id, clip, clip_errors, wanted.size)?;
            found.tiles().find(|&tile| found.candidates(tile * TILE, wanted).next().is_some())?;
            found.varyings = slots.iter().flat_map(|&slot| shaded.varyings(slot)).collect();
            let at_any_corner =
                |output| slots.iter().fold(Vec4::ZERO, |most, &slot| most.max(error(slot, output)));
            found.varying_errors = (1..outputs).map(at_any_corner).collect();
            Some(found)
        });
        Ok(near.collect())
    }
}

/// Finds how far the position and then each varying may be off, for each vector of `count` vertices.
struct VertexTrials<'a> {
    replay: &'a Replay<'a>,
    stage: &'a Stage<'a>,
    /// Each of the stage's, at each vertex.
    inputs: &'a [Vec<f32>],
    count: usize,
    errors: &'a mut Vec<Vec4>,
}

impl Kernel for VertexTrials<'_> {
    type Output = Result<(), StageError>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let Self { replay, stage, inputs, count, errors } = self;
        let mut engine = Engine::<F>::new(stage, replay.precision, Plan::for_vertices(stage));
        for first in (0..count).step_by(WIDTH) {
            let mut machine = engine.load(&mut |_, registers, lane| {
                outlined!({
                    for (&(_, register), values) in stage.code.inputs.iter().zip(inputs) {
                        registers.set(register, lane, F::load(&values[first..]));
                    }
                    Vector2::zero()
                })
            });
            machine.run(replay.simd, LANES, Some(&mut engine))?;
            for (index, output) in stage.code.outputs.chunks(4).enumerate() {
                let (mut banks, is_position) = (machine.banks(), index == 0);
                let nominal = banks.vector(0).0.get4::<F>(output, 0);
                let tally = engine.tally(Vec4::ONE, false, &mut |trial| {
                    outlined!({
                        let (registers, lane) = banks.vector(trial);
                        let tried = registers.get4(output, lane);
                        if is_position { tried - nominal } else { varying_change(nominal, tried) }
                    })
                });
                let Interval { low, high } = tally.sum;
                let mut rows = [[0.0; 4]; WIDTH];
                F::store_rows(high.max(-low).to_array(), &mut rows);
                errors.extend(rows.map(Vec4::from));
            }
        }
        Ok(())
    }
}

/// A varying may be an integer, whose bits may be those of a NaN. Any change of those has no bound.
#[inline(always)]
fn varying_change<F: Lanes>(nominal: Vector4<F>, tried: Vector4<F>) -> Vector4<F> {
    let mut changes = tried.to_array();
    for (change, nominal) in changes.iter_mut().zip(nominal.to_array()) {
        let (has_moved, difference) = (!change.bits().equals(nominal.bits()), *change - nominal);
        *change = difference.min(F::splat(UNBOUNDED)).or_zero(has_moved);
    }
    Vector4::from_array(changes)
}
