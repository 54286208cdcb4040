//! The equirectangular map between directions and uv.
//!
//! Θ = atan2(z, x) and Φ is the angle from +y. Then u = 0.5 − Θ/2π and v = Φ/π, so that east is to
//! the right when seen from outside. Longitude 0 is +x, and the seam is at −x.

use core::f32::consts::{FRAC_1_PI, PI, TAU};

use crate::lanes::{Builtins, Lanes, Vector2, Vector3};

/// The uv of `direction`, which may have any length. u is 0.5 at the poles.
#[inline(always)]
pub fn direction_to_uv<F: Lanes>(math: &mut impl Builtins<F>, direction: Vector3<F>) -> Vector2<F> {
    let theta = math.atan2(direction.z, direction.x);
    // acos(y) would lose half of the digits near the poles.
    let phi = math.atan2(Vector2::new(direction.x, direction.z).length(), direction.y);
    Vector2::new(F::splat(0.5) - theta * (0.5 * FRAC_1_PI), phi * FRAC_1_PI)
}

/// The unit direction at `uv`.
#[inline(always)]
pub fn uv_to_direction<F: Lanes>(math: &mut impl Builtins<F>, uv: Vector2<F>) -> Vector3<F> {
    let (sin_theta, cos_theta) = math.sin_cos((F::splat(0.5) - uv.x) * TAU);
    let (sin_phi, cos_phi) = math.sin_cos(uv.y * PI);
    Vector3::new(sin_phi * cos_theta, cos_phi, sin_phi * sin_theta)
}

/// The uv gradient to sample a panorama with, where `direction` changes by `step` to the next pixel.
///
/// It comes from the direction, which has no seam. Its u is measured along the ground, as at the
/// equator: the true du grows without bound toward a pole, and would blur a wedge there.
#[inline(always)]
pub fn uv_gradient<F: Lanes>(direction: Vector3<F>, step: Vector3<F>) -> Vector2<F> {
    let flat = Vector2::new(direction.x, direction.z);
    let radius = flat.length();
    // The meridian's heading, (cos Θ, sin Θ), with Θ = 0 at the poles.
    let pole = Vector2::splat(glam::Vec2::X);
    let heading = Vector2::select(radius.is_above_zero(), flat * radius.recip(), pole);
    let inverse_length = direction.dot(direction).max(F::splat(f32::MIN_POSITIVE)).sqrt().recip();

    let east = step.x * heading.y - step.z * heading.x;
    let outward = step.x * heading.x + step.z * heading.y;
    let south = (outward * direction.y - step.y * radius) * inverse_length;
    Vector2::new(east * (0.5 * FRAC_1_PI), south * FRAC_1_PI) * inverse_length
}
