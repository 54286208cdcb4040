//! Mip chains by an area-weighted box filter, in linear light.

use alloc::vec;
use alloc::vec::Vec;

use glam::UVec2;

use super::Texture2d;

impl Texture2d {
    /// This texture with every level down to 1×1 that it lacks. Each texel is the mean of the area
    /// that it covers, so every texel of an odd size counts, and sRGB is averaged as light.
    #[must_use]
    pub fn with_mipmaps(mut self) -> Self {
        let (channels, first) = (self.format.channels(), self.level_count() - 1);
        let mut size = self.level_size(first);
        self.texels.reserve(self.texels.len() / 2);
        // Each level comes from the unrounded one before it, so rounding does not add up.
        let mut values = Vec::<f32>::new();
        while let Some(half) = next_size(size) {
            values = shrink(size, half, channels, |y, row| match values.chunks(row.len()).nth(y) {
                Some(unrounded) => row.copy_from_slice(unrounded),
                None => self.read_row(first, y as u32, row),
            });
            let mut bytes = vec![0; values.len() / channels * self.format.bytes_per_texel()];
            self.format.encode_row(&values, &mut bytes);
            self.push_level(half, &bytes);
            size = half;
        }
        self
    }
}

/// The size of the level after one of `size`, if there is one.
pub(super) fn next_size(size: UVec2) -> Option<UVec2> {
    (size != UVec2::ONE).then(|| (size / 2).max(UVec2::ONE))
}

fn shrink(
    from: UVec2,
    to: UVec2,
    channels: usize,
    read_row: impl Fn(usize, &mut [f32]),
) -> Vec<f32> {
    let columns: Vec<_> = (0..to.x).map(|x| taps(x, from.x)).collect();
    let mut row = vec![0.0; from.x as usize * channels];
    // Room for taps of weight 0 past the end.
    let mut merged = vec![0.0; row.len() + 2 * channels];
    let mut shrunk = vec![0.0; to.element_product() as usize * channels];
    for (y, output) in shrunk.chunks_exact_mut(to.x as usize * channels).enumerate() {
        merged.fill(0.0);
        for (tap, weight) in taps(y as u32, from.y).into_iter().enumerate() {
            if weight > 0.0 {
                read_row(2 * y + tap, &mut row);
                merged.iter_mut().zip(&row).for_each(|(sum, value)| *sum += value * weight);
            }
        }
        for (x, (texel, [a, b, c])) in output.chunks_exact_mut(channels).zip(&columns).enumerate() {
            let source = &merged[2 * x * channels..][..3 * channels];
            for (i, value) in texel.iter_mut().enumerate() {
                *value = source[i] * a + source[channels + i] * b + source[2 * channels + i] * c;
            }
        }
    }
    shrunk
}

/// How much of texels 2i, 2i + 1 and 2i + 2 of a row of `size` goes into texel i of the next level.
fn taps(i: u32, size: u32) -> [f32; 3] {
    match size {
        1 => [1.0, 0.0, 0.0],
        _ if size.is_multiple_of(2) => [0.5, 0.5, 0.0],
        _ => [size / 2 - i, size / 2, i + 1].map(|share| share as f32 / size as f32),
    }
}
