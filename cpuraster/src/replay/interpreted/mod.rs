//! Replay of WGSL shaders.
//!
//! A [tape](super::tape) tries one source of error at a time, which a ray marcher with thousands of
//! them cannot afford, and it cannot follow a loop whose length changes. Here each trial moves every
//! source at once, in seeded directions, and takes whatever branches that leads to. A value's range is
//! that of its trials, with a margin. Eight trials run side by side, each in a vector of its own.

mod errors;
mod journal;
mod tally;
mod trial;

use texmath::glam::Vec4;
use texmath::lanes::{IntLanes, Lanes, Mask, Vector2, Vector4, WIDTH};

use self::errors::Errors;
use self::journal::Journal;
use self::tally::{MARGIN, Tally};
use self::trial::{SIDE_BY_SIDE, Trial};
use super::Precision;
use super::notebook::Notebook;
use super::shading::{Ask, Packed};
use super::tape::{Bounds, Effort};
use crate::pipeline::inputs::Inputs;
use crate::wgsl::Interpreter;
use crate::wgsl::interpreter::{FRAGMENT, VERTEX, vector};
use crate::wgsl::machine::{Machine, Session};
use crate::wgsl::op::{Input, Purpose};
use crate::wgsl::registers::{LANES, Registers, is_set};
use crate::wgsl::schedule::Code;
use crate::{Shader, Vertex};

/// Positions have the snapping error besides, which is far larger than that of plain arithmetic.
const VERTEX_ROUNDS: usize = 2;
const QUICK_TRIALS: usize = 24;
/// Those after the scouts are only for the pixels that they find to be rough.
const THOROUGH_TRIALS: usize = 1024;

/// How far the clip position of each of a vector of vertices may be off, and then each varying.
#[inline(never)]
pub fn vertices<F: Lanes>(
    shader: &Interpreter,
    precision: &Precision,
    vertex: Vertex<F>,
) -> Vec<Vec4> {
    F::vectorize(
        #[inline(always)]
        || {
            let machine @ Machine { code, .. } = shader.machine(VERTEX, Purpose::Replay);
            let (mut errors, mut session) =
                (Errors::<F>::new(machine, precision), Session::new(machine));
            let mut furthest = vec![F::splat(0.0); code.outputs.len()];
            for round in 1..=VERTEX_ROUNDS {
                // The first of each round moves nothing.
                for slot in 0..SIDE_BY_SIDE {
                    let trial = Trial::new(if slot == 0 { 0 } else { round * SIDE_BY_SIDE + slot });
                    errors.begin(slot, trial, Vector2::zero());
                    shader.load_vertex(code, &mut session.registers(LANES), slot * WIDTH, vertex);
                }
                let watcher = &mut |instruction: &_, registers: &mut Registers| {
                    errors.after(instruction, registers)
                };
                if shader.stop.get().is_some()
                    || session
                        .run::<F::Interleaved>(LANES, Some(watcher))
                        .map_err(|line| shader.stop_at(line))
                        .is_err()
                {
                    break;
                }
                let registers = session.registers(LANES);
                for (furthest, &output) in furthest.iter_mut().zip(&code.outputs) {
                    for slot in 1..SIDE_BY_SIDE {
                        let (nominal, tried) = (
                            registers.get::<F>(output, 0),
                            registers.get::<F>(output, slot * WIDTH),
                        );
                        // An integer's bits may be those of a NaN.
                        let moved = (tried - nominal).abs().min(F::splat(1e30));
                        *furthest = furthest
                            .max((moved * MARGIN).or_zero(!tried.bits().equals(nominal.bits())));
                    }
                }
            }
            let mut rows = vec![Vec4::ZERO; furthest.len() / 4 * WIDTH];
            for (&columns, rows) in furthest.as_chunks::<4>().0.iter().zip(rows.chunks_mut(WIDTH)) {
                F::store_rows(columns, bytemuck::cast_slice_mut(rows));
            }
            rows
        },
    )
}

/// Moves each varying that has been loaded from `lane` on, as the vertex stage's errors may.
#[inline(always)]
fn move_varyings<F: Lanes>(
    code: &Code,
    registers: &mut Registers,
    lane: usize,
    packed: &Packed,
    trial: &Trial,
) {
    for &(input, register) in &code.inputs {
        if let Input::Varying(varying, component) | Input::Corner { varying, component, .. } = input
        {
            let direction =
                trial.direction(!(4 * varying + component) as u32, F::splat(0.0)) * trial.math_gain;
            let (value, change) = (
                registers.get::<F>(register, lane),
                F::load(&packed.varying_errors[varying][component]) * direction,
            );
            registers.set(
                register,
                lane,
                F::select(change.abs().is_above_zero(), value + change, value),
            );
        }
    }
}

