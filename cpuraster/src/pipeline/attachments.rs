//! A tile's colour and depth, and their way into the frame.

use texmath::glam::Vec4;
use texmath::lanes::{IntLanes, Lanes, Mask, Vector4, WIDTH};

use super::block::{ACROSS, BLOCKS, Block, SIDE};
use crate::FrameFormat;

/// A tile's colour and depth. Each sample has a plane of depth, and one for each word of a pixel.
#[derive(Clone, Default)]
pub struct Attachments {
    pub format: FrameFormat,
    color: Vec<[Block<i32>; BLOCKS]>,
    pub depth: Vec<[Block<f32>; BLOCKS]>,
}

impl Attachments {
    #[inline(always)]
    pub fn clear(&mut self, format: FrameFormat, samples: usize, color: Vec4, depth: f32) {
        let words = format.pack::<f32>(color.into());
        self.format = format;
        self.color.resize_with(samples * format.words(), || [Block::default(); BLOCKS]);
        self.depth.resize_with(samples, || [Block::default(); BLOCKS]);
        for (index, plane) in self.color.iter_mut().enumerate() {
            plane.fill(Block([words[index % format.words()].0; WIDTH]));
        }
        self.depth.as_flattened_mut().fill(Block([depth; WIDTH]));
    }

    /// `format` is this tile's, as a constant where the caller has one.
    #[inline(always)]
    pub fn load<F: Lanes>(&self, format: FrameFormat, sample: usize, block: usize) -> Vector4<F> {
        let (first, last) = (sample * format.words(), (sample + 1) * format.words() - 1);
        format.unpack([
            F::Int::load(&self.color[first][block].0),
            F::Int::load(&self.color[last][block].0),
        ])
    }

    #[inline(always)]
    pub fn store<F: Lanes>(
        &mut self,
        format: FrameFormat,
        sample: usize,
        block: usize,
        live: F::Mask,
        words: [F::Int; 2],
    ) {
        for (index, &word) in words[..format.words()].iter().enumerate() {
            let stored = &mut self.color[sample * format.words() + index][block].0;
            F::Int::select(live, word, F::Int::load(stored)).store(stored);
        }
    }

    /// Leaves the mean of each pixel's samples, in linear light, in its first.
    #[inline(always)]
    pub fn resolve<F: Lanes>(&mut self) {
        let (format, samples) = (self.format, self.depth.len());
        for block in 0..BLOCKS {
            let mut differs = F::Mask::splat(false);
            for (plane, previous) in self.color[format.words()..].iter().zip(&self.color) {
                differs = differs
                    | !F::Int::load(&plane[block].0).equals(F::Int::load(&previous[block].0));
            }
            if differs.any() {
                let mut sum = Vector4::<F>::zero();
                for sample in 0..samples {
                    sum = sum + self.load(format, sample, block);
                }
                self.store::<F>(
                    format,
                    0,
                    block,
                    differs,
                    format.pack(sum * F::splat(1.0 / samples as f32)),
                );
            }
        }
    }

    /// Copies the first sample into the tile's rows of the frame, which are short or empty at its edges.
    #[inline(always)]
    pub fn write(&self, rows: &mut [&mut [i32]]) {
        const SIDE_PIXELS: usize = SIDE as usize;
        for (y, row) in rows.iter_mut().enumerate() {
            let source = |word: usize, column: usize| {
                self.color[word][y / SIDE_PIXELS * ACROSS + column].0.as_chunks::<SIDE_PIXELS>().0
                    [y % SIDE_PIXELS]
            };
            if let (1, Ok(whole)) =
                (self.format.words(), <&mut [_; ACROSS]>::try_from(row.as_chunks_mut().0))
            {
                *whole = std::array::from_fn(|column| source(0, column));
                continue;
            }
            for (x, pixel) in row.chunks_mut(self.format.words()).enumerate() {
                for (index, word) in pixel.iter_mut().enumerate() {
                    *word = source(index, x / SIDE_PIXELS)[x % SIDE_PIXELS];
                }
            }
        }
    }
}
