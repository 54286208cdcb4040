//! Quaternions, as vectors (x, y, z, w) whose real part is w.

use crate::lanes::{Builtins, Lanes, Vector3, Vector4};

/// The rotation by `angle` about the unit `axis`, counter-clockwise as seen from its tip.
#[inline(always)]
pub fn quat_from_axis_angle<F: Lanes>(
    math: &mut impl Builtins<F>,
    axis: Vector3<F>,
    angle: F,
) -> Vector4<F> {
    let (sin, cos) = math.sin_cos(angle * 0.5);
    (axis * sin).extend(cos)
}

/// Hamilton's product: the rotation `b`, and then `a`.
#[inline(always)]
pub fn quat_mul<F: Lanes>(a: Vector4<F>, b: Vector4<F>) -> Vector4<F> {
    let xyz = b.xyz() * a.w + a.xyz() * b.w + a.xyz().cross(b.xyz());
    xyz.extend(a.w * b.w - a.xyz().dot(b.xyz()))
}

/// Rotates `v` by `q`, which has unit length.
#[inline(always)]
pub fn quat_rotate<F: Lanes>(q: Vector4<F>, v: Vector3<F>) -> Vector3<F> {
    let c = q.xyz().cross(v);
    v + (c + c) * q.w + q.xyz().cross(c + c)
}
