//! The named values and the samples of one fragment, with their ranges.

use std::collections::HashMap;

use cpuraster::Needs;
use cpuraster::wgsl::StageError;
use cpuraster::wgsl::ir::{
    Banks, Instruction, LANES, Label, Op, Purpose, Register, Registers, ScalarKind, Watch,
};
use cpuraster::wgsl::run::{LevelOfDetail, SampledTexture, Watcher};
use texmath::glam::Vec4;
use texmath::lanes::{Kernel, Lanes, Vector4};

use crate::Replay;
use crate::inputs::TrialInputs;
use crate::interval::Interval;
use crate::raster::coverage::Candidate;
use crate::sample::{Sample, SampleCall};
use crate::step::{Bounded, Named, Sampled, Step, rounding};
use crate::trials::{Effort, Engine, Plan};

/// Of more passes of one place than this, only the first and the last are told.
const MAX_PASSES: usize = 4;

/// Finds the steps of a candidate's fragment stage.
pub struct Trace<'a>(pub &'a Replay<'a>, pub &'a Candidate<'a>);

impl Kernel for Trace<'_> {
    type Output = Result<Vec<Step>, StageError>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let Self(replay, candidate) = self;
        let draw = candidate.primitive.draw;
        let stage = &replay.fragment_stage(draw, Purpose::Trace)?;
        let mut engine = Engine::<F>::new(
            stage,
            replay.precision,
            Plan::for_fragments(stage, Effort::Thorough, 0),
        );
        let mut inputs = TrialInputs::new(needs_for_trace(replay, draw));
        inputs.set::<F>(std::slice::from_ref(candidate), &[0]);
        let (mut machine, lane) = (inputs.load(&mut engine), inputs.fragments.lanes[0]);
        let is_here = vec![true; engine.plan.trials.len()];
        let mut tracer = Tracer { engine, lane, is_here, steps: Vec::new() };
        machine.run(replay.simd, LANES, Some(&mut tracer))?;
        Ok(with_labels(tracer.steps, &stage.code.labels))
    }
}

/// A shader may name derivatives that its colour has no use for.
pub fn needs_for_trace(replay: &Replay, draw: usize) -> Needs {
    Needs { whole_quads: true, ..*replay.pass.draws[draw].needs() }
}

/// Follows one lane. It need not be fast, so nothing here is inlined.
struct Tracer<'a, F> {
    engine: Engine<'a, F>,
    lane: usize,
    /// For each trial, whether the lane has come to the instruction that is running.
    is_here: Vec<bool>,
    steps: Vec<(Op, Step)>,
}

impl<F: Lanes> Watcher for Tracer<'_, F> {
    fn watches(&self, bank: usize) -> Watch {
        self.engine.watches(bank)
    }

    fn after(&mut self, bank: usize, instruction: &Instruction, registers: &mut Registers) {
        self.engine.after(bank, instruction, registers);
    }

    fn run(&mut self, instruction: &Instruction, banks: &mut Banks) {
        let (op, code) = (instruction.op, &self.engine.stage.code);
        if matches!(op, Op::Name(_) | Op::Reach) {
            let is_here = |trial| self.word(banks, trial, instruction.sources[0]) != 0;
            self.is_here = (0..self.is_here.len()).map(is_here).collect();
        }
        self.engine.run(instruction, banks);
        let step = match op {
            Op::Name(index) if self.is_here[0] => {
                let components = &code.operands(instruction)[1..];
                Step::Named(self.named(&code.labels[index as usize], components, banks))
            }
            Op::Sample(_) if self.is_here[0] => {
                Step::Sampled(self.sampled(instruction, banks).into())
            }
            _ => return,
        };
        self.steps.push((op, step));
    }
}

