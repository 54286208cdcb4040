//! Carrying out stores and atomics on bytes, lane by lane in order.

use texmath::lanes::WIDTH;

use crate::ir::{AtomicOp, LANES, Op, Row};

/// Does an [`Op::Write`] or an [`Op::Atomic`] in the lanes of `mask`. `rows` are its operands from the
/// offsets on, and an atomic's results replace those offsets. Nothing is done past the end of `bytes`.
pub fn update(op: Op, mask: u128, rows: &mut [Row], bytes: &mut [u8]) {
    match op {
        Op::Write(1, _) => store::<1>(mask, rows, bytes),
        Op::Write(2, _) => store::<2>(mask, rows, bytes),
        Op::Write(4, _) => store::<4>(mask, rows, bytes),
        Op::Write(8, _) => store::<8>(mask, rows, bytes),
        Op::Write(12, _) => store::<12>(mask, rows, bytes),
        Op::Write(16, _) => store::<16>(mask, rows, bytes),
        Op::Atomic { op, .. } => atomic(op, mask, rows, bytes),
        _ => unreachable!("{op:?} changes no memory"),
    }
}

/// Calls `visit` with each lane that is set in `mask`.
#[inline(always)]
fn each_lane(mask: u128, mut visit: impl FnMut(usize)) {
    for first in [0, 64] {
        let mut bits = (mask >> first) as u64;
        while bits != 0 {
            visit((first + bits.trailing_zeros() as usize) % LANES);
            bits &= bits - 1;
        }
    }
}

#[inline(always)]
fn bytes_at<const N: usize>(bytes: &mut [u8], offset: u32) -> Option<&mut [u8; N]> {
    bytes.get_mut(offset as usize..)?.first_chunk_mut()
}

fn store<const N: usize>(mut mask: u128, rows: &[Row], bytes: &mut [u8]) {
    const WHOLE: u128 = (1 << WIDTH) - 1;
    let (offsets, values) = (&rows[0], &rows[1..=N.div_ceil(4)]);
    let one_by_one = |mask, bytes: &mut [u8]| {
        each_lane(mask, |lane| {
            let Some(place) = bytes_at::<N>(bytes, offsets[lane]) else { return };
            for (part, row) in place.chunks_mut(4).zip(values) {
                part.copy_from_slice(&row[lane].to_le_bytes()[..part.len()]);
            }
        });
    };
    // Neighbouring lanes mostly write neighbouring words.
    for first in (0..LANES).step_by(WIDTH).filter(|_| N == 4) {
        let (own, start) = (mask & WHOLE << first, offsets[first]);
        let steps = offsets[first..][..WIDTH].iter().zip((0..).step_by(4));
        let strays =
            steps.fold(0, |strays, (offset, step)| strays | offset.wrapping_sub(start) ^ step);
        match bytes_at::<{ 4 * WIDTH }>(bytes, start) {
            Some(run) if own >> first == WHOLE && strays == 0 => {
                run.copy_from_slice(bytemuck::cast_slice(&values[0][first..][..WIDTH]));
            }
            _ => one_by_one(own, bytes),
        }
        mask ^= own;
    }
    one_by_one(mask, bytes);
}

fn atomic(op: AtomicOp, mask: u128, rows: &mut [Row], bytes: &mut [u8]) {
    let [offsets, operands, expected] = rows else { unreachable!("an atomic has these operands") };
    each_lane(mask, |lane| {
        let Some(word) = bytes_at(bytes, std::mem::take(&mut offsets[lane])) else { return };
        let (old, operand) = (u32::from_le_bytes(*word), operands[lane]);
        let new = match op {
            AtomicOp::Add => old.wrapping_add(operand),
            AtomicOp::Subtract => old.wrapping_sub(operand),
            AtomicOp::SignedMin => (old as i32).min(operand as i32) as u32,
            AtomicOp::UnsignedMin => old.min(operand),
            AtomicOp::SignedMax => (old as i32).max(operand as i32) as u32,
            AtomicOp::UnsignedMax => old.max(operand),
            AtomicOp::And => old & operand,
            AtomicOp::Or => old | operand,
            AtomicOp::Xor => old ^ operand,
            AtomicOp::Exchange => operand,
            AtomicOp::CompareExchange if old == expected[lane] => operand,
            AtomicOp::CompareExchange | AtomicOp::Load => old,
        };
        (*word, offsets[lane]) = (new.to_le_bytes(), old);
    });
}
