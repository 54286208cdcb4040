//! Tangent frames, normal maps and displacement.
//!
//! The tangent runs along +u, and the bitangent up the image (along −v), where green points.

use core::f32::consts::TAU;

use crate::lanes::{Builtins, Lanes, Vector2, Vector3, Vector4};

/// The axes of tangent space, in some outer space.
#[derive(Clone, Copy, Debug)]
pub struct Frame<F> {
    /// Tangent space's x.
    pub tangent: Vector3<F>,
    /// Tangent space's y.
    pub bitangent: Vector3<F>,
    /// Tangent space's z.
    pub normal: Vector3<F>,
}

/// The unit tangent of a sphere, pointing east. It depends on `u` alone, so it exists at the poles.
#[inline(always)]
pub fn sphere_tangent<F: Lanes>(math: &mut impl Builtins<F>, u: F) -> Vector3<F> {
    let (sin_theta, cos_theta) = math.sin_cos((F::splat(0.5) - u) * TAU);
    Vector3::new(sin_theta, F::splat(0.0), -cos_theta)
}

/// The orthonormal frame of a unit `normal` and an interpolated glTF `tangent`, whose w is −1 where
/// uv is mirrored. A tangent along the normal gives a frame that has only its normal.
#[inline(always)]
pub fn frame_from_tangent<F: Lanes>(normal: Vector3<F>, tangent: Vector4<F>) -> Frame<F> {
    let across = (tangent.xyz() - normal * normal.dot(tangent.xyz())).normalize();
    Frame { tangent: across, bitangent: normal.cross(across) * tangent.w, normal }
}

/// Takes `v` from tangent space to the frame's outer space.
#[inline(always)]
pub fn from_tangent_space<F: Lanes>(frame: Frame<F>, v: Vector3<F>) -> Vector3<F> {
    frame.tangent * v.x + frame.bitangent * v.y + frame.normal * v.z
}

/// Takes `v` into the tangent space of an orthonormal frame.
#[inline(always)]
pub fn to_tangent_space<F: Lanes>(frame: Frame<F>, v: Vector3<F>) -> Vector3<F> {
    Vector3::new(frame.tangent.dot(v), frame.bitangent.dot(v), frame.normal.dot(v))
}

/// The unit normal that a linear (never sRGB) normal map's `color` stands for.
#[inline(always)]
pub fn decode_normal<F: Lanes>(color: Vector3<F>) -> Vector3<F> {
    (color + color - Vector3::repeat(F::splat(1.0))).normalize()
}

/// The normal-map colour of a unit `normal`.
#[inline(always)]
pub fn encode_normal<F: Lanes>(normal: Vector3<F>) -> Vector3<F> {
    (normal + Vector3::repeat(F::splat(1.0))) * F::splat(0.5)
}

/// The tangent-space normal of a height field, by forward differences. `right` and `below` are the
/// heights of the next texels along +u and +v, at the distances in `spacing`.
#[inline(always)]
pub fn normal_from_heights<F: Lanes>(
    here: F,
    right: F,
    below: F,
    spacing: Vector2<F>,
) -> Vector3<F> {
    Vector3::new((here - right) / spacing.x, (below - here) / spacing.y, F::splat(1.0)).normalize()
}

/// Moves a vertex along its normal by `height` × `scale`.
#[inline(always)]
pub fn displace<F: Lanes>(
    position: Vector3<F>,
    normal: Vector3<F>,
    height: F,
    scale: F,
) -> Vector3<F> {
    position + normal * (height * scale)
}