impl<F: Lanes> Tracer<'_, F> {
    fn word(&self, banks: &mut Banks, trial: usize, register: Register) -> u32 {
        let (registers, first) = banks.vector(trial);
        registers.get::<f32>(register, first + self.lane).to_bits()
    }

    /// The range of the `value` that each trial has in the lane.
    fn bounded(&self, value: &mut dyn FnMut(usize) -> Vec4) -> Bounded {
        let nominal = value(0);
        let mut change = |trial| {
            Vector4::splat(if self.is_here[trial] { value(trial) - nominal } else { Vec4::ZERO })
        };
        let Interval { low, high } = self.engine.tally(Vec4::ONE, true, &mut change).change();
        Bounded::moved(nominal, Interval { low: low.lane(0).into(), high: high.lane(0).into() })
    }

    fn named(
        &self,
        Label { name, kind, .. }: &Label,
        components: &[Register],
        banks: &mut Banks,
    ) -> Named {
        let mut numbers = |trial| -> Vec<f64> {
            components.iter().map(|&each| number(*kind, self.word(banks, trial, each))).collect()
        };
        // A float cannot show a large integer.
        let exact = numbers(0);
        let is_large =
            *kind != ScalarKind::Float && exact.iter().any(|each| each.abs() > 16_777_216.0);
        let exact = Vec::from_iter(exact.iter().map(f64::to_string)).join(", ");
        let label = if is_large { format!("{name} = {exact}") } else { name.clone() };
        let value = self.bounded(&mut |trial| {
            let numbers = numbers(trial);
            Vec4::from(
                [0, 1, 2, 3].map(|index| numbers.get(index).map_or(0.0, |&each| each as f32)),
            )
        });
        let value = match kind {
            ScalarKind::Float => value.with_slack(),
            _ => Bounded { low: value.low.ceil(), high: value.high.floor(), ..value },
        };
        Named { name: name.clone(), label, earlier: None, value, components: components.len() }
    }

    fn sampled(&self, instruction: &Instruction, banks: &mut Banks) -> Sampled {
        let (sampled, lane) = (&SampledTexture::new(self.engine.stage, instruction), self.lane);
        let call = |banks: &mut Banks, trial| {
            let (registers, first) = banks.vector(trial);
            SampleCall::<f32>::new(sampled, &registers, first + lane)
        };
        let nominal = call(banks, 0);
        let point = self.bounded(&mut |trial| call(banks, trial).point.extend(0.0).into());
        let derivatives = matches!(nominal.lod, LevelOfDetail::Gradients(..)).then(|| {
            let both = [0, 1].map(|axis| {
                self.bounded(&mut |trial| match call(banks, trial).lod {
                    LevelOfDetail::Gradients(steps, _) => steps[axis].extend(0.0).into(),
                    LevelOfDetail::Level(_) => Vec4::ZERO,
                })
            });
            // The trials only scale derivatives, but moving corners also turns one toward the other.
            let [x, y] = both.map(|each| (each.high - each.value).max(each.value - each.low));
            // A GPU subtracts rounded coordinates.
            both.map(|each| Bounded::exact(each.value).widen(x.max(y) + rounding(point.value)))
        });
        let mut level = self.bounded(&mut |trial| Vec4::ZERO.with_x(call(banks, trial).level()));
        let [below, above] = Sample::new(&nominal, self.engine.precision).level_error(&nominal);
        (level.low.x, level.high.x) = (level.low.x - below, level.high.x + above);
        let color = self.bounded(&mut |trial| {
            Vec4::from(
                [0, 1, 2, 3].map(|at| f32::from_bits(self.word(banks, trial, sampled.results[at]))),
            )
        });
        let SampledTexture { texture, sampler, offset, .. } = *sampled;
        let offset = offset.unwrap_or_default().as_vec3();
        let taps = texture.taps(&sampler, point.value.truncate(), level.value.x, offset);
        Sampled {
            texture: texture.clone(),
            sampler,
            point,
            derivatives,
            level,
            taps,
            color: color.with_slack(),
        }
    }
}

/// Adds the line and the pass to each name that has a line, and leaves out the middle of long loops.
fn with_labels(steps: Vec<(Op, Step)>, labels: &[Label]) -> Vec<Step> {
    let [mut totals, mut passes] = [HashMap::new(), HashMap::new()];
    steps.iter().for_each(|(op, _)| *totals.entry(*op).or_insert(0) += 1);
    let told = steps.into_iter().filter_map(|(op, mut step)| {
        let (pass, total) =
            (*passes.entry(op).and_modify(|pass| *pass += 1).or_insert(1), totals[&op]);
        if let (Step::Named(named), Op::Name(index)) = (&mut step, op)
            && let Some(line) = labels[index as usize].line
        {
            let count = if total > 1 { format!(", {pass} of {total}") } else { String::new() };
            named.name += &format!(" (line {line})");
            named.label += &format!(" (line {line}{count})");
            named.earlier = Some(pass - 1);
        }
        (total <= MAX_PASSES || [1, total].contains(&pass)).then_some(step)
    });
    told.collect()
}

fn number(kind: ScalarKind, word: u32) -> f64 {
    match kind {
        ScalarKind::Sint => (word as i32).into(),
        ScalarKind::Uint => word.into(),
        ScalarKind::Bool => (word & 1).into(),
        _ => f32::from_bits(word).into(),
    }
}
