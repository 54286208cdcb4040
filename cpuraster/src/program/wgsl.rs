//! A bound WGSL file as a [`Program`].

use texmath::lanes::{Int1, Kernel, Lanes, MAX_LANES, SimdLevel, Vector4, WIDTH};

use super::{Stop, VertexRun};
use crate::shader::inputs::set_each;
use crate::shader::needs::Extras;
use crate::wgsl::ir::{Code, Input, LANES, Op, Purpose, Registers, from_mask, is_set};
use crate::wgsl::record::Recorder;
use crate::wgsl::run::{Machine, Stage};
use crate::wgsl::{Interpreter, StageError, StageKind};
use crate::{Fragment, FragmentBatch, Needs, Program, Varying, Vertex};

impl Program for Interpreter<'_> {
    fn pipeline_needs(&self) -> Needs {
        let code = &self.stage(StageKind::Fragment).code;
        let reads = |input| code.declared.contains(&input);
        let varyings =
            self.compiled().interpolations().enumerate().map(|(varying, interpolation)| {
                let at_corners = |component| reads(Input::Corner { varying, component, corner: 0 });
                let last =
                    (0..4).rfind(|&each| reads(Input::Varying(varying, each)) || at_corners(each));
                let length = last.map_or(0, |last| last as u8 + 1);
                Varying {
                    interpolation,
                    has_corners: (0..4).any(at_corners),
                    ..Varying::of(length)
                }
            });
        Needs {
            position: reads(Input::Position(2)),
            inverse_w: reads(Input::Position(3)),
            facing: reads(Input::FrontFacing),
            whole_quads: code.has(|op| matches!(op, Op::Derivative { .. })),
            discard: code.may_discard,
            depth: self.compiled().sets_depth(),
            extras: Extras {
                coverage: reads(Input::Coverage),
                primitive_index: reads(Input::PrimitiveIndex),
                per_sample: self.compiled().is_per_sample(),
                sample_mask: self.compiled().sets_sample_mask(),
                storage: self.compiled().has_storage(),
                late_state: false,
            },
            ..Needs::varyings(varyings)
        }
    }

    fn shade_vertices(&self, simd: SimdLevel, run: &mut VertexRun, stop: &Stop) {
        simd.run(ShadeVertices(Runner { shader: self, simd, stop }, run));
    }

    fn shade_fragments(
        &self,
        simd: SimdLevel,
        batch: &mut FragmentBatch,
        storage: &mut [&mut [u8]],
        stop: &Stop,
    ) {
        simd.run(ShadeFragments(Runner { shader: self, simd, stop }, batch, storage));
    }

    fn vertex_ir(
        &self,
        _: &Recorder,
        instance: u32,
        indices: &[u32],
    ) -> Result<(Stage<'_>, Vec<Vec<f32>>), StageError> {
        let stage = self.stage_for(StageKind::Vertex, Purpose::Replay)?;
        let inputs = stage.code.inputs.iter().map(|&(input, _)| {
            let at = |&index: &u32| self.vertex_input::<f32>(input, Int1(index as i32), instance);
            indices.iter().map(at).collect()
        });
        let inputs = inputs.collect();
        Ok((stage, inputs))
    }

    fn fragment_ir(&self, _: &Recorder, purpose: Purpose) -> Result<Stage<'_>, StageError> {
        self.stage_for(StageKind::Fragment, purpose)
    }

    fn wgsl(&self) -> Option<&Interpreter<'_>> {
        Some(self)
    }
}

#[derive(Clone, Copy)]
struct Runner<'a> {
    shader: &'a Interpreter<'a>,
    simd: SimdLevel,
    stop: &'a Stop,
}

impl Runner<'_> {
    /// Returns whether there are results.
    fn run(self, machine: &mut Machine, lanes: usize, storage: &mut [&mut [u8]]) -> bool {
        if self.stop.get().is_none()
            && let Err(error) = self.shader.run(machine, self.simd, lanes, storage)
        {
            self.stop.get_or_init(|| error.into_inner());
        }
        self.stop.get().is_none()
    }
}

