//! Coverage in fixed point, by Direct3D's rules: 8 sub-pixel bits, and the top-left fill rule.

use texmath::glam::{I64Vec2, IVec2, UVec2, Vec3};

use crate::Cull;
use crate::frame::block::{self, SUBPIXEL_BITS, SUBPIXELS, TILE};

/// How far from the frame's centre, in pixels, a corner may lie. An edge then spans under
/// 2²³ sub-pixels, and its function changes by under 2³⁰ across a tile.
pub const GUARD_BAND: u32 = 16_000;

/// The frame, as one draw's geometry sees it.
#[derive(Clone, Copy)]
pub struct Window {
    /// The first and the last pixel that may be covered.
    pub pixels: [IVec2; 2],
    pub multisample: bool,
}

/// Why a primitive is not rasterized.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dropped {
    /// It is outside the view volume.
    Outside,
    /// The wrong side shows.
    Culled,
    /// It has no area, or lies between samples.
    Empty,
}

/// A triangle, or one piece of some primitive, ready to rasterize.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Triangle {
    /// In sub-pixels, clockwise as seen.
    corners: [IVec2; 3],
    /// The first and last pixel whose samples it may cover: x in the low half, and y in the high.
    /// The last one's top bit is set in a piece.
    bounds: [u32; 2],
    /// Depth's change in x and in y, and its value at the origin of its primitive's interpolant.
    /// That is its own first pixel, unless it is a piece.
    pub depth: Vec3,
    /// The same for every piece of a primitive.
    pub id: i32,
}

/// An edge's function of the pixel, relative to a tile. It is at least 0 inside the triangle.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub step: IVec2,
    pub at_origin: i32,
}

impl Triangle {
    /// Depth and the id are left to the caller.
    #[inline(always)]
    pub fn new([a, b, c]: [IVec2; 3], cull: Cull, window: Window) -> Result<Self, Dropped> {
        let area = (b - a).as_i64vec2().perp_dot((c - a).as_i64vec2());
        if cull.drops(area < 0) {
            return Err(Dropped::Culled);
        }
        let reach = block::sample_reach(window.multisample);
        let first = ((a.min(b).min(c) + (SUBPIXELS / 2 - 1 - reach)) >> SUBPIXEL_BITS)
            .max(window.pixels[0]);
        let last =
            ((a.max(b).max(c) - (SUBPIXELS / 2 - reach)) >> SUBPIXEL_BITS).min(window.pixels[1]);
        if (area == 0) | first.cmpgt(last).any() {
            return Err(Dropped::Empty);
        }
        Ok(Self {
            corners: if area > 0 { [a, b, c] } else { [a, c, b] },
            bounds: [(first.x | first.y << 16) as u32, (last.x | last.y << 16) as u32],
            depth: Vec3::ZERO,
            id: 0,
        })
    }

    #[inline(always)]
    pub fn first_pixel(&self) -> UVec2 {
        UVec2::new(self.bounds[0] & 0xffff, self.bounds[0] >> 16)
    }

    #[inline(always)]
    pub fn last_pixel(&self) -> UVec2 {
        UVec2::new(self.bounds[1] & 0xffff, self.bounds[1] >> 16 & 0x7fff)
    }

    #[inline(always)]
    pub fn is_piece(&self) -> bool {
        self.bounds[1] >> 31 != 0
    }

    /// This one as a piece of the primitive with this `id` and `depth`.
    pub fn as_piece(self, id: i32, depth: Vec3) -> Self {
        Self { bounds: [self.bounds[0], self.bounds[1] | 1 << 31], depth, id, ..self }
    }

    /// The edge functions of one `sample` of each pixel, for the tile whose first pixel is `origin`.
    #[inline(always)]
    pub fn edges(&self, origin: UVec2, sample: IVec2) -> [Edge; 3] {
        let point = origin.as_ivec2() * SUBPIXELS + SUBPIXELS / 2 + sample;
        let [a, b, c] = self.corners;
        [Edge::new(a, b, point), Edge::new(b, c, point), Edge::new(c, a, point)]
    }

    /// False only if some edge leaves the whole tile at `origin` outside.
    pub fn may_touch_tile(&self, origin: UVec2) -> bool {
        let best =
            |edge: &Edge| edge.at_origin + edge.step.max(IVec2::ZERO).element_sum() * TILE as i32;
        self.edges(origin, IVec2::splat(-SUBPIXELS / 2)).iter().all(|edge| best(edge) >= 0)
    }
}

impl Edge {
    #[inline(always)]
    fn new(start: IVec2, end: IVec2, point: IVec2) -> Self {
        let step = (end - start).perp();
        let is_top_left = (step.x > 0) | (step.x == 0) & (step.y > 0);
        let exact = I64Vec2::from(step).dot((point - start).into()) - i64::from(!is_top_left);
        // Steps between samples are whole pixels, so the low bits never change the sign.
        Self { step, at_origin: (exact >> SUBPIXEL_BITS).clamp(-(1 << 30), 1 << 30) as i32 }
    }
}
