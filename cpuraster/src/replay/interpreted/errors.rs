//! How far a GPU may get each operation wrong, and moving its result by that much.

use core::f32::consts::PI;

use texmath::glam::Vec3;
use texmath::lanes::{IntLanes, Lanes, Mask, Vector2, Vector3, Vector4, WIDTH};
use texmath::{Filter, Sampler};

use super::trial::{SIDE_BY_SIDE, Trial};
use crate::replay::lookup::{Image, Lookup};
use crate::replay::precision::F32_ERROR;
use crate::replay::sample::Sample;
use crate::replay::spread::{Blame, Interval};
use crate::replay::tape::{exp2_error, log2_error};
use crate::replay::{Freedom, Precision};
use crate::wgsl::AnyTexture;
use crate::wgsl::machine::{Machine, derivative};
use crate::wgsl::op::Op;
use crate::wgsl::registers::Registers;
use crate::wgsl::resource::{Read, any_shape};
use crate::wgsl::schedule::Instruction;

/// Errors of arithmetic are drawn evenly from this many times their bound. Random errors cancel where
/// a GPU's may not, and a branch that a GPU can flip should flip in a good share of the trials.
const OVERDRIVE: f32 = 2.0;
/// A filtered sample that moves by less than this, in texels and in levels, keeps its range.
const NEARBY: f32 = 0.125;

pub struct Errors<'a, F> {
    pub machine: Machine<'a>,
    pub precision: &'a Precision,
    /// Those that are running, each with what its derivatives are multiplied by.
    trials: [(Trial, Vector2<F>); SIDE_BY_SIDE],
    /// What the ranges of the samples so far are owed to.
    pub sample_blame: Blame<F>,
}

/// The range of a sample, and where it was found.
#[derive(Clone, Copy)]
struct Known<F> {
    point: Vector3<F>,
    lod: F,
    range: Interval<F>,
}

impl<'a, F: Lanes> Errors<'a, F> {
    #[inline(always)]
    pub fn new(machine: Machine<'a>, precision: &'a Precision) -> Self {
        let trials = [(Trial::new(0), Vector2::zero()); SIDE_BY_SIDE];
        Self { machine, precision, trials, sample_blame: Blame::none() }
    }

    #[inline(always)]
    pub fn begin(&mut self, slot: usize, trial: Trial, stretch: Vector2<F>) {
        self.trials[slot] = (trial, stretch);
    }

    /// Moves the result of an `instruction` that has just run.
    #[inline(always)]
    pub fn after(&mut self, instruction: &Instruction, registers: &mut Registers) {
        match instruction.op {
            Op::Sample(_) => F::vectorize(
                #[inline(always)]
                || self.move_sample(instruction, registers),
            ),
            op if op.is_inexact() => F::vectorize(
                #[inline(always)]
                || self.move_arithmetic(instruction, registers),
            ),
            _ => {}
        }
    }

    #[inline(always)]
    fn move_arithmetic(&self, instruction: &Instruction, registers: &mut Registers) {
        let &Instruction { op, target, sources: [argument, ..], .. } = instruction;
        match op {
            Op::Derivative { is_down, is_fine } => {
                for (slot, (trial, stretch)) in self.trials.iter().enumerate() {
                    let change = derivative::<F>(
                        registers.get(argument, slot * WIDTH),
                        is_down,
                        is_fine || trial.is_fine(),
                    );
                    registers.set(
                        target,
                        slot * WIDTH,
                        change * if is_down { stretch.y } else { stretch.x },
                    );
                }
            }
            // The commonest get loops of their own.
            Op::Add => self.move_by_error(Op::Add, instruction, registers),
            Op::Sub => self.move_by_error(Op::Sub, instruction, registers),
            Op::Mul => self.move_by_error(Op::Mul, instruction, registers),
            _ => self.move_by_error(op, instruction, registers),
        }
    }

    #[inline(always)]
    fn move_by_error(&self, op: Op, instruction: &Instruction, registers: &mut Registers) {
        let (&Instruction { target, sources: [a, b, c], .. }, site) =
            (instruction, instruction.operands.start);
        let registers = &mut Registers { words: registers.words, lanes: registers.lanes };
        for (slot, (trial, _)) in self.trials.iter().enumerate() {
            let lane = slot * WIDTH;
            let arguments =
                [registers.get::<F>(a, lane), registers.get(b, lane), registers.get(c, lane)];
            let mut value: F = registers.get(target, lane);
            if op == Op::Sqrt && trial.only != Some(Freedom::Rounding) {
                // An argument that only the trial has pushed below 0 counts as 0.
                value = value.max(F::splat(0.0));
            }
            let direction = trial.direction(site, value) * (OVERDRIVE * trial.math_gain);
            let mut moved = value + error(op, value, arguments, self.precision) * direction;
            if op == Op::Atan2 {
                // On the negative x axis, the sign of a zero decides between π and −π.
                let is_flipped = arguments[0].equals(F::splat(0.0)) & direction.is_above_zero();
                moved = F::select(is_flipped, -moved, moved);
            }
            // An infinity has no error that can be added, and a zero keeps its sign.
            let is_moved =
                (moved - value).abs().is_above_zero() & moved.abs().at_most(F::splat(f32::MAX));
            registers.set(target, lane, F::select(is_moved, moved, value));
        }
    }

