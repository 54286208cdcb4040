//! From clip space to pixels, and the weights of a triangle's corners at a pixel.

use glam::Vec3;

use crate::lanes::{Lanes, Vector2, Vector3, Vector4};

/// The weights of the corners `a`, `b` and `c` that give `point`. They sum to 1, and none is negative
/// inside the triangle. A triangle with no area, or no finite one, gives (1, 0, 0).
#[inline(always)]
pub fn barycentrics<F: Lanes>(
    a: Vector2<F>,
    b: Vector2<F>,
    c: Vector2<F>,
    point: Vector2<F>,
) -> Vector3<F> {
    let (to_b, to_c, to_point) = (b - a, c - a, point - a);
    let area = to_b.x * to_c.y - to_b.y * to_c.x;
    let weight_b = (to_point.x * to_c.y - to_point.y * to_c.x) / area;
    let weight_c = (to_b.x * to_point.y - to_b.y * to_point.x) / area;
    let weights = Vector3::new((weight_b + weight_c).complement(), weight_b, weight_c);
    Vector3::select(area.abs().is_normal_positive(), weights, Vector3::splat(Vec3::X))
}

/// Turns `weights` on the screen into weights on the surface, given each corner's clip `w`.
/// Where there is no such point, as on the horizon or with a `w` of 0, it returns `weights`.
#[inline(always)]
pub fn perspective_weights<F: Lanes>(weights: Vector3<F>, w: Vector3<F>) -> Vector3<F> {
    let scaled = Vector3::new(weights.x / w.x, weights.y / w.y, weights.z / w.z);
    let sum = scaled.x + scaled.y + scaled.z;
    Vector3::select(sum.abs().is_normal_positive(), scaled * sum.recip(), weights)
}

/// The clip position of `point` under the matrix with these columns.
#[inline(always)]
pub fn project<F: Lanes>([x, y, z, w]: [Vector4<F>; 4], point: Vector3<F>) -> Vector4<F> {
    x * point.x + y * point.y + z * point.z + w
}

/// Normalized device coordinates, and in w the reciprocal of `clip`'s, which is not zero.
#[inline(always)]
pub fn perspective_divide<F: Lanes>(clip: Vector4<F>) -> Vector4<F> {
    Vector4::new(clip.x / clip.w, clip.y / clip.w, clip.z / clip.w, clip.w.recip())
}

/// The framebuffer position and depth of `ndc`. The viewport's top left corner is at `origin`'s x and
/// y, and its least depth is `origin`'s z. `extent` is its width, height and range of depths.
#[inline(always)]
pub fn to_framebuffer<F: Lanes>(
    ndc: Vector3<F>,
    origin: Vector3<F>,
    extent: Vector3<F>,
) -> Vector3<F> {
    origin + Vector3::new((ndc.x + 1.0) * 0.5, ndc.y.complement() * 0.5, ndc.z) * extent
}
