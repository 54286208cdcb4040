//! Running the trials of a plan in step.

use cpuraster::wgsl::ir::{Banks, Instruction, Op, Register, Registers, Watch};
use cpuraster::wgsl::run::{Machine, SampledTexture, Stage, Watcher};
use texmath::glam::Vec4;
use texmath::lanes::{Lanes, Mask, Vector2, Vector4, WIDTH, outlined};

use super::arithmetic::perturb;
use super::tally::furthest;
use super::trial::Moves;
use super::{Plan, Tally, Trial};
use crate::interval::{Attribution, Interval, largest};
use crate::margins::{SURVEY_STRIDE, UNTRIED_DIRECTIONS};
use crate::sample::{Sample, SampleCall};
use crate::{ErrorSource, Precision};

/// Writes a trial's inputs from a lane on, and returns what its derivatives are multiplied by.
pub type Load<'a, F> = dyn FnMut(&Trial, &mut Registers, usize) -> Vector2<F> + 'a;

/// Watches a stage run on a vector of vertices or fragments, and makes each trial's errors.
pub struct Engine<'a, F> {
    pub stage: &'a Stage<'a>,
    pub precision: &'a Precision,
    pub plan: Plan,
    /// For each trial, what its derivatives are multiplied by.
    stretches: Vec<Vector2<F>>,
    /// For each source, what it is owed to. Those of samples have none until one is reached.
    causes: Vec<Option<Attribution<F>>>,
}

impl<'a, F: Lanes> Engine<'a, F> {
    pub fn new(stage: &'a Stage<'a>, precision: &'a Precision, plan: Plan) -> Self {
        Self { stage, precision, plan, stretches: Vec::new(), causes: Vec::new() }
    }

