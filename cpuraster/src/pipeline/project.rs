//! The divide, the viewport and snapping.

use texmath::glam::{DVec2, DVec4, IVec2, UVec2, Vec2, Vec4};
use texmath::lanes::{IntLanes, Kernel, Lanes, Vector2, Vector4, WIDTH};

use super::triangle::GUARD_BAND;
use crate::Draw;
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

/// From the view volume to pixels.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    origin: Vec2,
    /// The viewport's.
    pub size: Vec2,
    /// Whether there are a near and a far plane.
    clips_depth: bool,
}

impl Projection {
    /// To the whole of a frame.
    pub fn whole(size: UVec2) -> Self {
        Self { origin: Vec2::ZERO, size: size.as_vec2(), clips_depth: true }
    }

    pub(super) fn of(draw: &Draw, size: UVec2) -> Self {
        let whole = Self { clips_depth: !draw.pipeline.unclipped_depth, ..Self::whole(size) };
        draw.viewport.map_or(whole, |it| Self { origin: it.origin, size: it.size, ..whole })
    }

    /// The guard band in normalised device coordinates. As a power of two, it scales positions exactly.
    /// It is narrower where a place would otherwise not fit in a [`Corner`].
    pub(super) fn guard_extent(&self) -> Vec2 {
        let (band, centre) = (Vec2::splat(GUARD_BAND as f32), self.origin + self.size * 0.5);
        let reach = band.min(2.0 * band - centre.abs());
        let most = (2.0 * reach / self.size.max(Vec2::ONE)).as_uvec2().max(UVec2::ONE);
        most.map(|most| 1 << most.ilog2()).as_vec2()
    }

    /// A `clip` position as it is to be clipped. If depth is not, that is put between the planes.
    pub(super) fn for_clipping(&self, clip: Vec4) -> Vec4 {
        if self.clips_depth { clip } else { clip.with_z(clip.w * 0.5) }
    }

    /// The nearest sub-pixel.
    #[inline(always)]
    pub(super) fn snap<F: Lanes>(&self, clip: Vector4<F>) -> [F::Int; 2] {
        let half = self.size * (SUBPIXELS / 2) as f32;
        let device = Vector2::new(clip.x / clip.w, -clip.y / clip.w);
        let centre = self.origin * SUBPIXELS as f32 + half;
        let subpixel = device * Vector2::splat(half) + Vector2::splat(centre);
        [subpixel.x.round_even().to_int(), subpixel.y.round_even().to_int()]
    }

    /// A `clip` position with x and y in pixels times w.
    pub fn homogeneous(&self, clip: Vec4) -> DVec4 {
        let clip = clip.as_dvec4();
        let pixel = DVec2::new(clip.w + clip.x, clip.w - clip.y) * self.size.as_dvec2() * 0.5
            + self.origin.as_dvec2() * clip.w;
        DVec4::new(pixel.x, pixel.y, clip.z, clip.w)
    }
}

/// Projects vectors of clip positions.
pub struct Project<'a> {
    pub projection: Projection,
    pub positions: &'a [Positions],
    pub corners: &'a mut [Corner],
}

impl Kernel for Project<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let (projection, guard) = (self.projection, self.projection.guard_extent());
        for ([x, y, z, w], corners) in
            self.positions.iter().zip(self.corners.chunks_exact_mut(WIDTH))
        {
            let (x, y, z, w, zero) =
                (F::load(x), F::load(y), F::load(z), F::load(w), F::splat(0.0));
            let (depth, z) = (z, if projection.clips_depth { z } else { w * 0.5 });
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
            let [x, y] = projection.snap(Vector4::new(x, y, z, w));
            let row = [F::with_bits(x << 8 | flags), F::with_bits(y << 8), depth, w];
            F::store_rows(row, bytemuck::cast_slice_mut(corners));
        }
    }
}

/// One slot's clip position.
#[inline(always)]
pub fn position(positions: &[Positions], slot: usize) -> Vec4 {
    let ([x, y, z, w], lane) = (&positions[slot / WIDTH], slot % WIDTH);
    Vec4::new(x[lane], y[lane], z[lane], w[lane])
}
