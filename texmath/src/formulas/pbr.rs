//! The metallic-roughness material of glTF 2.0, after appendix B of its specification.
//!
//! Directions have unit length and point away from the surface. `base` is the base colour, and
//! `metallic` and `roughness` are from 0 to 1.

use core::f32::consts::{FRAC_1_PI, PI};

use super::lighting::reflect;
use crate::lanes::{Lanes, Vector3};

/// What an index of refraction of 1.5 reflects, head on.
const DIELECTRIC_F0: f32 = 0.04;

/// The GGX density of microfacets that face along `half`, for `alpha` = roughness² above 0.
#[inline(always)]
pub fn ggx_distribution<F: Lanes>(normal: Vector3<F>, half: Vector3<F>, alpha: F) -> F {
    // 1 − cos² would cancel in a sharp highlight. The cross product gives sin² directly.
    let (cosine, across) = (normal.dot(half), normal.cross(half));
    let spread = across.dot(across) + cosine * cosine * (alpha * alpha);
    let ratio = alpha / spread.max(F::splat(1e-12));
    (ratio * ratio * FRAC_1_PI).or_zero(cosine.is_above_zero())
}

/// One direction's factor of Smith's separable visibility, G / (4 |N·L| |N·V|).
#[inline(always)]
pub fn smith_visibility<F: Lanes>(cosine: F, alpha: F) -> F {
    let squared = alpha * alpha;
    (cosine.abs() + (squared + squared.complement() * (cosine * cosine)).sqrt()).recip()
}

/// The (1 − |cos|)⁵ of Schlick's Fresnel term.
#[inline(always)]
pub fn schlick_weight<F: Lanes>(cosine: F) -> F {
    let grazing = cosine.abs().complement();
    let squared = grazing * grazing;
    squared * squared * grazing
}

/// The BRDF times π max(N·L, 0), so that matte white shows a light's own colour head on.
///
/// Roughness counts as at least 0.045: a mirror would show a point of light in no pixel.
#[inline(always)]
pub fn pbr_direct<F: Lanes>(
    normal: Vector3<F>,
    to_light: Vector3<F>,
    to_eye: Vector3<F>,
    base: Vector3<F>,
    metallic: F,
    roughness: F,
) -> Vector3<F> {
    let floored = roughness.max(F::splat(0.045));
    let (alpha, half) = (floored * floored, (to_light + to_eye).normalize());
    let facing = normal.dot(to_light).max(F::splat(0.0));
    let visibility = smith_visibility(facing, alpha) * smith_visibility(normal.dot(to_eye), alpha);
    let specular = Vector3::repeat(ggx_distribution(normal, half, alpha) * visibility * PI);
    let weight = schlick_weight(to_eye.dot(half));
    let dielectric = base.mix(specular, weight * (1.0 - DIELECTRIC_F0) + DIELECTRIC_F0);
    let metal = specular * base.mix(Vector3::repeat(F::splat(1.0)), weight);
    dielectric.mix(metal, metallic) * facing
}

/// What is reflected of surroundings that fade from `ground` below to `sky` above, with y up.
///
/// The specification leaves this open. Here the horizon blurs with roughness, and the Fresnel term
/// rises only to 1 − roughness. White in even light shows that light, whatever the other two are.
#[inline(always)]
pub fn pbr_ambient<F: Lanes>(
    normal: Vector3<F>,
    to_eye: Vector3<F>,
    base: Vector3<F>,
    metallic: F,
    roughness: F,
    sky: Vector3<F>,
    ground: Vector3<F>,
) -> Vector3<F> {
    let alpha = roughness * roughness;
    let (height, blur) = (reflect(-to_eye, normal).y.mix(normal.y, alpha), alpha * 2.0 + 0.1);
    let mirrored = ground.mix(sky, height * (blur + 1.0) / (height.abs() + blur) * 0.5 + 0.5);
    let scattered = base * ground.mix(sky, normal.y * 0.5 + 0.5);
    let (weight, gloss) = (schlick_weight(normal.dot(to_eye)), roughness.complement());
    let least = F::splat(DIELECTRIC_F0);
    let dielectric = scattered.mix(mirrored, least.mix(gloss.max(least), weight));
    let metal = mirrored * base.mix(Vector3::repeat(gloss).max(base), weight);
    dielectric.mix(metal, metallic)
}

/// What fades a light out at its range, as `KHR_lights_punctual` recommends: 1 − (distance / range)⁴.
#[inline(always)]
pub fn range_window<F: Lanes>(distance: F, inverse_range: F) -> F {
    let share = distance * inverse_range;
    let squared = share * share;
    (squared * squared).complement().max(F::splat(0.0))
}
