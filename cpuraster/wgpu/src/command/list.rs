//! The commands.

use std::sync::Arc;

use texmath::Format;
use texmath::glam::UVec3;

use super::arguments::Arguments;
use super::render::RenderPass;
use crate::resource::{ComputePipeline, Memory, Span, Texture};

/// A query set is memory with a `u64` for each query, so it is reset by a clear and resolved by a copy.
pub enum Command {
    Clear(Span),
    CopyBytes { from: Span, to: Span },
    CopyTexels { from: Texels, to: Texels, format: Format, size: UVec3 },
    WriteTimestamp(Span),
    Dispatch(Box<Dispatch>),
    Render(Box<RenderPass>),
}

/// One end of a copy of texels.
pub enum Texels {
    /// `pitches` are the bytes from one row to the next, and from one slice to the next.
    Buffer {
        memory: Arc<Memory>,
        offset: usize,
        pitches: [usize; 2],
    },
    Texture {
        texture: Arc<Texture>,
        level: u32,
        origin: UVec3,
    },
}

pub struct Dispatch {
    pub pipeline: Arc<ComputePipeline>,
    pub arguments: Arguments,
    pub workgroups: Workgroups,
}

/// How many there are on each axis.
pub enum Workgroups {
    Direct([u32; 3]),
    /// They are at the start of these bytes.
    Indirect(Span),
}
