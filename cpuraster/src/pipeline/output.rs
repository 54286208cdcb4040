//! The end of the pipeline: shading queued blocks, blending, and moving a tile to and from the frame.

use texmath::formulas::color::{pack_srgba8, unpack_srgba8};
use texmath::glam::UVec2;
use texmath::lanes::{Exact, IntLanes, Lanes, Mask, Vector2, Vector4, WIDTH};

use super::block::{self, ACROSS, BLOCKS, Block, LANE_X, LANE_Y, SIDE};
use super::chunk::BATCH_BITS;
use super::geometry::Geometry;
use crate::program::ShaderWork;
use crate::{Blend, Fragment, Shader};

/// The pixels of one block that one draw is to shade.
#[derive(Clone, Copy)]
pub struct Packet {
    pub ids: [i32; WIDTH],
    pub live: u16,
    pub block: u16,
}

/// Blocks of pixels for [`Shader::fragments`] to shade.
pub struct FragmentBatch<'a> {
    pub(super) geometry: &'a Geometry,
    pub(super) packets: &'a [Packet],
    pub(super) origin: UVec2,
    pub(super) whole_quads: bool,
    pub(super) blend: Blend,
    pub(super) color: &'a mut [Block<i32>; BLOCKS],
}

impl<'a> FragmentBatch<'a> {
    /// How many blocks there are.
    pub fn block_count(&self) -> usize {
        self.packets.len()
    }

    /// The inputs of one block.
    #[inline(always)]
    pub fn fragment<F: Lanes>(&self, index: usize) -> Fragment<'a, F> {
        let packet = &self.packets[index];
        let first = (self.origin + block::block_origin(packet.block.into())).as_vec2();
        let lane =
            Vector2::new(F::from_int(F::Int::load(&LANE_X)), F::from_int(F::Int::load(&LANE_Y)));
        let triangle = F::Int::load(&packet.ids) & F::Int::splat((1 << BATCH_BITS) - 1);
        let source = (&self.geometry.interpolants[..], &self.geometry.varyings[..]);
        Fragment::new(source, triangle, lane + Vector2::splat(first), self.whole_quads, None)
    }

    /// Gives one block its colour. Write each block once, in order, since they may overlap.
    #[inline(always)]
    pub fn write<F: Lanes>(&mut self, index: usize, mut color: Vector4<F>) {
        let packet = &self.packets[index];
        let pixels = &mut self.color[usize::from(packet.block) % BLOCKS].0;
        let (mut live, stored) = (F::Mask::from_bitmask(packet.live), F::Int::load(pixels));
        if self.blend == Blend::Alpha {
            live = live & color.w.is_above_zero();
            if !live.any() {
                return;
            }
            color = over(color.saturate(), unpack_srgba8(stored));
        }
        F::Int::select(live, pack_srgba8(color), stored).store(pixels);
    }
}

impl ShaderWork for FragmentBatch<'_> {
    #[inline(always)]
    fn run<F: Lanes>(&mut self, shader: &impl Shader) {
        shader.fragments::<F>(&mut Exact, self);
    }
}

/// [`Blend::Alpha`]: `source` over `backdrop`.
#[inline(always)]
pub fn over<F: Lanes>(source: Vector4<F>, backdrop: Vector4<F>) -> Vector4<F> {
    backdrop.mix(source.xyz().extend(F::splat(1.0)), source.w)
}

type BlockRow = [[u8; 4]; SIDE as usize];

/// Copies a tile into its rows of the frame, which are short or empty at the frame's edges.
#[inline(always)]
pub fn store(color: &[Block<i32>; BLOCKS], rows: &mut [&mut [[u8; 4]]]) {
    for (blocks, rows) in color.chunks(ACROSS).zip(rows.chunks_mut(SIDE as usize)) {
        for (y, row) in rows.iter_mut().enumerate() {
            let mut sources =
                blocks.iter().map(|block| bytemuck::cast_slice::<_, BlockRow>(&block.0)[y]);
            let (whole, rest) = row.as_chunks_mut();
            whole.iter_mut().zip(&mut sources).for_each(|(pixels, source)| *pixels = source);
            rest.iter_mut().zip(sources.flatten()).for_each(|(pixel, source)| *pixel = source);
        }
    }
}

/// Copies a tile back from the frame.
pub fn load(rows: &[&mut [[u8; 4]]], color: &mut [Block<i32>; BLOCKS]) {
    for (blocks, rows) in color.chunks_mut(ACROSS).zip(rows.chunks(SIDE as usize)) {
        for (y, row) in rows.iter().enumerate() {
            for (block, pixels) in blocks.iter_mut().zip(row.chunks(SIDE as usize)) {
                bytemuck::cast_slice_mut::<_, BlockRow>(&mut block.0)[y][..pixels.len()]
                    .copy_from_slice(pixels);
            }
        }
    }
}
