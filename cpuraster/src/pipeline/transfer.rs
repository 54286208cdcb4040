//! Copying between a tile's planes, which go by blocks, and its rows of an image.

use texmath::lanes::{IntLanes, Lanes, WIDTH, fill_rows};

use crate::frame::block::{ACROSS, BLOCKS, Block, SIDE, TILE};

/// One word of one sample of each pixel.
pub type Plane = [Block<i32>; BLOCKS];
/// A tile's part of an image. The rows are short or empty at its edges.
pub type Rows<'a> = [&'a mut [u8]; TILE as usize];

const RUN: usize = SIDE as usize;

/// Gives every pixel one `texel` of so many `bytes`.
pub fn fill(rows: &mut Rows, texel: [i32; 4], bytes: usize, is_large: bool) {
    let texel: [u8; 16] = bytemuck::cast(texel);
    let repeated: [u8; 16] = std::array::from_fn(|index| texel[index & (bytes - 1)]);
    fill_rows(rows, is_large, |_, _| bytemuck::cast(repeated));
}

/// Fills the `planes` of one sample from texels of so many `bytes`.
pub fn read(planes: &mut [Plane], rows: &mut Rows, bytes: usize) {
    by_word(planes, rows, bytes, |word, part| {
        let mut padded = [0; 4];
        padded[..part.len()].copy_from_slice(part);
        *word = i32::from_le_bytes(padded);
    });
}

/// The inverse of [`read`]. The planes then hold anything.
#[inline(always)]
pub fn write<F: Lanes>(planes: &mut [Plane], rows: &mut Rows, bytes: usize, is_large: bool) {
    let run = |plane: &Plane, y: usize, column: usize, index: usize| {
        plane[(y / RUN * ACROSS + column) % BLOCKS].0.as_chunks::<RUN>().0[index % RUN]
    };
    match planes {
        [low, high] => {
            // A block's upper pixels go whole into one plane, and its lower ones into the other.
            for (Block(low), Block(high)) in low.iter_mut().zip(&mut *high) {
                let (words, mut pixels) = (
                    [F::with_bits(F::Int::load(low)), F::with_bits(F::Int::load(high))],
                    [[0.0; 2]; WIDTH],
                );
                F::store_rows(words, &mut pixels);
                [*low, *high] = bytemuck::cast(pixels);
            }
            let halves = [&*low, &*high];
            fill_rows(rows, is_large, |y, x| run(halves[y / 2 % 2], y, x / 2, y % 2 * 2 + x % 2));
        }
        [plane] if bytes == 4 => {
            fill_rows(rows, is_large, |y, column| run(plane, y, column, y));
        }
        _ => write_by_word(planes, rows, bytes),
    }
}

#[inline(never)]
fn write_by_word(planes: &mut [Plane], rows: &mut Rows, bytes: usize) {
    by_word(planes, rows, bytes, |word, part| {
        part.copy_from_slice(&word.to_le_bytes()[..part.len()])
    });
}

/// Calls `copy` with each word of the `planes` that has bytes in the `rows`, and those bytes.
#[inline(always)]
fn by_word(
    planes: &mut [Plane],
    rows: &mut Rows,
    bytes: usize,
    copy: impl Fn(&mut i32, &mut [u8]),
) {
    match bytes {
        1 => by_word_of::<1>(planes, rows, copy),
        2 => by_word_of::<2>(planes, rows, copy),
        4 => by_word_of::<4>(planes, rows, copy),
        8 => by_word_of::<8>(planes, rows, copy),
        16 => by_word_of::<16>(planes, rows, copy),
        _ => panic!("texels of {bytes} bytes cannot be drawn into"),
    }
}

#[inline(always)]
fn by_word_of<const BYTES: usize>(
    planes: &mut [Plane],
    rows: &mut Rows,
    copy: impl Fn(&mut i32, &mut [u8]),
) {
    let planes = &mut planes[..BYTES.div_ceil(4)];
    for (y, row) in rows.iter_mut().enumerate() {
        let mut copy_run = |column: usize, texels: &mut [[u8; BYTES]]| {
            for (index, plane) in planes.iter_mut().enumerate() {
                let words = &mut plane[(y / RUN * ACROSS + column) % BLOCKS].0[y % RUN * RUN..];
                for (word, texel) in words[..RUN].iter_mut().zip(&mut *texels) {
                    copy(word, &mut texel[4 * index..][..BYTES.min(4)]);
                }
            }
        };
        let (runs, rest) = row.as_chunks_mut::<BYTES>().0.as_chunks_mut::<RUN>();
        runs.iter_mut().enumerate().for_each(|(column, run)| copy_run(column, run));
        copy_run(runs.len(), rest);
    }
}
