//! What to draw.

use std::ops::Range;

use texmath::glam::{IVec2, UVec2, Vec4};
use texmath::raster::{BlendState, ColorState, FrontFace, PipelineState, PolygonMode, Viewport};

use crate::program::Topology;
use crate::{Blend, Cull, Needs, Program, State};

/// A [`State`] as a pipeline, but for what the draw's own copy of it has.
const fn simple(blend: Option<BlendState>) -> PipelineState {
    let mut pipeline = PipelineState::DEFAULT;
    pipeline.targets[0] = ColorState { blend, ..ColorState::REPLACE };
    pipeline
}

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
    pub(crate) first_primitive: u32,
    pub(crate) first_instance: u32,
    pub(crate) instances: u32,
    /// Its culling takes the front to be counter-clockwise. This, and not the `pipeline`, has the depth test.
    pub(crate) state: State,
    pub(crate) pipeline: &'a PipelineState,
    pub(crate) blend_constant: Vec4,
    pub(crate) stencil_reference: u8,
    pub(crate) viewport: Option<Viewport>,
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
            first_primitive: 0,
            first_instance: 0,
            instances: 1,
            state: State::default(),
            pipeline: const { &simple(None) },
            blend_constant: Vec4::ZERO,
            stencil_reference: 0,
            viewport: None,
            scissor: None,
        }
    }

    /// This draw, repeated for [instances](crate::Vertex::instance) 0 to `count` − 1.
    #[must_use]
    pub fn with_instances(self, count: u32) -> Self {
        self.with_instance_range(0..count)
    }

    /// The same for instances that need not start at 0.
    #[must_use]
    pub fn with_instance_range(self, instances: Range<u32>) -> Self {
        Self { first_instance: instances.start, instances: instances.len() as u32, ..self }
    }

    /// This draw as a later part of a longer one, whose shader counts its primitives from `first_primitive`.
    #[must_use]
    pub fn with_first_primitive(self, first_primitive: u32) -> Self {
        Self { first_primitive, ..self }
    }

    /// This draw with another shader.
    #[must_use]
    pub fn with_shader(self, shader: &'a impl Program) -> Self {
        Self { program: shader, ..self }.with_needs()
    }

    /// This draw with other state.
    #[must_use]
    pub fn with_state(self, state: State) -> Self {
        let pipeline = match state.blend {
            Blend::Replace => const { &simple(None) },
            Blend::Alpha => const { &simple(Some(BlendState::ALPHA)) },
        };
        Self { state, pipeline, ..self }.with_needs()
    }

    /// This draw with all of a WebGPU pipeline's state, in place of its [`State`].
    #[must_use]
    pub fn with_pipeline(self, pipeline: &'a PipelineState) -> Self {
        let &PipelineState { depth_compare, depth_write, .. } = pipeline;
        let cull = match (pipeline.front_face, pipeline.cull) {
            (FrontFace::Cw, Cull::Back) => Cull::Front,
            (FrontFace::Cw, Cull::Front) => Cull::Back,
            (_, cull) => cull,
        };
        let state = State { cull, depth_compare, depth_write, blend: Blend::Replace };
        Self { state, pipeline, ..self }.with_needs()
    }

    /// Its needs are those of its shader and of its pipeline.
    fn with_needs(self) -> Self {
        let (mut needs, pipeline) = (self.program.pipeline_needs(), self.pipeline);
        needs.facing |= pipeline.stencil.is_some_and(|stencil| stencil.front != stencil.back);
        needs.extras.late_state = pipeline.stencil.is_some()
            || pipeline.alpha_to_coverage
            || pipeline.sample_mask & 0b1111 != 0b1111;
        Self { needs, ..self }
    }

    /// This draw, with the colour that a pipeline's blend factors call constant.
    #[must_use]
    pub fn with_blend_constant(self, blend_constant: Vec4) -> Self {
        Self { blend_constant, ..self }
    }

    /// This draw, with the value that a pipeline's stencil test compares and stores.
    #[must_use]
    pub fn with_stencil_reference(self, stencil_reference: u8) -> Self {
        Self { stencil_reference, ..self }
    }

    /// This draw, with the view volume mapped to a `viewport`, and not to the whole frame.
    #[must_use]
    pub fn with_viewport(self, viewport: Viewport) -> Self {
        Self { viewport: Some(viewport), ..self }
    }

    /// This draw, kept to the pixels from `start` up to, but not including, `end`.
    #[must_use]
    pub fn with_scissor(self, start: UVec2, end: UVec2) -> Self {
        Self { scissor: Some([start, end]), ..self }
    }

    /// The first and the last pixel that it may cover in a frame of `size`.
    #[doc(hidden)]
    pub fn window(&self, size: UVec2) -> [IVec2; 2] {
        let [mut start, mut end] = self.scissor.unwrap_or([UVec2::ZERO, size]);
        if let Some(Viewport { origin, size, .. }) = self.viewport {
            // Those whose centres are in it.
            let [first, past] = [origin, origin + size].map(|edge| (edge - 0.5).ceil().as_uvec2());
            (start, end) = (start.max(first), end.min(past));
        }
        [start.min(size).as_ivec2(), end.min(size).as_ivec2() - 1]
    }

    /// How many lines or points stand for each of its primitives, or 1 if those are drawn as they are.
    pub(crate) fn parts(&self) -> usize {
        let is_filled = self.pipeline.polygon_mode == PolygonMode::Fill;
        if self.topology == Topology::Triangles && !is_filled { 3 } else { 1 }
    }

    /// How many primitives one instance has.
    pub(crate) fn primitive_count(&self) -> usize {
        self.indices.len() / self.topology as usize
    }
}
