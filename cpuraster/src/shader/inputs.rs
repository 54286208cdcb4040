//! What the fragment stage is given, for a group of vectors.
//!
//! Interpolating ahead of the shader keeps each loop short, so the processor overlaps its turns. It is
//! also compiled once, and not into every shader.

use texmath::glam::Vec2;
use texmath::lanes::{IntLanes, Lanes, TABLE, Vector2, Vector3, Vector4, WIDTH};

use crate::frame::block::{Block, LANE_Y, MAX_SAMPLES};

/// A value and how it changes to the next pixel. As on most GPUs, both changes are measured from
/// the top left pixel of the 2×2 quad.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
pub struct Gradient<T> {
    /// The value at the pixel's centre.
    pub value: T,
    /// The change for one pixel to the right.
    pub dx: T,
    /// The change for one pixel down.
    pub dy: T,
}

impl<F: Lanes> Gradient<Vector4<F>> {
    /// The first two components.
    #[inline(always)]
    pub fn xy(self) -> Gradient<Vector2<F>> {
        Gradient { value: self.value.xy(), dx: self.dx.xy(), dy: self.dy.xy() }
    }

    /// The first three components.
    #[inline(always)]
    pub fn xyz(self) -> Gradient<Vector3<F>> {
        Gradient { value: self.value.xyz(), dx: self.dx.xyz(), dy: self.dy.xyz() }
    }
}

/// The most vectors of [`WIDTH`] lanes that are shaded together.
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
    /// A pixel's column and row are those of its lane plus those of its block.
    pub lanes: [Block<f32>; 2],
    /// The spares let a table be read from any.
    pub blocks: [Vec2; GROUP + TABLE / 2],
    /// The weights of corners 1 and 2. In a span with gradients by quad, every fourth vector of those
    /// has a lane for each quad of four blocks.
    pub weights: Gradient<[Row; 2]>,
    /// Those over w, and 1/w.
    pub over_w: [Row; 3],
    pub depth: Row,
    pub sample_depths: [Row; MAX_SAMPLES],
    /// Negative on a front face.
    pub facing: Row,
    /// These two hold the bits of integers.
    pub coverage: Row,
    pub primitive_index: Row,
    pub sample_index: u32,
    /// A bit for each varying that is surely the same in all lanes of the group.
    pub uniform: u32,
}

impl Points {
    #[inline(always)]
    pub fn is_front<F: Lanes>(&self, index: usize) -> F::Mask {
        self.facing.get::<F>(index).less_than(F::splat(0.0))
    }

    #[inline(always)]
    pub fn pixel<F: Lanes>(&self, index: usize) -> Vector2<F> {
        let mut pixel = Vector2::<F>::zero();
        let count = pixel.x.parts().len();
        for part in 0..count {
            let own = self.lane_pixel::<F::Part>() + self.block_pixel(index * count + part);
            (pixel.x.parts_mut()[part], pixel.y.parts_mut()[part]) = (own.x, own.y);
        }
        pixel
    }

    #[inline(always)]
    pub fn lane_pixel<F: Lanes>(&self) -> Vector2<F> {
        Vector2::new(F::load(&self.lanes[0].0), F::load(&self.lanes[1].0))
    }

    #[inline(always)]
    pub fn block_pixel<F: Lanes>(&self, index: usize) -> Vector2<F> {
        Vector2::splat(self.blocks[index % GROUP])
    }

    /// The pixels of the four blocks from `index` on, each in four lanes.
    #[inline(always)]
    pub fn four_block_pixels<F: Lanes>(&self, index: usize) -> Vector2<F> {
        let table = bytemuck::cast_slice(&self.blocks[index % GROUP..])
            .first_chunk()
            .expect("there are spares");
        let x = F::Int::load(&LANE_Y) << 1;
        Vector2::new(
            F::with_bits(F::Int::lookup(table, x)),
            F::with_bits(F::Int::lookup(table, x | F::Int::splat(1))),
        )
    }

    #[inline(always)]
    pub fn set_lane_pixel<F: Lanes>(&mut self, pixel: Vector2<F>) {
        pixel.x.store(&mut self.lanes[0].0);
        pixel.y.store(&mut self.lanes[1].0);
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
