//! Running a stage's instructions.

use std::cell::RefCell;

use texmath::lanes::{IntLanes, Kernel, Lanes, MAX_LANES, Mask, SimdLevel, WIDTH, outlined};

use super::{STEP_LIMIT, SampledTexture, Stage, StageError};
use crate::ir::arithmetic::compute;
use crate::ir::{Banks, Code, Instruction, LANES, Op, Register, Registers, Watch};

/// Sees some of the instructions that run, and may change their results.
pub trait Watcher {
    /// The least kind of instruction that it wants to see in this bank.
    fn watches(&self, bank: usize) -> Watch;

    /// Sees an instruction that has just run in a bank.
    fn after(&mut self, bank: usize, instruction: &Instruction, registers: &mut Registers);

    /// Runs a [delegated](Watch::Delegated) instruction in all banks.
    fn run(&mut self, _: &Instruction, _: &mut Banks) {}
}

/// A thread's registers.
#[derive(Default)]
struct Memory {
    words: Vec<f32>,
    /// The stage whose invariants are in them, with the width of its vectors and its number of banks.
    owner: Option<(u64, usize, usize)>,
}

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::default();
}

/// A stage, with this thread's registers on loan.
pub struct Machine<'a> {
    pub(crate) stage: &'a Stage<'a>,
    /// How many instructions its last run took.
    pub(crate) steps: usize,
    bank_count: usize,
    memory: Memory,
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        MEMORY.set(std::mem::take(&mut self.memory));
    }
}

impl<'a> Machine<'a> {
    pub fn new(stage: &'a Stage<'a>, bank_count: usize) -> Self {
        let (mut memory, words) = (MEMORY.take(), bank_count * stage.code.words + WIDTH);
        if memory.words.len() < words {
            memory = Memory { words: vec![0.0; words], owner: None };
        }
        // Inputs may be written that are never run.
        memory.owner.take_if(|&mut (id, _, banks)| (id, banks) != (stage.id, bank_count));
        Self { stage, steps: 0, bank_count, memory }
    }

    #[inline(always)]
    pub fn banks(&mut self) -> Banks<'_> {
        let to_cache_line = self.memory.words.as_ptr().addr().wrapping_neg() / 4 % WIDTH;
        let bank_words = self.stage.code.words;
        let words = &mut self.memory.words[to_cache_line..][..self.bank_count * bank_words];
        Banks { words, bank_words }
    }

    /// The first bank.
    #[inline(always)]
    pub fn registers(&mut self) -> Registers<'_> {
        Registers { words: self.banks().words, lanes: LANES }
    }

    /// Runs the stage on the inputs that are in the first `lanes` of each bank, which must fill
    /// whole [interleaved](Lanes::Interleaved) vectors.
    pub fn run(
        &mut self,
        simd: SimdLevel,
        lanes: usize,
        watcher: Option<&mut dyn Watcher>,
    ) -> Result<(), StageError> {
        let run = Run { machine: self, lanes, watcher };
        self.steps = simd.run(run).map_err(|line| (self.stage.loop_error)(line))?;
        Ok(())
    }
}

/// Whether this crate is optimised, and so whether [`Machine::run`] takes little stack.
#[inline(never)]
pub fn interpreter_is_optimized() -> bool {
    texmath::lanes::is_optimized::<Machine>()
}

struct Run<'a, 'b, 'c> {
    machine: &'a mut Machine<'b>,
    lanes: usize,
    watcher: Option<&'a mut (dyn Watcher + 'c)>,
}

impl Kernel for Run<'_, '_, '_> {
    /// The steps that it took, or the line of the loop that passed the step limit.
    type Output = Result<usize, u32>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let Self { machine, lanes, mut watcher } = self;
        let (stage, code) = (machine.stage, &*machine.stage.code);
        // What runs once fills one vector, so a wider one has to run it again.
        let owner = (stage.id, F::Interleaved::COUNT, machine.bank_count);
        let is_ready = machine.memory.owner.replace(owner) == Some(owner);
        let (bank_count, mut banks) = (machine.bank_count, machine.banks());
        let mut cursor = Cursor { next: code.start * usize::from(is_ready), jumped: 0 };
        loop {
            // Each bank in turn goes as far as it can alone, while its registers are in the cache.
            let first = cursor;
            for index in 0..bank_count {
                let registers =
                    Registers { words: &mut banks.words[index * banks.bank_words..], lanes };
                let bank = Bank { index, is_only: bank_count == 1, registers };
                cursor = bank.run::<F::Interleaved>(stage, first, &mut watcher)?;
            }
            let Some(instruction) = code.instructions.get(cursor.next) else {
                return Ok(cursor.next.saturating_add_signed(cursor.jumped));
            };
            if instruction.watch == Watch::Delegated {
                watcher.as_mut().expect("replay has a watcher").run(instruction, &mut banks);
                cursor.next += 1;
                continue;
            }
            let (mut is_set, mut bank) = (false, 0);
            while !is_set && bank < bank_count {
                let words = &mut banks.words[bank * banks.bank_words..];
                is_set = Registers { words, lanes }.any::<F::Interleaved>(instruction.sources[0]);
                bank += 1;
            }
            cursor = cursor.after_branch(code, instruction, is_set)?;
        }
    }
}

