//! What to draw, and the fixed-function state to draw it with.

use texmath::glam::Vec4;

use crate::program::Program;
use crate::{MAX_VARYINGS, Shader, State};

/// The draws of one frame, in order. Depth starts at 1.
#[derive(Clone)]
pub struct Pass<'a> {
    /// The linear colour that the frame starts with.
    pub clear_color: Vec4,
    /// The draws.
    pub draws: Vec<Draw<'a>>,
}

/// An indexed, instanced list of triangles.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    pub(crate) program: &'a dyn Program,
    pub(crate) triangles: &'a [[u32; 3]],
    pub(crate) instances: u32,
    pub(crate) state: State,
}

impl<'a> Draw<'a> {
    /// One instance of `triangles`, with the default [`State`].
    ///
    /// # Panics
    /// If the shader has more than [`MAX_VARYINGS`].
    pub fn new(shader: &'a impl Shader, triangles: &'a [[u32; 3]]) -> Self {
        let count = shader.varying_count();
        assert!(count <= MAX_VARYINGS, "a shader has at most {MAX_VARYINGS} varyings, not {count}");
        Self { program: shader, triangles, instances: 1, state: State::default() }
    }

    /// This draw, repeated for [instances](crate::Vertex::instance) 0 to `count` − 1.
    #[must_use]
    pub fn with_instances(self, count: u32) -> Self {
        Self { instances: count, ..self }
    }

    /// This draw with other state.
    #[must_use]
    pub fn with_state(self, state: State) -> Self {
        Self { state, ..self }
    }
}
