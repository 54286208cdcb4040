//! What the fragment stage is given, for a group of vectors.
//!
//! Interpolating ahead of the shader keeps each loop short, so the processor overlaps its turns. It is
//! also compiled once, and not into every shader.

use texmath::lanes::{Lanes, WIDTH};

use crate::Gradient;

/// How many vectors of [`WIDTH`] lanes are shaded together. Their inputs stay in the first-level cache.
pub const GROUP: usize = 16;
/// The lanes of the widest type that a shader runs on.
const ROW_LANES: usize = 2 * WIDTH;
pub const ROWS: usize = GROUP * WIDTH / ROW_LANES;

/// One number for each of some lanes.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(64))]
pub struct Row([f32; ROW_LANES]);

/// Where a vector's lanes are among the rows.
#[derive(Clone, Copy)]
pub struct Place {
    pub row: usize,
    lane: usize,
}

impl Place {
    /// That of the group's vector of `F` at `index`.
    #[inline(always)]
    pub fn of<F: Lanes>(index: usize) -> Self {
        Self { row: index * F::COUNT / ROW_LANES % ROWS, lane: index * F::COUNT % ROW_LANES }
    }

    #[inline(always)]
    pub fn get<F: Lanes>(self, row: &Row) -> F {
        F::load(&row.0[self.lane..])
    }

    #[inline(always)]
    pub fn set<F: Lanes>(self, row: &mut Row, value: F) {
        value.store(&mut row.0[self.lane..]);
    }
}

/// What is known of a fragment besides its varyings. Only what its shader needs is filled in.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Point {
    /// The pixel's column and row.
    pub pixel: [Row; 2],
    /// The weights of corners 1 and 2.
    pub weights: Gradient<[Row; 2]>,
    /// Those over w, and 1/w.
    pub over_w: Gradient<[Row; 3]>,
    pub depth: Gradient<Row>,
    /// Negative on a front face.
    pub facing: Row,
}

pub struct Inputs {
    pub points: Box<[Point; ROWS]>,
    /// By location.
    pub varyings: Vec<[Gradient<[Row; 4]>; ROWS]>,
}

impl Default for Inputs {
    fn default() -> Self {
        Self { points: bytemuck::zeroed_box(), varyings: Vec::new() }
    }
}

impl Inputs {
    /// Makes room for this many varyings.
    pub fn reserve(&mut self, varyings: usize) {
        if self.varyings.len() < varyings {
            self.varyings = bytemuck::zeroed_vec(varyings);
        }
    }
}
