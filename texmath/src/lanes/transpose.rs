//! Between rows as they lie in memory (`x0 y0 z0 x1 …`) and a column for each component.
//!
//! The work is done one native register at a time, so no shuffle crosses more than two of them.

use fearless_simd::prelude::*;

use super::WIDTH;

/// The columns of the first [`WIDTH`] rows.
#[inline(always)]
pub(super) fn to_columns<S: Simd, const N: usize>(simd: S, rows: &[[f32; N]]) -> [[f32; WIDTH]; N] {
    let (values, count) = (rows[..WIDTH].as_flattened(), S::f32s::LEN);
    let mut columns = [[0.0; WIDTH]; N];
    for part in 0..WIDTH / count {
        let mut registers = [S::f32s::splat(simd, 0.0); N];
        for (index, register) in registers.iter_mut().enumerate() {
            *register = S::f32s::from_slice(simd, &values[(part * N + index) * count..][..count]);
        }
        deinterleave(simd, &mut registers);
        for (register, column) in registers.iter().zip(&mut columns) {
            register.store_slice(&mut column[part * count..][..count]);
        }
    }
    columns
}

/// Writes the first [`WIDTH`] rows.
#[inline(always)]
pub(super) fn to_rows<S: Simd, const N: usize>(
    simd: S,
    columns: &[[f32; WIDTH]; N],
    rows: &mut [[f32; N]],
) {
    let (values, count) = (rows[..WIDTH].as_flattened_mut(), S::f32s::LEN);
    for part in 0..WIDTH / count {
        let mut registers = [S::f32s::splat(simd, 0.0); N];
        for (register, column) in registers.iter_mut().zip(columns) {
            *register = S::f32s::from_slice(simd, &column[part * count..][..count]);
        }
        interleave(simd, &mut registers);
        for (index, register) in registers.iter().enumerate() {
            register.store_slice(&mut values[(part * N + index) * count..][..count]);
        }
    }
}

#[inline(always)]
fn deinterleave<S: Simd, const N: usize>(simd: S, registers: &mut [S::f32s; N]) {
    const { assert!(matches!(N, 1..=4)) };
    match registers.as_mut_slice() {
        [a, b] => (*a, *b) = a.deinterleave(*b),
        [a, b, c] => {
            let rows = [*a, *b, *c];
            (*a, *b, *c) = (column(simd, rows, 0), column(simd, rows, 1), column(simd, rows, 2));
        }
        [a, b, c, d] => {
            let ((xz_low, yw_low), (xz_high, yw_high)) = (a.deinterleave(*b), c.deinterleave(*d));
            ((*a, *c), (*b, *d)) = (xz_low.deinterleave(xz_high), yw_low.deinterleave(yw_high));
        }
        _ => {}
    }
}

#[inline(always)]
fn interleave<S: Simd, const N: usize>(simd: S, registers: &mut [S::f32s; N]) {
    const { assert!(matches!(N, 1..=4)) };
    match registers.as_mut_slice() {
        [x, y] => (*x, *y) = x.interleave(*y),
        [x, y, z] => {
            let placed = [place(simd, *x, 0), place(simd, *y, 1), place(simd, *z, 2)];
            (*x, *y, *z) = (row(simd, placed, 0), row(simd, placed, 1), row(simd, placed, 2));
        }
        [x, y, z, w] => {
            let ((xz_low, xz_high), (yw_low, yw_high)) = (x.interleave(*z), y.interleave(*w));
            ((*x, *y), (*z, *w)) = (xz_low.interleave(yw_low), xz_high.interleave(yw_high));
        }
        _ => {}
    }
}

// Three shares no factor with a register's width, so the values of one component lie in different
// lanes of the three registers. Two blends bring them into one, and one shuffle puts them in order.
// Every mask and index below is a constant once inlined.

#[inline(always)]
fn column<S: Simd>(simd: S, [a, b, c]: [S::f32s; 3], component: usize) -> S::f32s {
    let mixed = holds(simd, 0, component).select(a, holds(simd, 1, component).select(b, c));
    let mut sources = [0; WIDTH];
    for (row, source) in sources.iter_mut().enumerate() {
        *source = (3 * row + component) % S::f32s::LEN;
    }
    shuffle(simd, mixed, sources)
}

#[inline(always)]
fn place<S: Simd>(simd: S, column: S::f32s, component: usize) -> S::f32s {
    let mut sources = [0; WIDTH];
    for row in 0..S::f32s::LEN {
        sources[(3 * row + component) % S::f32s::LEN] = row;
    }
    shuffle(simd, column, sources)
}

#[inline(always)]
fn row<S: Simd>(simd: S, [x, y, z]: [S::f32s; 3], register: usize) -> S::f32s {
    holds(simd, register, 0).select(x, holds(simd, register, 1).select(y, z))
}

/// The lanes in which one of three registers of rows holds `component`.
#[inline(always)]
fn holds<S: Simd>(simd: S, register: usize, component: usize) -> S::mask32s {
    const EVERY_THIRD_BIT: u64 = 0x9249_2492_4924_9249;
    S::mask32s::from_bitmask(simd, EVERY_THIRD_BIT << component >> (register * S::f32s::LEN))
}

#[inline(always)]
fn shuffle<S: Simd>(simd: S, values: S::f32s, sources: [usize; WIDTH]) -> S::f32s {
    let mut bytes = [0; WIDTH];
    for (word, source) in bytes.iter_mut().zip(sources) {
        *word = u32::from_ne_bytes([0, 1, 2, 3]) + source as u32 * 0x0404_0404;
    }
    values.swizzle_dyn(S::u32s::from_slice(simd, &bytes[..S::f32s::LEN]).to_bytes())
}
