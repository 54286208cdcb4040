//! A stage as instructions on registers.

use std::ops::Range;

use super::op::{Input, Label, Op, Purpose, Sampling};
use super::registers::Register;

pub struct Instruction {
    pub op: Op,
    pub target: Register,
    /// The first three that it reads.
    pub sources: [Register; 3],
    /// Its part of [`Code::operands`]: all that it reads, and then all that it writes.
    pub operands: Range<u32>,
    /// Where control goes, if not to the next.
    pub jump: u32,
    pub watch: Watch,
    /// In the user's file, if it has one.
    pub line: u32,
}

/// What a [watcher](crate::run::Watcher) has to do with an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watch {
    Nothing,
    /// GPUs differ in how they round its result, or it is `floor`, which shows how they round another.
    Rounded,
    /// They differ by more than that.
    Approximate,
    /// The watcher runs it, once all banks have come to it.
    Delegated,
}

impl Watch {
    pub(super) fn of(op: Op, purpose: Purpose) -> Self {
        match op {
            Op::Indeterminate(..) => Self::Approximate,
            _ if purpose == Purpose::Check && op.may_leave_range() => Self::Rounded,
            _ if purpose < Purpose::Replay => Self::Nothing,
            Op::Sample(_) | Op::Name(_) | Op::Reach => Self::Delegated,
            _ if op.is_approximate() => Self::Approximate,
            _ if op.is_inexact() || op == Op::Floor => Self::Rounded,
            _ => Self::Nothing,
        }
    }
}

/// One stage, ready to run.
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// Those before this one run once for a draw.
    pub start: usize,
    pub operands: Vec<Register>,
    /// How many words its registers and its private memory take.
    pub words: usize,
    /// Those that are private memory. The lanes of each word lie together, as in a register.
    pub private: Range<usize>,
    /// The size of each workgroup's memory.
    pub workgroup_bytes: usize,
    pub inputs: Vec<(Input, Register)>,
    /// Those too that nothing depends on. Code for another purpose may read them.
    pub declared: Vec<Input>,
    /// A vertex's position and its varyings; or a fragment's colour, depth and being discarded.
    /// A pipeline's fragment goes on with its sample mask, and any more colours.
    pub outputs: Vec<Register>,
    pub may_discard: bool,
    pub samplings: Vec<Sampling>,
    /// For each sampling, whether anything reads each channel of its result.
    pub used_channels: Vec<[bool; 4]>,
    pub labels: Vec<Label>,
}

impl Code {
    /// All that `instruction` reads, and then all that it writes.
    #[inline(always)]
    pub fn operands(&self, instruction: &Instruction) -> &[Register] {
        &self.operands[instruction.operands.start as usize..instruction.operands.end as usize]
    }

    pub fn has(&self, test: impl Fn(Op) -> bool) -> bool {
        self.instructions.iter().any(|instruction| test(instruction.op))
    }
}
