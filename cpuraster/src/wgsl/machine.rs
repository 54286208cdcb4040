//! Running a stage's instructions.

use std::cell::RefCell;

use texmath::lanes::{IntLanes, Lanes, Mask, WIDTH};

use super::STEP_LIMIT;
use super::arithmetic::compute;
use super::op::Op;
use super::registers::{Register, Registers, VECTOR};
use super::resource::{Read, Resource};
use super::schedule::{Code, Instruction};
use crate::pipeline::block::{BELOW, RIGHT};

/// Sees each instruction after it has run, and may change what it wrote.
pub type Watcher<'a> = dyn FnMut(&Instruction, &mut Registers) + 'a;

/// A stage and what it reads.
#[derive(Clone, Copy)]
pub struct Machine<'a> {
    pub code: &'a Code,
    pub resources: &'a [Resource<'a>],
    /// Differs between any two machines that differ in those.
    pub id: u64,
}

/// A thread's registers, and the machine whose invariants are in them.
#[derive(Default)]
struct Memory {
    words: Vec<f32>,
    owner: Option<(u64, usize)>,
}

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::default();
}

/// The loan of a thread's memory.
pub struct Session<'a> {
    machine: Machine<'a>,
    memory: Memory,
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        MEMORY.set(std::mem::take(&mut self.memory));
    }
}

impl<'a> Session<'a> {
    pub fn new(machine: Machine<'a>) -> Self {
        let mut memory = MEMORY.take();
        if memory.words.len() < machine.code.words + WIDTH {
            memory = Memory { words: vec![0.0; machine.code.words + WIDTH], owner: None };
        }
        Self { machine, memory }
    }

    /// The registers, with this many lanes in use.
    #[inline(always)]
    pub fn registers(&mut self, lanes: usize) -> Registers<'_> {
        let to_cache_line = self.memory.words.as_ptr().addr().wrapping_neg() / 4 % WIDTH;
        Registers { words: &mut self.memory.words[to_cache_line..], lanes }
    }

    /// Runs the stage on the inputs that are in its registers. Fails with the line of a loop that
    /// passes the step limit. `F` is an [interleaved](Lanes::Interleaved) type, so that this is
    /// compiled once for each level.
    #[inline(always)]
    pub fn run<F: Lanes>(
        &mut self,
        lanes: usize,
        watcher: Option<&mut Watcher>,
    ) -> Result<(), u32> {
        let machine = self.machine;
        // What runs once fills one vector, so a wider one has to run it again.
        let owner = (machine.id, F::COUNT);
        let is_ready = self.memory.owner.replace(owner) == Some(owner);
        machine.run::<F>(
            if is_ready { machine.code.start } else { 0 },
            self.registers(lanes),
            watcher,
        )
    }
}

impl Machine<'_> {
    #[inline(never)]
    fn run<F: Lanes>(
        self,
        first: usize,
        registers: Registers,
        watcher: Option<&mut Watcher>,
    ) -> Result<(), u32> {
        F::vectorize(
            #[inline(always)]
            move || {
                // Locals whose address never escapes stay in the processor's registers.
                let (Registers { words, lanes }, mut watcher) = (registers, watcher);
                let (instructions, mut next, mut steps) = (&self.code.instructions[..], first, 0);
                while let Some(instruction) = instructions.get(next) {
                    let (Instruction { op, target, sources, jump, .. }, registers) =
                        (instruction, &mut Registers { words, lanes });
                    (next, steps) = (next + 1, steps + 1);
                    if !compute::<F>(registers, *op, *target, sources) {
                        match *op {
                            Op::Skip | Op::Leave if registers.any::<F>(sources[0]) => {}
                            Op::Skip | Op::Leave => next = *jump as usize,
                            Op::Repeat(_) if !registers.any::<F>(sources[0]) => {}
                            Op::Repeat(line) if steps > STEP_LIMIT + self.code.start - first => {
                                return Err(line);
                            }
                            Op::Repeat(_) => next = *jump as usize,
                            _ => self.fetch::<F>(instruction, Registers { words, lanes }),
                        }
                    }
                    if let Some(watcher) = &mut watcher {
                        watcher(instruction, &mut Registers { words, lanes });
                    }
                }
                Ok(())
            },
        )
    }

    /// The operations that read other lanes, or resources.
    #[inline(always)]
    fn fetch<F: Lanes>(&self, instruction: &Instruction, mut registers: Registers) {
        let (&Instruction { op, target, sources: [first, ..], .. }, machine) = (instruction, *self);
        F::vectorize(
            #[inline(always)]
            move || {
                let (operands, resources) = (machine.code.operands(instruction), machine.resources);
                for lane in
                    (0..(registers.lanes & target.lane_mask as usize).max(1)).step_by(F::COUNT)
                {
                    let argument: F = registers.get(first, lane);
                    let value = match op {
                        Op::Derivative { is_down, is_fine } => {
                            derivative(argument, is_down, is_fine)
                        }
                        Op::Load(buffer) => {
                            let bytes = resources[buffer as usize].bytes();
                            F::with_bits(
                                F::Int::gather_coherent::<1, 1>(bytes, &argument.bits(), 0)[0][0],
                            )
                        }
                        Op::Size { resource, axis } => F::with_bits(F::Int::splat(
                            resources[resource as usize].size(axis) as i32,
                        )),
                        Op::Pick => {
                            pick(&registers, argument, &operands[1..operands.len() - 1], lane)
                        }
                        Op::Sample(index) => {
                            let read =
                                Read::new(resources, &machine.code.samplings[index as usize]);
                            let (reads, writes) = operands.split_at(operands.len() - 4);
                            let (point, detail) = Read::arguments::<F>(&registers, reads, lane);
                            let color = read.at(&read.sampler, point, detail).to_array();
                            for (&register, channel) in writes.iter().zip(color) {
                                registers.set(register, lane, channel);
                            }
                            continue;
                        }
                        _ => return,
                    };
                    registers.set(target, lane, value);
                }
            },
        );
    }
}

/// The difference across each quad: along its top row or left column, or if `is_fine`, the lane's own.
#[inline(always)]
pub fn derivative<F: Lanes>(value: F, is_down: bool, is_fine: bool) -> F {
    match (is_down, is_fine) {
        (false, false) => difference(value, RIGHT, RIGHT | BELOW),
        (false, true) => difference(value, RIGHT, RIGHT),
        (true, false) => difference(value, BELOW, RIGHT | BELOW),
        (true, true) => difference(value, BELOW, BELOW),
    }
}

#[inline(always)]
fn difference<F: Lanes>(value: F, step: usize, ignored: usize) -> F {
    let [mut values, mut from, mut to] = [[0.0; VECTOR]; 3];
    value.store(&mut values);
    for lane in 0..F::COUNT {
        (from[lane], to[lane]) = (values[lane & !ignored], values[lane & !ignored | step]);
    }
    F::load(&to) - F::load(&from)
}

#[inline(always)]
fn pick<F: Lanes>(registers: &Registers, index: F, choices: &[Register], lane: usize) -> F {
    let (index, mut indices, mut values) = (index.bits(), [0; VECTOR], [0.0; VECTOR]);
    index.store(&mut indices);
    if index.equals(F::Int::splat(indices[0])).all() {
        return match choices.get(indices[0] as usize) {
            Some(&choice) => registers.get(choice, lane),
            None => F::splat(0.0),
        };
    }
    for (offset, (value, &index)) in values.iter_mut().zip(&indices).enumerate().take(F::COUNT) {
        if let Some(&choice) = choices.get(index as usize) {
            *value = registers.get(choice, lane + offset);
        }
    }
    F::load(&values)
}
