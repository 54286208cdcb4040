//! The fixed-function state of a draw.

use wgpu::*;

use super::attachments::Attachments;
use super::geometry::Shape;
use crate::formats;
use crate::random::blending::{self, DESTINATION_FACTORS, SECOND_SOURCE_FACTORS, SOURCE_FACTORS};
use crate::random::dice::Dice;

#[derive(Debug)]
pub struct State {
    pub primitive: PrimitiveState,
    pub depth_stencil: Option<DepthStencilState>,
    pub multisample: MultisampleState,
    pub targets: Vec<Option<ColorTargetState>>,
}

impl State {
    pub fn new(dice: &mut Dice, attachments: &Attachments, shape: Shape) -> Self {
        let primitive = primitive(dice, shape);
        let depth_stencil =
            attachments.depth_stencil.as_ref().map(|attachment| DepthStencilState {
                bias: bias(dice, attachment.format, shape, primitive.unclipped_depth),
                ..depth_stencil(dice, attachment.format, shape)
            });
        let targets = attachments
            .colors
            .iter()
            .map(|color| Some(target(dice, attachments, color.as_ref()?.format)));
        let targets: Vec<_> = targets.collect();

        let is_multisampled = attachments.samples > 1;
        let has_alpha = |target: &ColorTargetState| {
            target.format.components() == 4 && formats::scalar(target.format) == "f32"
        };
        let multisample = MultisampleState {
            count: attachments.samples,
            mask: if is_multisampled && dice.chance(0.25) { dice.below(16).into() } else { !0 },
            alpha_to_coverage_enabled: is_multisampled
                && matches!(targets.first(), Some(Some(target)) if has_alpha(target))
                && dice.chance(0.4),
        };
        Self { primitive, depth_stencil, multisample, targets }
    }

    pub fn is_biased(&self) -> bool {
        self.depth_stencil.as_ref().is_some_and(|state| state.bias.is_enabled())
    }

    pub fn is_dual_source(&self) -> bool {
        self.targets
            .iter()
            .flatten()
            .any(|target| target.blend.is_some_and(blending::is_dual_source))
    }
}

/// Values near both ends, where they wrap or clamp, and few enough to be equal often.
pub fn stencil_value(dice: &mut Dice) -> u32 {
    dice.pick(&[0, 1, 2, 0x5a, 254, 255])
}

fn primitive(dice: &mut Dice, shape: Shape) -> PrimitiveState {
    use PrimitiveTopology::*;
    let (topology, polygon_mode) = match shape {
        Shape::Points => (PointList, PolygonMode::Fill),
        Shape::Lines => (dice.pick(&[LineList, LineStrip]), PolygonMode::Fill),
        Shape::Triangles => (dice.pick(&[TriangleList, TriangleStrip]), PolygonMode::Fill),
        Shape::Outlines => (TriangleList, dice.pick(&[PolygonMode::Line, PolygonMode::Point])),
        Shape::Clipped | Shape::Ramp => (TriangleList, PolygonMode::Fill),
    };
    let is_indexed_strip = topology.is_strip() && dice.chance(0.6);
    PrimitiveState {
        topology,
        strip_index_format: is_indexed_strip
            .then(|| dice.pick(&[IndexFormat::Uint16, IndexFormat::Uint32])),
        front_face: dice.pick(&[FrontFace::Ccw, FrontFace::Cw]),
        cull_mode: dice.maybe(0.3, |dice| dice.pick(&[Face::Front, Face::Back])),
        unclipped_depth: dice.chance(0.3) && !dice.spares_old_lavapipe,
        polygon_mode,
        conservative: false,
    }
}

fn compare(dice: &mut Dice) -> CompareFunction {
    use CompareFunction::*;
    dice.pick(&[
        Never,
        Less,
        Less,
        Equal,
        LessEqual,
        LessEqual,
        Greater,
        NotEqual,
        GreaterEqual,
        Always,
        Always,
    ])
}

fn depth_stencil(dice: &mut Dice, format: TextureFormat, shape: Shape) -> DepthStencilState {
    use StencilOperation::*;
    let face = |dice: &mut Dice| {
        let choices = [
            Keep,
            Zero,
            Replace,
            Invert,
            IncrementClamp,
            DecrementClamp,
            IncrementWrap,
            DecrementWrap,
        ];
        let [fail_op, depth_fail_op, pass_op] = [(); 3].map(|()| dice.pick(&choices));
        StencilFaceState { compare: compare(dice), fail_op, depth_fail_op, pass_op }
    };
    let mask = |dice: &mut Dice| dice.maybe(0.3, Dice::word).unwrap_or(0xff);
    let stencil = (format.has_stencil_aspect() && dice.chance(0.8)).then(|| {
        let front = face(dice);
        // Vulkan has an outline face as its triangle does, but lavapipe and SwiftShader test it as the front.
        let back = if shape == Shape::Outlines { front } else { face(dice) };
        StencilState { front, back, read_mask: mask(dice), write_mask: mask(dice) }
    });
    DepthStencilState {
        format,
        depth_write_enabled: format
            .has_depth_aspect()
            .then(|| dice.chance(0.75) && shape != Shape::Clipped),
        depth_compare: format.has_depth_aspect().then(|| compare(dice)),
        stencil: stencil.unwrap_or_default(),
        bias: DepthBiasState::default(),
    }
}

/// A bias that moves depth by a multiple of 1/32, or a ramp by whole pixels.
fn bias(dice: &mut Dice, format: TextureFormat, shape: Shape, is_clamped: bool) -> DepthBiasState {
    if !format.has_depth_aspect() || dice.chance(0.6) {
        return DepthBiasState::default();
    }
    let sign = dice.pick(&[-1, 1]);
    let is_float =
        matches!(format, TextureFormat::Depth32Float | TextureFormat::Depth32FloatStencil8);
    match shape {
        // Without the clamp, Vulkan lets a biased depth leave the viewport's range.
        Shape::Ramp if is_clamped => {
            DepthBiasState { constant: 0, slope_scale: 3.0 * sign as f32, clamp: 0.0 }
        }
        Shape::Triangles if is_float && dice.chance(0.5) => {
            DepthBiasState { constant: sign << 21, slope_scale: 0.0, clamp: 0.0 }
        }
        // The unit of the constant is the device's choice in other formats, so the clamp decides.
        Shape::Triangles => {
            DepthBiasState { constant: sign << 28, slope_scale: 1.0, clamp: sign as f32 / 16.0 }
        }
        _ => DepthBiasState::default(),
    }
}

fn target(dice: &mut Dice, attachments: &Attachments, format: TextureFormat) -> ColorTargetState {
    let mut factors = SOURCE_FACTORS.to_vec();
    // Nothing clamps a float, and products with it would soon outgrow its precision.
    if !formats::FLOAT.contains(&format) {
        factors.extend(DESTINATION_FACTORS);
    }
    if attachments.colors.len() == 1 && dice.chance(0.2) {
        factors.extend(SECOND_SOURCE_FACTORS);
    }
    let blends = attachments.blends && formats::scalar(format) == "f32" && dice.chance(0.7);
    ColorTargetState {
        format,
        blend: blends.then(|| blending::blend(dice, &factors)),
        write_mask: blending::write_mask(dice),
    }
}
