//! Copies between buffers and textures.

use std::iter;
use std::ptr;

use texmath::glam::UVec3;
use texmath::{Format, Region};

use crate::command::Texels;
use crate::resource::{Memory, Span};

pub fn bytes(from: &Span, to: &Span) {
    let starts = iter::once([from.bytes.start, to.bytes.start]);
    copy_runs([&from.memory, &to.memory], starts, from.bytes.len());
}

pub fn texels(from: &Texels, to: &Texels, format: Format, size: UVec3) {
    if size.min_element() == 0 {
        return;
    }
    let ends = [from, to].map(Rows::of);
    let rows = format.row_count(size.with_z(1));
    let starts =
        (0..size.z as usize).flat_map(|z| (0..rows).map(move |y| ends.map(|it| it.start(y, z))));
    copy_runs(ends.map(|it| it.memory), starts, format.row_bytes(size.x));
    if let &Texels::Texture { ref texture, level, origin } = to {
        texture.mark_written(Region { level, origin, size });
    }
}

/// Where the rows of one end of a copy are.
#[derive(Clone, Copy)]
struct Rows<'a> {
    memory: &'a Memory,
    offset: usize,
    pitches: [usize; 2],
}

impl<'a> Rows<'a> {
    fn of(texels: &'a Texels) -> Self {
        match *texels {
            Texels::Buffer { ref memory, offset, pitches } => Self { memory, offset, pitches },
            Texels::Texture { ref texture, level, origin } => Self {
                memory: &texture.memory,
                offset: texture.offset(level, origin),
                pitches: texture.pitches(level),
            },
        }
    }

    fn start(self, row: usize, slice: usize) -> usize {
        self.offset + row * self.pitches[0] + slice * self.pitches[1]
    }
}

/// Copies `length` bytes from the first of each pair of `starts` to the second.
fn copy_runs([from, to]: [&Memory; 2], starts: impl Iterator<Item = [usize; 2]>, length: usize) {
    let source = (!ptr::eq(from, to)).then(|| from.read());
    let mut destination = to.write();
    for [from, to] in starts {
        match &source {
            Some(source) => destination[to..][..length].copy_from_slice(&source[from..][..length]),
            None => destination.copy_within(from..from + length, to),
        }
    }
}
