//! The octahedral map between directions and a square (Cigolle et al., 2014).
//!
//! +z is at the centre, and −z at the four corners. u grows with x, and v with y.

use crate::lanes::{Lanes, Vector2, Vector3};

/// The uv of `direction`, which may have any length. The zero vector gives the centre.
#[inline(always)]
pub fn direction_to_octahedral<F: Lanes>(direction: Vector3<F>) -> Vector2<F> {
    let size = direction.abs();
    let scale = (size.x + size.y + size.z).max(F::splat(f32::MIN_POSITIVE)).recip();
    let front = Vector2::new(direction.x, direction.y) * scale;
    let flat = Vector2::select(direction.z.less_than(F::splat(0.0)), fold_octahedron(front), front);
    flat * F::splat(0.5) + Vector2::repeat(F::splat(0.5))
}

/// The unit direction at `uv`.
#[inline(always)]
pub fn octahedral_to_direction<F: Lanes>(uv: Vector2<F>) -> Vector3<F> {
    let flat = uv + uv - Vector2::repeat(F::splat(1.0));
    let z = (flat.x.abs() + flat.y.abs()).complement();
    Vector2::select(z.less_than(F::splat(0.0)), fold_octahedron(flat), flat).extend(z).normalize()
}

/// A point of the square from −1 to 1, mirrored in the nearest side of the diamond that is z = 0.
#[inline(always)]
pub fn fold_octahedron<F: Lanes>(flat: Vector2<F>) -> Vector2<F> {
    let across = Vector2::new(flat.y.abs().complement(), flat.x.abs().complement());
    across * Vector2::new(flat.x.nonzero_sign(), flat.y.nonzero_sign())
}