struct ShadeVertices<'a, 'b>(Runner<'a>, &'a mut VertexRun<'b>);

impl Kernel for ShadeVertices<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self(runner @ Runner { shader, .. }, run) = self;
        let (stage, count) = (shader.stage(StageKind::Vertex), run.positions.len());
        let (code, mut machine) = (&*stage.code, Machine::new(stage, 1));
        for first in (0..count).step_by(LANES / WIDTH) {
            let vectors = first..count.min(first + LANES / WIDTH);
            let lanes = (vectors.len() * WIDTH).next_multiple_of(MAX_LANES);
            for lane in (0..lanes).step_by(WIDTH) {
                // Spare vectors repeat the last.
                let slot = (first * WIDTH + lane).min((count - 1) * WIDTH);
                let Vertex { index, instance } = run.vertices.vertex::<F>(slot);
                for &(input, register) in &code.inputs {
                    let value = shader.vertex_input::<F>(input, index, instance);
                    machine.registers().set(register, lane, value);
                }
            }
            let (has_results, registers) =
                (runner.run(&mut machine, lanes, &mut []), machine.registers());
            for (vector, lane) in vectors.zip((0..).step_by(WIDTH)) {
                // A position of 0 draws nothing.
                let position = if has_results {
                    registers.get4::<F>(&code.outputs, lane)
                } else {
                    Vector4::zero()
                };
                run.store(
                    vector,
                    position,
                    #[inline(always)]
                    |location| registers.get4(&code.outputs[4 + 4 * location..], lane),
                );
            }
        }
    }
}

struct ShadeFragments<'a, 'b, 'c>(Runner<'a>, &'a mut FragmentBatch<'b>, &'a mut [&'c mut [u8]]);

impl Kernel for ShadeFragments<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        self.shade::<F::Interleaved>();
    }
}

impl ShadeFragments<'_, '_, '_> {
    #[inline(always)]
    fn shade<F: Lanes>(self) {
        let Self(runner, batch, storage) = self;
        let (stage, count) = (runner.shader.stage(StageKind::Fragment), batch.vector_count::<F>());
        let (code, mut machine) = (&*stage.code, Machine::new(stage, 1));
        for first in (0..count).step_by(LANES / F::COUNT) {
            let vectors = first..count.min(first + LANES / F::COUNT);
            for (index, lane) in vectors.clone().zip((0..).step_by(F::COUNT)) {
                let (fragment, live) = (batch.fragment::<F>(index), batch.live::<F>(index));
                load_fragment(code, &mut machine.registers(), lane, &fragment, live);
            }
            runner.run(&mut machine, vectors.len() * F::COUNT, storage);
            let registers = machine.registers();
            for (index, lane) in vectors.zip((0..).step_by(F::COUNT)) {
                let mut fragment = batch.fragment::<F>(index);
                if batch.needs.depth {
                    fragment.set_depth(registers.get(code.outputs[4], lane));
                }
                if batch.needs.discard {
                    fragment.discard(is_set::<F>(registers.get(code.outputs[5], lane)));
                }
                batch.finish(index, &fragment, registers.get4(&code.outputs, lane));
                if let [mask, ref colors @ ..] = code.outputs[6..] {
                    batch.outputs.sample_mask.set::<F>(index, registers.get(mask, lane));
                    for (rows, color) in batch.outputs.colors[1..].iter_mut().zip(colors.chunks(4))
                    {
                        set_each(rows, index, registers.get4::<F>(color, lane).to_array());
                    }
                }
            }
        }
    }
}

/// Writes the inputs of a vector of fragments, from `lane` on.
#[inline(always)]
pub fn load_fragment<F: Lanes>(
    code: &Code,
    registers: &mut Registers,
    lane: usize,
    fragment: &Fragment<F>,
    live: F::Mask,
) {
    for &(input, register) in &code.inputs {
        let value = match input {
            Input::Varying(varying, component)
            | Input::Corner { varying, component, corner: 0 } => {
                fragment.row(varying, 0, component)
            }
            Input::Corner { varying, component, corner } => {
                fragment.row(varying, corner, component)
            }
            Input::Slope { varying, component, is_down } => {
                fragment.row(varying, 1 + usize::from(is_down), component)
            }
            Input::Position(0) => fragment.position.x,
            Input::Position(1) => fragment.position.y,
            Input::Position(2) => fragment.depth(),
            Input::Position(_) => fragment.inverse_w(),
            Input::FrontFacing => from_mask(fragment.is_front()),
            Input::Coverage => fragment.numbers()[0].or_zero(live),
            Input::SampleIndex => fragment.numbers()[1],
            Input::PrimitiveIndex => fragment.numbers()[2],
            _ => from_mask(live),
        };
        registers.set(register, lane, value);
    }
}
