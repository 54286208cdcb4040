//! WebGPU's fixed-function state, so that one description serves a CPU and a GPU renderer.
//!
//! ```
//! use texmath::raster::{Compare, Cull, State};
//!
//! let sky = State { depth_compare: Compare::LessEqual, depth_write: false, ..State::default() };
//! assert_eq!(sky.depth_compare.outcomes(), [true, true, false]);
//! assert!(Cull::Back.drops(false));
//! ```

mod blend;
mod pipeline;
mod stencil;

pub use self::blend::{BlendComponent, BlendFactor, BlendOperation, BlendState};
pub use self::pipeline::{
    ColorState, DepthBias, FrontFace, MAX_COLOR_TARGETS, PipelineState, PolygonMode,
    SAMPLE_OFFSETS, Viewport,
};
pub use self::stencil::{StencilFace, StencilOperation, StencilState};
use crate::lanes::{Lanes, Mask};

/// Fixed-function state. The default draws both sides, opaquely, and keeps the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Cull {
    /// Both sides are drawn.
    None,
    /// Clockwise triangles are dropped.
    Back,
    /// Counter-clockwise triangles are dropped.
    Front,
}

impl Cull {
    /// Whether a triangle with this side showing is dropped.
    #[inline]
    pub fn drops(self, is_front: bool) -> bool {
        self == if is_front { Self::Front } else { Self::Back }
    }
}

/// A test of `new` against `stored`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it all")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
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
    pub fn outcomes(self) -> [bool; 3] {
        let bits = self as u8;
        [bits & 0b001 != 0, bits & 0b010 != 0, bits & 0b100 != 0]
    }

    /// The lanes that pass.
    #[inline(always)]
    pub fn passes<F: Lanes>(self, new: F, stored: F) -> F::Mask {
        match self {
            Self::Never => F::Mask::splat(false),
            Self::Less => new.less_than(stored),
            Self::Equal => new.equals(stored),
            Self::LessEqual => new.at_most(stored),
            Self::Greater => new.greater_than(stored),
            Self::NotEqual => !new.equals(stored),
            Self::GreaterEqual => new.at_least(stored),
            Self::Always => F::Mask::splat(true),
        }
    }
}

/// How a fragment's colour joins the frame's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Blend {
    /// It takes its place.
    Replace,
    /// It lies over it, by its straight alpha, in linear light.
    Alpha,
}

#[cfg(feature = "wgpu-types")]
mod conversions {
    use wgpu_types as wgt;

    use super::{Blend, Compare, Cull};

    impl From<Cull> for Option<wgt::Face> {
        fn from(cull: Cull) -> Self {
            match cull {
                Cull::None => None,
                Cull::Back => Some(wgt::Face::Back),
                Cull::Front => Some(wgt::Face::Front),
            }
        }
    }

    macro_rules! compares {
        ($($From:ty => $To:ty),*) => {$(
            impl From<$From> for $To {
                fn from(compare: $From) -> Self {
                    type Given = $From;
                    match compare {
                        Given::Never => Self::Never,
                        Given::Less => Self::Less,
                        Given::Equal => Self::Equal,
                        Given::LessEqual => Self::LessEqual,
                        Given::Greater => Self::Greater,
                        Given::NotEqual => Self::NotEqual,
                        Given::GreaterEqual => Self::GreaterEqual,
                        Given::Always => Self::Always,
                    }
                }
            }
        )*};
    }

    compares!(Compare => wgt::CompareFunction, wgt::CompareFunction => Compare);

    impl From<Blend> for Option<wgt::BlendState> {
        fn from(blend: Blend) -> Self {
            (blend == Blend::Alpha).then_some(wgt::BlendState::ALPHA_BLENDING)
        }
    }
}

/// The most varyings that a shader can have, as in WebGPU.
pub const MAX_VARYINGS: usize = 16;

/// How a varying varies between vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// Linearly on the surface.
    #[default]
    Perspective,
    /// Linearly on the screen: WGSL's `linear`.
    Affine,
    /// Not at all: it is as the primitive's first vertex left it.
    Flat,
}
