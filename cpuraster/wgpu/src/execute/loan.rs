//! Lending out several spans to be written at once, though some may be of one memory.

use std::iter::zip;

use crate::resource::Span;

/// Calls `work` with the bytes of each of `spans`, aligned for words.
///
/// A span that overlaps an earlier one, or that is not aligned, is lent as a copy. What changes in it is
/// written back afterwards. WebGPU forbids such overlaps, but wgpu does not check.
pub fn lend<T>(spans: &[Span], work: impl FnOnce(Vec<&mut [u8]>) -> T) -> T {
    let mut order: Vec<_> = (0..spans.len()).collect();
    order.sort_by_key(|&index| spans[index].address());
    let (mut in_place, mut copies) = (Vec::<usize>::new(), Vec::new());
    for index in order {
        let span = &spans[index];
        let previous = in_place.last().map(|&previous| &spans[previous]);
        let overlaps =
            previous.is_some_and(|it| it.shares_memory(span) && it.bytes.end > span.bytes.start);
        if overlaps || !span.bytes.start.is_multiple_of(size_of::<u32>()) {
            copies.push((index, StandIn::new(span)));
        } else {
            in_place.push(index);
        }
    }

    let by_memory = || in_place.chunk_by(|&a, &b| spans[a].shares_memory(&spans[b]));
    let mut guards: Vec<_> = by_memory().map(|group| spans[group[0]].memory.write()).collect();
    let mut lent: Vec<&mut [u8]> = spans.iter().map(|_| Default::default()).collect();
    for (group, guard) in zip(by_memory(), &mut guards) {
        let mut rest = &mut guard[..];
        for &index in group.iter().rev() {
            let bytes = &spans[index].bytes;
            (rest, lent[index]) = rest[..bytes.end].split_at_mut(bytes.start);
        }
    }
    for (index, copy) in &mut copies {
        lent[*index] = copy.bytes();
    }
    let result = work(lent);

    drop(guards);
    for (index, copy) in &mut copies {
        spans[*index].write(|bytes| copy.write_back(bytes));
    }
    result
}

/// A copy that is written in place of a span.
struct StandIn {
    original: Vec<u8>,
    words: Vec<u32>,
}

impl StandIn {
    fn new(span: &Span) -> Self {
        let original = span.read().to_vec();
        Self { words: bytemuck::pod_collect_to_vec(&original), original }
    }

    fn bytes(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.original.len()]
    }

    fn write_back(&self, bytes: &mut [u8]) {
        let changes = zip(&self.original, bytemuck::cast_slice::<_, u8>(&self.words));
        for (byte, (old, new)) in zip(bytes, changes) {
            if old != new {
                *byte = *new;
            }
        }
    }
}