/// The range of what is asked of a vector of fragments. With a `notebook`, their steps go there.
#[inline(always)]
pub fn fragments<F: Lanes>(
    shader: &Interpreter,
    precision: &Precision,
    packed: &Packed,
    inputs: &mut Inputs,
    ask: Ask,
    effort: Effort,
    notebook: Option<&mut Notebook>,
) -> Bounds<F> {
    let machine =
        shader.machine(FRAGMENT, if notebook.is_some() { Purpose::Trace } else { Purpose::Replay });
    let count = match effort {
        _ if notebook.as_ref().is_some_and(|book| book.is_watching()) => SIDE_BY_SIDE,
        Effort::Quick => QUICK_TRIALS,
        Effort::Thorough => THOROUGH_TRIALS,
    };
    let (mut needs, nudges) = (shader.needs(), packed.nudges::<F>());
    needs.whole_quads |= ask == Ask::Steps;
    let live = needs.with_helpers(packed.lanes.iter().map(|lane| 1 << lane).sum());
    bound(
        shader,
        Errors::new(machine, precision),
        count,
        &mut |registers, lane, trial| {
            F::vectorize(
                #[inline(always)]
                || {
                    let (nudge, live) = (trial.nudge(&nudges), F::Mask::from_bitmask(live.into()));
                    shader.load_fragment(
                        machine.code,
                        registers,
                        lane,
                        &packed.fragment(inputs, nudge),
                        live,
                    );
                    move_varyings::<F>(machine.code, registers, lane, packed, trial);
                    if let Some(nudge) = nudge {
                        nudge.slant * nudge.stretch
                    } else {
                        Vector2::repeat(F::splat(1.0))
                    }
                },
            )
        },
        (ask == Ask::Tests).then_some(needs.depth),
        notebook.map(|notebook| Journal::new(packed.lanes[0], notebook)),
    )
}

/// Writes a trial's inputs from a lane on, and returns what its derivatives are multiplied by.
type Load<'a, F> = dyn FnMut(&mut Registers, usize, &Trial) -> Vector2<F> + 'a;

/// Runs up to `count` trials, of which the first moves nothing. With `sets_depth`, the result is that of
/// [`Ask::Tests`], and otherwise the first four outputs.
#[inline(never)]
fn bound<F: Lanes>(
    shader: &Interpreter,
    mut errors: Errors<F>,
    count: usize,
    load: &mut Load<F>,
    sets_depth: Option<bool>,
    mut journal: Option<Journal>,
) -> Bounds<F> {
    F::vectorize(
        #[inline(always)]
        || {
            let (code, mut session) = (errors.machine.code, Session::new(errors.machine));
            let mut tally = Tally::new();
            for first in (0..count).step_by(SIDE_BY_SIDE) {
                let trials: [_; SIDE_BY_SIDE] =
                    std::array::from_fn(|slot| Trial::new(first + slot));
                if !tally.wants(&trials[0]) {
                    break;
                }
                for (slot, trial) in trials.iter().enumerate() {
                    errors.begin(
                        slot,
                        *trial,
                        load(&mut session.registers(LANES), slot * WIDTH, trial),
                    );
                }
                let mut journal = journal.as_mut().filter(|_| !trials[0].is_scout());
                journal.iter_mut().for_each(|journal| journal.begin());
                let watcher = &mut |instruction: &_, registers: &mut Registers| {
                    errors.after(instruction, registers);
                    journal
                        .iter_mut()
                        .for_each(|journal| journal.after(&errors, instruction, registers));
                };
                let is_stopped = shader.stop.get().is_some()
                    || session
                        .run::<F::Interleaved>(LANES, Some(watcher))
                        .map_err(|line| {
                            if !trials[0].is_scout() {
                                shader.stop_at(line)
                            }
                        })
                        .is_err();
                if is_stopped {
                    // Unless only a scout was stopped, the frame fails as not portable, and needs no range.
                    if shader.stop.get().is_some() {
                        tally.spread.observe(Vector4::repeat(F::splat(f32::NAN)));
                    }
                    break;
                }
                for (slot, trial) in trials.iter().enumerate() {
                    let result =
                        result::<F>(code, &session.registers(LANES), slot * WIDTH, sets_depth);
                    tally.note(trial, result, &errors.sample_blame);
                }
            }
            journal.into_iter().for_each(|journal| journal.finish(code));
            tally.bounds(sets_depth.is_none())
        },
    )
}

#[inline(always)]
fn result<F: Lanes>(
    code: &Code,
    registers: &Registers,
    lane: usize,
    sets_depth: Option<bool>,
) -> Vector4<F> {
    let Some(sets_depth) = sets_depth else { return vector(registers, &code.outputs, lane) };
    let (depth, discarded) =
        (registers.get::<F>(code.outputs[4], lane), registers.get::<F>(code.outputs[5], lane));
    let discarded = F::splat(1.0).or_zero(is_set(discarded));
    Vector4::new(discarded, F::splat(sets_depth.into()), depth.saturate(), F::splat(0.0))
}
