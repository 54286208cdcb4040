//! The operations on memory that a stage can write.

use std::ops::Range;

use texmath::lanes::{Lanes, outlined};

use super::gather::gather;
use super::log::Log;
use super::private;
use super::update::update;
use crate::PassStorage;
use crate::ir::{Code, Instruction, LANES, Op, Register, Registers, Space};

/// The memory that is not one lane's own.
pub enum Shared<'a> {
    Dispatch {
        /// That of the running workgroups, one after another.
        workgroup: &'a mut [u8],
        /// Other threads read this too, so its changes go in the log.
        storage: &'a [&'a mut [u8]],
        log: &'a mut Log,
    },
    /// A pass with storage is drawn by one thread, so its changes are made at once.
    Pass(&'a mut dyn Storage),
}

/// The bytes of each [`Space::Storage`].
pub trait Storage {
    fn bytes(&mut self, index: u16) -> &mut [u8];
}

/// A pass's `memory`, and the `places` of a stage's storage in that.
pub struct Lent<'a, 'b> {
    pub memory: &'a mut [&'b mut [u8]],
    pub places: &'a [PassStorage],
}

impl Storage for Lent<'_, '_> {
    fn bytes(&mut self, index: u16) -> &mut [u8] {
        let PassStorage { index, bytes, .. } = &self.places[usize::from(index)];
        &mut self.memory[*index][bytes.clone()]
    }
}

/// Runs an [access](Op::is_access), and returns whether it is done. If not, it is to be run again once the
/// log is committed.
#[inline(always)]
pub fn access<F: Lanes>(
    code: &Code,
    instruction: &Instruction,
    mut registers: Registers,
    shared: &mut Option<Shared>,
) -> bool {
    outlined!({
        let &Instruction { op, target, sources: [first, second, _], .. } = instruction;
        let (registers, operands) = (&mut registers, code.operands(instruction));
        match op {
            Op::Clear => private::clear(code, registers, [first, second]),
            Op::Read(Space::Private) => private::read(code, registers, second, target),
            Op::Write(_, Space::Private) => {
                private::write(code, registers, first, second, &operands[2..])
            }
            _ => {
                let shared = shared.as_mut().expect("a stage with shared memory is given it");
                return match op {
                    Op::Read(space) => shared.read::<F>(space, instruction, registers),
                    Op::Atomic { .. } => {
                        shared.change::<F>(instruction, &operands[1..4], registers)
                    }
                    _ => shared.change::<F>(instruction, &operands[1..], registers),
                };
            }
        }
        true
    })
}

impl Shared<'_> {
    /// The bytes of a `space` that no other thread sees.
    #[inline(always)]
    fn unlogged(&mut self, space: Space) -> &mut [u8] {
        match (self, space) {
            (Self::Pass(storage), Space::Storage(index)) => storage.bytes(index),
            (Self::Dispatch { workgroup, .. }, Space::Workgroup) => workgroup,
            _ => unreachable!("the stage has no such memory"),
        }
    }

    #[inline(always)]
    fn read<F: Lanes>(
        &mut self,
        space: Space,
        instruction: &Instruction,
        registers: &mut Registers,
    ) -> bool {
        let &Instruction { target, sources: [mask, offsets, _], .. } = instruction;
        let bytes: &[u8] = match (self, space) {
            (Self::Dispatch { storage, log, .. }, Space::Storage(index)) => {
                if let Some(written) = log.written(index) {
                    let wanted = span(registers, mask, offsets, 4);
                    if wanted.start < written.end && written.start < wanted.end {
                        return false;
                    }
                }
                storage[usize::from(index)]
            }
            (shared, _) => shared.unlogged(space),
        };
        gather::<F>(bytes, registers, offsets, target);
        true
    }

    /// A store or an atomic, with its `operands` from the offsets on.
    #[inline(always)]
    fn change<F: Lanes>(
        &mut self,
        instruction: &Instruction,
        operands: &[Register],
        registers: &mut Registers,
    ) -> bool {
        let &Instruction { op, target, sources: [mask, offsets, _], .. } = instruction;
        let (lanes, has_result) =
            (registers.bitmask::<F>(mask), matches!(op, Op::Atomic { has_result: true, .. }));
        let rows = operands.iter().map(|&operand| registers.row(operand));
        let (Op::Write(_, space) | Op::Atomic { space, .. }) = op else {
            unreachable!("{op:?} changes no memory")
        };
        let results = match (self, space) {
            _ if lanes == 0 => return true,
            (Self::Dispatch { log, .. }, Space::Storage(index)) => match log.results.take() {
                Some(results) => results,
                None if log.is_full() => return false,
                None => {
                    log.push(op, lanes, rows);
                    if let Op::Write(size, _) = op {
                        log.note_store(index, span(registers, mask, offsets, size.into()));
                    }
                    return !has_result;
                }
            },
            (shared, _) => {
                let mut copies = [[0; LANES]; 5];
                copies.iter_mut().zip(rows).for_each(|(copy, row)| *copy = row);
                update(op, lanes, &mut copies[..operands.len()], shared.unlogged(space));
                copies[0]
            }
        };
        if has_result {
            registers.row_mut(target).copy_from_slice(&results);
        }
        true
    }
}

/// The least range that has `size` bytes from the offset of each lane in `mask`.
#[inline(always)]
fn span(registers: &Registers, mask: Register, offsets: Register, size: u32) -> Range<u32> {
    let (mask, offsets, mut least, mut most) =
        (registers.row(mask), registers.row(offsets), u32::MAX, 0);
    for lane in 0..registers.lanes.min(LANES) {
        (least, most) =
            (least.min(offsets[lane] | !mask[lane]), most.max(offsets[lane] & mask[lane]));
    }
    least..most.saturating_add(size)
}
