//! From a draw's counts and indices to a list of primitives.

use std::ops::{Deref, Range};

use super::loss::Loss;
use crate::command::{Counts, Draw, IndexBuffer, IndexFormat, Vertices};
use crate::resource::{Reading, Span, Topology};

/// The most vertices in one instance. The list of a strip with so many takes 768 MiB.
const MAX_VERTICES: u32 = 1 << 26;
/// The most in all instances of a draw, which take minutes.
const MAX_TOTAL_VERTICES: u64 = 1 << 32;

/// The vertices of each primitive of an instance, one primitive after another.
pub enum Primitives<'a> {
    /// The index buffer is such a list already.
    InBuffer(Reading<'a>, Range<usize>),
    Assembled(Vec<u32>),
}

/// The counts of each call that a `draw` stands for, but for those that draw nothing.
pub fn calls(draw: &Draw) -> Result<Vec<Counts>, Loss> {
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
        call.count > MAX_VERTICES
            || u64::from(call.count) * u64::from(call.instances) > MAX_TOTAL_VERTICES
    };
    match calls.iter().find(is_huge) {
        Some(call) => Err(Loss::HugeDraw { vertices: call.count, instances: call.instances }),
        None => Ok(calls),
    }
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
    pub fn new(draw: &'a Draw, Counts { first, count, base_vertex, .. }: Counts) -> Self {
        let topology = draw.inputs.pipeline.topology;
        let Some(IndexBuffer { span, format }) = &draw.indices else {
            let vertices = (0..count).map(|index| Some(first.wrapping_add(index)));
            return Self::Assembled(assemble(topology, vertices));
        };
        let is_strip = matches!(topology, Topology::LineStrip | Topology::TriangleStrip);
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
