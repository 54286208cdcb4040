//! The set of pixels to replay.

use rayon::prelude::*;
use texmath::glam::UVec2;

use crate::pipeline::block::{self, TILE};

/// What is wanted of a pixel. `true` and `false` stand for the last and the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// It is not replayed.
    Nothing,
    /// Whether these [codes](crate::Frame::codes) are permitted. That is several times quicker, since
    /// its outcomes may be narrower if they admit the codes, or if a pixel nearby does not fit either.
    Fit([u16; 4]),
    /// Its whole outcomes.
    Outcomes,
}

impl From<bool> for Want {
    fn from(is_wanted: bool) -> Self {
        if is_wanted { Self::Outcomes } else { Self::Nothing }
    }
}

/// A word for each row of each tile, in a rectangle of tiles.
pub struct Wanted {
    pub size: UVec2,
    origin: UVec2,
    across: u32,
    words: Vec<u64>,
}

impl Wanted {
    pub fn new(size: UVec2, is_wanted: impl Fn(UVec2) -> bool + Sync) -> Self {
        let across = block::grid(size).x;
        let words = (0..across * size.y).into_par_iter().map(|index| {
            let (left, y) = (index % across * TILE, index / across);
            let columns = left..size.x.min(left + TILE);
            columns.fold(0, |word, x| word | u64::from(is_wanted(UVec2::new(x, y))) << (x - left))
        });
        Self { size, origin: UVec2::ZERO, across, words: words.collect() }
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
