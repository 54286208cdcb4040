//! Running a stage's instructions.

use std::cell::RefCell;

use texmath::lanes::{Kernel, Lanes, SimdLevel, WIDTH, outlined};

use super::access::{Lent, Shared, access};
use super::fetch::fetch;
use super::{Stage, StageError};
use crate::PassStorage;
use crate::ir::arithmetic::compute;
use crate::ir::{Banks, Instruction, LANES, Op, Registers, Watch};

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
    /// How many instructions its last run took, or has taken so far.
    pub(crate) steps: usize,
    /// Where that run goes on, if it is waiting.
    waiting: Option<Position>,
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
        Self { stage, steps: 0, waiting: None, bank_count, memory }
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
        self.advance(simd, lanes, watcher, None)
    }

    /// The same for a fragment stage whose storage is at some `places` in a pass's `memory`.
    pub(crate) fn run_in_pass(
        &mut self,
        simd: SimdLevel,
        lanes: usize,
        memory: &mut [&mut [u8]],
        places: &[PassStorage],
    ) -> Result<(), StageError> {
        self.advance(simd, lanes, None, Some(Shared::Pass(&mut Lent { memory, places })))
    }

    /// The same for a stage with `shared` memory, until it ends or [waits](Self::is_waiting).
    /// If it was waiting, it goes on from there.
    pub(super) fn advance(
        &mut self,
        simd: SimdLevel,
        lanes: usize,
        watcher: Option<&mut dyn Watcher>,
        shared: Option<Shared>,
    ) -> Result<(), StageError> {
        let run = Run { machine: self, lanes, watcher, shared };
        let (cursor, waiting) = simd.run(run).map_err(|line| (self.stage.loop_error)(line))?;
        (self.steps, self.waiting) = (cursor.next.saturating_add_signed(cursor.jumped), waiting);
        Ok(())
    }

    /// Whether it has stopped at an access that needs its log to be committed first.
    pub(super) fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }
}

/// Whether this crate is optimised, and so whether [`Machine::run`] takes little stack.
#[inline(never)]
pub fn interpreter_is_optimized() -> bool {
    texmath::lanes::is_optimized::<Machine>()
}

struct Run<'a, 'b, 'c, 'd> {
    machine: &'a mut Machine<'b>,
    lanes: usize,
    watcher: Option<&'a mut (dyn Watcher + 'c)>,
    shared: Option<Shared<'d>>,
}

impl Kernel for Run<'_, '_, '_, '_> {
    /// How far it got, and where it is waiting; or the line of the loop that passed the step limit.
    type Output = Result<(Cursor, Option<Position>), u32>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let Self { machine, lanes, mut watcher, mut shared } = self;
        let (stage, code) = (machine.stage, &*machine.stage.code);
        // What runs once fills one vector, so a wider one has to run it again.
        let owner = (stage.id, F::Interleaved::COUNT, machine.bank_count);
        let is_ready = machine.memory.owner.replace(owner) == Some(owner);
        let mut waiting = machine.waiting.take();
        let (bank_count, mut banks) = (machine.bank_count, machine.banks());
        let mut cursor = Cursor { next: code.start * usize::from(is_ready), jumped: 0 };
        loop {
            // Each bank in turn goes as far as it can alone, while its registers are in the cache.
            let from = waiting.take().unwrap_or(Position { bank: 0, own: cursor, later: cursor });
            for index in from.bank..bank_count {
                let registers =
                    Registers { words: &mut banks.words[index * banks.bank_words..], lanes };
                let bank = Bank { index, is_only: bank_count == 1, registers };
                let first = if index == from.bank { from.own } else { from.later };
                cursor = bank.run::<F::Interleaved>(stage, first, &mut watcher, &mut shared)?;
                if code.instructions.get(cursor.next).is_some_and(|next| next.op.is_access()) {
                    return Ok((cursor, Some(Position { bank: index, own: cursor, ..from })));
                }
            }
            let Some(instruction) = code.instructions.get(cursor.next) else {
                return Ok((cursor, None));
            };
            if instruction.op == Op::Barrier {
                cursor.next += 1;
                continue;
            }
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
            cursor = cursor.after_branch(stage, instruction, is_set)?;
        }
    }
}

/// Where all banks are, while one of them is part of the way to the next instruction that they share.
#[derive(Clone, Copy)]
struct Position {
    bank: usize,
    own: Cursor,
    /// That of the banks after it.
    later: Cursor,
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
        stage: &Stage,
        instruction: &Instruction,
        is_set: bool,
    ) -> Result<Self, u32> {
        let (next, target) = (self.next + 1, instruction.jump as usize);
        let steps = next as isize + self.jumped;
        match (instruction.op, is_set) {
            (Op::Repeat(line), true)
                if steps as usize > stage.step_limit.saturating_add(stage.code.start) =>
            {
                Err(line)
            }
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
    /// Runs from a `cursor` to the end, to an instruction that needs the other banks, or to an
    /// access that has to wait.
    #[inline(always)]
    fn run<F: Lanes>(
        self,
        stage: &Stage,
        cursor: Cursor,
        watcher: &mut Option<&mut (dyn Watcher + '_)>,
        shared: &mut Option<Shared>,
    ) -> Result<Cursor, u32> {
        outlined!({
            // Locals whose address never escapes stay in the processor's registers.
            let (Self { index, is_only, registers: Registers { words, lanes } }, mut cursor) =
                (self, cursor);
            let (code, instructions) = (&*stage.code, &stage.code.instructions[..]);
            let least = watcher.as_ref().map_or(Watch::Delegated, |it| it.watches(index));
            while let Some(instruction) = instructions.get(cursor.next) {
                let (Instruction { op, target, sources, .. }, mut registers) =
                    (instruction, Registers { words, lanes });
                if !compute::<F>(&mut registers, *op, *target, sources) {
                    match op {
                        Op::Skip | Op::Leave | Op::Repeat(_) if is_only => {
                            let is_set = registers.any::<F>(sources[0]);
                            cursor = cursor.after_branch(stage, instruction, is_set)?;
                            continue;
                        }
                        Op::Skip | Op::Leave | Op::Repeat(_) | Op::Barrier => break,
                        _ if instruction.watch == Watch::Delegated => break,
                        _ if !op.is_access() => fetch::<F>(stage, instruction, registers),
                        _ if access::<F::Part>(code, instruction, registers, shared) => {}
                        _ => break,
                    }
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
