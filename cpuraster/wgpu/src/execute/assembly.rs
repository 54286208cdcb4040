//! From a draw's counts and indices to a list of primitives.

use std::ops::{Deref, Range};

use super::loss::Loss;
use crate::command::{Counts, Draw, IndexBuffer, IndexFormat, Vertices};
use crate::resource::{Reading, Span, Topology};

/// A list is cut into calls of so many vertices, which are a whole number of primitives of any kind.
pub const VERTICES_IN_CALL: u32 = 6 << 21;
/// A strip is not cut, since only its indices say where it restarts. The list of one with so many takes 768 MiB.
const MAX_STRIP_VERTICES: u32 = 1 << 26;
/// The most in all instances of a draw, which take minutes.
const MAX_TOTAL_VERTICES: u64 = 1 << 31;

/// One call of a draw. An indirect draw may have several, and so does a long list.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub draw: &'a Draw,
    pub counts: Counts,
    /// How many primitives of its instance were in the calls before it.
    pub first_primitive: u32,
}

/// The vertices of each primitive of an instance, one primitive after another.
pub enum Primitives<'a> {
    /// The index buffer is such a list already.
    InBuffer(Reading<'a>, Range<usize>),
    Assembled(Vec<u32>),
}

/// Those that a `draw` stands for, but for any that draw nothing.
pub fn calls(draw: &Draw) -> Result<impl Iterator<Item = Call<'_>>, Loss> {
    let mut calls = match &draw.vertices {
        Vertices::Direct(counts) => vec![*counts],
        Vertices::Indirect { buffer, max_count, count } => {
            let first_word = |span: &Span| bytemuck::pod_read_unaligned::<u32>(&span.read()[..4]);
            let count = count.as_ref().map_or(*max_count, |span| first_word(span).min(*max_count));
            read_calls(&buffer.read(), count as usize, draw.indices.is_some())
        }
    };
    // wgpu checks the range of indices in all but the draws whose count is in a buffer.
    let has_indices = |call: &Counts| {
        let end = u64::from(call.first) + u64::from(call.count);
        draw.indices.as_ref().is_none_or(|indices| end <= index_count(indices))
    };
    calls.retain(|call| call.count > 0 && call.instances > 0 && has_indices(call));
    let is_huge = |call: &&Counts| {
        draw.inputs.pipeline.topology.is_strip() && call.count > MAX_STRIP_VERTICES
            || u64::from(call.count) * u64::from(call.instances) > MAX_TOTAL_VERTICES
    };
    match calls.iter().find(is_huge) {
        Some(call) => Err(Loss::HugeDraw { vertices: call.count, instances: call.instances }),
        None => Ok(calls.into_iter().flat_map(|counts| cut(draw, counts))),
    }
}

/// A long list is drawn an instance at a time, so that its primitives stay in order.
fn cut(draw: &Draw, whole: Counts) -> Vec<Call<'_>> {
    let topology = draw.inputs.pipeline.topology;
    if topology.is_strip() || whole.count <= VERTICES_IN_CALL {
        return vec![Call { draw, counts: whole, first_primitive: 0 }];
    }
    let instances = whole.first_instance..whole.first_instance.saturating_add(whole.instances);
    let calls = instances.flat_map(|first_instance| {
        (0..whole.count).step_by(VERTICES_IN_CALL as usize).map(move |start| {
            let (first, count) =
                (whole.first.wrapping_add(start), VERTICES_IN_CALL.min(whole.count - start));
            let counts = Counts { first, count, first_instance, instances: 1, ..whole };
            Call { draw, counts, first_primitive: start / topology.corners() }
        })
    });
    calls.collect()
}

fn read_calls(bytes: &[u8], count: usize, is_indexed: bool) -> Vec<Counts> {
    let calls = bytes.chunks_exact(size_of::<u32>() * if is_indexed { 5 } else { 4 });
    let calls = calls.take(count).map(bytemuck::cast_slice::<_, u32>).map(|words| Counts {
        count: words[0],
        instances: words[1],
        first: words[2],
        base_vertex: if is_indexed { words[3].cast_signed() } else { 0 },
        first_instance: words[words.len() - 1],
    });
    calls.collect()
}

fn index_count(IndexBuffer { span, format }: &IndexBuffer) -> u64 {
    span.bytes.len() as u64 / if *format == IndexFormat::Uint16 { 2 } else { 4 }
}

impl<'a> Primitives<'a> {
    pub fn new(Call { draw, counts, .. }: Call<'a>) -> Self {
        let Counts { first, count, base_vertex, .. } = counts;
        let topology = draw.inputs.pipeline.topology;
        let Some(IndexBuffer { span, format }) = &draw.indices else {
            let vertices = (0..count).map(|index| Some(first.wrapping_add(index)));
            return Self::Assembled(assemble(topology, vertices));
        };
        let is_strip = topology.is_strip();
        let vertex = |index: u32, restart: u32| {
            (!is_strip || index != restart).then(|| index.wrapping_add_signed(base_vertex))
        };
        let (bytes, range) = (span.read(), first as usize..first as usize + count as usize);
        Self::Assembled(match format {
            IndexFormat::Uint32 if !is_strip && base_vertex == 0 => {
                return Self::InBuffer(bytes, range);
            }
            IndexFormat::Uint32 => {
                let indices = bytes.as_chunks().0[range].iter().map(|&it| u32::from_le_bytes(it));
                assemble(topology, indices.map(|index| vertex(index, u32::MAX)))
            }
            IndexFormat::Uint16 => {
                let indices = bytes.as_chunks().0[range].iter().map(|&it| u16::from_le_bytes(it));
                assemble(topology, indices.map(|index| vertex(index.into(), u16::MAX.into())))
            }
        })
    }
}

/// A `None` among the `vertices` restarts a strip.
fn assemble(topology: Topology, vertices: impl Iterator<Item = Option<u32>>) -> Vec<u32> {
    let mut list = Vec::with_capacity(vertices.size_hint().0);
    // The strip's last two vertices, and how many it has had.
    let (mut before, mut last, mut length) = (0, 0, 0);
    for vertex in vertices {
        let Some(vertex) = vertex else {
            length = 0;
            continue;
        };
        match (topology, length) {
            (Topology::LineStrip, 0) | (Topology::TriangleStrip, 0 | 1) => {}
            (Topology::LineStrip, _) => list.extend([last, vertex]),
            // Every other one is turned over. Its first vertex stays, since flat varyings come from that.
            (Topology::TriangleStrip, _) if length % 2 == 1 => list.extend([before, vertex, last]),
            (Topology::TriangleStrip, _) => list.extend([before, last, vertex]),
            _ => list.push(vertex),
        }
        (before, last, length) = (last, vertex, length + 1);
    }
    list
}

impl Deref for Primitives<'_> {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        match self {
            Self::InBuffer(bytes, range) => {
                bytemuck::cast_slice(&bytes.as_chunks::<4>().0[range.clone()])
            }
            Self::Assembled(list) => list,
        }
    }
}
