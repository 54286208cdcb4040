//! Blending shaded fragments, and packing their colours into the tile.

use std::ops::Range;

use texmath::lanes::{Lanes, Mask, Vector4, WIDTH, outlined};
use texmath::raster::ColorState;

use super::memory::{Colors, TileMemory};
use super::packet::Packet;
use super::targets::Targets;
use super::transfer::Plane;
use crate::frame::block;
use crate::frame::encoding::Encoding;
use crate::shader::batch::Outputs;
use crate::shader::inputs::{Row, set_each};
use crate::{Blend, Draw, FrameFormat};

type Part<F> = <<F as Lanes>::Interleaved as Lanes>::Part;

/// A group of shaded packets on their way into a tile.
pub struct Merge<'a> {
    pub draw: &'a Draw<'a>,
    pub samples: usize,
    pub packets: &'a mut [Packet],
    pub outputs: &'a mut Outputs,
}

impl Merge<'_> {
    /// Merges them in order.
    #[inline(always)]
    pub fn run<F: Lanes>(mut self, targets: &Targets, memory: &mut TileMemory) {
        let colors = targets.slots.iter().zip(&mut memory.planes).zip(&self.draw.pipeline.targets);
        for (slot, ((target, planes), &state)) in colors.enumerate() {
            let Some(target) = target.as_ref().filter(|_| state.write_mask != 0) else { continue };
            // A frame's formats and blends get copies with the choices folded away.
            match (target.encoding, self.draw.state.blend) {
                (Encoding::Frame(format), _) if state == ColorState::REPLACE => {
                    let colors = &self.outputs.colors[slot];
                    store::<F>(format, planes, 0..self.samples, self.packets, colors)
                }
                (Encoding::Frame(FrameFormat::Srgb8), Blend::Alpha) => {
                    outlined!(self.over::<F>(FrameFormat::Srgb8, planes))
                }
                (Encoding::Frame(FrameFormat::Float16), Blend::Alpha) => {
                    outlined!(self.over::<F>(FrameFormat::Float16, planes))
                }
                (encoding, _) => {
                    outlined!(self.write::<F>(slot, state, Colors { encoding, planes }))
                }
            }
        }
    }

    /// Any blend and write mask, in any format.
    #[inline(always)]
    fn write<F: Lanes>(&self, slot: usize, state: ColorState, mut target: Colors) {
        let bounds = target.encoding.bounds();
        let constant = clamped(Vector4::<F>::splat(self.draw.blend_constant), bounds);
        let [first, second] = [slot, 1].map(|slot| &self.outputs.colors[slot]);
        for (index, packet) in self.packets.iter().enumerate() {
            let mut packed = None;
            for (sample, &live) in packet.live.iter().enumerate().filter(|(_, live)| **live != 0) {
                let mut color = read::<F>(first, index);
                if state != ColorState::REPLACE {
                    let old = target.load::<F>(sample, packet.block);
                    if let Some(blend) = &state.blend {
                        let sources =
                            [clamped(color, bounds), clamped(read(second, index), bounds)];
                        color = blend.apply(sources, old, constant);
                    }
                    (color, packed) = (masked(state.write_mask, color, old), None);
                }
                let words = match packed {
                    Some(words) => words,
                    None => *packed.insert(target.encoding.pack(color)),
                };
                target.store::<F>(sample, packet.block, Mask::from_bitmask(live.into()), &words);
            }
        }
    }

    /// [`Blend::Alpha`].
    #[inline(always)]
    fn over<F: Lanes>(&mut self, format: FrameFormat, planes: &mut [Plane]) {
        let Outputs { colors: [color, ..], blended, .. } = &mut *self.outputs;
        let mut start = 0;
        while start < self.packets.len() {
            let layer = &mut self.packets[start..];
            let count = count_apart(layer);
            for sample in 0..self.samples {
                let target = Colors { encoding: Encoding::Frame(format), planes };
                for (index, packet) in layer[..count].iter_mut().enumerate() {
                    let source = read::<F>(color, start + index);
                    packet.live[sample] &= source.w.abs().is_above_zero().to_bitmask() as u16;
                    if packet.live[sample] != 0 {
                        let over = format.over(source, target.load(sample, packet.block));
                        set_each(blended, index, over.to_array());
                    }
                }
                if layer[..count].iter().any(|packet| packet.live[sample] != 0) {
                    store::<F>(format, planes, sample..sample + 1, &layer[..count], blended);
                }
            }
            start += count;
        }
    }
}

#[inline(always)]
fn clamped<F: Lanes>(color: Vector4<F>, bounds: Option<[f32; 2]>) -> Vector4<F> {
    let (Some([least, most]), mut channels) = (bounds, color.to_array()) else { return color };
    for channel in &mut channels {
        *channel = channel.clamp(F::splat(least), F::splat(most));
    }
    Vector4::from_array(channels)
}

/// The channels of `new` that have a bit in `mask`, and the others of `old`.
#[inline(always)]
fn masked<F: Lanes>(mask: u8, new: Vector4<F>, old: Vector4<F>) -> Vector4<F> {
    let (mut channels, old) = (new.to_array(), old.to_array());
    for (index, channel) in channels.iter_mut().enumerate() {
        *channel = F::select(F::Mask::splat(mask >> index & 1 != 0), *channel, old[index]);
    }
    Vector4::from_array(channels)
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
    format: FrameFormat,
    planes: &mut [Plane],
    samples: Range<usize>,
    packets: &[Packet],
    colors: &[Row; 4],
) {
    use FrameFormat::{Float16, Srgb8};
    match (format, samples.len()) {
        (Srgb8, 1) => outlined!({
            let first = samples.start % block::MAX_SAMPLES;
            store_in::<F>(Srgb8, planes, first..first + 1, packets, colors)
        }),
        (Srgb8, _) => {
            outlined!(store_in::<F>(Srgb8, planes, 0..block::MAX_SAMPLES, packets, colors))
        }
        (Float16, _) => outlined!(store_in::<F>(Float16, planes, samples, packets, colors)),
    }
}

#[inline(always)]
fn store_in<F: Lanes>(
    format: FrameFormat,
    planes: &mut [Plane],
    samples: Range<usize>,
    packets: &[Packet],
    colors: &[Row; 4],
) {
    let mut planes = Colors { encoding: Encoding::Frame(format), planes };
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
            let [low, high] = format.pack(read::<F::Interleaved>(colors, index));
            words = [F::Interleaved::with_bits(low), F::Interleaved::with_bits(high)];
            last = read(colors, own.end - 1).to_array();
        }
        for part in 0..parts {
            let Some(packet) = packets.get(part) else { break };
            let words = [words[0].parts()[part].bits(), words[1].parts()[part].bits()];
            for sample in samples.clone() {
                // Most blocks are whole, and a constant mask spares those a load and a select.
                match packet.live[sample] {
                    u16::MAX => {
                        planes.store::<Part<F>>(sample, packet.block, Mask::splat(true), &words)
                    }
                    live => {
                        let live = Mask::from_bitmask(live.into());
                        planes.store::<Part<F>>(sample, packet.block, live, &words)
                    }
                }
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
