//! A tile's colour and depth, and their way into the frame.

use texmath::glam::Vec4;
use texmath::lanes::{IntLanes, Lanes, Mask, Vector4, WIDTH, fill_rows};

use crate::FrameFormat;
use crate::frame::block::{ACROSS, BLOCKS, Block, SIDE};

/// A tile's colour and depth. Each sample has a plane of depth, and one for each word of a pixel.
#[derive(Clone, Default)]
pub struct Attachments {
    pub format: FrameFormat,
    color: Vec<[Block<i32>; BLOCKS]>,
    pub depth: Vec<[Block<f32>; BLOCKS]>,
}

/// A tile's planes of colour.
pub struct Colors<'a> {
    pub format: FrameFormat,
    planes: &'a mut [[Block<i32>; BLOCKS]],
}

impl Colors<'_> {
    #[inline(always)]
    pub fn load<F: Lanes>(&self, sample: usize, block: u8) -> Vector4<F> {
        let (first, last) = (sample * self.format.words(), (sample + 1) * self.format.words() - 1);
        self.format.unpack([
            F::Int::load(&self.planes[first][usize::from(block)].0),
            F::Int::load(&self.planes[last][usize::from(block)].0),
        ])
    }

    #[inline(always)]
    pub fn store<F: Lanes>(&mut self, sample: usize, block: u8, live: F::Mask, words: [F::Int; 2]) {
        for (index, &word) in words[..self.format.words()].iter().enumerate() {
            let stored =
                &mut self.planes[sample * self.format.words() + index][usize::from(block)].0;
            F::Int::select(live, word, F::Int::load(stored)).store(stored);
        }
    }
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

    /// `format` is this tile's, as a constant where the caller has it.
    #[inline(always)]
    pub fn colors(&mut self, format: FrameFormat) -> Colors<'_> {
        Colors { format, planes: &mut self.color }
    }

    /// Leaves the mean of each pixel's samples, in linear light, in its first.
    #[inline(always)]
    pub fn resolve<F: Lanes>(&mut self) {
        let (format, samples) = (self.format, self.depth.len());
        let mut colors = self.colors(format);
        for block in 0..=u8::MAX {
            let (mut differs, index) = (F::Mask::splat(false), usize::from(block));
            for (plane, previous) in colors.planes[format.words()..].iter().zip(&*colors.planes) {
                differs = differs
                    | !F::Int::load(&plane[index].0).equals(F::Int::load(&previous[index].0));
            }
            if differs.any() {
                let mut sum = Vector4::<F>::zero();
                for sample in 0..samples {
                    sum = sum + colors.load(sample, block);
                }
                colors.store::<F>(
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
    pub fn write<F: Lanes>(&mut self, rows: &mut [&mut [i32]], is_large: bool) {
        const RUN: usize = SIDE as usize;
        let run = |plane: &[Block<i32>; BLOCKS], y: usize, column: usize, index: usize| {
            plane[(y / RUN * ACROSS + column) % BLOCKS].0.as_chunks::<RUN>().0[index % RUN]
        };
        match &mut self.color[..self.format.words()] {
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
                fill_rows(rows, is_large, |y, x| {
                    run(halves[y / 2 % 2], y, x / 2, y % 2 * 2 + x % 2)
                });
            }
            planes => {
                let plane = &planes[0];
                fill_rows(rows, is_large, |y, column| run(plane, y, column, y));
            }
        }
    }
}