    /// A machine that is ready to run, with this as its watcher.
    #[inline(always)]
    pub fn load(&mut self, load: &mut Load<F>) -> Machine<'a> {
        let mut machine = Machine::new(self.stage, self.plan.watches.len());
        self.stretches.clear();
        for (index, trial) in self.plan.trials.iter().enumerate() {
            let mut banks = machine.banks();
            let (mut registers, lane) = banks.vector(index);
            self.stretches.push(load(trial, &mut registers, lane));
        }
        self.causes.clear();
        for trials in &self.plan.sources {
            let moves = self.plan.trials[trials.start].moves;
            let source = match moves {
                Moves::Position => ErrorSource::Edge,
                Moves::Derivatives => ErrorSource::Lod,
                _ => ErrorSource::Math,
            };
            self.causes.push(
                (moves != Moves::Samples).then_some(Attribution::only(source, F::splat(1.0))),
            );
        }
        machine
    }

    /// The nominal `value` of a trial's registers, and how far the trials have moved it.
    #[inline(always)]
    pub fn tally_value(
        &self,
        banks: &mut Banks,
        value: &dyn Fn(&Registers, usize) -> Vector4<F>,
    ) -> (Vector4<F>, Tally<F>) {
        let nominal = value(&banks.vector(0).0, 0);
        let tally = self.tally(Vec4::ONE, true, &mut |index| {
            outlined!({
                let (registers, lane) = banks.vector(index);
                value(&registers, lane) - nominal
            })
        });
        (nominal, tally)
    }

    /// Sums the `change` of the trial at each index. Its components count by their `weights` toward
    /// the attribution.
    #[inline(always)]
    pub fn tally(
        &self,
        weights: Vec4,
        with_joint: bool,
        change: &mut dyn FnMut(usize) -> Vector4<F>,
    ) -> Tally<F> {
        outlined!({
            let (plan, mut sum) = (&self.plan, Interval::point(Vector4::zero()));
            // What only joint trials move is put down to arithmetic.
            let mut attribution = Attribution::only(ErrorSource::Math, F::splat(1e-12));
            for (trials, causes) in plan.sources.iter().zip(&self.causes) {
                let Some(causes) = causes else { continue };
                let Interval { mut low, mut high } = furthest(trials.clone(), change);
                if plan.trials[trials.start].moves == Moves::Arithmetic {
                    let margin = F::splat(UNTRIED_DIRECTIONS);
                    (low, high) = (low * margin, high * margin);
                }
                attribution.share_out(largest((high - low) * Vector4::splat(weights)), causes);
                sum = Interval { low: sum.low + low, high: sum.high + high };
            }
            let has_joint = with_joint && !plan.joint.is_empty();
            let joint = if has_joint { Some(furthest(plan.joint.clone(), change)) } else { None };
            Tally { sum, attribution, joint }
        })
    }

    /// Gives each trial the result of a sample.
    ///
    /// Its range is searched over all the arguments that the trials so far can give it. Most of those
    /// trials then get the nominal value, and have their effect through the sample's own, which go to
    /// the ends of that range.
    #[inline(always)]
    fn sample(&mut self, instruction: &Instruction, sampling: usize, banks: &mut Banks) {
        let (sampled, plan) = (&SampledTexture::new(self.stage, instruction), &self.plan);
        let call = &SampleCall::<F>::of_trial(sampled, banks, 0);
        let (mut sample, sources) =
            (Sample::new(call, self.precision), plan.sample_sources[sampling]);
        for index in 0..plan.trials.len() {
            write(banks, index, sampled.results, sample.value);
        }
        if sources == [None; 4] {
            for index in plan.joint.clone() {
                let color = SampleCall::<F>::of_trial(sampled, banks, index).value();
                write(banks, index, sampled.results, color);
            }
            return;
        }
        let moves = self.tally(call.size().extend(0.0), false, &mut |index| {
            outlined!(sample.step_to(&SampleCall::of_trial(sampled, banks, index)))
        });
        for index in plan.joint.clone().step_by(SURVEY_STRIDE) {
            sample.survey(&SampleCall::of_trial(sampled, banks, index));
        }
        let (range, mut causes) = outlined!(sample.range(moves.sum, moves.attribution));

        // Smooth samples follow the primitive together, so their own trials need only the rest of the
        // range. A nearest one may jump where its neighbour does not.
        let (value, mut followed) = (sample.value, Interval::point(Vector4::zero()));
        for index in plan.positions.clone().filter(|_| call.is_continuous()) {
            let color = SampleCall::of_trial(sampled, banks, index).value();
            write(banks, index, sampled.results, color);
            followed = followed.hull(Interval::point(color - value));
        }
        let own = Interval { low: range.low - followed.low, high: range.high - followed.high };
        let Interval { low, high } = own.hull(Interval::point(Vector4::zero()));

        let edge = &mut causes.0[ErrorSource::Edge as usize];
        *edge = (*edge - largest(followed.width())).max(F::splat(0.0));
        let ends = [(value + low).to_array(), (value + high).to_array()];
        for (channel, &register) in sampled.results.iter().enumerate() {
            let Some(source) = sources[channel] else { continue };
            self.causes[source]
                .get_or_insert(Attribution::none())
                .share_out(causes.total(), &causes);
            for (index, end) in plan.sources[source].clone().zip(&ends) {
                let (mut registers, lane) = banks.vector(index);
                registers.set(register, lane, end[channel]);
            }
        }
        // A joint trial samples where it is, which may be outside all that was searched. The range is then
        // no limit to a smooth sample's error. A nearest one is kept to values that were seen.
        for index in plan.joint.clone() {
            let call = &SampleCall::of_trial(sampled, banks, index);
            let shares = plan.trials[index].sample_shares(instruction.operands.start, value.x);
            let (color, step) = (call.value(), sample.step_to(call));
            let moved = color + low + (high - low) * shares;
            let limited =
                moved.min(color.max(value + range.high)).max(color.min(value + range.low));
            let excess = largest((moves.sum.low - step).max(step - moves.sum.high));
            let is_free = excess.is_above_zero() & F::Mask::splat(call.is_continuous());
            write(banks, index, sampled.results, Vector4::select(is_free, moved, limited));
        }
    }

    /// Takes a derivative again, as each trial of a bank has it.
    #[inline(always)]
    fn differentiate(&self, first: usize, instruction: &Instruction, registers: &mut Registers) {
        let Op::Derivative { is_down, is_fine } = instruction.op else { return };
        for (index, lane) in (first..first + Banks::VECTORS).zip((0..).step_by(WIDTH)) {
            let (value, stretch) =
                (registers.get::<F>(instruction.sources[0], lane), self.stretches[index]);
            let change = value.derivative(is_down, is_fine || self.plan.trials[index].is_fine());
            registers.set(
                instruction.target,
                lane,
                change * if is_down { stretch.y } else { stretch.x },
            );
        }
    }
}

impl<F: Lanes> Watcher for Engine<'_, F> {
    fn watches(&self, bank: usize) -> Watch {
        self.plan.watches[bank]
    }

    fn after(&mut self, bank: usize, instruction: &Instruction, registers: &mut Registers) {
        let first = bank * Banks::VECTORS;
        outlined!(match instruction.op {
            Op::Derivative { .. } => self.differentiate(first, instruction, registers),
            _ => {
                let trials = &self.plan.trials[first..][..Banks::VECTORS];
                perturb::<F>(trials, self.precision, instruction, registers);
            }
        });
    }

    fn run(&mut self, instruction: &Instruction, banks: &mut Banks) {
        if let Op::Sample(sampling) = instruction.op {
            outlined!(self.sample(instruction, sampling as usize, banks));
        }
    }
}

#[inline(always)]
fn write<F: Lanes>(banks: &mut Banks, index: usize, four: &[Register], value: Vector4<F>) {
    let (mut registers, lane) = banks.vector(index);
    for (&register, component) in four.iter().zip(value.to_array()) {
        registers.set(register, lane, component);
    }
}
