//! All of a render pipeline's fixed-function state.

use glam::{Vec2, vec2};

use super::{BlendState, Compare, Cull, StencilState};

/// The most colour targets of a pass, as in WebGPU.
pub const MAX_COLOR_TARGETS: usize = 8;

/// Where a multisampled pixel's samples are, in pixels from its centre: WebGPU's standard positions.
pub const SAMPLE_OFFSETS: [Vec2; 4] =
    [vec2(-0.125, -0.375), vec2(0.375, -0.125), vec2(-0.375, 0.125), vec2(0.125, 0.375)];

/// What a WebGPU render pipeline has besides its shaders, vertex buffers, topology and formats.
/// The default is WebGPU's, and writes to no target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PipelineState {
    /// Which triangles face the front.
    pub front_face: FrontFace,
    /// Which of them are dropped.
    pub cull: Cull,
    /// What is drawn of the others.
    pub polygon_mode: PolygonMode,
    /// Whether depth is clamped, in place of clipping at the near and far planes.
    pub unclipped_depth: bool,
    /// When a fragment passes the depth test.
    pub depth_compare: Compare,
    /// Whether a fragment that passes stores its depth.
    pub depth_write: bool,
    /// What is added to a triangle's depth.
    pub depth_bias: DepthBias,
    /// The stencil test, if it can fail or change anything.
    pub stencil: Option<StencilState>,
    /// A bit for each sample that may be covered.
    pub sample_mask: u32,
    /// Whether the first colour's alpha is the share of samples that are kept.
    pub alpha_to_coverage: bool,
    /// By location.
    pub targets: [ColorState; MAX_COLOR_TARGETS],
}

impl PipelineState {
    /// The default, as a constant.
    pub const DEFAULT: Self = Self {
        front_face: FrontFace::Ccw,
        cull: Cull::None,
        polygon_mode: PolygonMode::Fill,
        unclipped_depth: false,
        depth_compare: Compare::Always,
        depth_write: false,
        depth_bias: DepthBias { constant: 0, slope_scale: 0.0, clamp: 0.0 },
        stencil: None,
        sample_mask: u32::MAX,
        alpha_to_coverage: false,
        targets: [ColorState { blend: None, write_mask: 0 }; MAX_COLOR_TARGETS],
    };
}

impl Default for PipelineState {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// How one colour target is written. The default leaves it as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ColorState {
    /// With none, the new colour takes the old one's place.
    pub blend: Option<BlendState>,
    /// A bit for each channel that is written, from red as the lowest.
    pub write_mask: u8,
}

impl ColorState {
    /// Every channel takes the new value.
    pub const REPLACE: Self = Self { blend: None, write_mask: 0b1111 };
}

/// The order in which a front face's corners are seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrontFace {
    /// Counter-clockwise.
    Ccw,
    /// Clockwise.
    Cw,
}

/// What is drawn of a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PolygonMode {
    /// Its area.
    Fill,
    /// Its edges.
    Line,
    /// Its corners.
    Point,
}

/// WebGPU's depth bias.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthBias {
    /// In steps of the depth's format.
    pub constant: i32,
    /// In units of the triangle's greater slope, per pixel.
    pub slope_scale: f32,
    /// The most that is added, or if it is negative the least. With 0 there is no limit.
    pub clamp: f32,
}

impl DepthBias {
    /// What is added to a triangle with this `slope`, where neighbouring depths are a `step` apart.
    pub fn offset(&self, step: f32, slope: f32) -> f32 {
        let offset = self.constant as f32 * step + self.slope_scale * slope;
        match self.clamp {
            0.0 => offset,
            most @ 0.0.. => offset.min(most),
            least => offset.max(least),
        }
    }
}

/// The part of a frame that the view volume is mapped to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// Its top left corner, in pixels.
    pub origin: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// The depths of the near and the far plane.
    pub depth: [f32; 2],
}
