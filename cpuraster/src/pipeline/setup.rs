//! From clip positions to fixed-point triangles, by Direct3D's rules: 8 sub-pixel bits, rounding to
//! nearest, and the top-left fill rule.

use texmath::glam::{DVec4, I64Vec2, IVec2, UVec2, Vec2, Vec3, Vec4};
use texmath::lanes::{IntLanes, Kernel, Lanes, Vector2, Vector4, WIDTH};

use super::Barycentrics;
use super::block::TILE;
use super::clip::Polygon;
use crate::Cull;

const SUBPIXEL_BITS: u32 = 8;
const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;
/// How far from the frame's centre, in pixels, a corner may lie unclipped. An edge then spans under
/// 2²³ sub-pixels, and its function changes by under 2³⁰ across a tile.
const GUARD_BAND: f32 = 16_000.0;

/// Bits of [`Corner::flags`]. Each of the low six is set outside one plane of the view volume.
const OUTSIDE: i32 = 0b11_1111;
const NEEDS_CLIPPING: i32 = 1 << 6;

/// A vertex after the divide. It means nothing if it needs clipping.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Corner {
    subpixel: IVec2,
    flags: i32,
    unused: i32,
}

/// Projects vectors of clip positions.
pub struct Project<'a> {
    pub size: UVec2,
    pub positions: &'a [[[f32; WIDTH]; 4]],
    pub corners: &'a mut [Corner],
}

impl Kernel for Project<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let guard = guard_extent(self.size);
        for ([x, y, z, w], corners) in
            self.positions.iter().zip(self.corners.chunks_exact_mut(WIDTH))
        {
            let (x, y, z, w) = (F::load(x), F::load(y), F::load(z), F::load(w));
            let zero = F::splat(0.0);
            // False for NaN.
            let is_safe = x.abs().at_most(w * guard.x)
                & y.abs().at_most(w * guard.y)
                & z.at_least(zero)
                & z.at_most(w)
                & w.at_least(F::splat(f32::MIN_POSITIVE))
                & w.at_most(F::splat(f32::MAX));
            let mut flags =
                F::Int::select(is_safe, F::Int::splat(0), F::Int::splat(NEEDS_CLIPPING));
            for (plane, distance) in [w + x, w - x, w + y, w - y, z, w - z].into_iter().enumerate()
            {
                flags = F::Int::select(
                    distance.less_than(zero),
                    flags | F::Int::splat(1 << plane),
                    flags,
                );
            }
            let [x, y] = snap(Vector4::new(x, y, z, w), self.size);
            let row = [F::with_bits(x), F::with_bits(y), F::with_bits(flags), zero];
            F::store_rows(row, bytemuck::cast_slice_mut(corners));
        }
    }
}

/// The guard band in normalised device coordinates.
fn guard_extent(size: UVec2) -> Vec2 {
    2.0 * GUARD_BAND / size.as_vec2()
}

#[inline(always)]
fn snap<F: Lanes>(clip: Vector4<F>, size: UVec2) -> [F::Int; 2] {
    let half = size.as_vec2() * (SUBPIXELS / 2) as f32;
    let device = Vector2::new(clip.x / clip.w, -clip.y / clip.w);
    let subpixel = device * Vector2::splat(half) + Vector2::splat(half);
    [subpixel.x.round_even().to_int(), subpixel.y.round_even().to_int()]
}

/// A triangle, or one piece of a clipped one, ready to rasterize.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// In sub-pixels, clockwise as seen.
    corners: [IVec2; 3],
    /// The first and last pixel whose centres it may cover.
    bounds: [[u16; 2]; 2],
    /// Depth's change in x and in y, and its value at the first pixel.
    pub depth: Vec3,
    /// The same for every piece of a clipped triangle.
    pub id: i32,
}

/// An edge's function of the pixel, relative to a tile. It is at least 0 inside the triangle.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub step: IVec2,
    pub at_origin: i32,
}

impl Triangle {
    /// `None` if it is culled, has no area or lies between pixel centres. Depth is left to the caller.
    #[inline(always)]
    fn new([a, b, c]: [IVec2; 3], cull: Cull, size: UVec2, id: i32) -> Option<Self> {
        let area = (b - a).as_i64vec2().perp_dot((c - a).as_i64vec2());
        if area == 0 || cull.drops(area < 0) {
            return None;
        }
        let first = ((a.min(b).min(c) + (SUBPIXELS / 2 - 1)) >> SUBPIXEL_BITS).max(IVec2::ZERO);
        let last = ((a.max(b).max(c) - SUBPIXELS / 2) >> SUBPIXEL_BITS).min(size.as_ivec2() - 1);
        first.cmple(last).all().then_some(Self {
            corners: if area > 0 { [a, b, c] } else { [a, c, b] },
            bounds: [[first.x as u16, first.y as u16], [last.x as u16, last.y as u16]],
            depth: Vec3::ZERO,
            id,
        })
    }

    #[inline(always)]
    pub fn first_pixel(&self) -> UVec2 {
        UVec2::new(self.bounds[0][0].into(), self.bounds[0][1].into())
    }

    #[inline(always)]
    pub fn last_pixel(&self) -> UVec2 {
        UVec2::new(self.bounds[1][0].into(), self.bounds[1][1].into())
    }

