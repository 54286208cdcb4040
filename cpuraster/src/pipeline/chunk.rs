//! Cutting draws into chunks, the unit of parallel work, and batches, the bound on memory.

use std::iter::Peekable;
use std::ops::Range;

use texmath::lanes::SimdLevel;

use crate::Draw;
use crate::program::Vertices;

const CHUNK_PRIMITIVES: usize = 2048;
/// A batch has under 2^this primitives, which leaves the other bits of an id for its draw.
pub const BATCH_BITS: u32 = 19;
/// The bits of a primitive's id that are its index in the batch.
pub const INDEX: i32 = (1 << BATCH_BITS) - 1;
const BATCH_CHUNKS: usize = 1024;

/// Some consecutive primitives of one draw: part of one instance, or several whole ones.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Chunk {
    pub draw: usize,
    pub instances: Range<u32>,
    pub primitives: Range<usize>,
    /// How many lines or points stand for each of those, or 1.
    pub parts: usize,
}

impl Chunk {
    /// Over all its instances and parts.
    pub fn primitive_count(&self) -> usize {
        self.instances.len() * self.primitives.len() * self.parts
    }

    /// The vertices that it needs of its `draw`.
    pub fn vertices<'a>(&self, simd: SimdLevel, draw: &'a Draw<'a>) -> Vertices<'a> {
        let corners = draw.topology as usize;
        let indices = &draw.indices[self.primitives.start * corners..self.primitives.end * corners];
        Vertices::new(simd, draw.topology, indices, self.instances.clone(), &draw.needs.varyings)
    }
}

/// Every primitive of every instance, in draw order.
pub fn chunks<'a>(draws: &'a [Draw]) -> impl Iterator<Item = Chunk> + 'a {
    draws.iter().enumerate().filter(|(_, draw)| !draw.indices.is_empty()).flat_map(
        |(index, draw)| {
            let (primitives, instances) =
                (draw.primitive_count(), draw.first_instance + draw.instances);
            // An instance takes at least one vector of vertices, as eight primitives would.
            let together = (CHUNK_PRIMITIVES / primitives.max(8)).max(1);
            (draw.first_instance..instances).step_by(together).flat_map(move |instance| {
                (0..primitives).step_by(CHUNK_PRIMITIVES).map(move |primitive| Chunk {
                    draw: index,
                    parts: draw.parts(),
                    instances: instance..instances.min(instance.saturating_add(together as u32)),
                    primitives: primitive..primitives.min(primitive + CHUNK_PRIMITIVES),
                })
            })
        },
    )
}

/// As many of the next chunks as fit in a batch.
pub fn next_batch(chunks: &mut Peekable<impl Iterator<Item = Chunk>>) -> Vec<Chunk> {
    let mut total = 0;
    let mut fits = |chunk: &Chunk| {
        total += chunk.primitive_count();
        total < 1 << BATCH_BITS
    };
    std::iter::from_fn(|| chunks.next_if(&mut fits)).take(BATCH_CHUNKS).collect()
}
