//! Depth, and its test.

use texmath::Format;
use texmath::glam::Vec3;
use texmath::lanes::{IntLanes, Lanes, Vector2, Vector3};
use texmath::raster::DepthBias;

use crate::frame::block::Block;
use crate::frame::encoding;
use crate::{Draw, State};

/// The depth at an `offset` from the origin of a `plane`: its change in x and in y, and its value there.
#[inline(always)]
pub fn at<F: Lanes>(plane: Vector3<F>, offset: Vector2<F>) -> F {
    offset.y * plane.y + plane.z + offset.x * plane.x
}

/// Returns which of the `covered` lanes pass, and stores their depth if `state` says so.
#[inline(always)]
pub fn test<F: Lanes>(
    state: State,
    covered: F::Mask,
    depth: F,
    buffer: &mut Block<i32>,
) -> F::Mask {
    let (depth, stored) = (depth.saturate(), F::with_bits(F::Int::load(&buffer.0)));
    let passes = covered & state.depth_compare.passes(depth, stored);
    if state.depth_write {
        // Adding 0 keeps this from becoming a masked store, which the next load would wait for.
        (F::select(passes, depth, stored) + 0.0).bits().store(&mut buffer.0);
    }
    passes
}

/// What a draw's viewport and bias, and the pass's format, do to depth.
#[derive(Clone, Copy, PartialEq)]
pub struct DepthMapping {
    range: [f32; 2],
    bias: DepthBias,
    format: Format,
}

impl DepthMapping {
    /// There is none if they do nothing.
    pub fn new(draw: &Draw, format: Format) -> Option<Self> {
        let range = draw.viewport.map_or([0.0, 1.0], |viewport| viewport.depth);
        let bias = draw.pipeline.depth_bias;
        let is_plain = range == [0.0, 1.0] && bias == DepthBias::default();
        (!is_plain || format == Format::Depth16).then_some(Self { range, bias, format })
    }

    /// A primitive's `plane`, from that in the view volume, where its `greatest` depth is.
    pub fn plane(&self, plane: Vec3, greatest: f32) -> Vec3 {
        let [near, far] = self.range;
        let plane = plane * (far - near) + Vec3::Z * near;
        // WebGPU, "biased fragment depth".
        let step = match self.format {
            Format::Depth16 => 1.0 / 65_535.0,
            Format::Depth24Plus => f32::EPSILON / 2.0,
            _ => {
                let greatest = near + greatest * (far - near);
                greatest.next_up() - greatest
            }
        };
        plane + Vec3::Z * self.bias.offset(step, plane.x.abs().max(plane.y.abs()))
    }

    /// A `depth` as it is tested and stored.
    #[inline(always)]
    pub fn round<F: Lanes>(&self, depth: F) -> F {
        let [near, far] = self.range;
        let depth = depth.clamp(F::splat(near.min(far)), F::splat(near.max(far)));
        if self.format != Format::Depth16 {
            return depth;
        }
        let code = encoding::to_image::<F>(Format::Depth16, depth.bits());
        F::with_bits(encoding::to_tile::<F>(Format::Depth16, code))
    }
}
