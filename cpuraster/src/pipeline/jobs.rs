//! Handing out a frame's tiles to threads, each with its own rows of the frame.
//!
//! A thread draws whole bands of tiles, from the same place in every frame, so that little memory
//! passes between cores. Only at the end do threads share a band.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use texmath::glam::UVec2;

use super::batch::Batch;
use super::memory::TileMemory;
use super::targets::Image;
use super::transfer::Rows;
use crate::frame::block::{self, TILE};

const SIDE: usize = TILE as usize;

/// One tile to draw, or a run of [blank](Batch::is_blank) ones, whose long rows are quicker to fill.
pub struct Job<'a, 'b> {
    pub index: usize,
    /// What earlier batches left of it.
    pub saved: &'a mut Option<Box<TileMemory>>,
    /// Its part of each image.
    pub images: &'b mut [Rows<'a>],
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
    saved: &'a mut [Option<Box<TileMemory>>],
    /// Each with how many bytes a tile has of a row.
    images: Vec<(Rows<'a>, usize)>,
}

impl<'a> Jobs<'a> {
    pub fn new(
        size: UVec2,
        images: &'a mut [Image],
        saved: &'a mut [Option<Box<TileMemory>>],
    ) -> Self {
        let across = block::grid(size).x as usize;
        let rows = images.iter_mut().map(|Image { bytes, texel_bytes }| {
            (bytes.chunks_mut(size.x as usize * *texel_bytes), SIDE * *texel_bytes)
        });
        let mut rows: Vec<_> = rows.collect();
        let bands = saved.chunks_mut(across).enumerate().map(|(band, saved)| {
            let images = rows.iter_mut().map(|(rows, tile_bytes)| {
                (std::array::from_fn(|_| rows.next().unwrap_or_default()), *tile_bytes)
            });
            let (index, images) = (band * across, images.collect());
            Band {
                is_claimed: AtomicBool::new(false),
                rest: Mutex::new(Tiles { index, saved, images }),
            }
        });
        Self { bands: bands.collect() }
    }

    /// Does jobs on the pool's `thread` of this index until none is left.
    pub fn work(&self, batch: &Batch, thread: usize, mut draw: impl FnMut(Job)) {
        let (before, after) =
            self.bands.split_at(thread * self.bands.len() / rayon::current_num_threads());
        let bands = after.iter().chain(before);
        let own = bands.clone().filter(|band| !band.is_claimed.swap(true, Ordering::Relaxed));
        let mut room = Vec::new();
        for band in own.chain(bands) {
            while let Some(job) = band.next(batch, &mut room) {
                draw(job);
            }
        }
    }
}

impl<'a> Band<'a> {
    fn next<'b>(&self, batch: &Batch, room: &'b mut Vec<Rows<'a>>) -> Option<Job<'a, 'b>> {
        let Tiles { index, saved, images } = &mut *self.rest.lock().ok()?;
        let blank =
            (*index..).zip(&**saved).take_while(|&(tile, saved)| batch.is_blank(tile, saved));
        let count = blank.count().max(1);
        let saved = &mut saved.split_off_mut(..count)?[0];
        room.resize_with(images.len(), || std::array::from_fn(|_| Default::default()));
        for (own, (rows, tile_bytes)) in room.iter_mut().zip(images) {
            let bytes = count * *tile_bytes;
            for (own, row) in own.iter_mut().zip(rows) {
                let length = row.len().min(bytes);
                (*own, *row) = std::mem::take(row).split_at_mut(length);
            }
        }
        Some(Job { index: std::mem::replace(index, *index + count), saved, images: room })
    }
}
