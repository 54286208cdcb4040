//! The fragment stage and what follows it, for a few packets at a time.
//!
//! Only the shader's loop is compiled for each shader. It reads and writes plain rows, which are
//! filled before it and merged into the tile after it.

use texmath::glam::UVec2;
use texmath::lanes::{Exact, IntLanes, Lanes, Mask, SimdLevel, Vector4, WIDTH};

use super::attachments::Attachments;
use super::block::{self, BLOCKS, Block, LANE_X, LANE_Y, SUBPIXELS};
use super::chunk::BATCH_BITS;
use super::inputs::{Inputs, Place, ROWS, Row};
use super::interpolate::Interpolator;
use super::owners::{Few, Many, One, Source};
use super::packet::Packet;
use super::{DrawStatistics, depth};
use crate::program::ShaderWork;
use crate::{Blend, Draw, Fragment, FrameFormat, Needs, Shader};

/// What the fragment stage gives back, for a group of vectors.
pub struct Outputs(Box<[Output; ROWS]>);

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Output {
    color: [Row; 4],
    /// NaN where the shader set none.
    depth: Row,
    /// 1 where it was.
    discarded: Row,
}

impl Default for Outputs {
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}

/// Vectors of pixels for [`Shader::fragments`] to shade.
pub struct FragmentBatch<'a> {
    needs: &'a Needs,
    packets: &'a [Packet],
    inputs: &'a Inputs,
    outputs: &'a mut Outputs,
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
        Fragment::new(self.inputs, index, self.needs)
    }

    /// The lanes of one vector whose colour is used, or that serve those as helpers.
    #[inline(always)]
    pub fn live<F: Lanes>(&self, index: usize) -> F::Mask {
        let (mut bits, count) = (0, F::COUNT.div_ceil(WIDTH));
        for (place, packet) in self.packets[index * count..].iter().take(count).enumerate() {
            bits |= u32::from(self.needs.with_helpers(packet.live_lanes())) << (place * WIDTH);
        }
        F::Mask::from_bitmask(bits)
    }

    /// Gives one vector its colour, and whatever else was done to its `fragment`.
    #[inline(always)]
    pub fn finish<F: Lanes>(&mut self, index: usize, fragment: &Fragment<F>, color: Vector4<F>) {
        let at = Place::of::<F>(index);
        let Output { color: [r, g, b, a], depth, discarded } = &mut self.outputs.0[at.row];
        at.set(r, color.x);
        at.set(g, color.y);
        at.set(b, color.z);
        at.set(a, color.w);
        if self.needs.tests_late() {
            at.set(depth, fragment.new_depth.unwrap_or(F::splat(f32::NAN)));
            at.set(discarded, F::splat(1.0).or_zero(fragment.discarded));
        }
    }
}

impl ShaderWork for FragmentBatch<'_> {
    #[inline(always)]
    fn run<F: Lanes>(&mut self, shader: &impl Shader) {
        shader.fragments::<F::Interleaved>(&mut Exact, self);
    }
}

/// One draw's shading in one tile.
pub struct Shading<'a> {
    pub simd: SimdLevel,
    pub draw: &'a Draw<'a>,
    pub interpolator: Interpolator<'a>,
    pub source: Source<'a>,
    pub origin: UVec2,
    pub inputs: &'a mut Inputs,
    pub outputs: &'a mut Outputs,
    pub attachments: &'a mut Attachments,
    pub counts: DrawStatistics,
}

