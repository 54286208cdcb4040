//! Which of a chunk's triangles touch each tile.

use std::ops::Range;

use texmath::glam::UVec2;

use super::triangle::Triangle;
use crate::frame::block::TILE;

/// Indices of triangles, grouped by tile and in draw order within each.
#[derive(Default)]
pub struct Bins {
    pub members: Vec<u32>,
    /// Each tile that has members, and where they are.
    pub tiles: Vec<(usize, Range<usize>)>,
}

/// Working memory for a counting sort by tile.
#[derive(Default)]
pub struct Binner {
    pairs: Vec<(u32, u32)>,
    cursors: Vec<u32>,
}

impl Binner {
    pub fn fill(&mut self, bins: &mut Bins, triangles: &[Triangle], grid: UVec2) {
        self.pairs.clear();
        for (index, triangle) in (0..).zip(triangles) {
            let (first, last) = (triangle.first_pixel() / TILE, triangle.last_pixel() / TILE);
            if first == last {
                self.pairs.push((first.y * grid.x + first.x, index));
                continue;
            }
            // In a single row or column, a test would seldom find a tile that is missed.
            let is_strip = first.cmpeq(last).any();
            for y in first.y..=last.y {
                let touched = (first.x..=last.x)
                    .filter(|&x| is_strip || triangle.may_touch_tile(UVec2::new(x, y) * TILE));
                self.pairs.extend(touched.map(|x| (y * grid.x + x, index)));
            }
        }

        self.cursors.clear();
        self.cursors.resize(grid.element_product() as usize, 0);
        for &(tile, _) in &self.pairs {
            self.cursors[tile as usize] += 1;
        }
        bins.tiles.clear();
        let mut end = 0;
        for (tile, cursor) in self.cursors.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            (*cursor, end) = (end, end + *cursor);
            bins.tiles.push((tile, *cursor as usize..end as usize));
        }
        bins.members.resize(self.pairs.len(), 0);
        for &(tile, index) in &self.pairs {
            let cursor = &mut self.cursors[tile as usize];
            bins.members[*cursor as usize] = index;
            *cursor += 1;
        }
    }
}
