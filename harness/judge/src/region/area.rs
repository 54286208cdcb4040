//! Rectangles of pixels.

use std::fmt;

use texmath::glam::UVec2;

/// The side of the smallest region. Larger ones are made of these cells.
pub const CELL: u32 = 8;

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// Its top left pixel.
    pub first: UVec2,
    /// Its bottom right pixel.
    pub last: UVec2,
}

impl Area {
    /// The part of a square that is in a frame of `size`.
    pub(crate) fn square(first: UVec2, side: u32, size: UVec2) -> Self {
        Self { first, last: (first + side).min(size) - 1 }
    }

    /// Whether `pixel` is in it.
    pub fn contains(self, pixel: UVec2) -> bool {
        pixel.cmpge(self.first).all() && pixel.cmple(self.last).all()
    }

    /// Its pixels, row by row.
    pub fn pixels(self) -> impl Iterator<Item = UVec2> + Clone {
        self.every(1)
    }

    /// Row by row. Some are the same if it is one pixel wide or high.
    pub(crate) fn corners(self) -> [UVec2; 4] {
        let Self { first, last } = self;
        [first, first.with_x(last.x), first.with_y(last.y), last]
    }

    /// The squares of this `side` that it is made of.
    pub(crate) fn parts(self, side: u32) -> impl Iterator<Item = Self> + Clone {
        self.every(side).map(move |first| Self::square(first, side, self.last + 1))
    }

    fn every(self, step: u32) -> impl Iterator<Item = UVec2> + Clone {
        let along = move |first: u32, last: u32| (first..last + 1).step_by(step as usize);
        let rows = along(self.first.y, self.last.y);
        rows.flat_map(move |y| along(self.first.x, self.last.x).map(move |x| UVec2::new(x, y)))
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first, last } = self;
        write!(f, "the region from ({}, {}) to ({}, {})", first.x, first.y, last.x, last.y)
    }
}