impl Shading<'_> {
    /// Shades up to a group of packets, and merges them into the tile in order.
    #[inline(always)]
    pub fn group<F: Lanes>(&mut self, packets: &[Packet]) {
        F::vectorize(
            #[inline(always)]
            || self.interpolate::<F>(packets),
        );
        let needs = &self.draw.needs;
        let mut batch =
            FragmentBatch { needs, packets, inputs: self.inputs, outputs: self.outputs };
        self.draw.program.shade_fragments(self.simd, &mut batch);

        // The usual target gets its own copy, with the choices folded away.
        match (self.attachments.format, self.attachments.depth.len()) {
            (FrameFormat::Srgb8, 1) => self.merge::<F>(FrameFormat::Srgb8, 1, packets),
            (format, samples) => self.merge::<F>(format, samples, packets),
        }
    }

    #[inline(always)]
    fn interpolate<F: Lanes>(&mut self, packets: &[Packet]) {
        const INDEX: i32 = (1 << BATCH_BITS) - 1;
        let Self { interpolator, source, origin, .. } = *self;
        let mut start = 0;
        for (index, packet) in packets.iter().enumerate() {
            let (at, first) =
                (Place::of::<F>(index), origin + block::block_origin(packet.block.into()));
            let [x, y] = &mut self.inputs.points[at.row].pixel;
            at.set(x, F::from_int(F::Int::load(&LANE_X) + F::Int::splat(first.x as i32)));
            at.set(y, F::from_int(F::Int::load(&LANE_Y) + F::Int::splat(first.y as i32)));

            let (ids, id, vectors) = (F::Int::load(&packet.ids), packet.ids[0], start..index + 1);
            if !packet.is_of_one {
                match Few::new::<F>(source, &packet.ids, INDEX) {
                    Some(few) => interpolator.run::<F>(self.inputs, index..index + 1, &few, None),
                    None => {
                        let many = Many::<F>::new(source, ids & F::Int::splat(INDEX));
                        interpolator.run(self.inputs, index..index + 1, &many, None);
                    }
                }
            } else if packets.get(index + 1).is_some_and(|next| next.is_of_one && next.ids[0] == id)
            {
                continue;
            } else {
                interpolator.run::<F>(self.inputs, vectors, &One::new(source, id & INDEX), None);
            }
            start = index + 1;
        }
    }

    /// Returns the samples that are neither discarded nor hidden.
    #[inline(always)]
    fn test_late<F: Lanes>(
        &mut self,
        at: Place,
        samples: usize,
        packet: &Packet,
    ) -> [u16; block::MAX_SAMPLES] {
        let (output, plane) = (&self.outputs.0[at.row], &self.inputs.points[at.row].depth);
        let discarded = at.get::<F>(&output.discarded).is_above_zero().to_bitmask() as u16;
        self.counts.fragments_discarded +=
            u64::from((packet.live_lanes() & discarded).count_ones());

        let (set, mut live) = (at.get::<F>(&output.depth), packet.live);
        for (sample, offset) in block::samples(samples > 1).iter().enumerate() {
            let (mut depth, offset) =
                (at.get::<F>(&plane.value), offset.as_vec2() / SUBPIXELS as f32);
            if samples > 1 {
                depth =
                    depth + at.get::<F>(&plane.dx) * offset.x + at.get::<F>(&plane.dy) * offset.y;
            }
            let buffer: &mut Block<f32> =
                &mut self.attachments.depth[sample][usize::from(packet.block) % BLOCKS];
            let (tested, depth) =
                (live[sample] & !discarded, F::select(set.equals(set), set, depth));
            live[sample] =
                depth::test(self.draw.state, F::Mask::from_bitmask(tested.into()), depth, buffer)
                    .to_bitmask() as u16;
            self.counts.samples_tested += u64::from(tested.count_ones());
            self.counts.samples_passed += u64::from(live[sample].count_ones());
        }
        live
    }

    #[inline(always)]
    fn merge<F: Lanes>(&mut self, format: FrameFormat, samples: usize, packets: &[Packet]) {
        let mut encoder = Encoder::<F>::new(format);
        for (index, packet) in packets.iter().enumerate() {
            let (at, block) = (Place::of::<F>(index), usize::from(packet.block) % BLOCKS);
            self.counts.fragments_shaded += u64::from(packet.live_lanes().count_ones());
            let live = match self.draw.needs.tests_late() {
                true => self.test_late::<F>(at, samples, packet),
                false => packet.live,
            };
            let [r, g, b, a] = &self.outputs.0[at.row].color;
            let color = Vector4::<F>::new(at.get(r), at.get(g), at.get(b), at.get(a));
            let blends = self.draw.state.blend == Blend::Alpha;
            for (sample, &live) in live[..samples].iter().enumerate() {
                let (mut live, mut color) = (F::Mask::from_bitmask(live.into()), color);
                if blends {
                    live = live & color.w.abs().is_above_zero();
                    if !live.any() {
                        continue;
                    }
                    color = format.over(color, self.attachments.load(format, sample, block));
                }
                self.attachments.store::<F>(format, sample, block, live, encoder.pack(color));
            }
        }
    }
}

/// Packs colours, and does not do so again for the same ones. Flat areas and a pixel's samples repeat them.
struct Encoder<F: Lanes> {
    format: FrameFormat,
    last: Vector4<F>,
    words: [F::Int; 2],
}

impl<F: Lanes> Encoder<F> {
    #[inline(always)]
    fn new(format: FrameFormat) -> Self {
        Self { format, last: Vector4::zero(), words: [F::Int::splat(0); 2] }
    }

    #[inline(always)]
    fn pack(&mut self, color: Vector4<F>) -> [F::Int; 2] {
        let Vector4 { x, y, z, w } = self.last;
        if !(color.x.equals(x) & color.y.equals(y) & color.z.equals(z) & color.w.equals(w)).all() {
            (self.last, self.words) = (color, self.format.pack(color));
        }
        self.words
    }
}
