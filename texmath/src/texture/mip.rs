//! Mip chains by an area-weighted box filter, in linear light.

use alloc::vec;
use alloc::vec::Vec;

use glam::UVec3;

use super::storage::Storage;

impl Storage {
    /// Adds every level down to one texel.
    pub fn push_mipmaps(&mut self) {
        let first = self.levels.count() - 1;
        let sizes: Vec<_> = self.dimension.mip_sizes(self.size(first)).collect();
        self.texels.reserve_exact(self.whole_length(self.size(0)) as usize - self.texels.len());

        // Each level comes from the unrounded one before it, so rounding does not add up.
        let mut values = Vec::<f32>::new();
        for &[from, to] in sizes.array_windows() {
            values = shrink(from, to, self.format.channels(), |index, row| {
                match values.chunks(row.len()).nth(index as usize) {
                    Some(unrounded) => row.copy_from_slice(unrounded),
                    None => self.read_row(first, index, row),
                }
            });
            self.push_values(to, &values);
        }
    }
}

/// The values of a level of size `to`, from the rows of one of size `from`.
fn shrink(from: UVec3, to: UVec3, channels: usize, read_row: impl Fn(u32, &mut [f32])) -> Vec<f32> {
    let columns: Vec<_> = (0..to.x).map(|x| weights(x, from.x, to.x)).collect();
    let mut row = vec![0.0; from.x as usize * channels];
    // Room for taps of weight 0 past the end.
    let mut merged = vec![0.0; row.len() + 2 * channels];
    let mut shrunk = vec![0.0; to.element_product() as usize * channels];
    for (index, output) in (0..).zip(shrunk.chunks_exact_mut(to.x as usize * channels)) {
        merged.fill(0.0);
        for (z, z_weight) in taps(index / to.y, from.z, to.z) {
            for (y, y_weight) in taps(index % to.y, from.y, to.y) {
                read_row(z * from.y + y, &mut row);
                let weight = z_weight * y_weight;
                merged.iter_mut().zip(&row).for_each(|(sum, value)| *sum += value * weight);
            }
        }
        match channels {
            1 => shrink_row::<1>(&merged, &columns, output),
            2 => shrink_row::<2>(&merged, &columns, output),
            3 => shrink_row::<3>(&merged, &columns, output),
            _ => shrink_row::<4>(&merged, &columns, output),
        }
    }
    shrunk
}

fn shrink_row<const CHANNELS: usize>(row: &[f32], columns: &[[f32; 3]], output: &mut [f32]) {
    let sources = row.as_chunks::<CHANNELS>().0.array_windows().step_by(2);
    let texels = output.as_chunks_mut::<CHANNELS>().0;
    for ((texel, [first, second, third]), &[a, b, c]) in texels.iter_mut().zip(sources).zip(columns)
    {
        // An infinite texel of weight 0 must not make a NaN.
        let third = if c > 0.0 { third } else { &[0.0; CHANNELS] };
        *texel = core::array::from_fn(|i| first[i] * a + second[i] * b + third[i] * c);
    }
}

/// The texels of an axis of size `from` that go into texel `i` of one of size `to`, with their weights.
fn taps(i: u32, from: u32, to: u32) -> impl Iterator<Item = (u32, f32)> {
    let first = if from == to { i } else { 2 * i };
    (first..).zip(weights(i, from, to)).filter(|&(_, weight)| weight > 0.0)
}

/// How much of each of three neighbouring texels goes into texel `i`.
fn weights(i: u32, from: u32, to: u32) -> [f32; 3] {
    if from == to {
        [1.0, 0.0, 0.0]
    } else if from == 2 * to {
        [0.5, 0.5, 0.0]
    } else {
        [to - i, to, i + 1].map(|share| share as f32 / from as f32)
    }
}
