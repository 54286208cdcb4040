//! Where queries keep their results.

use std::ops::Range;

use super::types::QuerySet;
use super::wgpu::hal;
use crate::resource::Span;

pub fn queries(set: &QuerySet, range: Range<u32>) -> Span {
    let offset = |index| u64::from(index) * hal::QUERY_SIZE;
    set.0.span(offset(range.start)..offset(range.end))
}

pub fn query(set: &QuerySet, index: u32) -> Span {
    queries(set, index..index + 1)
}

/// The queries for the start of a pass, and for its end.
pub fn timestamps(writes: &Option<hal::PassTimestampWrites<QuerySet>>) -> [Option<Span>; 2] {
    writes.as_ref().map_or([None, None], |it| {
        let indices = [it.beginning_of_pass_write_index, it.end_of_pass_write_index];
        indices.map(|index| Some(query(it.query_set, index?)))
    })
}
