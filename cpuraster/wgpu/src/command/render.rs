//! A render pass.

use std::sync::Arc;

use texmath::glam::{UVec2, Vec4};
use texmath::raster::Viewport;

use super::arguments::Arguments;
use crate::resource::{RenderPipeline, Span, View};

pub struct RenderPass {
    pub targets: Targets,
    pub draws: Vec<Draw>,
}

/// What a pass draws in.
pub struct Targets {
    pub size: UVec2,
    pub is_multisampled: bool,
    /// By location.
    pub colors: Vec<Option<Target>>,
    pub depth: Option<Target>,
    pub stencil: Option<Target>,
}

pub struct Target {
    pub view: View,
    /// With none, it keeps what it had. A depth or a stencil is the first number.
    pub clear: Option<[f64; 4]>,
    pub store: bool,
    pub resolve: Option<View>,
}

pub struct Draw {
    /// Neighbouring draws often share these, and are then bound once.
    pub inputs: Arc<DrawInputs>,
    pub state: DynamicState,
    pub indices: Option<IndexBuffer>,
    pub vertices: Vertices,
}

/// The shaders of a draw, and all that they read.
pub struct DrawInputs {
    pub pipeline: Arc<RenderPipeline>,
    pub arguments: Arguments,
    pub vertex_buffers: Vec<Option<Span>>,
}

/// The state that a pass sets, and a pipeline does not.
#[derive(Clone, Default)]
pub struct DynamicState {
    /// With none, it is the whole of the targets.
    pub viewport: Option<Viewport>,
    /// Its first pixel, and the one past its last.
    pub scissor: Option<[UVec2; 2]>,
    pub blend_constant: Vec4,
    pub stencil_reference: u8,
    /// The query that counts the samples which pass.
    pub occlusion_query: Option<Span>,
}

#[derive(Clone)]
pub struct IndexBuffer {
    pub span: Span,
    pub format: IndexFormat,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IndexFormat {
    Uint16,
    Uint32,
}

/// Which vertices and instances are drawn.
pub enum Vertices {
    Direct(Counts),
    /// Up to `max_count` draws, whose arguments are at the start of `buffer`. There are fewer if `count` says so.
    Indirect {
        buffer: Span,
        max_count: u32,
        count: Option<Span>,
    },
}

#[derive(Clone, Copy)]
pub struct Counts {
    /// The first vertex, or in an indexed draw the first index.
    pub first: u32,
    pub count: u32,
    /// What is added to each index.
    pub base_vertex: i32,
    pub first_instance: u32,
    pub instances: u32,
}