#[derive(Clone, Copy)]
struct Cursor {
    next: usize,
    /// How many more instructions have run than `next`.
    jumped: isize,
}

impl Cursor {
    /// Where an `instruction` goes that branches on whether any lane `is_set`. Fails with its loop if
    /// that has passed the step limit.
    #[inline(always)]
    fn after_branch(
        self,
        code: &Code,
        instruction: &Instruction,
        is_set: bool,
    ) -> Result<Self, u32> {
        let (next, target) = (self.next + 1, instruction.jump as usize);
        let steps = next as isize + self.jumped;
        match (instruction.op, is_set) {
            (Op::Repeat(line), true) if steps > (STEP_LIMIT + code.start) as isize => Err(line),
            (Op::Repeat(_), true) | (Op::Skip | Op::Leave, false) => {
                Ok(Self { next: target, jumped: steps - target as isize })
            }
            _ => Ok(Self { next, ..self }),
        }
    }
}

struct Bank<'a> {
    index: usize,
    is_only: bool,
    registers: Registers<'a>,
}

impl Bank<'_> {
    /// Runs from a `cursor` to the end, or to an instruction that needs the other banks.
    #[inline(always)]
    fn run<F: Lanes>(
        self,
        stage: &Stage,
        cursor: Cursor,
        watcher: &mut Option<&mut (dyn Watcher + '_)>,
    ) -> Result<Cursor, u32> {
        outlined!({
            // Locals whose address never escapes stay in the processor's registers.
            let (Self { index, is_only, registers: Registers { words, lanes } }, mut cursor) =
                (self, cursor);
            let (code, instructions) = (&*stage.code, &stage.code.instructions[..]);
            let least = watcher.as_ref().map_or(Watch::Delegated, |it| it.watches(index));
            while let Some(instruction) = instructions.get(cursor.next) {
                let (Instruction { op, target, sources, .. }, registers) =
                    (instruction, &mut Registers { words, lanes });
                if !compute::<F>(registers, *op, *target, sources) {
                    let is_branch = matches!(op, Op::Skip | Op::Leave | Op::Repeat(_));
                    if is_branch && is_only {
                        cursor = cursor.after_branch(
                            code,
                            instruction,
                            registers.any::<F>(sources[0]),
                        )?;
                        continue;
                    } else if is_branch || instruction.watch == Watch::Delegated {
                        break;
                    }
                    fetch::<F>(stage, instruction, Registers { words, lanes });
                }
                if instruction.watch >= least
                    && let Some(watcher) = watcher
                {
                    watcher.after(index, instruction, &mut Registers { words, lanes });
                }
                cursor.next += 1;
            }
            Ok(cursor)
        })
    }
}

/// The operations that read other lanes, or resources.
#[inline(always)]
fn fetch<F: Lanes>(stage: &Stage, instruction: &Instruction, mut registers: Registers) {
    let &Instruction { op, target, sources: [first, ..], .. } = instruction;
    F::vectorize(
        #[inline(always)]
        move || {
            let (operands, resources) = (stage.code.operands(instruction), &*stage.resources);
            let lanes = (registers.lanes & target.lane_mask as usize).max(1);
            for lane in (0..lanes).step_by(F::COUNT) {
                let argument: F = registers.get(first, lane);
                let value = match op {
                    Op::Derivative { is_down, is_fine } => argument.derivative(is_down, is_fine),
                    Op::Load(buffer) => {
                        let bytes = resources[buffer as usize].bytes();
                        F::with_bits(
                            F::Int::gather_coherent::<1, 1>(bytes, &argument.bits(), 0)[0][0],
                        )
                    }
                    Op::Size { resource, axis } => {
                        F::with_bits(F::Int::splat(resources[resource as usize].size(axis) as i32))
                    }
                    Op::Pick => pick(&registers, argument, &operands[1..operands.len() - 1], lane),
                    Op::Sample(_) => {
                        let sampled = SampledTexture::new(stage, instruction);
                        let (point, lod) = sampled.arguments::<F>(&registers, lane);
                        let color = sampled.at(&sampled.sampler, point, lod).to_array();
                        for (&register, channel) in sampled.results.iter().zip(color) {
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

#[inline(always)]
fn pick<F: Lanes>(registers: &Registers, index: F, choices: &[Register], lane: usize) -> F {
    let (index, mut indices, mut values) = (index.bits(), [0; MAX_LANES], [0.0; MAX_LANES]);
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
