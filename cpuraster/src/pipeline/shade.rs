//! The fragment stage and what follows it, for a few packets at a time.
//!
//! Only the shader's loop is compiled for each shader. It reads and writes plain rows, which are
//! filled before it and merged into the tile after it.

use std::any::Any;

use texmath::glam::UVec2;
use texmath::lanes::{Exact, IntLanes, Lanes, Mask, SimdLevel, Vector2, Vector4, WIDTH};

use super::attachments::Attachments;
use super::block::{self, Block, LANE_X, LANE_Y, SUBPIXELS};
use super::inputs::{GROUP, Inputs, Row, set_each};
use super::interpolate::{Interpolator, Span};
use super::owners::{Few, Many, One, Source};
use super::packet::{Mixed, Packet};
use super::{DrawStatistics, depth};
use crate::program::ShaderWork;
use crate::{Blend, Draw, Fragment, FrameFormat, Needs, Shader};

/// What the fragment stage gives back, for a group of vectors.
pub struct Outputs {
    rows: Box<Output>,
    scratch: Option<Box<dyn Any + Send>>,
}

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
        Self { rows: bytemuck::zeroed_box(), scratch: None }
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
            bits |= u64::from(self.needs.with_helpers(packet.live_lanes())) << (place * WIDTH);
        }
        F::Mask::from_bitmask(bits)
    }

    /// Working memory for a shader that takes all vectors through one step at a time. It is what
    /// this thread last [kept](Self::keep_scratch) if that was a `T`, and otherwise new.
    pub fn take_scratch<T: Any + Default>(&mut self) -> Box<T> {
        self.outputs.scratch.take().and_then(|kept| kept.downcast().ok()).unwrap_or_default()
    }

    /// Keeps working memory for the next batch.
    pub fn keep_scratch(&mut self, scratch: Box<impl Any + Send>) {
        self.outputs.scratch = Some(scratch);
    }

    /// Gives one vector its colour, and whatever else was done to its `fragment`.
    #[inline(always)]
    pub fn finish<F: Lanes>(&mut self, index: usize, fragment: &Fragment<F>, color: Vector4<F>) {
        let Output { color: rows, depth, discarded } = &mut *self.outputs.rows;
        set_each(rows, index, color.to_array());
        if self.needs.tests_late() {
            depth.set(index, fragment.new_depth.unwrap_or(F::splat(f32::NAN)));
            discarded.set(index, F::splat(1.0).or_zero(fragment.discarded));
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
    /// Those of the packets' queue.
    pub ids: &'a [Block<i32>],
    pub origin: UVec2,
    pub inputs: &'a mut Inputs,
    pub outputs: &'a mut Outputs,
    pub attachments: &'a mut Attachments,
    pub counts: Option<DrawStatistics>,
}

impl Shading<'_> {
    /// Shades up to a group of packets, and merges them into the tile in order.
    #[inline(always)]
    pub fn group<F: Lanes>(&mut self, packets: &mut [Packet]) {
        F::vectorize(
            #[inline(always)]
            || self.interpolate::<F>(packets),
        );
        let needs = &self.draw.needs;
        let mut batch =
            FragmentBatch { needs, packets, inputs: self.inputs, outputs: self.outputs };
        self.draw.program.shade_fragments(self.simd, &mut batch);
        if let Some(counts) = &mut self.counts {
            let lanes = packets.iter().map(|packet| u64::from(packet.live_lanes().count_ones()));
            counts.fragments_shaded += lanes.sum::<u64>();
        }

        // The usual targets get their own copies, with the choices folded away.
        match (self.attachments.format, self.attachments.depth.len()) {
            (FrameFormat::Srgb8, 1) => self.merge::<F>(FrameFormat::Srgb8, 1, packets),
            (format, samples) => self.merge::<F>(format, samples, packets),
        }
    }

    #[inline(always)]
    fn interpolate<F: Lanes>(&mut self, packets: &[Packet]) {
        let Self { interpolator, source, origin, ids, .. } = *self;
        let (inputs, x, y) = (&mut *self.inputs, F::Int::load(&LANE_X), F::Int::load(&LANE_Y));
        let first = block::lane_pixels::<F>() + Vector2::splat(origin.as_vec2());
        for (index, packet) in packets.iter().enumerate() {
            let pixel = first + Vector2::splat(block::ORIGINS[usize::from(packet.block)]);
            set_each(&mut inputs.points.pixel, index, pixel.to_array());
        }

        let odd = F::Int::splat(1);
        let in_quad = Vector2::new(F::from_int(x & odd), F::from_int(y & odd));
        // Every span is located before any is blended, so that neither step waits for the other.
        let (mut spans, mut count, mut start) = ([(0, 0); GROUP], 0, 0);
        while let Some(&Packet { id, mixed, .. }) = packets.get(start) {
            let mut span = Span { vectors: start..start + 1, in_quad, nudge: None };
            if let Some(Mixed { index, firsts }) = mixed {
                let Block(ids) = &ids[index as usize];
                if let Some(few) = Few::new(source, ids, firsts) {
                    interpolator.locate(inputs, &span, &few);
                } else {
                    let many = Many::new(source, F::Int::load(ids));
                    interpolator.locate(inputs, &span, &many);
                    interpolator.blend(inputs, &span, &many);
                    start += 1;
                    continue;
                }
            } else {
                let is_alike = |next: &&Packet| next.id == id && next.mixed.is_none();
                span.vectors.end += packets[start + 1..].iter().take_while(is_alike).count();
                interpolator.locate(inputs, &span, &One::new(source, id));
            }
            spans[count % GROUP] = (start as u8, span.vectors.end as u8);
            (start, count) = (span.vectors.end, count + 1);
        }
        for &(start, end) in &spans[..count] {
            let (start, Packet { id, mixed, .. }) =
                (usize::from(start), packets[usize::from(start)]);
            match mixed.and_then(|Mixed { index, firsts }| {
                Few::new(source, &ids[index as usize].0, firsts)
            }) {
                Some(few) => interpolator.blend(
                    inputs,
                    &Span { vectors: start..start + 1, in_quad, nudge: None },
                    &few,
                ),
                None => interpolator.blend(
                    inputs,
                    &Span { vectors: start..end.into(), in_quad, nudge: None },
                    &One::new(source, id),
                ),
            }
        }
    }

    /// Leaves only the samples that are neither discarded nor hidden.
    #[inline(always)]
    fn test_late<F: Lanes>(&mut self, samples: usize, packets: &mut [Packet]) {
        let (output, plane, state) =
            (&*self.outputs.rows, &self.inputs.points.depth, self.draw.state);
        let buffers = &mut self.attachments.depth[..samples];
        for (index, packet) in packets.iter_mut().enumerate() {
            let discarded = output.discarded.get::<F>(index).is_above_zero();
            if let Some(counts) = &mut self.counts {
                counts.fragments_discarded += u64::from(
                    (u64::from(packet.live_lanes()) & discarded.to_bitmask()).count_ones(),
                );
            }
            let set: F = output.depth.get(index);
            for (sample, offset) in block::samples(samples > 1).iter().enumerate() {
                let (mut depth, offset) =
                    (plane.value.get::<F>(index), offset.as_vec2() / SUBPIXELS as f32);
                if samples > 1 {
                    depth = depth
                        + plane.dx.get::<F>(index) * offset.x
                        + plane.dy.get::<F>(index) * offset.y;
                }
                let (live, buffer) =
                    (&mut packet.live[sample], &mut buffers[sample][usize::from(packet.block)]);
                let tested = F::Mask::from_bitmask((*live).into()) & !discarded;
                *live = depth::test(state, tested, F::select(set.equals(set), set, depth), buffer)
                    .to_bitmask() as u16;
                if let Some(counts) = &mut self.counts {
                    counts.samples_tested += u64::from(tested.to_bitmask().count_ones());
                    counts.samples_passed += u64::from(live.count_ones());
                }
            }
        }
    }

    #[inline(always)]
    fn merge<F: Lanes>(&mut self, format: FrameFormat, samples: usize, packets: &mut [Packet]) {
        if self.draw.needs.tests_late() {
            self.test_late::<F>(samples, packets);
        }
        let ([r, g, b, a], mut planes) =
            (&self.outputs.rows.color, self.attachments.colors(format, samples));
        if self.draw.state.blend == Blend::Replace {
            let mut encoder = Encoder::<F>::new(format);
            for (index, packet) in packets.iter().enumerate() {
                let color = Vector4::new(r.get(index), g.get(index), b.get(index), a.get(index));
                let words = encoder.pack(color);
                for (sample, &live) in packet.live[..samples].iter().enumerate() {
                    planes.store::<F>(
                        sample,
                        packet.block,
                        F::Mask::from_bitmask(live.into()),
                        words,
                    );
                }
            }
            return;
        }
        for (index, packet) in packets.iter().enumerate() {
            let color = Vector4::<F>::new(r.get(index), g.get(index), b.get(index), a.get(index));
            for (sample, &live) in packet.live[..samples].iter().enumerate() {
                let live = F::Mask::from_bitmask(live.into()) & color.w.abs().is_above_zero();
                if live.any() {
                    let blended = format.over(color, planes.load(sample, packet.block));
                    planes.store::<F>(sample, packet.block, live, format.pack(blended));
                }
            }
        }
    }
}

/// Packs colours, and does not do so again for the same ones, which flat areas have.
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