    #[inline(always)]
    fn move_sample(&mut self, instruction: &Instruction, registers: &mut Registers) {
        let (operands, mut first) = (self.machine.code.operands(instruction), None);
        for slot in 0..SIDE_BY_SIDE {
            let (trial, lane) = (self.trials[slot].0, slot * WIDTH);
            if !trial.moves(Freedom::Texel) {
                continue;
            }
            let (Interval { low, high }, channels) = with_lookup(
                self.machine,
                instruction,
                registers,
                lane,
                #[inline(always)]
                |lookup| (self.range(lookup, &mut first), lookup.image.format.channels()),
            );
            for (channel, &register) in
                operands[operands.len() - 4..][..channels].iter().enumerate()
            {
                let value: F = registers.get(register, lane);
                let direction =
                    trial.sample_direction(instruction.operands.start, channel as u32, value);
                let end = F::select(
                    direction.is_above_zero(),
                    high.to_array()[channel],
                    low.to_array()[channel],
                );
                registers.set(register, lane, value + end * direction.abs() * trial.gain());
            }
        }
    }

    /// How far the sampler may change a sample. Searching for that is most of a trial's work, so the
    /// `first` trial's range serves those that sample near it.
    #[inline(always)]
    fn range(&mut self, lookup: &Lookup<F>, first: &mut Option<Known<F>>) -> Interval<F> {
        let Sampler { mag_filter, min_filter, mip_filter, .. } = *lookup.sampler;
        let is_smooth = [mag_filter, min_filter, mip_filter] == [Filter::Linear; 3];
        let (lod, mut is_near) = (lookup.lod().max(F::splat(-1.0)), F::Mask::splat(false));
        let mut near = Interval::point(Vector4::zero());
        if let Some(known) = first.filter(|_| is_smooth) {
            let step =
                lookup.in_texels(lookup.point - known.point).abs().dot(Vector3::splat(Vec3::ONE));
            (is_near, near) =
                (step.max((lod - known.lod).abs()).less_than(F::splat(NEARBY)), known.range);
            if is_near.all() {
                return near;
            }
        }
        let (range, blame) = Sample::record(lookup).range(lookup, self.precision);
        if first.is_none() {
            *first = Some(Known { point: lookup.point, lod, range });
            self.sample_blame.share_out(blame.total(), &blame);
        }
        Interval::select(is_near, near, range)
    }
}

/// Calls `work` with what an [`Op::Sample`] reads, in the vector from `lane` on.
#[inline(always)]
pub fn with_lookup<F: Lanes, T>(
    Machine { code, resources, .. }: Machine,
    instruction: &Instruction,
    registers: &Registers,
    lane: usize,
    work: impl FnOnce(&Lookup<F>) -> T,
) -> T {
    let Op::Sample(index) = instruction.op else { unreachable!("it is called for samples") };
    let (read, operands) =
        (Read::new(resources, &code.samplings[index as usize]), code.operands(instruction));
    let (point, detail) = Read::arguments::<F>(registers, &operands[..operands.len() - 4], lane);
    let offset = read.offset.unwrap_or_default().as_vec3();
    work(&Lookup {
        image: any_shape!(read.texture, |texture| Image::of(texture)),
        read: &|sampler, point, detail| read.at(sampler, point, detail),
        taps: &|point, lod| {
            any_shape!(read.texture, |texture| texture.taps(&read.sampler, point, lod, offset))
        },
        sampler: &read.sampler,
        point,
        detail,
    })
}

/// How far the `value` of an operation may be off. A sum or a product that needs no rounding is exact
/// on any GPU, so whole numbers stay whole.
#[inline(always)]
fn error<F: Lanes>(op: Op, value: F, [a, b, c]: [F; 3], precision: &Precision) -> F {
    let (zero, ulp) = (F::splat(0.0), value.abs() * f32::EPSILON);
    match op {
        Op::Add => ulp.or_zero(is_rounded_sum(a, b, value)),
        Op::Sub => ulp.or_zero(is_rounded_sum(a, -b, value)),
        Op::Fract => ulp.or_zero(is_rounded_sum(a, -a.floor(), value)),
        Op::Mul => ulp.or_zero(is_rounded_product(a, b, value)),
        // WGSL allows 2.5 units even of a whole quotient: GPUs multiply by the reciprocal.
        Op::Div => (ulp * 1.25).or_zero(!(b.bits() << 9).equals(F::Int::splat(0))),
        // WGSL allows the reciprocal of `inverseSqrt`.
        Op::Sqrt => ulp * 2.25,
        // Either formula may be used.
        Op::Mix => {
            let terms = ((a * c.complement()).abs() + (b * c).abs()) * f32::EPSILON;
            (a.mix(b, c) - value).abs() + terms.or_zero(!c.equals(zero) & !c.equals(F::splat(1.0)))
        }
        Op::Sin | Op::Cos => (a.abs() + 1.0) * F32_ERROR + precision.sin_cos,
        Op::Atan2 => F::splat(precision.atan2 + PI * F32_ERROR),
        Op::Exp2 => value * exp2_error(a.abs() * F32_ERROR, precision),
        Op::Log2 => log2_error(value, precision),
        Op::Inexact => b,
        // From an integer.
        _ => ulp.or_zero(value.abs().greater_than(F::splat(16_777_216.0))),
    }
}

/// By Knuth's two-sum.
#[inline(always)]
fn is_rounded_sum<F: Lanes>(a: F, b: F, sum: F) -> F::Mask {
    let from_b = sum - a;
    !((a - (sum - from_b)) + (b - from_b)).equals(F::splat(0.0))
}

/// By Dekker's product of halves.
#[inline(always)]
fn is_rounded_product<F: Lanes>(a: F, b: F, product: F) -> F::Mask {
    let (a_high, b_high) = (a * 4097.0 - (a * 4097.0 - a), b * 4097.0 - (b * 4097.0 - b));
    let (a_low, b_low) = (a - a_high, b - b_high);
    !(a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low)
        .equals(F::splat(0.0))
}
