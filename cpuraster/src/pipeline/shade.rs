//! The fragment stage and what follows it, for a few packets at a time.
//!
//! Only the shader's loop is compiled for each shader. It reads and writes plain columns, which
//! are filled before it and merged into the tile after it.

use texmath::glam::UVec2;
use texmath::lanes::{Exact, IntLanes, Lanes, Mask, SimdLevel, Vector2, Vector4, WIDTH};

use super::attachments::Attachments;
use super::block::{self, BLOCKS, Block, LANE_X, LANE_Y, SUBPIXELS};
use super::chunk::BATCH_BITS;
use super::packet::Packet;
use super::{DrawStatistics, Interpolant, depth};
use crate::fragment::Source;
use crate::program::ShaderWork;
use crate::{Blend, Draw, Fragment, FrameFormat, Shader};

/// How many packets are shaded together. Their columns stay in the first-level cache.
pub const GROUP: usize = 16;

/// A value for each lane of each packet in a group.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column<T>([T; GROUP * WIDTH]);

/// The inputs and outputs of the fragment stage.
pub struct Columns {
    primitive: Column<i32>,
    pixel: [Column<f32>; 2],
    color: [Column<f32>; 4],
    /// NaN where the shader set none.
    depth: Column<f32>,
    /// 1 where it was.
    discarded: Column<f32>,
}

impl Default for Columns {
    fn default() -> Self {
        let zeros = Column([0.0; GROUP * WIDTH]);
        Self {
            primitive: Column([0; GROUP * WIDTH]),
            pixel: [zeros; 2],
            color: [zeros; 4],
            depth: zeros,
            discarded: zeros,
        }
    }
}

/// Vectors of pixels for [`Shader::fragments`] to shade.
pub struct FragmentBatch<'a> {
    source: Source<'a>,
    packets: &'a [Packet],
    columns: &'a mut Columns,
}

impl<'a> FragmentBatch<'a> {
    /// How many vectors there are.
    #[inline(always)]
    pub fn vector_count<F: Lanes>(&self) -> usize {
        (self.packets.len() * WIDTH).div_ceil(F::COUNT)
    }

    /// The inputs of one vector.
    #[inline(always)]
    pub fn fragment<F: Lanes>(&self, index: usize) -> Fragment<'a, F> {
        let (primitive, pixel) = self.columns.inputs(index);
        Fragment::new(self.source, primitive, pixel, None)
    }

    /// The lanes of one vector whose colour is used, or that serve those as helpers.
    #[inline(always)]
    pub fn live<F: Lanes>(&self, index: usize) -> F::Mask {
        let (mut bits, count) = (0, F::COUNT.div_ceil(WIDTH));
        for (place, packet) in self.packets[index * count..].iter().take(count).enumerate() {
            bits |=
                u32::from(self.source.needs.with_helpers(packet.live_lanes())) << (place * WIDTH);
        }
        F::Mask::from_bitmask(bits)
    }

    /// Gives one vector its colour, and whatever else was done to its `fragment`.
    #[inline(always)]
    pub fn finish<F: Lanes>(&mut self, index: usize, fragment: &Fragment<F>, color: Vector4<F>) {
        let start = index * F::COUNT;
        let [r, g, b, a] = &mut self.columns.color;
        color.x.store(&mut r.0[start..]);
        color.y.store(&mut g.0[start..]);
        color.z.store(&mut b.0[start..]);
        color.w.store(&mut a.0[start..]);
        if self.source.needs.tests_late() {
            fragment
                .new_depth
                .unwrap_or(F::splat(f32::NAN))
                .store(&mut self.columns.depth.0[start..]);
            F::splat(1.0).or_zero(fragment.discarded).store(&mut self.columns.discarded.0[start..]);
        }
    }
}

impl ShaderWork for FragmentBatch<'_> {
    #[inline(always)]
    fn run<F: Lanes>(&mut self, shader: &impl Shader) {
        shader.fragments::<F::Interleaved>(&mut Exact, self);
    }
}

impl Columns {
    #[inline(always)]
    fn inputs<F: Lanes>(&self, index: usize) -> (F::Int, Vector2<F>) {
        let (start, [x, y]) = (index * F::COUNT, &self.pixel);
        (
            F::Int::load(&self.primitive.0[start..]),
            Vector2::new(F::load(&x.0[start..]), F::load(&y.0[start..])),
        )
    }

    #[inline(always)]
    fn color<F: Lanes>(&self, index: usize) -> Vector4<F> {
        let (start, [r, g, b, a]) = (index * F::COUNT, &self.color);
        Vector4::new(
            F::load(&r.0[start..]),
            F::load(&g.0[start..]),
            F::load(&b.0[start..]),
            F::load(&a.0[start..]),
        )
    }
}

