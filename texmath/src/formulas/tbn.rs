//! Tangent frames, normal maps and displacement.
//!
//! The tangent runs along +u, and the bitangent up the image (along −v), where green points.

use super::spherical::u_to_theta;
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
    let (sin_theta, cos_theta) = math.sin_cos(u_to_theta(u));
    Vector3::new(sin_theta, F::splat(0.0), -cos_theta)
}

/// The orthonormal frame of a unit `normal` and an interpolated glTF `tangent`, whose w is −1 where
/// uv is mirrored. A zero tangent gives a frame that has only its normal; one along the normal
/// gives that, or finite axes that rounding chose.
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

/// The unit normal that a map of two channels, such as BC5, stands for.
#[inline(always)]
pub fn decode_normal_xy<F: Lanes>(color: Vector2<F>) -> Vector3<F> {
    normal_from_xy(color + color - Vector2::repeat(F::splat(1.0)))
}

/// The unit normal that has this x and y, as a snorm map holds them, and a z of at least 0.
#[inline(always)]
pub fn normal_from_xy<F: Lanes>(xy: Vector2<F>) -> Vector3<F> {
    xy.extend(xy.dot(xy).complement().max(F::splat(0.0)).sqrt()).normalize()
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

/// The normal of y-up ground or water, by forward differences. `along_x` and `along_z` are the
/// heights one step along +x and +z, and `strength` is the height scale over that step's length.
#[inline(always)]
pub fn ground_normal<F: Lanes>(here: F, along_x: F, along_z: F, strength: F) -> Vector3<F> {
    Vector3::new((here - along_x) * strength, F::splat(1.0), (here - along_z) * strength)
        .normalize()
}

/// Converts a normal map's `color` between green-up (glTF, OpenGL) and green-down (Direct3D).
#[inline(always)]
pub fn flip_green<F: Lanes>(color: Vector3<F>) -> Vector3<F> {
    Vector3::new(color.x, color.y.complement(), color.z)
}

/// Some unit vector at right angles to `v`. Zero stays zero.
#[inline(always)]
pub fn perpendicular<F: Lanes>(v: Vector3<F>) -> Vector3<F> {
    let zero = F::splat(0.0);
    let (about_z, about_x) = (Vector3::new(-v.y, v.x, zero), Vector3::new(zero, -v.z, v.y));
    Vector3::select(v.x.abs().greater_than(v.z.abs()), about_z, about_x).normalize()
}

/// The frame of a surface with no stored tangents, from the screen derivatives of its position and
/// uv (Schüler, 2013). It is the same on both faces, and whichever way the screen's y runs.
///
/// Each axis has unit length, but sheared uv shears them. Where u or v does not change, or the
/// position does not, the frame has only its normal.
#[inline(always)]
pub fn frame_from_derivatives<F: Lanes>(
    normal: Vector3<F>,
    position_dx: Vector3<F>,
    position_dy: Vector3<F>,
    uv_dx: Vector2<F>,
    uv_dy: Vector2<F>,
) -> Frame<F> {
    let (across_y, across_x) = (position_dy.cross(normal), normal.cross(position_dx));
    // The gradients of u and v on the surface, each times the determinant.
    let along_u = across_y * uv_dx.x + across_x * uv_dy.x;
    let along_v = across_y * uv_dx.y + across_x * uv_dy.y;
    let exists = along_u.dot(along_u).min(along_v.dot(along_v)).is_normal_positive();
    let determinant = position_dx.dot(across_y);
    let facing = determinant.nonzero_sign().or_zero(exists & determinant.abs().is_above_zero());
    Frame {
        tangent: along_u.normalize() * facing,
        bitangent: along_v.normalize() * -facing,
        normal,
    }
}

/// A unit normal under the `model` matrix with these columns: by its inverse transpose, which the
/// cofactors give with no division. A matrix that flattens the model keeps the normals that it can.
#[inline(always)]
pub fn transform_normal<F: Lanes>([x, y, z]: [Vector3<F>; 3], normal: Vector3<F>) -> Vector3<F> {
    let scaled = y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z;
    scaled.normalize() * handedness([x, y, z])
}

/// A glTF tangent under the `model` matrix with these columns. A mirror flips its w.
#[inline(always)]
pub fn transform_tangent<F: Lanes>([x, y, z]: [Vector3<F>; 3], tangent: Vector4<F>) -> Vector4<F> {
    let scaled = x * tangent.x + y * tangent.y + z * tangent.z;
    scaled.normalize().extend(tangent.w * handedness([x, y, z]))
}

/// −1 if the matrix with these columns mirrors, and otherwise 1.
#[inline(always)]
pub fn handedness<F: Lanes>([x, y, z]: [Vector3<F>; 3]) -> F {
    x.dot(y.cross(z)).nonzero_sign()
}
