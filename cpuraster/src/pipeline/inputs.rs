//! What the fragment stage is given, for a group of vectors.
//!
//! Interpolating ahead of the shader keeps each loop short, so the processor overlaps its turns. It is
//! also compiled once, and not into every shader.

use texmath::lanes::{Lanes, Vector2, WIDTH};

use crate::Gradient;

/// How many vectors of [`WIDTH`] lanes are shaded together. From 8 to 32 they take about the same time.
pub const GROUP: usize = 32;
const LANES: usize = GROUP * WIDTH;

/// One number for each lane of a group. A spare vector keeps rows off each other's cache sets.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Row([f32; LANES], [f32; WIDTH]);

impl Row {
    /// The group's vector of `F` at `index`.
    #[inline(always)]
    pub fn get<F: Lanes>(&self, index: usize) -> F {
        F::load(&self.0[index * F::COUNT % LANES..])
    }

    #[inline(always)]
    pub fn set<F: Lanes>(&mut self, index: usize, value: F) {
        value.store(&mut self.0[index * F::COUNT % LANES..]);
    }
}

/// Sets a vector of each of the first rows.
#[inline(always)]
pub fn set_each<F: Lanes, const N: usize>(rows: &mut [Row], index: usize, values: [F; N]) {
    for row in 0..N {
        rows[row].set(index, values[row]);
    }
}

/// What is known of fragments besides their varyings. Only what their shader needs is filled in.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Points {
    /// The pixel's column and row.
    pub pixel: [Row; 2],
    /// The weights of corners 1 and 2.
    pub weights: Gradient<[Row; 2]>,
    /// Those over w, and 1/w.
    pub over_w: [Row; 3],
    pub depth: Gradient<Row>,
    /// Negative on a front face.
    pub facing: Row,
    /// A bit for each varying that is surely the same in all lanes of the group.
    pub uniform: u32,
}

impl Points {
    #[inline(always)]
    pub fn pixel<F: Lanes>(&self, index: usize) -> Vector2<F> {
        Vector2::new(self.pixel[0].get(index), self.pixel[1].get(index))
    }
}

pub struct Inputs {
    pub points: Box<Points>,
    /// By location.
    pub varyings: Vec<Gradient<[Row; 4]>>,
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
