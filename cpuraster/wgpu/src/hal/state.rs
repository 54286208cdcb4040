//! wgpu's fixed-function state as texmath's.

use texmath::raster::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, ColorState, Compare, Cull, DepthBias,
    FrontFace, PipelineState, PolygonMode, StencilFace, StencilOperation, StencilState,
};

use super::wgpu::wgt;
use crate::command::IndexFormat;
use crate::resource::Topology;

/// Functions between enums whose variants have the same names.
macro_rules! same_variants {
    ($($visibility:vis fn $name:ident($Theirs:ident) -> $Ours:ident { $($Variant:ident)* })*) => {$(
        $visibility fn $name(theirs: wgt::$Theirs) -> $Ours {
            match theirs {
                $(wgt::$Theirs::$Variant => $Ours::$Variant,)*
            }
        }
    )*};
}

same_variants! {
    pub fn compare(CompareFunction) -> Compare {
        Never Less Equal LessEqual Greater NotEqual GreaterEqual Always
    }
    pub fn topology(PrimitiveTopology) -> Topology { PointList LineList LineStrip TriangleList TriangleStrip }
    pub fn index_format(IndexFormat) -> IndexFormat { Uint16 Uint32 }
    fn front_face(FrontFace) -> FrontFace { Ccw Cw }
    fn cull(Face) -> Cull { Front Back }
    fn polygon_mode(PolygonMode) -> PolygonMode { Fill Line Point }
    fn stencil_operation(StencilOperation) -> StencilOperation {
        Keep Zero Replace Invert IncrementClamp DecrementClamp IncrementWrap DecrementWrap
    }
    fn blend_operation(BlendOperation) -> BlendOperation { Add Subtract ReverseSubtract Min Max }
    fn blend_factor(BlendFactor) -> BlendFactor {
        Zero One Src OneMinusSrc SrcAlpha OneMinusSrcAlpha Dst OneMinusDst DstAlpha OneMinusDstAlpha
        SrcAlphaSaturated Constant OneMinusConstant Src1 OneMinusSrc1 Src1Alpha OneMinusSrc1Alpha
    }
}

pub fn pipeline(
    primitive: &wgt::PrimitiveState,
    depth_stencil: Option<&wgt::DepthStencilState>,
    multisample: &wgt::MultisampleState,
    targets: &[Option<wgt::ColorTargetState>],
) -> PipelineState {
    let target = |location| targets.get(location).and_then(Option::as_ref).map(color);
    let wgt::DepthBiasState { constant, slope_scale, clamp } =
        depth_stencil.map(|it| it.bias).unwrap_or_default();
    PipelineState {
        front_face: front_face(primitive.front_face),
        cull: primitive.cull_mode.map_or(Cull::None, cull),
        polygon_mode: polygon_mode(primitive.polygon_mode),
        unclipped_depth: primitive.unclipped_depth,
        depth_compare: depth_stencil
            .and_then(|it| it.depth_compare)
            .map_or(Compare::Always, compare),
        depth_write: depth_stencil.and_then(|it| it.depth_write_enabled).unwrap_or(false),
        depth_bias: DepthBias { constant, slope_scale, clamp },
        stencil: depth_stencil.and_then(|it| stencil(&it.stencil)),
        sample_mask: multisample.mask as u32,
        alpha_to_coverage: multisample.alpha_to_coverage_enabled,
        targets: std::array::from_fn(|location| target(location).unwrap_or_default()),
    }
}

fn color(target: &wgt::ColorTargetState) -> ColorState {
    let component = |theirs: wgt::BlendComponent| BlendComponent {
        src_factor: blend_factor(theirs.src_factor),
        dst_factor: blend_factor(theirs.dst_factor),
        operation: blend_operation(theirs.operation),
    };
    // The rasterizer is faster where it knows that nothing is blended.
    let blend = target.blend.filter(|&blend| blend != wgt::BlendState::REPLACE);
    ColorState {
        blend: blend
            .map(|it| BlendState { color: component(it.color), alpha: component(it.alpha) }),
        write_mask: target.write_mask.bits() as u8,
    }
}

fn stencil(state: &wgt::StencilState) -> Option<StencilState> {
    let face = |theirs: wgt::StencilFaceState| StencilFace {
        compare: compare(theirs.compare),
        fail_op: stencil_operation(theirs.fail_op),
        depth_fail_op: stencil_operation(theirs.depth_fail_op),
        pass_op: stencil_operation(theirs.pass_op),
    };
    ([state.front, state.back] != [wgt::StencilFaceState::IGNORE; 2]).then(|| StencilState {
        front: face(state.front),
        back: face(state.back),
        read_mask: state.read_mask as u8,
        write_mask: state.write_mask as u8,
    })
}
