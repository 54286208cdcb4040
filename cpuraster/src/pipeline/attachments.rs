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

/// A tile's planes of colour.
pub struct Colors<'a> {
    format: FrameFormat,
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

    /// `format` and `samples` are this tile's, as constants where the caller has them.
    #[inline(always)]
    pub fn colors(&mut self, format: FrameFormat, samples: usize) -> Colors<'_> {
        Colors { format, planes: &mut self.color[..samples * format.words()] }
    }

    /// Leaves the mean of each pixel's samples, in linear light, in its first.
    #[inline(always)]
    pub fn resolve<F: Lanes>(&mut self) {
        let (format, samples) = (self.format, self.depth.len());
        let mut colors = self.colors(format, samples);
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
    pub fn write<F: Lanes>(&self, rows: &mut [&mut [i32]]) {
        match self.format.words() {
            1 => self.write_words::<F, 1>(rows),
            _ => self.write_words::<F, 2>(rows),
        }
    }

    #[inline(always)]
    fn write_words<F: Lanes, const WORDS: usize>(&self, rows: &mut [&mut [i32]]) {
        const RUN: usize = SIDE as usize;
        let (planes, mut spare) = (&self.color[..WORDS], None);
        for (strip, rows) in (0..ACROSS).zip(rows.as_chunks_mut::<RUN>().0) {
            // A short strip goes by way of a whole one.
            let is_whole = rows[RUN - 1].len() == TILE as usize * WORDS;
            let whole = match is_whole {
                true => rows.each_mut().map(|row| {
                    &mut bytemuck::cast_slice_mut(row).as_chunks_mut().0[..TILE as usize]
                }),
                false => spare
                    .get_or_insert([[[0.0; WORDS]; TILE as usize]; RUN])
                    .each_mut()
                    .map(|row| &mut row[..]),
            };
            for column in 0..ACROSS {
                let (mut words, mut pixels) = ([F::splat(0.0); WORDS], [[0.0; WORDS]; WIDTH]);
                for (word, plane) in words.iter_mut().zip(planes) {
                    *word = F::with_bits(F::Int::load(&plane[strip * ACROSS + column].0));
                }
                F::store_rows(words, &mut pixels);
                for y in 0..RUN {
                    whole[y][column * RUN..][..RUN].copy_from_slice(&pixels[y * RUN..][..RUN]);
                }
            }
            if let Some(spare) = spare.as_ref().filter(|_| !is_whole) {
                for (row, whole) in rows.iter_mut().zip(spare) {
                    row.copy_from_slice(&bytemuck::cast_slice(whole.as_flattened())[..row.len()]);
                }
            }
        }
    }
}
