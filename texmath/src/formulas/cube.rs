//! The map between directions and the faces of a cube (Vulkan, "Cube Map Face Selection").
//!
//! A place on the cube is (u, v, face), with the faces numbered 0 to 5: +x, −x, +y, −y, +z, −z.

use glam::Vec2;

use crate::lanes::{Lanes, Vector2, Vector3};

/// The (u, v, face) that `direction` points at. It may have any length, and on an edge z beats y
/// and y beats x. The zero vector gives the centre of +z.
#[inline(always)]
pub fn direction_to_cube<F: Lanes>(direction: Vector3<F>) -> Vector3<F> {
    let face = cube_face(direction);
    let local = to_face_frame(face, direction);
    let ratio = Vector2::new(local.x / local.z, local.y / local.z);
    let centered = Vector2::select(local.z.is_above_zero(), ratio, Vector2::zero());
    (centered * F::splat(0.5) + Vector2::splat(Vec2::splat(0.5))).extend(face)
}

/// The point at (u, v, face) on the cube from −1 to 1. It is not normalized.
#[inline(always)]
pub fn cube_to_direction<F: Lanes>(place: Vector3<F>) -> Vector3<F> {
    let (s, t, face) = (place.x * 2.0 - 1.0, place.y * 2.0 - 1.0, place.z);
    let side = face_sign(face);
    let on_x = Vector3::new(side, -t, -s * side);
    let on_y = Vector3::new(s, side, t * side);
    let on_z = Vector3::new(s * side, -t, side);
    by_axis(face, on_x, on_y, on_z)
}

/// How uv changes on the face of `direction`, where that changes by `step` to the next pixel.
/// Unlike a difference of uvs, it does not jump at an edge. The zero direction gives zero.
#[inline(always)]
pub fn cube_gradient<F: Lanes>(direction: Vector3<F>, step: Vector3<F>) -> Vector2<F> {
    let face = cube_face(direction);
    let (local, change) = (to_face_frame(face, direction), to_face_frame(face, step));
    let inverse_major = local.z.recip().or_zero(local.z.is_above_zero());
    let across = Vector2::new(change.x, change.y);
    let outward = Vector2::new(local.x, local.y) * (change.z * inverse_major);
    (across - outward) * (inverse_major * 0.5)
}

/// The face that `direction` points at, from 0 to 5.
#[inline(always)]
pub fn cube_face<F: Lanes>(direction: Vector3<F>) -> F {
    let size = direction.abs();
    let (is_z, is_y) = (size.z.at_least(size.x.max(size.y)), size.y.at_least(size.x));
    let major = F::select(is_z, direction.z, F::select(is_y, direction.y, direction.x));
    let positive_face = F::select(is_z, F::splat(4.0), F::splat(2.0).or_zero(is_y));
    positive_face + F::splat(1.0).or_zero(major.less_than(F::splat(0.0)))
}

/// `v` along the face's u, its v and its outward normal.
#[inline(always)]
pub fn to_face_frame<F: Lanes>(face: F, v: Vector3<F>) -> Vector3<F> {
    let side = face_sign(face);
    let on_x = Vector3::new(-v.z * side, -v.y, v.x * side);
    let on_y = Vector3::new(v.x, v.z * side, v.y * side);
    let on_z = Vector3::new(v.x * side, -v.y, v.z * side);
    by_axis(face, on_x, on_y, on_z)
}

/// 1 for the even faces, and −1 for the odd ones.
#[inline(always)]
pub fn face_sign<F: Lanes>(face: F) -> F {
    (face * 0.5).floor() * 4.0 - face * 2.0 + 1.0
}

#[inline(always)]
fn by_axis<F: Lanes>(face: F, x: Vector3<F>, y: Vector3<F>, z: Vector3<F>) -> Vector3<F> {
    let y_or_z = Vector3::select(face.less_than(F::splat(4.0)), y, z);
    Vector3::select(face.less_than(F::splat(2.0)), x, y_or_z)
}
