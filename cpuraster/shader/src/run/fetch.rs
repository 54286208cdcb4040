//! The operations that read other lanes or resources, or that have several results.

use texmath::lanes::{IntLanes, Lanes, MAX_LANES, Mask, outlined};

use super::gather::gather;
use super::{SampledTexture, Stage};
use crate::ir::{Instruction, Op, Register, Registers};

#[inline(always)]
pub fn fetch<F: Lanes>(stage: &Stage, instruction: &Instruction, mut registers: Registers) {
    let &Instruction { op, target, sources: [first, ..], .. } = instruction;
    F::vectorize(
        #[inline(always)]
        move || {
            let (operands, resources) = (stage.code.operands(instruction), &*stage.resources);
            let lanes = (registers.lanes & target.lane_mask as usize).max(1);
            let (vectors, parts) =
                ((0..lanes).step_by(F::COUNT), (0..lanes.max(F::COUNT)).step_by(F::Part::COUNT));
            match op {
                Op::Load(buffer) => {
                    let bytes = resources[buffer as usize].bytes();
                    gather::<F::Part>(bytes, &mut registers, first, target);
                }
                Op::Size { resource, axis } => {
                    let size = resources[resource as usize].size(axis);
                    registers.set(target, 0, F::with_bits(F::Int::splat(size as i32)));
                }
                Op::Derivative { is_down, is_fine } => {
                    for lane in vectors {
                        let value = registers.get::<F>(first, lane).derivative(is_down, is_fine);
                        registers.set(target, lane, value);
                    }
                }
                Op::Pick => {
                    for lane in vectors {
                        let choices = &operands[1..operands.len() - 1];
                        let value: F = pick(&registers, registers.get(first, lane), choices, lane);
                        registers.set(target, lane, value);
                    }
                }
                Op::Sample(_) => {
                    let sampled = SampledTexture::new(stage, instruction);
                    if sampled.is_color() {
                        for lane in vectors {
                            sampled.write_color::<F>(&mut registers, lane);
                        }
                    } else {
                        for lane in parts {
                            sampled.write_other::<F::Part>(&mut registers, lane);
                        }
                    }
                }
                Op::Pack(_) | Op::Unpack(_) => {
                    for lane in parts {
                        convert_texel::<F::Part>(op, operands, &mut registers, lane);
                    }
                }
                _ => {}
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

/// [`Op::Pack`] or [`Op::Unpack`].
#[inline(always)]
fn convert_texel<F: Lanes>(op: Op, operands: &[Register], registers: &mut Registers, lane: usize) {
    outlined!({
        let given = registers.get4::<F>(operands, lane);
        let results = match op {
            Op::Pack(format) => format.pack(given).map(F::with_bits),
            Op::Unpack(format) => format.unpack::<F>(given.to_array().map(F::bits)).to_array(),
            _ => return,
        };
        for (&register, result) in operands[4..].iter().zip(results) {
            registers.set(register, lane, result);
        }
    })
}
