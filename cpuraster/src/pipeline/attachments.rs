//! A tile's colour and depth, and their way into the frame.

use texmath::glam::Vec4;
use texmath::lanes::{IntLanes, Lanes, Mask, Vector4, WIDTH};

use super::block::{ACROSS, BLOCKS, Block, SIDE, TILE};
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
        match self.format.words() {
            1 => self.write_words::<1>(rows),
            _ => self.write_words::<2>(rows),
        }
    }

    #[inline(always)]
    fn write_words<const WORDS: usize>(&self, rows: &mut [&mut [i32]]) {
        const RUN: usize = SIDE as usize;
        let planes = &self.color[..WORDS];
        for (y, row) in (0..TILE as usize).zip(rows) {
            let fill = |whole: &mut [[i32; WORDS]]| {
                for (column, pixels) in (0..ACROSS).zip(whole.as_chunks_mut::<RUN>().0) {
                    let mut run = [[0; WORDS]; RUN];
                    for word in 0..WORDS {
                        let lanes =
                            planes[word][y / RUN * ACROSS + column].0.as_chunks::<RUN>().0[y % RUN];
                        for x in 0..RUN {
                            run[x][word] = lanes[x];
                        }
                    }
                    *pixels = run;
                }
            };
            match row.as_chunks_mut().0.first_chunk_mut::<{ TILE as usize }>() {
                Some(whole) => fill(whole),
                None => {
                    let mut whole = [[0; WORDS]; TILE as usize];
                    fill(&mut whole);
                    row.copy_from_slice(&whole.as_flattened()[..row.len()]);
                }
            }
        }
    }
}
