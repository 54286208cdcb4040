//! The metallic-roughness material of glTF 2.0, after appendix B of its specification.
//!
//! Directions have unit length and point away from the surface. `base` is the base colour, and
//! `metallic` and `roughness` are from 0 to 1.

use core::f32::consts::{FRAC_1_PI, FRAC_PI_2, PI};

use super::lighting::reflect;
use crate::lanes::{Lanes, Vector3, Vector4};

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
    let irradiance = ground.mix(sky, normal.y * 0.5 + 0.5);
    pbr_environment(normal.dot(to_eye), base, metallic, roughness, mirrored, irradiance)
}

/// As [`pbr_direct`], for a distant disc such as a softbox, which shows in a mirror at its true size.
///
/// `chord` is the disc's angular radius, as a distance on the unit sphere. Its edge blurs as GGX's lobe
/// falls off, and at a roughness of 1 it is reflected as it is scattered.
#[inline(always)]
pub fn pbr_disc<F: Lanes>(
    normal: Vector3<F>,
    to_light: Vector3<F>,
    to_eye: Vector3<F>,
    base: Vector3<F>,
    metallic: F,
    roughness: F,
    chord: F,
) -> Vector3<F> {
    let (alpha, zero) = (roughness * roughness, F::splat(0.0));
    // Reflection doubles a microfacet's tilt. The 0.05 keeps a mirror's edge from aliasing.
    let blur = alpha * 2.0 + 0.05;
    let outside = ((reflect(-to_eye, normal) - to_light).length() - chord).max(zero) / blur;
    let falloff = (outside * outside + 1.0).recip();
    // The integral of falloff² over the plane, divided by π: blurring keeps the light's power.
    let area = chord * (chord + blur * FRAC_PI_2) + blur * blur;
    let facing = normal.dot(to_light).max(zero);
    let mirrored = Vector3::repeat((falloff * falloff / area).mix(facing, alpha));
    pbr_environment(
        normal.dot(to_eye),
        base,
        metallic,
        roughness,
        mirrored,
        Vector3::repeat(facing),
    )
}

/// What is reflected of surroundings, at this `cosine` between the normal and the eye.
///
/// `mirrored` is what a white metal of this roughness would show of them, and `irradiance` what matte white would.
#[inline(always)]
pub fn pbr_environment<F: Lanes>(
    cosine: F,
    base: Vector3<F>,
    metallic: F,
    roughness: F,
    mirrored: Vector3<F>,
    irradiance: Vector3<F>,
) -> Vector3<F> {
    let scattered = base * irradiance;
    let (weight, gloss) = (schlick_weight(cosine), roughness.complement());
    let least = F::splat(DIELECTRIC_F0);
    let dielectric = scattered.mix(mirrored, least.mix(gloss.max(least), weight));
    let metal = mirrored * base.mix(Vector3::repeat(gloss).max(base), weight);
    dielectric.mix(metal, metallic)
}

/// The base colour, and in w the metalness, of a surface of `KHR_materials_pbrSpecularGlossiness`.
///
/// This is the conversion that comes with that extension, with its divisions cancelled. It keeps the
/// brightness of what is scattered and of what is mirrored. `specular` counts as at least 0.04.
#[inline(always)]
pub fn pbr_from_specular<F: Lanes>(diffuse: Vector3<F>, specular: Vector3<F>) -> Vector4<F> {
    let (zero, least) = (F::splat(0.0), F::splat(DIELECTRIC_F0));
    let luma = Vector3::new(F::splat(0.299), F::splat(0.587), F::splat(0.114));
    let specular = specular.max(Vector3::repeat(least));
    let strength = specular.x.max(specular.y).max(specular.z);
    let scattered = diffuse * (strength.complement() / (1.0 - DIELECTRIC_F0));
    let excess = (luma.dot(specular * specular).sqrt() - least).max(zero);
    // The greater root of F0 m² + b m − excess.
    let b = luma.dot(scattered * scattered).sqrt() + excess - least;
    let root = (b * b + excess * (4.0 * DIELECTRIC_F0)).sqrt();
    let metallic = ((root - b) * (0.5 / DIELECTRIC_F0)).saturate();
    let mirrored = specular - Vector3::repeat(least * metallic.complement());
    (scattered * (metallic + 1.0) + mirrored * metallic).saturate().extend(metallic)
}

/// What fades a light out at its range, as `KHR_lights_punctual` recommends: 1 − (distance / range)⁴.
#[inline(always)]
pub fn range_window<F: Lanes>(distance: F, inverse_range: F) -> F {
    let share = distance * inverse_range;
    let squared = share * share;
    (squared * squared).complement().max(F::splat(0.0))
}
