//! The divide, the viewport and snapping.

use texmath::glam::{DVec4, IVec2, UVec2, Vec2, Vec4};
use texmath::lanes::{IntLanes, Kernel, Lanes, Vector2, Vector4, WIDTH};

use super::triangle::GUARD_BAND;
use crate::frame::block::SUBPIXELS;

/// The clip positions of a vector of slots: all x, then y, z and w.
pub type Positions = [[f32; WIDTH]; 4];

/// Bits of [`Corner::flags`]. Each of the low six is set outside one plane of the view volume.
pub const OUTSIDE: i32 = 0b11_1111;
pub const NEEDS_CLIPPING: i32 = 1 << 6;

/// A vertex after the divide. Its place means nothing if it needs clipping.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Corner {
    /// In sub-pixels, in the high 24 bits. Even a meaningless place so overflows nothing.
    x_and_flags: i32,
    y: i32,
    z: f32,
    w: f32,
}

impl Corner {
    #[inline(always)]
    pub fn flags(self) -> i32 {
        self.x_and_flags & 0xff
    }

    #[inline(always)]
    pub fn subpixel(self) -> IVec2 {
        IVec2::new(self.x_and_flags, self.y) >> 8
    }

    /// Its snapped position in pixels times w, and z and w.
    #[inline(always)]
    pub fn homogeneous(self) -> DVec4 {
        let pixel = self.subpixel().as_dvec2() * (f64::from(self.w) / f64::from(SUBPIXELS));
        DVec4::new(pixel.x, pixel.y, self.z.into(), self.w.into())
    }
}

/// Projects vectors of clip positions.
pub struct Project<'a> {
    pub size: UVec2,
    pub positions: &'a [Positions],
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
            let (x, y, z, w, zero) =
                (F::load(x), F::load(y), F::load(z), F::load(w), F::splat(0.0));
            // False for NaN.
            let is_safe = x.abs().at_most(w * guard.x)
                & y.abs().at_most(w * guard.y)
                & z.at_least(zero)
                & z.at_most(w)
                & w.at_least(F::splat(f32::MIN_POSITIVE))
                & (w * guard.max_element()).at_most(F::splat(f32::MAX));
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
            let row = [F::with_bits(x << 8 | flags), F::with_bits(y << 8), z, w];
            F::store_rows(row, bytemuck::cast_slice_mut(corners));
        }
    }
}

/// The guard band in normalised device coordinates. As a power of two, it scales positions exactly.
pub fn guard_extent(size: UVec2) -> Vec2 {
    (2 * GUARD_BAND / size).map(|most| 1 << most.ilog2()).as_vec2()
}

/// The nearest sub-pixel.
#[inline(always)]
pub fn snap<F: Lanes>(clip: Vector4<F>, size: UVec2) -> [F::Int; 2] {
    let half = size.as_vec2() * (SUBPIXELS / 2) as f32;
    let device = Vector2::new(clip.x / clip.w, -clip.y / clip.w);
    let subpixel = device * Vector2::splat(half) + Vector2::splat(half);
    [subpixel.x.round_even().to_int(), subpixel.y.round_even().to_int()]
}

/// One slot's clip position.
#[inline(always)]
pub fn position(positions: &[Positions], slot: usize) -> Vec4 {
    let ([x, y, z, w], lane) = (&positions[slot / WIDTH], slot % WIDTH);
    Vec4::new(x[lane], y[lane], z[lane], w[lane])
}
