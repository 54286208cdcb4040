//! The equirectangular map between directions and uv, and its like on a cylinder.
//!
//! Θ = atan2(z, x) and Φ is the angle from +y. Then u = 0.5 − Θ/2π and v = Φ/π, so that east is to
//! the right when seen from outside. Longitude 0 is +x, and the seam is at −x.

use core::f32::consts::{FRAC_1_PI, PI, TAU};

use crate::lanes::{Builtins, Lanes, Vector2, Vector3};

/// The u at the angle Θ.
#[inline(always)]
pub fn theta_to_u<F: Lanes>(theta: F) -> F {
    F::splat(0.5) - theta * (0.5 * FRAC_1_PI)
}

/// The angle Θ at `u`.
#[inline(always)]
pub fn u_to_theta<F: Lanes>(u: F) -> F {
    (F::splat(0.5) - u) * TAU
}

/// (Θ, Φ) of `direction`, whose length is from 1e-18 to 1e18. Θ is 0 at the poles.
#[inline(always)]
pub fn direction_to_angles<F: Lanes>(
    math: &mut impl Builtins<F>,
    direction: Vector3<F>,
) -> Vector2<F> {
    let theta = math.atan2(direction.z, direction.x);
    // acos(y) would lose half of the digits near the poles.
    Vector2::new(theta, math.atan2(Vector2::new(direction.x, direction.z).length(), direction.y))
}

/// The unit direction at (Θ, Φ).
#[inline(always)]
pub fn angles_to_direction<F: Lanes>(
    math: &mut impl Builtins<F>,
    angles: Vector2<F>,
) -> Vector3<F> {
    let (sin_theta, cos_theta) = math.sin_cos(angles.x);
    let (sin_phi, cos_phi) = math.sin_cos(angles.y);
    Vector3::new(sin_phi * cos_theta, cos_phi, sin_phi * sin_theta)
}

/// The uv at (Θ, Φ).
#[inline(always)]
pub fn angles_to_uv<F: Lanes>(angles: Vector2<F>) -> Vector2<F> {
    Vector2::new(theta_to_u(angles.x), angles.y * FRAC_1_PI)
}

/// (Θ, Φ) at `uv`.
#[inline(always)]
pub fn uv_to_angles<F: Lanes>(uv: Vector2<F>) -> Vector2<F> {
    Vector2::new(u_to_theta(uv.x), uv.y * PI)
}

/// The uv of `direction`, which need not have unit length. u is 0.5 at the poles.
#[inline(always)]
pub fn direction_to_uv<F: Lanes>(math: &mut impl Builtins<F>, direction: Vector3<F>) -> Vector2<F> {
    angles_to_uv(direction_to_angles(math, direction))
}

/// The unit direction at `uv`.
#[inline(always)]
pub fn uv_to_direction<F: Lanes>(math: &mut impl Builtins<F>, uv: Vector2<F>) -> Vector3<F> {
    angles_to_direction(math, uv_to_angles(uv))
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
    // Below this, the radius comes from a square that has underflowed.
    let off_pole = radius.greater_than(F::splat(1e-18));
    let heading = Vector2::select(off_pole, flat * radius.recip(), pole);
    let inverse_length = direction.dot(direction).max(F::splat(f32::MIN_POSITIVE)).sqrt().recip();

    let east = step.x * heading.y - step.z * heading.x;
    let outward = step.x * heading.x + step.z * heading.y;
    let south = (outward * direction.y - step.y * radius) * inverse_length;
    Vector2::new(east * (0.5 * FRAC_1_PI), south * FRAC_1_PI) * inverse_length
}

/// A screen derivative of any uv that repeats with period 1, less the jump where it wraps.
///
/// Use it where the shader computes uv, as for a cylinder or with `fract`, and sample with explicit
/// gradients. A true step of more than half of the texture cannot be told from a wrap.
#[inline(always)]
pub fn wrapped_gradient<F: Lanes>(step: Vector2<F>) -> Vector2<F> {
    step - Vector2::new(step.x.round_even(), step.y.round_even())
}

/// The uv of `position` on a cylinder about the y axis, centred on the origin. u is as on the
/// sphere, and v runs from 0 at the top to 1 at the bottom. `height` is not zero.
#[inline(always)]
pub fn cylinder_to_uv<F: Lanes>(
    math: &mut impl Builtins<F>,
    position: Vector3<F>,
    height: F,
) -> Vector2<F> {
    let theta = math.atan2(position.z, position.x);
    Vector2::new(theta_to_u(theta), F::splat(0.5) - position.y / height)
}

/// The point at `uv` on that cylinder.
#[inline(always)]
pub fn uv_to_cylinder<F: Lanes>(
    math: &mut impl Builtins<F>,
    uv: Vector2<F>,
    radius: F,
    height: F,
) -> Vector3<F> {
    let (sin_theta, cos_theta) = math.sin_cos(u_to_theta(uv.x));
    Vector3::new(radius * cos_theta, (F::splat(0.5) - uv.y) * height, radius * sin_theta)
}
