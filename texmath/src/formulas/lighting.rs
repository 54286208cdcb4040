//! Phong's reflection model (1975), and the terms that light a planet.
//!
//! Directions have unit length and point away from the surface.

use crate::lanes::{Builtins, Lanes, Vector3};

/// `incident` mirrored in the plane with this unit `normal`, as WGSL's `reflect`.
#[inline(always)]
pub fn reflect<F: Lanes>(incident: Vector3<F>, normal: Vector3<F>) -> Vector3<F> {
    incident - normal * (normal.dot(incident) * 2.0)
}

/// Lambert's term, max(N·L, 0).
#[inline(always)]
pub fn diffuse<F: Lanes>(normal: Vector3<F>, to_light: Vector3<F>) -> F {
    normal.dot(to_light).max(F::splat(0.0))
}

/// Phong's highlight, max(R·V, 0)ⁿ. There is none where the surface faces away from the light.
#[inline(always)]
pub fn specular<F: Lanes>(
    math: &mut impl Builtins<F>,
    normal: Vector3<F>,
    to_light: Vector3<F>,
    to_eye: Vector3<F>,
    shininess: F,
) -> F {
    let alignment = -reflect(to_light, normal).dot(to_eye);
    math.pow(alignment.or_zero(normal.dot(to_light).is_above_zero()), shininess)
}

/// The share of a point light that is left at a distance: 1 / (1 + (distance / radius)²).
/// It is a half at `radius`, and follows the inverse-square law well beyond.
#[inline(always)]
pub fn attenuation<F: Lanes>(distance: F, radius: F) -> F {
    let squared = radius * radius;
    squared / (squared + distance * distance).max(F::splat(f32::MIN_POSITIVE))
}

/// 0 on the night side, rising smoothly to 1 where N·L reaches `twilight`, which is above 0.
/// Twilight lies wholly on the day side, so at least half of a globe is dark.
#[inline(always)]
pub fn day_weight<F: Lanes>(geometric_normal: Vector3<F>, to_sun: Vector3<F>, twilight: F) -> F {
    smooth(geometric_normal.dot(to_sun) / twilight)
}

/// A spot light's share: 1 inside its inner cone, falling by a smoothstep of the cosine to 0 at its
/// outer one. It shines along `axis`. Equal cones give a hard edge.
#[inline(always)]
pub fn spot_falloff<F: Lanes>(
    to_light: Vector3<F>,
    axis: Vector3<F>,
    cos_inner: F,
    cos_outer: F,
) -> F {
    // Narrower than a cosine's own rounding.
    let penumbra = (cos_inner - cos_outer).max(F::splat(1e-9));
    smooth((-to_light.dot(axis) - cos_outer) / penumbra)
}

/// The share of sunlight under `cloud`, which is from 0 to 1. Shadow dims no other light.
#[inline(always)]
pub fn cloud_shadow<F: Lanes>(cloud: F, strength: F) -> F {
    (cloud * strength).complement()
}

/// The `night` colour where the [`day_weight`] is 0, and where it is 1 the `day` colour under white
/// `cloud`. Clouds fade with the day, so they never hide the lights of the night side.
#[inline(always)]
pub fn day_night<F: Lanes>(night: Vector3<F>, day: Vector3<F>, cloud: F, weight: F) -> Vector3<F> {
    night.mix(day, weight).mix(Vector3::repeat(F::splat(1.0)), cloud * weight)
}

/// WGSL's `smoothstep(0, 1, x)`.
#[inline(always)]
fn smooth<F: Lanes>(x: F) -> F {
    let t = x.saturate();
    t * t * (F::splat(3.0) - t * 2.0)
}
