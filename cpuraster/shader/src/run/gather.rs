//! Reading a word for each lane.

use texmath::lanes::{IntLanes, Lanes, Mask, WIDTH, outlined};

use crate::ir::{Register, Registers, VECTOR};

/// The offsets of consecutive words.
const STEPS: [i32; WIDTH] = [0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60];

/// Reads the word at each lane's offset, which is a multiple of 4. Past the end, that is the last word.
#[inline(always)]
pub fn gather<F: Lanes>(
    bytes: &[u8],
    registers: &mut Registers,
    offsets: Register,
    target: Register,
) {
    outlined!({
        let lanes = if target.lane_mask == 0 { VECTOR } else { registers.lanes };
        if offsets.lane_mask == 0 {
            let word = word_at(bytes, registers.get::<f32>(offsets, 0).to_bits());
            return registers.row_mut(target)[..lanes].fill(word);
        }
        for lane in (0..lanes).step_by(F::COUNT) {
            let offsets = registers.get::<F>(offsets, lane).bits();
            let (first, words) =
                (offsets.lane(0), &mut registers.row_mut(target)[lane..][..F::COUNT]);
            let from_first = offsets - F::Int::splat(first);
            if from_first.equals(F::Int::splat(0)).all() {
                words.fill(word_at(bytes, first as u32));
            } else if from_first.equals(F::Int::load(&STEPS)).all()
                && let Some(run) =
                    bytes.get(first as u32 as usize..).and_then(|it| it.get(..4 * F::COUNT))
            {
                bytemuck::cast_slice_mut(words).copy_from_slice(run);
            } else if bytes.len().is_multiple_of(4) {
                F::Int::gather::<1>(bytes, &offsets)[0].store(bytemuck::cast_slice_mut(words));
            } else {
                offsets.store(bytemuck::cast_slice_mut(words));
                words.iter_mut().for_each(|word| *word = word_at(bytes, *word));
            }
        }
    })
}

/// Halves and small texels may leave the last word short. Zeros then fill it.
#[inline(always)]
fn word_at(bytes: &[u8], offset: u32) -> u32 {
    let rest = &bytes[(offset as usize).min(bytes.len().saturating_sub(1) & !3)..];
    match rest.first_chunk() {
        Some(&word) => u32::from_le_bytes(word),
        None => rest.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)),
    }
}
