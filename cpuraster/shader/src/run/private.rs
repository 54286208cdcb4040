//! Each lane's own memory, which follows the registers. An offset past its end means its last word.

use crate::ir::{Code, LANES, Register, Registers, Row};

/// Its rows, each of which has one word of every lane.
#[inline(always)]
fn rows<'a>(code: &Code, registers: &'a mut Registers) -> &'a mut [Row] {
    bytemuck::cast_slice_mut(&mut registers.words[code.private.clone()]).as_chunks_mut().0
}

/// Zeroes it from the offset in one register to that in another.
pub fn clear(code: &Code, registers: &mut Registers, bounds: [Register; 2]) {
    let [start, end] = bounds.map(|bound| registers.get::<f32>(bound, 0).to_bits() as usize / 4);
    rows(code, registers)[start..end].fill([0; LANES]);
}

#[inline(always)]
pub fn read(code: &Code, registers: &mut Registers, offsets: Register, target: Register) {
    let (mut words, rows) = (registers.row(offsets), rows(code, registers));
    let last = rows.len() - 1;
    let row = |offset: u32| &rows[last.min(offset as usize / 4)];
    if offsets.lane_mask == 0 {
        words = *row(words[0]);
    } else {
        words.iter_mut().enumerate().for_each(|(lane, word)| *word = row(*word)[lane]);
    }
    registers.row_mut(target).copy_from_slice(&words);
}

/// Stores the `values` one after another, in the lanes where `mask` is set.
#[inline(always)]
pub fn write(
    code: &Code,
    registers: &mut Registers,
    mask: Register,
    offsets: Register,
    values: &[Register],
) {
    let (mask, starts) = (registers.row(mask), registers.row(offsets));
    for (index, &value) in values.iter().enumerate() {
        let (value, rows) = (registers.row(value), rows(code, registers));
        let last = rows.len() - 1;
        let mut store = |start: u32, lane: usize| {
            let word = &mut rows[last.min(start as usize / 4 + index)][lane];
            *word = value[lane] & mask[lane] | *word & !mask[lane];
        };
        if offsets.lane_mask == 0 {
            (0..LANES).for_each(|lane| store(starts[0], lane));
        } else {
            (0..LANES).for_each(|lane| store(starts[lane], lane));
        }
    }
}