    /// The edge functions for the tile whose first pixel is `origin`.
    #[inline(always)]
    pub fn edges(&self, origin: UVec2) -> [Edge; 3] {
        let centre = origin.as_ivec2() * SUBPIXELS + SUBPIXELS / 2;
        let [a, b, c] = self.corners;
        [Edge::new(a, b, centre), Edge::new(b, c, centre), Edge::new(c, a, centre)]
    }

    /// False only if some edge leaves the whole tile at `origin` outside.
    pub fn may_touch_tile(&self, origin: UVec2) -> bool {
        let best = |edge: &Edge| {
            edge.at_origin + edge.step.max(IVec2::ZERO).element_sum() * (TILE as i32 - 1)
        };
        self.edges(origin).iter().all(|edge| best(edge) >= 0)
    }

    /// Sets depth from the whole triangle, and returns that triangle's functions about this one.
    #[inline(always)]
    fn interpolate(&mut self, whole: &[DVec4; 3]) -> Barycentrics {
        let barycentrics = Barycentrics::new(whole, self.first_pixel());
        self.depth = barycentrics.over_w([whole[0].z, whole[1].z, whole[2].z]).as_vec3();
        barycentrics
    }
}

impl Edge {
    #[inline(always)]
    fn new(start: IVec2, end: IVec2, centre: IVec2) -> Self {
        let step = (end - start).perp();
        let is_top_left = (step.x > 0) | (step.x == 0) & (step.y > 0);
        let exact = I64Vec2::from(step).dot((centre - start).into()) - i64::from(!is_top_left);
        // Steps between centres are whole pixels, so the low bits never change the sign.
        Self { step, at_origin: (exact >> SUBPIXEL_BITS).clamp(-(1 << 30), 1 << 30) as i32 }
    }
}

/// Sets up the triangles of one chunk.
pub struct Setup<'a> {
    pub size: UVec2,
    pub cull: Cull,
    pub positions: &'a [[[f32; WIDTH]; 4]],
    pub corners: &'a [Corner],
    pub triangles: &'a mut Vec<Triangle>,
}

impl Setup<'_> {
    /// Adds the visible pieces of the triangle in `slots`. If there are any, returns its functions
    /// and their origin.
    #[inline(always)]
    pub fn add(&mut self, slots: [usize; 3], id: i32) -> Option<(Barycentrics, UVec2)> {
        let [a, b, c] = [self.corners[slots[0]], self.corners[slots[1]], self.corners[slots[2]]];
        if a.flags & b.flags & c.flags & OUTSIDE != 0 {
            return None;
        }
        if (a.flags | b.flags | c.flags) & NEEDS_CLIPPING != 0 {
            return self.add_clipped(slots, id);
        }
        let mut triangle =
            Triangle::new([a.subpixel, b.subpixel, c.subpixel], self.cull, self.size, id)?;
        let snapped = |corner: Corner, slot| {
            let clip = position(self.positions, slot).as_dvec4();
            let pixel = corner.subpixel.as_dvec2() * (clip.w / f64::from(SUBPIXELS));
            DVec4::new(pixel.x, pixel.y, clip.z, clip.w)
        };
        let barycentrics = triangle.interpolate(&[
            snapped(a, slots[0]),
            snapped(b, slots[1]),
            snapped(c, slots[2]),
        ]);
        self.triangles.push(triangle);
        Some((barycentrics, triangle.first_pixel()))
    }

    #[cold]
    fn add_clipped(&mut self, slots: [usize; 3], id: i32) -> Option<(Barycentrics, UVec2)> {
        let clip = slots.map(|slot| position(self.positions, slot).as_dvec4());
        let whole = clip.map(|corner| Barycentrics::to_viewport(corner, self.size));
        let determinant = Barycentrics::new(&whole, UVec2::ZERO).determinant;
        if !determinant.is_normal() || self.cull.drops(determinant < 0.0) {
            return None;
        }
        // A sliver of the fan that snapping turns over would cover its neighbours' pixels again.
        let cull = if determinant < 0.0 { Cull::Back } else { Cull::Front };
        let polygon = Polygon::clipped(clip, guard_extent(self.size).as_dvec2());
        let reach = IVec2::splat((GUARD_BAND as i32 + 1) * SUBPIXELS);
        let centre = self.size.as_ivec2() * (SUBPIXELS / 2);
        let corner = |index: usize| {
            let [x, y] = snap::<f32>(polygon.corners()[index].as_vec4().into(), self.size);
            IVec2::new(x.0, y.0).clamp(centre - reach, centre + reach)
        };

        let mut found = None;
        for last in 2..polygon.corners().len() {
            if let Some(mut piece) =
                Triangle::new([0, last - 1, last].map(corner), cull, self.size, id)
            {
                found = Some((piece.interpolate(&whole), piece.first_pixel()));
                self.triangles.push(piece);
            }
        }
        found
    }
}

/// One slot's clip position.
#[inline(always)]
pub fn position(positions: &[[[f32; WIDTH]; 4]], slot: usize) -> Vec4 {
    let ([x, y, z, w], lane) = (&positions[slot / WIDTH], slot % WIDTH);
    Vec4::new(x[lane], y[lane], z[lane], w[lane])
}
