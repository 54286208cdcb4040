//! Handing out a frame's tiles to threads, each with its own rows of the frame.

use std::slice::{ChunksMut, IterMut};

use super::attachments::Attachments;
use super::block::{self, TILE};
use crate::Frame;

const SIDE: usize = TILE as usize;

/// One tile to draw.
pub struct Job<'a> {
    pub index: usize,
    /// What earlier batches left of it.
    pub saved: &'a mut Option<Attachments>,
    /// Its words of the frame. They are short or empty at the frame's edges.
    pub rows: [&'a mut [i32]; SIDE],
}

/// Every tile, row by row.
pub struct Jobs<'a> {
    saved: std::iter::Enumerate<IterMut<'a, Option<Attachments>>>,
    across: usize,
    tile_words: usize,
    frame_rows: ChunksMut<'a, i32>,
    /// What is left of the present row of tiles.
    rows: [&'a mut [i32]; SIDE],
}

impl<'a> Jobs<'a> {
    pub fn new(frame: &'a mut Frame, saved: &'a mut [Option<Attachments>]) -> Self {
        let (size, words) = (frame.size(), frame.format().words());
        Self {
            saved: saved.iter_mut().enumerate(),
            across: block::grid(size).x as usize,
            tile_words: SIDE * words,
            frame_rows: frame.words_mut().chunks_mut(size.x as usize * words),
            rows: std::array::from_fn(|_| Default::default()),
        }
    }
}

impl<'a> Iterator for Jobs<'a> {
    type Item = Job<'a>;

    fn next(&mut self) -> Option<Job<'a>> {
        let (index, saved) = self.saved.next()?;
        if index % self.across == 0 {
            self.rows.fill_with(|| self.frame_rows.next().unwrap_or_default());
        }
        let rows = self
            .rows
            .each_mut()
            .map(|row| row.split_off_mut(..row.len().min(self.tile_words)).unwrap_or_default());
        Some(Job { index, saved, rows })
    }
}
