//! Handing out a frame's tiles to threads, each with its own rows of the frame.
//!
//! A thread draws whole bands of tiles, from the same place in every frame, so that little memory
//! passes between cores. Only at the end do threads share a band.

use std::slice::IterMut;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::attachments::Attachments;
use crate::Frame;
use crate::frame::block::{self, TILE};

const SIDE: usize = TILE as usize;

/// One tile to draw.
pub struct Job<'a> {
    pub index: usize,
    /// What earlier batches left of it.
    pub saved: &'a mut Option<Attachments>,
    /// Its words of the frame. They are short or empty at the frame's edges.
    pub rows: [&'a mut [i32]; SIDE],
}

/// Every tile.
pub struct Jobs<'a> {
    bands: Vec<Band<'a>>,
}

struct Band<'a> {
    is_claimed: AtomicBool,
    rest: Mutex<Tiles<'a>>,
}

/// What is left of a row of tiles.
struct Tiles<'a> {
    index: usize,
    saved: IterMut<'a, Option<Attachments>>,
    rows: [&'a mut [i32]; SIDE],
    tile_words: usize,
}

impl<'a> Jobs<'a> {
    pub fn new(frame: &'a mut Frame, saved: &'a mut [Option<Attachments>]) -> Self {
        let (size, words) = (frame.size(), frame.format().words());
        let across = block::grid(size).x as usize;
        let mut rows = frame.words_mut().chunks_mut(size.x as usize * words);
        let bands = saved.chunks_mut(across).enumerate().map(|(band, saved)| Band {
            is_claimed: AtomicBool::new(false),
            rest: Mutex::new(Tiles {
                index: band * across,
                saved: saved.iter_mut(),
                rows: std::array::from_fn(|_| rows.next().unwrap_or_default()),
                tile_words: SIDE * words,
            }),
        });
        Self { bands: bands.collect() }
    }

    /// Does jobs on the pool's `thread` of this index until none is left.
    pub fn work(&self, thread: usize, mut draw: impl FnMut(Job<'a>)) {
        let (before, after) =
            self.bands.split_at(thread * self.bands.len() / rayon::current_num_threads());
        let bands = after.iter().chain(before);
        let own = bands.clone().filter(|band| !band.is_claimed.swap(true, Ordering::Relaxed));
        for band in own.chain(bands) {
            while let Some(job) = band.next() {
                draw(job);
            }
        }
    }
}

impl<'a> Band<'a> {
    fn next(&self) -> Option<Job<'a>> {
        let Tiles { index, saved, rows, tile_words } = &mut *self.rest.lock().ok()?;
        let saved = saved.next()?;
        let rows = rows
            .each_mut()
            .map(|row| row.split_off_mut(..row.len().min(*tile_words)).unwrap_or_default());
        Some(Job { index: std::mem::replace(index, *index + 1), saved, rows })
    }
}
