//! The operations on memory that a stage can write.

use std::ops::Range;

use texmath::lanes::{Lanes, outlined};

use super::gather::gather;
use super::log::Log;
use super::private;
use super::update::update;
use crate::ir::{Code, Instruction, LANES, Op, Register, Registers, Space};

/// The memory that is not one lane's own.
pub struct Shared<'a> {
    /// That of the running workgroups, one after another.
    pub workgroup: &'a mut [u8],
    /// Other threads read this too, so its changes go in the log.
    pub storage: &'a [&'a mut [u8]],
    pub log: &'a mut Log,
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
                let shared = shared.as_mut().expect("a stage with shared memory is dispatched");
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
    #[inline(always)]
    fn read<F: Lanes>(
        &self,
        space: Space,
        instruction: &Instruction,
        registers: &mut Registers,
    ) -> bool {
        let &Instruction { target, sources: [mask, offsets, _], .. } = instruction;
        let bytes: &[u8] = match space {
            Space::Storage(index) => {
                if let Some(written) = self.log.written(index) {
                    let wanted = span(registers, mask, offsets, 4);
                    if wanted.start < written.end && written.start < wanted.end {
                        return false;
                    }
                }
                self.storage[usize::from(index)]
            }
            _ => self.workgroup,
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
        let results = match op {
            _ if lanes == 0 => return true,
            Op::Write(_, Space::Workgroup) | Op::Atomic { space: Space::Workgroup, .. } => {
                let mut copies = [[0; LANES]; 5];
                copies.iter_mut().zip(rows).for_each(|(copy, row)| *copy = row);
                update(op, lanes, &mut copies[..operands.len()], self.workgroup);
                copies[0]
            }
            _ => match self.log.results.take() {
                Some(results) => results,
                None if self.log.is_full() => return false,
                None => {
                    self.log.push(op, lanes, rows);
                    if let Op::Write(size, Space::Storage(index)) = op {
                        self.log.note_store(index, span(registers, mask, offsets, size.into()));
                    }
                    return !has_result;
                }
            },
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
