//! Cutting draws into chunks, the unit of parallel work, and batches, the bound on memory.

use std::iter::Peekable;
use std::ops::Range;

use crate::Draw;

const CHUNK_TRIANGLES: usize = 2048;
/// A batch has under 2^this triangles, which leaves the other bits of an id for the chunk.
pub const BATCH_BITS: u32 = 19;
const BATCH_CHUNKS: usize = 1024;

/// Some consecutive triangles of one draw: part of one instance, or several whole ones.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    pub draw: usize,
    pub instances: Range<u32>,
    pub triangles: Range<usize>,
}

impl Chunk {
    pub fn triangle_count(&self) -> usize {
        self.instances.len() * self.triangles.len()
    }
}

/// Every triangle of every instance, in draw order.
pub fn chunks<'a>(draws: &'a [Draw]) -> impl Iterator<Item = Chunk> + 'a {
    draws.iter().enumerate().filter(|(_, draw)| !draw.triangles.is_empty()).flat_map(
        |(index, draw)| {
            let (triangles, instances) = (draw.triangles.len(), draw.instances);
            // An instance takes at least one vector of vertices, as eight triangles would.
            let together = (CHUNK_TRIANGLES / triangles.max(8)).max(1);
            (0..instances).step_by(together).flat_map(move |instance| {
                (0..triangles).step_by(CHUNK_TRIANGLES).map(move |triangle| Chunk {
                    draw: index,
                    instances: instance..instances.min(instance.saturating_add(together as u32)),
                    triangles: triangle..triangles.min(triangle + CHUNK_TRIANGLES),
                })
            })
        },
    )
}

/// As many of the next chunks as fit in a batch.
pub fn next_batch(chunks: &mut Peekable<impl Iterator<Item = Chunk>>) -> Vec<Chunk> {
    let mut total = 0;
    let mut fits = |chunk: &Chunk| {
        total += chunk.triangle_count();
        total < 1 << BATCH_BITS
    };
    std::iter::from_fn(|| chunks.next_if(&mut fits)).take(BATCH_CHUNKS).collect()
}
