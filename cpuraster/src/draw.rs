//! What to draw, and the fixed-function state to draw it with.

use texmath::glam::Vec4;

use crate::program::Program;
use crate::{MAX_VARYINGS, Shader};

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

/// Fixed-function state. The default draws both sides, opaquely, and keeps the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    /// Which triangles are dropped.
    pub cull: Cull,
    /// When a fragment passes the depth test.
    pub depth_compare: Compare,
    /// Whether a fragment that passes stores its depth.
    pub depth_write: bool,
    /// How a fragment's colour joins the frame's.
    pub blend: Blend,
}

impl Default for State {
    fn default() -> Self {
        Self {
            cull: Cull::None,
            depth_compare: Compare::Less,
            depth_write: true,
            blend: Blend::Replace,
        }
    }
}

/// Which side is not drawn. The front is counter-clockwise as seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cull {
    /// Both sides are drawn.
    None,
    /// Clockwise triangles are dropped.
    Back,
    /// Counter-clockwise triangles are dropped.
    Front,
}

impl Cull {
    pub(crate) fn drops(self, is_front: bool) -> bool {
        self == if is_front { Self::Front } else { Self::Back }
    }
}

/// A test of `new` against `stored`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Compare {
    Never = 0b000,
    Less = 0b001,
    Equal = 0b010,
    LessEqual = 0b011,
    Greater = 0b100,
    NotEqual = 0b101,
    GreaterEqual = 0b110,
    Always = 0b111,
}

impl Compare {
    /// Whether the test passes when the new value is less, equal and greater.
    #[inline(always)]
    pub(crate) fn outcomes(self) -> [bool; 3] {
        let bits = self as u8;
        [bits & 0b001 != 0, bits & 0b010 != 0, bits & 0b100 != 0]
    }
}

/// How a fragment's colour joins the frame's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// It takes its place.
    Replace,
    /// It lies over it, by its straight alpha, in linear light.
    Alpha,
}
