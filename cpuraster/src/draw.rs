//! What to draw.

use texmath::glam::{IVec2, UVec2, Vec4};

use crate::program::Topology;
use crate::{Needs, Program, State};

/// The draws of one frame, in order. The default starts from opaque black at depth 1.
#[derive(Clone)]
pub struct Pass<'a> {
    /// The linear colour that the frame starts with.
    pub clear_color: Vec4,
    /// The depth that it starts with.
    pub clear_depth: f32,
    /// Whether coverage and depth have four samples in each pixel, whose colours are averaged.
    pub multisample: bool,
    /// The draws.
    pub draws: Vec<Draw<'a>>,
}

impl Default for Pass<'_> {
    fn default() -> Self {
        Self { clear_color: Vec4::W, clear_depth: 1.0, multisample: false, draws: Vec::new() }
    }
}

/// An indexed, instanced list of triangles, lines or points.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    pub(crate) program: &'a dyn Program,
    pub(crate) needs: Needs,
    pub(crate) topology: Topology,
    pub(crate) indices: &'a [u32],
    pub(crate) first_instance: u32,
    pub(crate) instances: u32,
    pub(crate) state: State,
    pub(crate) scissor: Option<[UVec2; 2]>,
}

impl<'a> Draw<'a> {
    /// One instance of `triangles`, with the default [`State`].
    pub fn new(shader: &'a impl Program, triangles: &'a [[u32; 3]]) -> Self {
        Self::of(shader, Topology::Triangles, triangles.as_flattened())
    }

    /// As [`new`](Self::new), for lines one pixel wide. They are never culled.
    pub fn lines(shader: &'a impl Program, lines: &'a [[u32; 2]]) -> Self {
        Self::of(shader, Topology::Lines, lines.as_flattened())
    }

    /// As [`new`](Self::new), for points one pixel across. They are never culled.
    pub fn points(shader: &'a impl Program, points: &'a [u32]) -> Self {
        Self::of(shader, Topology::Points, points)
    }

    fn of(shader: &'a impl Program, topology: Topology, indices: &'a [u32]) -> Self {
        Self {
            program: shader,
            needs: shader.pipeline_needs(),
            topology,
            indices,
            first_instance: 0,
            instances: 1,
            state: State::default(),
            scissor: None,
        }
    }

    /// This draw, repeated for [instances](crate::Vertex::instance) 0 to `count` − 1.
    #[must_use]
    pub fn with_instances(self, count: u32) -> Self {
        Self { instances: count, ..self }
    }

    /// This draw with another shader.
    #[must_use]
    pub fn with_shader(self, shader: &'a impl Program) -> Self {
        Self { program: shader, needs: shader.pipeline_needs(), ..self }
    }

    /// This draw with other state.
    #[must_use]
    pub fn with_state(self, state: State) -> Self {
        Self { state, ..self }
    }

    /// This draw, kept to the pixels from `start` up to, but not including, `end`.
    #[must_use]
    pub fn with_scissor(self, start: UVec2, end: UVec2) -> Self {
        Self { scissor: Some([start, end]), ..self }
    }

    /// The first and the last pixel that it may cover in a frame of `size`.
    #[doc(hidden)]
    pub fn window(&self, size: UVec2) -> [IVec2; 2] {
        let [start, end] = self.scissor.unwrap_or([UVec2::ZERO, size]);
        [start.min(size).as_ivec2(), end.min(size).as_ivec2() - 1]
    }

    /// How many primitives one instance has.
    pub(crate) fn primitive_count(&self) -> usize {
        self.indices.len() / self.topology as usize
    }
}
