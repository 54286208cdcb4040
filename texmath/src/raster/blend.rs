//! WebGPU's blend equation.

use crate::lanes::{Lanes, Vector4};

/// How a fragment's colour, the source, joins the one that is stored, the destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlendState {
    /// For red, green and blue.
    pub color: BlendComponent,
    /// For alpha.
    pub alpha: BlendComponent,
}

/// The equation of some channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlendComponent {
    /// What the source is multiplied by.
    pub src_factor: BlendFactor,
    /// What the destination is multiplied by.
    pub dst_factor: BlendFactor,
    /// What joins the products.
    pub operation: BlendOperation,
}

/// WebGPU's `GPUBlendFactor`. `Src1` is the fragment's second colour, `@blend_src(1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are WebGPU's")]
pub enum BlendFactor {
    Zero,
    One,
    Src,
    OneMinusSrc,
    SrcAlpha,
    OneMinusSrcAlpha,
    Dst,
    OneMinusDst,
    DstAlpha,
    OneMinusDstAlpha,
    SrcAlphaSaturated,
    Constant,
    OneMinusConstant,
    Src1,
    OneMinusSrc1,
    Src1Alpha,
    OneMinusSrc1Alpha,
}

/// WebGPU's `GPUBlendOperation`. `Min` and `Max` ignore the factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are WebGPU's")]
pub enum BlendOperation {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

impl BlendState {
    /// The source over the destination, by its straight alpha.
    pub const ALPHA: Self = {
        let (dst_factor, operation) = (BlendFactor::OneMinusSrcAlpha, BlendOperation::Add);
        Self {
            color: BlendComponent { src_factor: BlendFactor::SrcAlpha, dst_factor, operation },
            alpha: BlendComponent { src_factor: BlendFactor::One, dst_factor, operation },
        }
    };

    /// The colour that is stored, from a fragment's two `sources`. Nothing is clamped.
    ///
    /// ```
    /// use texmath::lanes::Vector4;
    /// use texmath::raster::{BlendComponent, BlendFactor, BlendOperation, BlendState};
    ///
    /// let over = BlendComponent {
    ///     src_factor: BlendFactor::One,
    ///     dst_factor: BlendFactor::OneMinusSrcAlpha,
    ///     operation: BlendOperation::Add,
    /// };
    /// let (red, blue) = (Vector4::new(0.25, 0.0, 0.0, 0.25), Vector4::new(0.0, 0.0, 1.0, 1.0));
    /// let blended = BlendState { color: over, alpha: over }.apply([red; 2], blue, Vector4::zero());
    /// assert_eq!(blended.to_array(), [0.25, 0.0, 0.75, 1.0]);
    /// ```
    #[inline(always)]
    pub fn apply<F: Lanes>(
        &self,
        [source, second]: [Vector4<F>; 2],
        destination: Vector4<F>,
        constant: Vector4<F>,
    ) -> Vector4<F> {
        let colors = [source, destination, second, constant].map(Vector4::to_array);
        let mut blended = colors[0];
        for (channel, blended) in blended.iter_mut().enumerate() {
            let BlendComponent { src_factor, dst_factor, operation } =
                if channel == 3 { self.alpha } else { self.color };
            let (new, old) = (colors[0][channel], colors[1][channel]);
            let (a, b) =
                (src_factor.times(new, &colors, channel), dst_factor.times(old, &colors, channel));
            *blended = match operation {
                BlendOperation::Add => a + b,
                BlendOperation::Subtract => a - b,
                BlendOperation::ReverseSubtract => b - a,
                BlendOperation::Min => new.min(old),
                BlendOperation::Max => new.max(old),
            };
        }
        Vector4::from_array(blended)
    }
}

impl BlendFactor {
    /// `value` times this factor in one `channel`. Zero drops even an infinity, as GPUs do.
    #[inline(always)]
    fn times<F: Lanes>(
        self,
        value: F,
        [source, destination, second, constant]: &[[F; 4]; 4],
        channel: usize,
    ) -> F {
        let one = F::splat(1.0);
        value
            * match self {
                Self::Zero => return F::splat(0.0),
                Self::One => return value,
                Self::Src => source[channel],
                Self::OneMinusSrc => one - source[channel],
                Self::SrcAlpha => source[3],
                Self::OneMinusSrcAlpha => one - source[3],
                Self::Dst => destination[channel],
                Self::OneMinusDst => one - destination[channel],
                Self::DstAlpha => destination[3],
                Self::OneMinusDstAlpha => one - destination[3],
                Self::SrcAlphaSaturated if channel == 3 => return value,
                Self::SrcAlphaSaturated => source[3].min(one - destination[3]),
                Self::Constant => constant[channel],
                Self::OneMinusConstant => one - constant[channel],
                Self::Src1 => second[channel],
                Self::OneMinusSrc1 => one - second[channel],
                Self::Src1Alpha => second[3],
                Self::OneMinusSrc1Alpha => one - second[3],
            }
    }
}
