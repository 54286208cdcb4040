//! What follows the fragment stage: the late depth test, blending, and packing colours into the tile.

use std::ops::Range;

use texmath::lanes::{Lanes, Mask, Vector4, WIDTH, outlined};

use super::attachments::{Attachments, Colors};
use super::packet::Packet;
use super::{DrawStatistics, depth};
use crate::frame::block::{self, SUBPIXELS};
use crate::shader::batch::Outputs;
use crate::shader::inputs::{Row, set_each};
use crate::{Blend, Draw, FrameFormat, Gradient, Needs, State};

/// A group of shaded packets on their way into a tile.
pub struct Merge<'a> {
    pub draw: &'a Draw<'a>,
    pub packets: &'a mut [Packet],
    /// The depth of their primitives.
    pub depth: &'a Gradient<Row>,
    pub outputs: &'a mut Outputs,
    pub attachments: &'a mut Attachments,
}

impl Merge<'_> {
    /// Merges them in order.
    #[inline(always)]
    pub fn run<F: Lanes>(mut self, counts: Option<&mut DrawStatistics>) {
        let (state, samples) = (self.draw.state, self.attachments.depth.len());
        // The usual test, and each format, get copies with the choices folded away.
        if self.draw.needs.tests_late() {
            let usual = State { cull: state.cull, ..State::default() };
            match counts {
                None if state == usual && samples == 1 => {
                    outlined!(self.test_late::<F>(usual, 1, None))
                }
                _ => outlined!(self.test_late::<F>(state, samples, counts)),
            }
        }
        match (state.blend, self.attachments.format) {
            (Blend::Replace, _) => {
                store::<F>(self.attachments, 0..samples, self.packets, &self.outputs.color)
            }
            (_, FrameFormat::Srgb8) => outlined!(self.blend::<F>(FrameFormat::Srgb8)),
            (_, FrameFormat::Float16) => outlined!(self.blend::<F>(FrameFormat::Float16)),
        }
    }

    /// Leaves only the samples that are neither discarded nor hidden.
    #[inline(always)]
    fn test_late<F: Lanes>(
        &mut self,
        state: State,
        samples: usize,
        mut counts: Option<&mut DrawStatistics>,
    ) {
        let (plane, buffers) = (self.depth, &mut self.attachments.depth[..samples]);
        let Needs { discard: discards, depth: sets_depth, .. } = self.draw.needs;
        for (index, packet) in self.packets.iter_mut().enumerate() {
            if discards {
                let dropped =
                    self.outputs.discarded.get::<F>(index).is_above_zero().to_bitmask() as u16;
                if let Some(counts) = &mut counts {
                    counts.fragments_discarded +=
                        u64::from((packet.live_lanes() & dropped).count_ones());
                }
                packet.live = packet.live.map(|live| live & !dropped);
            }
            let set = if sets_depth { self.outputs.depth.get(index) } else { F::splat(f32::NAN) };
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
                let tested = F::Mask::from_bitmask((*live).into());
                *live = depth::test(state, tested, F::select(set.equals(set), set, depth), buffer)
                    .to_bitmask() as u16;
                if let Some(counts) = &mut counts {
                    counts.samples_tested += u64::from(tested.to_bitmask().count_ones());
                    counts.samples_passed += u64::from(live.count_ones());
                }
            }
        }
    }

    #[inline(always)]
    fn blend<F: Lanes>(self, format: FrameFormat) {
        let (Outputs { color, blended, .. }, packets) = (self.outputs, self.packets);
        let samples = self.attachments.depth.len();
        let mut start = 0;
        while start < packets.len() {
            let layer = &mut packets[start..];
            let count = count_apart(layer);
            for sample in 0..samples {
                let planes = self.attachments.colors(format);
                for (index, packet) in layer[..count].iter_mut().enumerate() {
                    let source = read::<F>(color, start + index);
                    packet.live[sample] &= source.w.abs().is_above_zero().to_bitmask() as u16;
                    if packet.live[sample] != 0 {
                        let over = format.over(source, planes.load(sample, packet.block));
                        set_each(blended, index, over.to_array());
                    }
                }
                if layer[..count].iter().any(|packet| packet.live[sample] != 0) {
                    store::<F>(self.attachments, sample..sample + 1, &layer[..count], blended);
                }
            }
            start += count;
        }
    }
}

/// How many of the first `packets` are of different blocks, so that none blends over another.
#[inline(always)]
fn count_apart(packets: &[Packet]) -> usize {
    let mut seen = [0_u64; 4];
    let is_new = |packet: &&Packet| {
        let (word, bit) = (&mut seen[usize::from(packet.block / 64)], 1 << (packet.block % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    };
    packets.iter().take_while(is_new).count()
}

#[inline(always)]
fn read<F: Lanes>([r, g, b, a]: &[Row; 4], index: usize) -> Vector4<F> {
    Vector4::new(r.get(index), g.get(index), b.get(index), a.get(index))
}

/// Packs the `colors` of some `packets` into those of these `samples` that are live.
#[inline(always)]
fn store<F: Lanes>(
    tile: &mut Attachments,
    samples: Range<usize>,
    packets: &[Packet],
    colors: &[Row; 4],
) {
    match (tile.format, samples.len()) {
        (FrameFormat::Srgb8, 1) => outlined!({
            let first = samples.start % block::MAX_SAMPLES;
            store_in::<F>(tile.colors(FrameFormat::Srgb8), first..first + 1, packets, colors)
        }),
        (FrameFormat::Srgb8, _) => outlined!(store_in::<F>(
            tile.colors(FrameFormat::Srgb8),
            0..block::MAX_SAMPLES,
            packets,
            colors
        )),
        (FrameFormat::Float16, _) => {
            outlined!(store_in::<F>(tile.colors(FrameFormat::Float16), samples, packets, colors))
        }
    }
}

#[inline(always)]
fn store_in<F: Lanes>(
    mut planes: Colors,
    samples: Range<usize>,
    packets: &[Packet],
    colors: &[Row; 4],
) {
    let parts = F::Interleaved::COUNT / WIDTH;
    // The last colours that were packed, and their words. A flat area repeats them.
    let (mut last, mut words) = ([F::splat(0.0); 4], [F::Interleaved::splat(0.0); 2]);
    for (index, packets) in packets.chunks(parts).enumerate() {
        let own = index * parts..(index + 1) * parts;
        let mut channels = 0;
        while channels < 4 && all_equal(&colors[channels], own.clone(), last[channels]) {
            channels += 1;
        }
        if channels == 4 {
            for word in &mut words {
                let repeated = word.parts()[parts - 1];
                word.parts_mut().fill(repeated);
            }
        } else {
            let [low, high] = planes.format.pack(read::<F::Interleaved>(colors, index));
            words = [F::Interleaved::with_bits(low), F::Interleaved::with_bits(high)];
            last = read(colors, own.end - 1).to_array();
        }
        for part in 0..parts {
            let Some(packet) = packets.get(part) else { break };
            for sample in samples.clone() {
                let (live, words) = (
                    Mask::from_bitmask(packet.live[sample].into()),
                    [words[0].parts()[part].bits(), words[1].parts()[part].bits()],
                );
                planes.store::<<F::Interleaved as Lanes>::Part>(sample, packet.block, live, words);
            }
        }
    }
}

#[inline(always)]
fn all_equal<F: Lanes>(row: &Row, vectors: Range<usize>, value: F) -> bool {
    let mut equal = F::Mask::splat(true);
    for index in vectors {
        equal = equal & row.get::<F>(index).equals(value);
    }
    equal.all()
}