/// One draw's shading in one tile.
pub struct Shading<'a> {
    pub simd: SimdLevel,
    pub draw: &'a Draw<'a>,
    pub source: Source<'a>,
    pub origin: UVec2,
    pub columns: &'a mut Columns,
    pub attachments: &'a mut Attachments,
    pub counts: DrawStatistics,
}

impl Shading<'_> {
    /// Shades up to a [`GROUP`] of packets, and merges them into the tile in order.
    #[inline(always)]
    pub fn group<F: Lanes>(&mut self, packets: &[Packet]) {
        // An interleaved vector takes two packets, so an odd one out is repeated.
        for index in 0..packets.len().next_multiple_of(2) {
            let (packet, start) = (&packets[index.min(packets.len() - 1)], index * WIDTH);
            let first = (self.origin + block::block_origin(packet.block.into())).as_vec2();
            (F::Int::load(&packet.ids) & F::Int::splat((1 << BATCH_BITS) - 1))
                .store(&mut self.columns.primitive.0[start..]);
            (F::from_int(F::Int::load(&LANE_X)) + first.x)
                .store(&mut self.columns.pixel[0].0[start..]);
            (F::from_int(F::Int::load(&LANE_Y)) + first.y)
                .store(&mut self.columns.pixel[1].0[start..]);
        }
        let mut batch = FragmentBatch { source: self.source, packets, columns: self.columns };
        self.draw.program.shade_fragments(self.simd, &mut batch);

        let (format, samples) = (self.attachments.format, self.attachments.depth.len());
        for (index, packet) in packets.iter().enumerate() {
            self.counts.fragments_shaded += u64::from(packet.live_lanes().count_ones());
            let live = if self.source.needs.tests_late() {
                self.test_late::<F>(index, packet)
            } else {
                packet.live
            };
            // The usual target gets its own copy, with the choices folded away.
            match (format, samples) {
                (FrameFormat::Srgb8, 1) => {
                    self.merge::<F>(FrameFormat::Srgb8, index, packet, &live[..1])
                }
                _ => self.merge::<F>(format, index, packet, &live[..samples]),
            }
        }
    }

    /// Returns the samples that are neither discarded nor hidden.
    #[inline(always)]
    fn test_late<F: Lanes>(&mut self, index: usize, packet: &Packet) -> [u16; block::MAX_SAMPLES] {
        let ((primitive, pixel), start) = (self.columns.inputs::<F>(index), index * WIDTH);
        let discarded =
            F::load(&self.columns.discarded.0[start..]).is_above_zero().to_bitmask() as u16;
        self.counts.fragments_discarded +=
            u64::from((packet.live_lanes() & discarded).count_ones());

        let (set, mut live) = (F::load(&self.columns.depth.0[start..]), packet.live);
        let offsets = block::samples(self.attachments.depth.len() > 1);
        for ((live, offset), plane) in live.iter_mut().zip(offsets).zip(&mut self.attachments.depth)
        {
            let position = pixel + Vector2::splat(offset.as_vec2() / SUBPIXELS as f32);
            let depth = F::select(
                set.equals(set),
                set,
                Interpolant::depth(self.source.interpolants, primitive, position),
            );
            let buffer: &mut Block<f32> = &mut plane[usize::from(packet.block) % BLOCKS];
            let tested = *live & !discarded;
            *live =
                depth::test(self.draw.state, F::Mask::from_bitmask(tested.into()), depth, buffer)
                    .to_bitmask() as u16;
            self.counts.samples_tested += u64::from(tested.count_ones());
            self.counts.samples_passed += u64::from(live.count_ones());
        }
        live
    }

    #[inline(always)]
    fn merge<F: Lanes>(
        &mut self,
        format: FrameFormat,
        index: usize,
        packet: &Packet,
        live: &[u16],
    ) {
        let (color, block) = (self.columns.color::<F>(index), usize::from(packet.block) % BLOCKS);
        if self.draw.state.blend == Blend::Replace {
            let words = format.pack(color);
            for (sample, &live) in live.iter().enumerate() {
                self.attachments.store::<F>(
                    format,
                    sample,
                    block,
                    F::Mask::from_bitmask(live.into()),
                    words,
                );
            }
            return;
        }
        for (sample, &live) in live.iter().enumerate() {
            let live = F::Mask::from_bitmask(live.into()) & color.w.abs().is_above_zero();
            if live.any() {
                let blended = format.over(color, self.attachments.load(format, sample, block));
                self.attachments.store::<F>(format, sample, block, live, format.pack(blended));
            }
        }
    }
}
