//! The set of pixels to replay.

use cpuraster::inspect::block::{self, TILE};
use rayon::prelude::*;
use texmath::glam::UVec2;

/// A word for each row of each tile, in a rectangle of tiles.
pub struct Wanted {
    pub size: UVec2,
    origin: UVec2,
    across: u32,
    words: Vec<u64>,
}

impl Wanted {
    pub fn new(size: UVec2, is_wanted: &(dyn Fn(UVec2) -> bool + Sync)) -> Self {
        let across = block::grid(size).x;
        let words = (0..across * size.y).into_par_iter().map(|index| {
            let (left, y) = (index % across * TILE, index / across);
            let columns = left..size.x.min(left + TILE);
            columns.fold(0, |word, x| word | u64::from(is_wanted(UVec2::new(x, y))) << (x - left))
        });
        Self { size, origin: UVec2::ZERO, across, words: words.collect() }
    }

    /// Some `pixels` of a frame.
    pub fn of(size: UVec2, pixels: &[UVec2]) -> Self {
        let across = block::grid(size).x;
        let mut words = vec![0; (across * size.y) as usize];
        for pixel in pixels {
            words[(pixel.y * across + pixel.x / TILE) as usize] |= 1 << (pixel.x % TILE);
        }
        Self { size, origin: UVec2::ZERO, across, words }
    }

    /// Some `pixels` of the tile at `origin`. No other tile may be asked about.
    pub fn in_one_tile(size: UVec2, origin: UVec2, pixels: &[UVec2]) -> Self {
        let mut words = vec![0; TILE as usize];
        pixels.iter().for_each(|pixel| words[(pixel.y % TILE) as usize] |= 1 << (pixel.x % TILE));
        Self { size, origin, across: 1, words }
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The wanted pixels from `first` to `last`, which share a tile, row by row.
    pub fn within(&self, first: UVec2, last: UVec2) -> impl Iterator<Item = UVec2> {
        let (column, skipped) =
            (first.x / TILE, self.origin.y * self.across + self.origin.x / TILE);
        let span = u64::MAX << (first.x % TILE) & u64::MAX >> (TILE - 1 - last.x % TILE);
        (first.y..self.size.y.min(last.y + 1)).flat_map(move |y| {
            let mut word = self.words[(y * self.across + column - skipped) as usize] & span;
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros())?;
                word &= word - 1;
                Some(UVec2::new(column * TILE + bit, y))
            })
        })
    }
}
